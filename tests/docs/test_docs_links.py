"""What the manual points to exists, and the README points to all of the manual."""

import re
from pathlib import Path

import pytest
from docs.manual import PAGES, ROOT, anchors, code, links


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = ((ROOT / page).parent / path if path else ROOT / page).resolve()
    return target.is_file() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    own = (link for link in links(page) if "://" not in link)
    assert [link for link in own if not resolves(page, link)] == []


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_that_a_page_names_exist(page):
    named = {
        path for line in code(page) for path in re.findall(r"(?:[a-z_]+/)+[a-z_]+\.py\b", line)
    }
    homes = (ROOT, ROOT / "src", ROOT / "src/paraph")
    assert {path for path in named if not any((home / path).exists() for home in homes)} == set()


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


def test_the_pages_that_the_source_names_exist():
    files = (path for at in ("src", "benchmarks") for path in Path(ROOT, at).rglob("*.py"))
    named = {
        page for path in files for page in re.findall(r"docs/\w+\.md", path.read_text("utf-8"))
    }
    assert named
    assert named - set(PAGES) == set()
