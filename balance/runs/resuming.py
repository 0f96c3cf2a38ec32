"""A run resumes only as it began: its stored trials mean nothing for another experiment."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from balance.core.errors import InputError
from balance.runs import layout
from balance.runs.schema import Manifest
from balance.runs.stored import damaged

MOST_DIFFERENCES_LISTED = 8


def check_unchanged(folder: Path, then: Manifest, now: Manifest, experiment_text: str) -> None:
    """Raise InputError, saying what differs, unless the run in `folder` began like this."""
    try:
        stored = tomllib.loads((folder / layout.EXPERIMENT).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise damaged(folder / layout.EXPERIMENT, error) from error
    differences = [
        *_differences(_settings(then), _settings(now)),
        *_differences(stored, tomllib.loads(experiment_text)),
    ]
    if differences:
        listed = differences[:MOST_DIFFERENCES_LISTED]
        if unlisted := len(differences) - len(listed):
            listed.append(f"and {unlisted} more")
        problem = f"cannot resume, because {'; '.join(listed)}. Undo that, or start a new run."
        raise InputError(problem, source=str(folder))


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
