"""The manual has every public name, and no name that the product lacks."""

import pkgutil
import re

import pytest
from docs.manual import COMMANDS, PAGES, code, text

import paraph
import paraph.store
from paraph import errors


def options_in(words):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", words))


def row_of(command):
    (row,) = re.findall(rf"^\| `{command}[ `].*", text("docs/cli.md"), re.M)
    return row


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_a_row_with_its_own_options(command):
    shared = re.search(r"## Shared options(.*?)\n## ", text("docs/cli.md"), re.S)[1]
    own = options_in(row_of(command))
    assert own <= set().union(*COMMANDS[command])
    if command == "serve":
        own |= options_in(text("docs/http.md"))
    assert [each for each in COMMANDS[command] if not each & (own | options_in(shared))] == []


def is_valid(call):
    words = re.split(r"\s+[#|>&]", call)[0]
    command = next((name for name in COMMANDS if f"{words} ".startswith(f"{name} ")), None)
    if command is None:  # The name of a group alone, such as `paraph reproduce`.
        return any(name.startswith(f"{words} ") for name in COMMANDS)
    return options_in(words) <= {"--help"}.union(*COMMANDS[command])


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_options_that_a_page_shows_exist(page):
    calls = (re.match(r"(?:\$ )?paraph ([a-z].*)", line) for line in code(page))
    assert [call[0] for call in calls if call and not is_valid(call[1])] == []


def exists(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


@pytest.mark.parametrize("page", PAGES)
def test_the_python_names_that_a_page_shows_exist(page):
    names = {name for line in code(page) for name in re.findall(r"\bparaph(?:\.\w+)+", line)}
    assert {name for name in names if not exists(name)} == set()


def test_a_package_that_the_manual_names_needs_no_import_of_its_own(monkeypatch):
    restore = paraph.store.restore
    monkeypatch.delattr(paraph, "store")
    assert paraph.store.restore is restore


def test_every_top_level_name_is_described():
    described = set(code("docs/python.md"))
    described |= {line.partition("(")[0] for line in described}
    assert [name for name in paraph.__all__ if f"paraph.{name}" not in described] == []


@pytest.mark.parametrize(
    ("module", "page"), [(errors, "docs/python.md"), (paraph.store, "docs/store.md")]
)
def test_every_error_is_described(module, page):
    kinds = [each for each in vars(module).values() if isinstance(each, type)]
    names = {kind.__name__ for kind in kinds if issubclass(kind, errors.ParaphError)}
    assert names
    assert {name for name in names if f"{name}`" not in text(page)} == set()


def test_every_call_on_a_store_is_described():
    calls = {name for name in vars(paraph.store.Store) if not name.startswith("_")}
    manual = "".join(map(text, PAGES))
    assert {name for name in calls if not re.search(rf"store\.{name}\b", manual)} == set()
