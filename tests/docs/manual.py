"""The manual's pages, parsed, and the commands that they describe."""

import re
from functools import cache
from pathlib import Path

import typer
from markdown_it import MarkdownIt

from paraph.cli import app

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    str(path.relative_to(ROOT)) for at in ("", "docs/") for path in ROOT.glob(f"{at}*.md")
)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(text(page))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def examples(page):
    """The language and the code of each fenced block."""
    return [(token.info, token.content) for token in tokens(page) if token.type == "fence"]


def code(page):
    """Every line of code, whether in a block or in a sentence."""
    pieces = (token.content for token in tokens(page) if token.type in ("fence", "code_inline"))
    return [line for piece in pieces for line in piece.replace("\\\n", "").splitlines()]


def links(page):
    found = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)]
    return [*filter(None, found), *re.findall(r'<img src="(.*?)"', text(page))]


def anchors(page):
    """The headings, as GitHub names them in links."""
    found = tokens(page)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def _commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{name} ")
        else:
            spellings = (each.opts + each.secondary_opts for each in command.params)
            yield prefix + name, [set(each) for each in spellings if each[0].startswith("-")]


# For each command, such as "keys list", the spellings of each of its options.
COMMANDS = dict(_commands(typer.main.get_command(app)))
