"""Reading stored runs. It plays no games and loads none."""

import json
import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from balance.base.errors import InputError
from balance.runs import layout
from balance.runs.commands import resume_command
from balance.runs.schema import FORMAT, Details, Manifest, Stored, StoredFix, Summary

if TYPE_CHECKING:
    import pandas as pd

    from balance.experiment.model import Experiment

StoredT = TypeVar("StoredT", bound=Stored)


class UnfinishedRunError(InputError):
    """The search was stopped, or is still going."""


@dataclass(frozen=True)
class RunRecord:
    """All that a run's JSON files hold."""

    manifest: Manifest
    summary: Summary
    details: Details


class Run:
    """A finished search, as stored in its folder."""

    def __init__(self, path: Path, record: RunRecord) -> None:
        self._path = path
        self._record = record

    def __repr__(self) -> str:
        return f"<Run {self.path}: met={self.met}, change_cost={self.change_cost}>"

    @property
    def path(self) -> Path:
        """The run's folder."""
        return self._path

    @property
    def met(self) -> bool:
        """Whether the best design was shown to meet every target."""
        return self._record.summary.met

    @property
    def change_cost(self) -> float:
        """The price of the changes, all together."""
        return self._record.summary.change_cost

    @property
    def changes(self) -> list[str]:
        """The changes from the starting design to the best one, in a designer's words."""
        return list(self._record.summary.changes)

    @property
    def summary(self) -> dict[str, Any]:
        """What `balance tune --json` prints."""
        return self._record.summary.model_dump(mode="json")

    @property
    def trials(self) -> "pd.DataFrame":
        """A row for each trial. Its figures are the search's own, so they favour the lucky."""
        import pandas as pd

        file = self.path / layout.TRIALS
        try:
            # Only an empty cell is missing: a setting may well be called "None" or "NA".
            return pd.read_csv(file, keep_default_na=False, na_values=[""])
        except (OSError, ValueError) as error:
            raise damaged(file, error) from error

    @property
    def best(self) -> "Experiment":
        """The best design, with the run's limits, targets and prices. This loads the game."""
        return self.pick(1)

    def pick(self, number: int) -> "Experiment":
        """Like `best`, for any fix on the menu. They are numbered from 1, which is the best."""
        from balance.experiment.loading import load_experiment

        picked(self, number)
        return load_experiment(self.path / layout.FIXES[number - 1])


@dataclass(frozen=True)
class UnreadableRun:
    """A run that is unfinished, damaged or too new."""

    path: Path
    error: InputError
    changed: datetime


def record_of(run: Run) -> RunRecord:
    """What reports draw on. It is no attribute of Run, whose attributes are public for ever."""
    return run._record


def picked(run: Run, number: int) -> StoredFix:
    offered = record_of(run).summary.offered
    if not isinstance(number, int) or not 1 <= number <= len(offered):
        menu = f"fixes 1 to {len(offered)}" if offered[1:] else "only its best design, number 1"
        raise InputError(f"this run has {menu}, not {number}", "pick", str(run.path))
    return offered[number - 1]


def open_run(path: str | os.PathLike[str]) -> Run:
    """The finished run in a folder."""
    folder = Path(path)
    manifest = read_manifest(folder)
    if not os.path.lexists(folder / layout.SUMMARY):
        command = resume_command(folder, manifest)
        problem = f"this run is unfinished. If it was stopped, carry on with: {command}"
        raise UnfinishedRunError(problem, source=str(folder))
    # The run may have moved since it was stored.
    summary = read_stored(folder / layout.SUMMARY, Summary).model_copy(update={"run": str(folder)})
    details = read_stored(folder / layout.DETAILS, Details)
    for target in summary.every_target:
        if target.metric not in details.metrics or target.metric not in details.baseline.verdicts:
            raise damaged(folder / layout.DETAILS, ValueError(f"it lacks {target.metric}"))
    notes = summary.tradeoff
    if notes and (
        len(notes.figures) != len(summary.fixes)
        or len(notes.by_changes) < len(summary.by_changes)
        or notes.at_the_start not in details.metrics
    ):
        raise damaged(folder / layout.SUMMARY, ValueError("its points lack their figures"))
    return Run(folder, RunRecord(manifest, summary, details))


def list_runs(root: Path = layout.RESULTS) -> list[Run | UnreadableRun]:
    """The runs directly under `root`, oldest first."""
    try:
        folders = sorted(root.iterdir()) if root.exists() else []
    except OSError as error:
        raise InputError(f"cannot list runs: {error.strerror}.", source=str(root)) from error
    return sorted((_try_to_open(each) for each in folders if _holds_a_run(each)), key=last_changed)


def latest_run(root: Path = layout.RESULTS) -> Run:
    """The run that finished last. If that one is damaged, an older one is no substitute."""
    runs = list_runs(root)
    for run in reversed(runs):
        if isinstance(run, Run):
            return run
        if not isinstance(run.error, UnfinishedRunError):
            raise run.error
    if runs:
        return open_run(runs[-1].path)
    problem = "there are no runs here. Make one with `balance tune`, or name a run's folder."
    raise InputError(problem, source=str(root))


def listing(run: Run) -> dict[str, Any]:
    """A run's entry in `runs --json`."""
    summary = run.summary
    brief = {key: summary[key] for key in ("run", "game", "trials", "met", "change_cost")}
    brief["challenge"] = summary["best"]["challenge"]
    return brief | {"finished": last_changed(run).isoformat(timespec="seconds")}


def last_changed(run: Run | UnreadableRun) -> datetime:
    return record_of(run).details.finished if isinstance(run, Run) else run.changed


def read_manifest(folder: Path) -> Manifest:
    if not _holds_a_run(folder):
        there = os.path.lexists(folder)
        problem = f"this is not a run: it has no {layout.MANIFEST}." if there else "no such run."
        raise InputError(problem, source=str(folder))
    return read_stored(folder / layout.MANIFEST, Manifest)


def damaged(file: Path, error: Exception) -> InputError:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
    else:
        cause = getattr(error, "strerror", None) or str(error)
    problem = f"this run is damaged: {file.name} cannot be read ({cause})."
    return InputError(problem, source=str(file.parent))


def _holds_a_run(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (layout.MANIFEST, layout.JOURNAL))


def _try_to_open(folder: Path) -> Run | UnreadableRun:
    try:
        return open_run(folder)
    except InputError as error:
        return UnreadableRun(folder, error, datetime.fromtimestamp(folder.stat().st_mtime, UTC))


def read_stored(file: Path, model: type[StoredT]) -> StoredT:
    try:
        data = json.loads(file.read_bytes())
        # A newer format may have any shape, so its number is read before all else.
        version = data.get("format") if isinstance(data, dict) else None
        if not (isinstance(version, int) and version > FORMAT):
            return model.model_validate(data)
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(file, error) from error
    problem = (
        f"this run is too new: it has format {version}, and this version of balance reads up "
        f"to format {FORMAT}. Upgrade balance to open it."
    )
    raise InputError(problem, source=str(file.parent))
