"""The command line. Commands import their machinery when they run, so that start-up is quick."""

import atexit
import gc
import logging
import traceback
from collections.abc import Callable
from typing import Annotated

import typer

from paraph.cli import (
    deciding,
    explaining,
    files,
    fitting,
    keeping,
    keys,
    research,
    serving,
    training,
    trying,
)
from paraph.cli.common import ERROR, note, say
from paraph.errors import ParaphError

app = typer.Typer(
    help="Verify and identify handwritten signatures from pen movement.",
    epilog="Exit status: 0 accepted or done, 1 rejected or nobody identified, 2 any error.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, and so pen data.
)
_RESEARCH = "Measuring and fitting"
_PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Enrolling and deciding": (
        trying.demo,
        deciding.enroll,
        deciding.enroll_all,
        deciding.verify,
        deciding.identify,
        serving.serve,
    ),
    "Files, with no store": (trying.compare, explaining.explain, files.show, files.convert),
    keeping.PANEL: keeping.COMMANDS,
    _RESEARCH: (research.evaluate, fitting.tune, fitting.calibrate, training.train),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(research.reproduce, name="reproduce", rich_help_panel=_RESEARCH)
app.add_typer(keys.app, name="keys", rich_help_panel=keeping.PANEL)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        say(f"paraph {metadata.version('paraph')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the release.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. Status 1 means a rejection, so no failure may end with it."""
    # Imports make many objects and no garbage, so collect seldom, and not at all on the way out.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("paraph").setLevel(logging.INFO)
    try:
        app(prog_name="paraph")
    except (ParaphError, OSError) as error:
        note(f"error: {error}")
        raise SystemExit(ERROR) from None
    except Exception:
        traceback.print_exc()
        raise SystemExit(ERROR) from None
