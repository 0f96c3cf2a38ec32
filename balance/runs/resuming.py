"""A run resumes only as it began: its stored trials mean nothing for another experiment."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

from balance.core.errors import InputError
from balance.core.scripts import Script
from balance.runs import layout
from balance.runs.schema import Manifest
from balance.runs.stored import damaged

MOST_DIFFERENCES_LISTED = 8


def check_unchanged(
    folder: Path, then: Manifest, now: Manifest, experiment_text: str, python: Mapping[str, str]
) -> None:
    """Raise InputError, saying what differs, unless the run in `folder` began like this."""
    try:
        stored = tomllib.loads((folder / layout.EXPERIMENT).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise damaged(folder / layout.EXPERIMENT, error) from error
    differences = [
        *_differences(_settings(then), _settings(now)),
        *_differences(stored, tomllib.loads(experiment_text)),
        *(_first_edit(folder / name, python[name]) for name in changed_copies(folder, python)),
    ]
    if differences:
        listed = differences[:MOST_DIFFERENCES_LISTED]
        if unlisted := len(differences) - len(listed):
            listed.append(f"and {unlisted} more")
        problem = f"cannot resume, because {'; '.join(listed)}. Undo that, or start a new run."
        raise InputError(problem, source=str(folder))


def changed_copies(folder: Path, python: Mapping[str, str]) -> list[str]:
    """Of the Python files, by name and source, those that the folder holds another version of."""
    present = (name for name in python if (folder / name).exists())
    return [name for name in present if _source(folder / name) != python[name]]


def _source(path: Path) -> str:
    try:
        return Script.read(str(path)).source
    except InputError:
        return ""


def _first_edit(copy: Path, source: str) -> str:
    lines = zip_longest(_source(copy).splitlines(True), source.splitlines(True))
    number = next(number for number, (then, now) in enumerate(lines, 1) if then != now)
    return f"{copy.name} has changed, from line {number}"


def _settings(manifest: Manifest) -> dict[str, Any]:
    return {
        "the seed": manifest.seed,
        "the sampler": manifest.sampler,
        "the rules version": manifest.rules_version,
    }


def _differences(then: Any, now: Any, key: str = "") -> Iterator[str]:
    if isinstance(then, Mapping) and isinstance(now, Mapping):
        for name in {**then, **now}:
            yield from _differences(then.get(name), now.get(name), f"{key}.{name}" if key else name)
        # Order within a design can be a rule, as with ranks, and it decides each seeded deal.
        if key.startswith("design.") and then.keys() == now.keys() and list(then) != list(now):
            yield f"{key} is in another order"
    elif then != now:
        yield f"{key} was {_shown(then)} and is now {_shown(now)}"


def _shown(value: object) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False, default=str)
