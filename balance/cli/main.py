"""The `balance` command: its subcommands, and how a failure becomes a message and an exit code.

A command imports the rest of the package only when it runs, so that `--help` is quick.
"""

import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from balance.base.errors import BalanceError, InputError
from balance.base.startup import collect_seldom
from balance.cli import (
    audit,
    compare,
    decks,
    export,
    init,
    play,
    playtests,
    replay,
    report,
    revise,
    runs,
    simulate,
    sweep,
    tournament,
    tradeoff,
    tune,
)
from balance.cli.streams import BAD_INPUT, FAILED, INTERRUPTED, messages, tell
from balance.version import __version__

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    tune.tune,
    revise.revise,
    tradeoff.tradeoff,
    simulate.simulate,
    sweep.sweep,
    compare.compare,
    replay.replay,
    play.play,
    playtests.playtests,
    tournament.tournament,
    audit.audit,
    decks.decks,
    report.report,
    export.export,
    init.init,
    runs.runs,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"balance {__version__}")
        raise typer.Exit


@app.callback()
def _balance(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the smallest change that makes a card game fair and the right length.

    Start with: balance tune elemental
    """


def main(arguments: Sequence[str] | None = None) -> None:
    collect_seldom()
    try:
        with messages():
            try:
                app(arguments, prog_name="balance")
            finally:
                sys.stdout.flush()
    except InputError as error:
        _fail(str(error), BAD_INPUT)
    except BalanceError as error:
        _fail(str(error), FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except MemoryError:
        _fail("out of memory", FAILED)
    except OSError as error:
        # Or Python would try to write what is left once more at exit, and complain.
        if sys.__stdout__ and sys.stdout is sys.__stdout__:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(FAILED)
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}", FAILED)


def _fail(message: str, code: int) -> NoReturn:
    tell(f"Error: {message}")
    sys.exit(code)
