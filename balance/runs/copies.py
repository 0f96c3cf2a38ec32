"""A run's copies of the user's Python, and of the files that belong to it."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from balance.base.errors import InputError, RunError
from balance.base.files import write_whole
from balance.experiment.model import Experiment
from balance.experiment.paths import copies
from balance.experiment.writing import experiment_toml
from balance.runs import layout
from balance.runs.schema import Manifest
from balance.workers.opened_files import (
    Digests,
    OpenedFiles,
    digest,
    digest_on_disk,
    inner_name,
)
from balance.workers.scripts import Script


@dataclass(frozen=True)
class Copies:
    scripts: Mapping[str, tuple[str, Script]]  # by path: its place in the run, and the script
    opened_files: OpenedFiles

    @classmethod
    def of(
        cls, experiment: Experiment, opened_files: OpenedFiles, began: Manifest | None
    ) -> "Copies":
        """A script with files gets a folder, where none of the run's can pass for one of them."""
        scripts = {}
        for path, (place, script) in copies(experiment).items():
            apart = f"{PurePosixPath(place).with_suffix('')}{layout.COPY_ENDING}/{script.name}"
            has_files = script.with_opened(opened_files).files
            is_apart = place not in began.inputs if began else has_files
            scripts[path] = apart if is_apart else place, script
        return cls(scripts, opened_files)

    def toml(self, experiment: Experiment) -> str:
        return experiment_toml(experiment, lambda path: self.scripts[path][0])

    @property
    def python(self) -> dict[str, str]:
        return {place: script.source for place, script in self.scripts.values()}

    @property
    def files(self) -> dict[str, bytes]:
        """The files beside the scripts, by their places in the run."""
        return {beside(place, name): data for place, name, data in self._files()}

    @property
    def digests(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {place: {} for place in self.python}
        for place, name, data in self._files():
            found[place][name] = digest(data)
        return found

    def recall(self, digests: Mapping[str, Digests]) -> None:
        """Read the files that a run had come to know. One that has gone is left out."""
        for place, script in self.scripts.values():
            for name in digests.get(place, {}).keys() - script.files.keys():
                with suppress(InputError):
                    self.opened_files.add(script.location, name)

    def others_in(self, folder: Path) -> list[str]:
        """The places at which `folder` holds something else."""
        python = (name for name in self.python if (folder / name).exists())
        return [
            *(name for name in python if source_of(folder / name) != self.python[name]),
            *(
                name
                for name, data in self.files.items()
                if digest_on_disk(folder / name) not in (None, digest(data))
            ),
        ]

    def write_missing(self, folder: Path) -> None:
        if taken := {*self.others_in(folder), *layout.OWN_FILES} & self.files.keys():
            raise RunError(
                f"{folder / min(taken)}: the run cannot keep your game's file of this name, which "
                "is taken. Rename it, or open it as soon as the game is loaded."
            )
        contents: dict[str, str | bytes] = {**self.python, **self.files}
        for name, content in contents.items():
            if not (folder / name).exists():
                write_whole(folder / name, content, force=True)
        for place, script in self.scripts.values():
            for name in script.with_opened(self.opened_files).files:
                if os.access(script.location.parent / name, os.X_OK):  # the game may run it
                    with suppress(OSError):
                        copy = folder / beside(place, name)
                        copy.chmod(copy.stat().st_mode | stat.S_IXUSR)

    def left_by(self, folder: Path, replaced: Manifest) -> Iterator[str]:
        """Another run's copies, unedited, which this game might read as if they were its own."""
        homes = {script.location.parent.resolve() for _, script in self.scripts.values()}
        for place, digests in (replaced.files or {}).items():
            if (folder / place).parent.resolve() not in homes:
                paths = {beside(place, name): digests[name] for name in digests}
                yield from (at for at in paths if digest_on_disk(folder / at) == paths[at])

    def _files(self) -> Iterator[tuple[str, str, bytes]]:
        for place, script in self.scripts.values():
            files = script.with_opened(self.opened_files).files
            yield from ((place, name, files[name]) for name in sorted(files))


def beside(place: str, name: str) -> str:
    return inner_name(str(PurePosixPath(place).parent / name))


def source_of(path: Path) -> str:
    try:
        return Script.read(str(path)).source
    except InputError:
        return ""
