import hashlib
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from explanation import alterations
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from server.conftest import browser  # noqa: F401
from typer.testing import CliRunner

import paraph
from paraph.cli import app
from paraph.errors import InvalidArgument
from paraph.methods import resolve
from paraph.methods.catalog import names
from paraph.methods.events import Events
from paraph.report.explanation import page
from paraph.report.figures import PALETTE
from paraph.report.portrait import portrait
from paraph.signature import Signature
from paraph.synthesis import Writer

ANA = Writer(1)
REFERENCES = ANA.signatures(4)
_STEPS = np.arange(60)
ODD_MARKS = {
    "dots": Signature(np.cos(_STEPS), np.sin(_STEPS / 3), _STEPS / 100, _STEPS, _STEPS),
    "a flat line": Signature(_STEPS, 0 * _STEPS, _STEPS / 100),
    "an hour's pause": Signature(
        np.cos(_STEPS / 3), _STEPS / 9, _STEPS / 100 + 3600 * (_STEPS > 30), -_STEPS, _STEPS > 30
    ),
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = ["probe.csv", "1.json", "2.json", "3.json", "4.json"]
    for path, signature in zip(paths, [ANA.forge(0), *REFERENCES], strict=True):
        paraph.write(signature, path)
    return paths


@pytest.fixture
def opened(browser, tmp_path):  # noqa: F811
    """Open a page from a file. The test fails if it asks for anything, or the console complains."""
    faults = []

    def open_page(html, **options):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab = browser.new_page(**options)
        tab.on("console", lambda line: faults.append(line.text))
        tab.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield open_page
    assert not faults


def run(*arguments):
    return CliRunner().invoke(app, arguments)


def test_files_of_one_name_are_told_apart_by_their_folders_alone(files, tmp_path):
    Path("disputed").mkdir()
    paraph.write(ANA.forge(0), "disputed/1.json")
    result = run("explain", str(tmp_path / "disputed/1.json"), *files[1:], "-o", "report.html")
    assert "of the whole difference" in result.stdout
    report = Path("report.html").read_text(encoding="utf-8")
    assert "<bdi>disputed/1.json<" in report
    assert f"<bdi>{tmp_path.name}/1.json<" in report
    assert tmp_path.parent.name not in report


def test_the_command_reports_what_compare_decides(files):
    result = run("explain", *files, "1.json", "-o", "report.html")
    assert result.exit_code == 0
    assert "Reference 5 is a copy of reference 1" in result.stdout
    report = Path("report.html").read_text(encoding="utf-8")
    hashes = [hashlib.sha256(Path(each).read_bytes()).hexdigest() for each in (*files, "1.json")]
    assert re.findall("<code>([0-9a-f]{64})", report) == hashes
    for fact in (resolve().version, resolve().calibration.corpus, "A copy of reference 1"):
        assert fact in report
    explained, compared = (run(each, *files, "--json").stdout for each in ("explain", "compare"))
    assert json.loads(explained)["decision"] == json.loads(compared)


@pytest.mark.parametrize(
    "arguments",
    [
        ("explain", "probe.csv", "1.json", "-o", "1.json"),
        ("explain", "-o", "1.json", "probe.csv", "2.json"),
        ("show", "probe.csv", "-o", "1.json"),
    ],
)
def test_no_signature_is_overwritten(files, arguments):
    assert isinstance(run(*arguments).exception, InvalidArgument)
    assert paraph.read("1.json") == REFERENCES[0]


def test_the_altered_passage_is_the_ink_that_is_coloured_and_numbered(opened):
    part = alterations.passage(REFERENCES[1], 0.45)
    probe, _ = alterations.looped(REFERENCES[1], part)
    tab = opened(page(paraph.enroll(REFERENCES).explain(probe)))
    drawing = tab.locator("#where .paper svg").first

    def across(paths):
        text = "".join(path.get_attribute("d") for path in drawing.locator(paths).all())
        return np.array(re.findall(r"([\d.]+) [\d.]+", text), dtype=float)

    ink, hot = across("[class^=shade]"), across(".shade-2, .shade-3")
    altered = np.interp(probe.x[part], (probe.x.min(), probe.x.max()), (ink.min(), ink.max()))
    assert len(hot) > len(altered) / 3
    assert altered.min() - 25 < hot.min() < hot.max() < altered.max() + 25
    assert drawing.locator(".badge text").all_text_contents()[0] == "1"


def test_the_replay_runs_at_true_speed_and_prints_whole(opened):
    probe = ANA.sign(5)
    probe = probe.replace(t=probe.t + 2 * (probe.stroke > 0))  # Longer than methods heed.
    tab = opened(page(paraph.enroll(REFERENCES).explain(probe)))
    strokes = tab.locator("#replay svg").first.locator(".played")
    tab.get_by_label("Pause").check()

    def drawn(seconds):
        tab.evaluate(
            "t => document.getAnimations().forEach(a => a.currentTime = t)", seconds * 1000
        )
        offsets = strokes.evaluate_all("all => all.map(p => getComputedStyle(p).strokeDashoffset)")
        return [max(1 - float(each.removesuffix("px")), 0) for each in offsets]

    last = probe.strokes[-1]
    along = np.hypot(np.diff(probe.x[last]), np.diff(probe.y[last])).cumsum()
    middle = len(along) // 2
    assert drawn(probe.t[last][middle + 1] - probe.t[0])[-1] == pytest.approx(
        along[middle] / along[-1], abs=0.02
    )
    assert drawn(probe.t[probe.strokes[0]][-1] + 1)[:2] == [1, 0]
    tab.emulate_media(media="print")
    assert drawn(0) == [1] * len(probe.strokes)
    assert 2 <= len(re.findall(rb"/Type /Page\b", tab.pdf(format="A4"))) <= 4


def test_names_stay_text_and_the_page_fits_a_phone(opened):
    name = "<img src=x>${{ 1 }}</title>" + "long" * 40
    named = [each.replace(source=name, repairs=[name]) for each in (ANA.sign(5), *REFERENCES)]
    html = page(paraph.enroll(named[1:]).explain(named[0]))
    tab = opened(html, viewport={"width": 360, "height": 700})
    assert (tab.locator("img, script").count(), tab.title()) == (0, f"Signature comparison: {name}")
    assert tab.locator("#references svg").count() == len(REFERENCES)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("method", names())
@pytest.mark.parametrize("mark", ODD_MARKS)
def test_odd_marks_give_a_page_with_no_hole(method, mark):
    mark = ODD_MARKS[mark]
    for probe, references in ((mark, REFERENCES[:2]), (REFERENCES[0], [mark, mark])):
        found = paraph.enroll(references, method, check=False).explain(probe)
        json.dumps(found.to_dict(), allow_nan=False)
        assert not found.strength.grade.endswith("for")
        assert not re.search(r"\b(nan|inf|None)\b", page(found))


def test_shape_alone_has_no_curves_and_with_no_time_no_replay():
    template = paraph.enroll(REFERENCES, shape_only=True)
    timed, untimed = (page(template.explain(ANA.sign(5).replace(**c))) for c in ({}, {"t": None}))
    assert ['id="curves"' in timed, 'id="replay"' in timed, 'id="replay"' in untimed] == [0, 1, 0]


def test_show_marks_every_turning_point(files):
    assert run("show", "1.json", "-o", "a.SVG").exit_code == 0
    uses = ElementTree.parse("a.SVG").iter("{http://www.w3.org/2000/svg}use")
    marks = sum(PALETTE[2] in each.get("style", "") for each in uses)
    printed = str(Events().encode(REFERENCES[0]))
    assert marks == printed.lower().count("p") + 2  # The start and its key have that colour too.
    assert run("show", "1.json", "-o", "a.png").exit_code == 0
    assert np.isclose(imread("a.png")[..., :3], to_rgb(PALETTE[1]), atol=0.01).all(axis=2).any()


@pytest.mark.parametrize("mark", [Signature([1], [1], source="$\\x$"), ODD_MARKS["dots"]])
def test_show_draws_whatever_can_be_read(mark):
    assert portrait(mark, "png").startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a\x01b", "Ren\udce9e.json", "张三.json"])
def test_show_draws_a_file_of_any_name(name):
    picture = portrait(ODD_MARKS["a flat line"].replace(source=name), "svg")
    assert ElementTree.fromstring(picture).tag.endswith("svg")


def test_a_rejected_score_never_reads_as_enough():
    template, probe = paraph.enroll(REFERENCES), ANA.sign(5)
    score = template.verify(probe).score
    for above in (1e-5, 1):
        html = page(template.explain(probe, threshold=score + above))
        shown, needed = re.search(r"it scores (\S+), where (\S+) is needed", html).groups()
        assert float(shown) < float(needed)
    assert shown == f"{score:.2f}"


@pytest.mark.parametrize("position", [-1, len(REFERENCES)])
def test_a_course_needs_a_reference_that_exists(position):
    with pytest.raises(InvalidArgument):
        paraph.enroll(REFERENCES).explain(ANA.sign(5)).course(position)


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[2] / "docs/explanations.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], {})
    assert "Signature comparison" in Path("report.html").read_text(encoding="utf-8")
