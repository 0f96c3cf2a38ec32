"""A run resumes only as it began: its stored trials mean nothing for another experiment."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from balance.base.errors import InputError
from balance.base.tables import Table, differences, flattened
from balance.experiment.model import Experiment
from balance.runs import layout
from balance.runs.schema import Manifest
from balance.runs.stored import damaged
from balance.search.outcome import SAMPLER_VERSIONS
from balance.space.limits import Grid
from balance.workers.scripts import Script

MOST_DIFFERENCES_LISTED = 8


def check_unchanged(folder: Path, then: Manifest, now: Manifest) -> None:
    """Raise InputError, saying what differs, unless the run in `folder` began like this."""
    try:
        differences = [
            *_differences(_settings(then), _settings(now)),
            *_edits(then.inputs, now.inputs),
        ] or [f"in the run's folder, {edit}" for edit in _edits(then.inputs, _copies(folder, now))]
    except (OSError, ValueError) as error:
        raise damaged(folder / layout.EXPERIMENT, error) from error
    if differences:
        listed = differences[:MOST_DIFFERENCES_LISTED]
        if unlisted := len(differences) - len(listed):
            listed.append(f"and {unlisted} more")
        problem = f"cannot resume, because {'; '.join(listed)}. Undo that, or start a new run."
        raise InputError(problem, source=str(folder))


def method_changes(began: Manifest) -> list[str]:
    then, now = began.sampler_version, SAMPLER_VERSIONS[began.sampler]
    if then == now:
        return []
    return [
        f"The search's method has changed since this run began: the {began.sampler} sampler was "
        f"version {then} and is now version {now}. The run's trials are kept, but a new run with "
        "the same seed would try other designs."
    ]


def on_its_own_grid(experiment: Experiment, began: Manifest) -> Experiment:
    """With the values that the run's trials were drawn from, which at first went by the game."""
    if began.grid_version > 1:
        return experiment
    grid = Grid.KEEPS_CURRENT if experiment.game.info.path else Grid.STEPS_FROM_CURRENT
    space = experiment.space
    return replace(experiment, space=space.under(replace(space.tables, grid=grid)))


def changed_copies(folder: Path, python: Mapping[str, str]) -> list[str]:
    """Of the Python files, by name and source, those that the folder holds another version of."""
    present = (name for name in python if (folder / name).exists())
    return [name for name in present if _source(folder / name) != python[name]]


def _source(path: Path) -> str:
    try:
        return Script.read(str(path)).source
    except InputError:
        return ""


def _copies(folder: Path, manifest: Manifest) -> dict[str, str]:
    paths = {name: folder / name for name in manifest.inputs}
    return {
        name: path.read_text(encoding="utf-8") if name == layout.EXPERIMENT else _source(path)
        for name, path in paths.items()
        if path.exists()
    }


def _edits(then: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """A Python file that only one side has shows as a difference in the experiment."""
    for name, text in now.items():
        if name == layout.EXPERIMENT:
            yield from _differences(tomllib.loads(then.get(name, "")), tomllib.loads(text))
        elif then.get(name, text) != text:
            lines = zip_longest(then[name].splitlines(True), text.splitlines(True))
            number = next(number for number, (old, new) in enumerate(lines, 1) if old != new)
            yield f"{name} has changed, from line {number}"


def _settings(manifest: Manifest) -> dict[str, Any]:
    return {
        "the seed": manifest.seed,
        "the sampler": manifest.sampler,
        "the rules version": manifest.rules_version,
    }


def _differences(then: Table, now: Table) -> Iterator[str]:
    for key, (old, new) in differences(then, now).items():
        is_reordered = isinstance(old, list) and key not in flattened(then)
        if not is_reordered:
            yield f"{key} was {_shown(old)} and is now {_shown(new)}"
        elif key.startswith("design."):  # only there does order decide each seeded deal
            yield f"{key} is in another order"


def _shown(value: object) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False, default=str)
