"""A run resumes only as it began: its stored trials mean nothing for another experiment."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from balance.base.errors import InputError
from balance.base.tables import TomlTable, differences, flattened
from balance.runs import layout
from balance.runs.commands import resume_command
from balance.runs.copies import beside, source_of
from balance.runs.migrations import stored_experiment
from balance.runs.originals import in_full
from balance.runs.schema import Manifest
from balance.runs.stored import damaged
from balance.workers.opened_files import Digests, OpenedFiles, digest_on_disk

MOST_DIFFERENCES_LISTED = 8


def check_unchanged(folder: Path, then: Manifest, now: Manifest) -> None:
    """Raise InputError, saying what differs, unless the run in `folder` began like this."""
    if then.tradeoff != now.tradeoff or then.goal not in (None, now.goal):
        kind = f"a trade-off of {then.tradeoff}" if then.tradeoff else "a search for a fix"
        command = resume_command(folder, then)
        problem = f"cannot resume {kind} as another kind of run. Carry it on with: {command}"
        raise InputError(problem, source=str(folder))
    differences = chain(
        _differences(_settings(then), _settings(now)),
        _edits(then.inputs, now.inputs),
        _changed_files(folder, then, now),
        _changed_outside(then),
    )
    _refuse("resume", folder, differences)
    _refuse("resume", folder, _edits_inside(folder, then, now))


def check_unedited(folder: Path, began: Manifest) -> None:
    """A revision starts from the run's own copies, so they must be what its trials played."""
    _refuse("revise", folder, chain(_edits_inside(folder, began, began), _changed_outside(began)))


def check_outside(folder: Path, expected: Digests, opened_files: OpenedFiles, verb: str) -> None:
    """Hold a run's copy to the files outside its folder that the run's trials read."""
    read = opened_files.outside
    changed = (path for path in read if expected.get(path, read[path]) != read[path])
    _refuse(verb, folder, (f"{path} has changed" for path in changed))
    opened_files.expected.update(expected)


def _refuse(verb: str, folder: Path, found: Iterable[str]) -> None:
    try:
        differences = list(found)
    except (OSError, ValueError) as error:
        raise damaged(folder / layout.EXPERIMENT, error) from error
    if differences:
        told = differences[:MOST_DIFFERENCES_LISTED]
        if unlisted := len(differences) - len(told):
            told.append(f"and {unlisted} more")
        problem = f"cannot {verb}, because {'; '.join(told)}. Undo that, or start a new run."
        raise InputError(problem, source=str(folder))


def _edits_inside(folder: Path, then: Manifest, now: Manifest) -> Iterator[str]:
    for edit in (*_edits(then.inputs, _copies(folder, now)), *_edited_files(folder, then)):
        yield f"in the run's folder, {edit}"


def _holds_trials(folder: Path) -> bool:
    """The journal's first line only names the study."""
    journal = folder / layout.JOURNAL
    if not journal.exists():
        return False
    with journal.open("rb") as lines:
        return bool(lines.readline() and lines.readline())


def _changed_files(folder: Path, then: Manifest, now: Manifest) -> Iterator[str]:
    """How the game's files differ. One that trials had read would be known, so it is new."""
    has_played = _holds_trials(folder)
    for place, old in (then.files or {}).items():
        new = (now.files or {}).get(place, old)
        yield from (f"{name} is missing" for name in old if name not in new)
        yield from (f"{name} has changed" for name in old if new.get(name, old[name]) != old[name])
        yield from (f"{name} is new" for name in new if has_played and name not in old)


def _changed_outside(began: Manifest) -> Iterator[str]:
    for path, then in began.outside.items():
        if digest_on_disk(in_full(path)) not in (None, then):
            yield f"{path} has changed"


def _edited_files(folder: Path, began: Manifest) -> Iterator[str]:
    for place, digests in (began.files or {}).items():
        for name, then in digests.items():
            if digest_on_disk(folder / beside(place, name)) not in (None, then):
                yield f"{beside(place, name)} has changed"


def _copies(folder: Path, manifest: Manifest) -> dict[str, str]:
    paths = {name: folder / name for name in manifest.inputs}
    return {
        name: path.read_text(encoding="utf-8") if name == layout.EXPERIMENT else source_of(path)
        for name, path in paths.items()
        if path.exists()
    }


def _edits(then: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """A Python file that only one side has shows as a difference in the experiment."""
    for name, text in now.items():
        if name == layout.EXPERIMENT:
            yield from _differences(stored_experiment(then.get(name, "")), stored_experiment(text))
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


def _differences(then: TomlTable, now: TomlTable) -> Iterator[str]:
    for key, (old, new) in differences(then, now).items():
        is_reordered = isinstance(old, list) and key not in flattened(then)
        if not is_reordered:
            yield f"{key} was {_shown(old)} and is now {_shown(new)}"
        elif key.startswith("design."):  # only there does order decide each seeded deal
            yield f"{key} is in another order"


def _shown(value: object) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False, default=str)
