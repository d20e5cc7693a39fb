"""The command line. Commands import their machinery when they run, so that start-up is quick."""

import atexit
import gc
import logging
import traceback
from typing import Annotated

import typer

from paraph.cli import comparing, deciding, demo, files, fitting, keeping, keys, research, serving
from paraph.cli.common import ERROR, REJECTED, note, say
from paraph.cli.options import Command
from paraph.errors import ParaphError

app = typer.Typer(
    help="Verify and identify handwritten signatures from pen movement.",
    epilog="Exit status: 0 accepted or done, 1 rejected or nobody identified, 2 any error.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, and so pen data.
)
_KEEPING, _RESEARCH = "Looking after a store", "Measuring and fitting"
_PANELS: dict[str, tuple[Command, ...]] = {
    "Enrolling and deciding": (
        demo.demo,
        deciding.enroll,
        deciding.enroll_all,
        deciding.verify,
        deciding.identify,
        serving.serve,
    ),
    "Files, with no store": (comparing.compare, comparing.explain, files.show, files.convert),
    _KEEPING: (
        keeping.writers,
        keeping.remove,
        keeping.erase,
        keeping.unlock,
        keeping.audit,
        keeping.configure,
        keeping.prune,
        keeping.reindex,
        keeping.backup,
        keeping.restore,
    ),
    _RESEARCH: (research.evaluate, fitting.tune, fitting.calibrate, fitting.train),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(research.reproduce, name="reproduce", rich_help_panel=_RESEARCH)
app.add_typer(keys.app, name="keys", rich_help_panel=_KEEPING)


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
    except SystemExit as stop:
        # Typer ends with 1 too, on a closed pipe and on any EOFError.
        if stop.code == REJECTED and not isinstance(stop.__context__, typer.Exit):
            raise SystemExit(ERROR) from None
        raise
    except (ParaphError, OSError) as error:
        note(f"error: {error}")
        raise SystemExit(ERROR) from None
    except Exception:
        traceback.print_exc()
        raise SystemExit(ERROR) from None
