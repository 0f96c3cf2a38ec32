"""Starting, resuming and finishing a run."""

import itertools
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from balance.core.errors import InputError
from balance.core.files import DRAFT_PATTERN, write_whole, writing_to
from balance.experiment.model import Experiment
from balance.experiment.paths import copies
from balance.experiment.writing import experiment_toml
from balance.runs import layout, records
from balance.runs.lock import locked
from balance.runs.resuming import changed_copies, check_unchanged
from balance.runs.schema import FORMAT, Manifest
from balance.runs.stored import Run, open_run, read_manifest
from balance.runs.trials import trials_csv
from balance.search.outcome import SearchOptions, SearchOutcome
from balance.version import __version__


@dataclass(frozen=True)
class ActiveRun:
    """A run that this process has to itself."""

    path: Path
    experiment: Experiment
    options: SearchOptions

    @property
    def journal(self) -> Path:
        """Where the search keeps its Optuna study."""
        return self.path / layout.JOURNAL

    def finish(self, outcome: SearchOutcome) -> Run:
        designs = [fix.measurement.design for fix in (outcome.best, *outcome.others)]
        details = records.details(self.experiment, self.options, outcome)
        summary = records.summary(self.path, self.experiment, outcome)
        files = {
            layout.TRIALS: trials_csv(outcome.trials),
            **{
                layout.FIXES[at]: _stored_toml(replace(self.experiment, design=design))
                for at, design in enumerate(designs)
            },
            layout.DETAILS: details.model_dump_json() + "\n",
            layout.SUMMARY: summary.model_dump_json(indent=2) + "\n",
        }
        # A resumed run must never pair its old verdict with its new design.
        _remove(self.path, layout.SUMMARY, layout.PAGE, *layout.FIXES[1:])
        _write(self.path, files)
        return open_run(self.path)


@contextmanager
def start_run(
    out: Path | None,
    experiment: Experiment,
    options: SearchOptions,
    *,
    force: bool,
    resume: bool,
    keep: Collection[str] = (),
) -> Iterator[ActiveRun]:
    """Claim `out`, or a new folder under results/, until the block ends.

    On resuming, the options named in `keep` take the values that the run began with.
    """
    if resume and force:
        raise InputError("--resume keeps a run and --force replaces it. Choose one.")
    if resume and out is None:
        raise InputError("--resume needs --out, to name the run to go on with.")
    text = _stored_toml(experiment)
    python = {place: script.source for place, script in copies(experiment).values()}
    made = out is None or not os.path.lexists(out)
    if resume and made:
        raise InputError("there is no run here to resume.", source=str(out))
    folder = _new_folder(experiment.game.info.name) if out is None else _named_folder(out)
    with locked(folder):
        present = [name for name in layout.OWN_FILES if os.path.lexists(folder / name)]
        resuming = resume and layout.MANIFEST in present
        if resuming:
            began = read_manifest(folder)
            options = replace(options, **{name: getattr(began, name) for name in keep})
        manifest = _manifest(experiment, options)
        # A run that was killed before it stored its experiment has nothing to keep.
        if resuming and len(present) > 1:
            check_unchanged(folder, began, manifest, text, python)
        else:
            changed = changed_copies(folder, python)
            if not resuming:
                _check_replaceable(folder, [*present, *changed], experiment, force)
            _remove(folder, *present)
            opening = manifest.model_dump_json(indent=2) + "\n"
            new = {
                name: python[name]
                for name in python
                if name in changed or not (folder / name).exists()
            }
            _write(folder, {layout.MANIFEST: opening, **new, layout.EXPERIMENT: text})
        _remove(folder, *(draft.name for draft in folder.glob(DRAFT_PATTERN)))
        try:
            yield ActiveRun(folder, experiment, options)
        except InputError:
            if made:  # bad input leaves nothing behind, even when only the search could tell
                _remove(folder, *layout.OWN_FILES, *python)
                with suppress(OSError):
                    folder.rmdir()
            raise


def _stored_toml(experiment: Experiment) -> str:
    places = copies(experiment)
    return experiment_toml(experiment, lambda path: places[path][0])


def _manifest(experiment: Experiment, options: SearchOptions) -> Manifest:
    return Manifest(
        format=FORMAT,
        program_version=__version__,
        rules_version=experiment.game.info.rules_version,
        seed=options.seed,
        sampler=options.sampler,
        created=datetime.now(UTC),
    )


def _named_folder(out: Path) -> Path:
    with writing_to(out):
        if out.exists() and not out.is_dir():
            raise InputError("this is a file, and a run needs a folder.", source=str(out))
        out.mkdir(parents=True, exist_ok=True)
    return out


def _new_folder(game: str) -> Path:
    stem = re.sub(r"\W+", "-", game).strip("-") + datetime.now().strftime("-%Y%m%d-%H%M%S")
    folder = _named_folder(layout.RESULTS) / stem
    repeats = itertools.count(2)
    with writing_to(layout.RESULTS):
        while True:
            try:
                folder.mkdir()
            except FileExistsError:
                folder = folder.with_name(f"{stem}-{next(repeats)}")
            else:
                return folder


def _check_replaceable(
    folder: Path, present: list[str], experiment: Experiment, force: bool
) -> None:
    if layout.MANIFEST in present:
        problem = "there is a run here already. Add --resume to go on, or --force to replace it."
    elif os.path.realpath(experiment.source) in {os.path.realpath(folder / n) for n in present}:
        problem = "a run here would replace your experiment file. Choose another --out."
        raise InputError(problem, source=str(folder))
    else:
        problem = f"a run here would replace {', '.join(present)}. Add --force to allow that."
    if present and not force:
        raise InputError(problem, source=str(folder))


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        write_whole(folder / name, text, force=True)


def _remove(folder: Path, *names: str) -> None:
    for name in names:
        with writing_to(folder / name):
            (folder / name).unlink(missing_ok=True)
