"""The originals of a run's copies: where they lie, and whether they have changed since."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from balance.base.errors import InputError
from balance.base.shell import command_line, set_option
from balance.base.tables import toml_value
from balance.base.words import listed
from balance.experiment.model import Experiment
from balance.experiment.paths import copies, into
from balance.runs.copies import Copies, source_of
from balance.runs.schema import Manifest
from balance.runs.stored import read_manifest
from balance.workers.opened_files import digest_on_disk, short
from balance.workers.scripts import Script

DEEPEST_COPY = 3  # as in RUN/2/mine-files/mine.py

_log = logging.getLogger("balance")
# A command passes one loaded experiment through several functions, and should speak once.
_told: WeakValueDictionary[tuple[int, str], Script] = WeakValueDictionary()


@dataclass(frozen=True)
class _Copy:
    """A Python file that a run keeps."""

    run: Path
    manifest: Manifest
    place: str

    @classmethod
    def of(cls, script: Script) -> "_Copy | None":
        file = Path(os.path.realpath(script.location))
        for run in file.parents[:DEEPEST_COPY]:
            with suppress(InputError):
                manifest, place = read_manifest(run), file.relative_to(run).as_posix()
                copy = cls(run, manifest, place)
                if place in manifest.inputs and copy.original != file:
                    return copy
        return None

    @property
    def original(self) -> Path | None:
        """Where the original is now, be it the run alone that has moved or the two together."""
        ways = self.manifest.originals.get(self.place, ())
        paths = (os.path.realpath(self.run / in_full(way)) for way in ways)
        return next(map(Path, filter(os.path.isfile, paths)), None)

    @property
    def digests(self) -> Mapping[str, str]:
        return (self.manifest.files or {}).get(self.place, {})

    def changed_originals(self) -> Iterator[Path]:
        if original := self.original:
            if source_of(original) != self.manifest.inputs[self.place]:
                yield original
            then = {original.parent / name: self.digests[name] for name in self.digests}
            yield from (path for path in then if digest_on_disk(path) != then[path])


def without_home(path: str | Path) -> str:
    """A full path as a run stores it, which does not give away the user's name."""
    path, home = Path(path), Path.home()
    return (Path("~", path.relative_to(home)) if path.is_relative_to(home) else path).as_posix()


def in_full(stored: str) -> Path:
    return Path.home() / stored[2:] if stored.startswith("~/") else Path(stored)


def ways_to_originals(folder: Path, kept: Copies) -> dict[str, tuple[str, ...]]:
    """The paths for `Manifest.originals`. A copy of a copy has the same original."""
    ways: dict[str, tuple[str, ...]] = {}
    for place, script in kept.scripts.values():
        copy = _Copy.of(script)
        if original := (copy.original if copy else script.location.resolve()):
            ways[place] = into(folder)(str(original)), without_home(original)
    return ways


def expected_outside(kept: Copies) -> dict[str, str]:
    """What a run's copy must find outside its folder, where a full path may lead to an original."""
    expected: dict[str, str] = {}
    for _, script in kept.scripts.values():
        if copy := _Copy.of(script):
            then = {in_full(path): each for path, each in copy.manifest.outside.items()}
            if original := copy.original:
                then |= {original.parent / name: each for name, each in copy.digests.items()}
            expected |= {path.as_posix(): then[path] for path in then}
    return expected


def tell_of_copies(experiment: Experiment) -> None:
    """Say that an experiment's Python is a run's copy, and whether the original has changed."""
    scripts = [script for _, script in copies(experiment).values()]
    found = {script.path: copy for script in scripts if (copy := _Copy.of(script))}
    if not found:
        return
    runs = listed(list(dict.fromkeys(str(short(copy.run)) for copy in found.values())))
    names = listed(list(dict.fromkeys(Path(path).name for path in found)))
    text = f"Using the copy of {names} kept in {runs}"
    changed = [str(short(path)) for copy in found.values() for path in copy.changed_originals()]
    if changed:
        text += (
            f", but {listed(changed)} {'have' if changed[1:] else 'has'} changed since. "
            f"To play the original: {_command_for_originals(experiment, found)}"
        )
    else:
        text += "."
    if (key := (id(scripts[0]), text)) not in _told:
        _told[key] = scripts[0]
        _log.log(logging.WARNING if changed else logging.INFO, "%s", text)


def _command_for_originals(experiment: Experiment, found: Mapping[str, _Copy]) -> str:
    def original(path: str) -> str:
        file = found[path].original if path in found else None
        return short(file).as_posix() if file else path

    game, table = experiment.game, experiment.game.dump(experiment.design)
    words = ["balance", "simulate", original(game.info.path or experiment.source)]
    for key, value in game.relocated(table, original).items():
        if value != table[key]:
            words += set_option(key, toml_value(value))
    return command_line(words)
