"""The command line. Commands import their machinery when they run, so that start-up is quick."""

import atexit
import gc
import logging
import traceback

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
from paraph.cli.common import ERROR, note
from paraph.errors import ParaphError

app = typer.Typer(
    help="Verify and identify handwritten signatures from pen movement.",
    epilog="Exit status: 0 accepted or done, 1 rejected or nobody identified, 2 any error.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, and so pen data.
)
app.command()(trying.demo)
app.command()(deciding.enroll)
app.command()(deciding.verify)
app.command()(deciding.identify)
app.command()(deciding.enroll_all)
app.command()(serving.serve)
app.command()(trying.compare)
app.command()(explaining.explain)
app.command()(files.show)
app.command()(files.convert)
app.command()(research.evaluate)
app.add_typer(research.reproduce, name="reproduce")
app.command()(fitting.tune)
app.command()(fitting.calibrate)
app.command()(training.train)
for command in keeping.COMMANDS:
    app.command(rich_help_panel=keeping.PANEL)(command)
app.add_typer(keys.app, name="keys", rich_help_panel=keeping.PANEL)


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
