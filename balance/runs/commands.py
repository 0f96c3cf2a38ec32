"""The commands that we print about a run. Each names the run, so it works as it is printed."""

import os
from pathlib import Path

from balance.base.shell import command_line
from balance.experiment.loading import names_a_folder
from balance.runs import layout
from balance.runs.schema import Manifest
from balance.search.outcome import Direction


def command_on(run: Path | str, verb: str, *options: object) -> str:
    return command_line(["balance", verb, _named(run), *options])


def resume_command(
    run: Path | str, manifest: Manifest, *options: object, trials: int | None = None
) -> str:
    """Carry a run on from its own copies: to the trials that it was asked for, or to `trials`."""
    words: list[object] = [manifest.tradeoff] if manifest.tradeoff else []
    if manifest.goal not in (None, Direction.BAND):
        words += ["--goal", manifest.goal]
    if trials := trials or manifest.trials:
        words += ["--trials", trials]
    words += [*options, "--out", _named(run), "--resume"]
    return command_on(run, "tradeoff" if manifest.tradeoff else "tune", *words)


def repeat_command(run: Path | str, stored: str) -> str:
    """The stored command that repeats a run, with the path to its experiment file."""
    file = os.path.join(_named(run), layout.EXPERIMENT)  # noqa: PTH118 (a Path drops "./")
    return stored.replace(layout.EXPERIMENT, command_line([file]), 1)


def _named(run: Path | str) -> str:
    """A folder that is called as a preset is, or starts like an option, needs "./"."""
    name = str(run)
    is_plain = Path(run).is_absolute() or (names_a_folder(name) and not name.startswith("-"))
    return name if is_plain else f"{os.curdir}{os.sep}{name}"
