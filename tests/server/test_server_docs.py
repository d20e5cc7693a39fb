"""The examples of docs/integration.md, run in order as a reader would."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect
from server.live import in_thread
from server.playing import Hand

from paraph.synthesis import Writer

DOCS = Path(__file__).parents[2] / "docs"


def examples(language):
    page = (DOCS / "integration.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def test_the_curl_python_and_html_examples_work(client, key, page, tmp_path, monkeypatch, capsys):
    client.delete("/v1/writer?writer=ana").raise_for_status()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PARAPH_URL", str(client.base_url))
    monkeypatch.setenv("PARAPH_API_KEY", client.headers["authorization"].split()[1])
    for name, example in zip(
        ("index.html", "retrying.py", "shop.py"), examples("html") + examples("python"), strict=True
    ):
        Path(name).write_text(example, encoding="utf-8")

    printed = subprocess.check_output(["sh", "-ec", "".join(examples("sh"))], text=True)
    assert re.findall(r'"reason":"(\w+)"', printed) == ["match", "mismatch", "match"]
    assert '{"writer":"ana","candidates"' in printed
    runpy.run_path("retrying.py")
    assert capsys.readouterr().out.startswith("accepted ")

    monkeypatch.setenv("PARAPH_API_KEY", key("enroll", "verify")["Authorization"].split()[1])
    steps = [(2, n, "Enrol", f"sign {4 - n} more") for n in range(5)]
    steps += [(2, 5, "Approve", "Approved"), (4, 0, "Approve", "sign again")]
    with in_thread(runpy.run_path("shop.py")["app"]) as shop:
        for seed, number, button, answer in steps:
            page.goto(shop)
            Hand(page).sign(Writer(seed).sign(number, rate=30))
            page.get_by_role("button", name=button).click()
            expect(page.locator("body")).to_contain_text(answer)


def test_the_reference_lists_every_route(client):
    reference = (DOCS / "http.md").read_text(encoding="utf-8")
    paths = client.get("/openapi.json").json()["paths"]
    assert [path for path in paths if f"{path}`" not in reference] == []
