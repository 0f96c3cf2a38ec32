"""Starting, resuming and finishing a run."""

import itertools
import logging
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from balance.base.errors import InputError
from balance.base.files import DRAFT_PATTERN, whole_file, write_whole, writing_to
from balance.experiment.model import Experiment
from balance.model.views import View
from balance.players.learner.schooling import LEARNER_VERSION
from balance.runs import layout, migrations, records
from balance.runs.copies import Copies
from balance.runs.lock import locked
from balance.runs.originals import expected_outside, ways_to_originals, without_home
from balance.runs.resuming import check_outside, check_unchanged
from balance.runs.revisions import Inheritance, inheritance_in
from balance.runs.schema import FORMAT, Manifest, StoredAudit
from balance.runs.spreadsheets import trials_csv
from balance.runs.stored import Run, open_run, read_manifest
from balance.search.leaderboard import Lessons
from balance.search.outcome import SAMPLER_VERSIONS, SearchOptions, SearchOutcome
from balance.version import __version__
from balance.workers.opened_files import OpenedFiles

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ActiveRun:
    """A run that this process has to itself."""

    path: Path
    experiment: Experiment
    options: SearchOptions
    copies: Copies
    caveats: Sequence[str] = ()
    inheritance: Inheritance | None = None

    @property
    def journal(self) -> Path:
        """Where the search keeps its Optuna study."""
        return self.path / layout.JOURNAL

    @property
    def lessons(self) -> Lessons | None:
        knobs = self.experiment.space.knobs
        return self.inheritance.lessons(self.path, knobs) if self.inheritance else None

    def finish(
        self, outcome: SearchOutcome, views: Sequence[Sequence[View]], audit: StoredAudit | None
    ) -> Run:
        """Store the results, playing no games. `views` are the starting design's and the best's."""
        designs = [fix.measurement.design for fix in (outcome.best, *outcome.others)]
        details = records.details(self.experiment, self.options, outcome, views)
        summary = records.summary(self.path, self.experiment, outcome, self.caveats, audit)
        if self.inheritance:
            summary = summary.model_copy(update={"revision": self.inheritance.revision})
        files = {
            layout.TRIALS: trials_csv(outcome.trials),
            **{
                layout.FIXES[at]: self.copies.toml(replace(self.experiment, design=design))
                for at, design in enumerate(designs)
            },
            layout.DETAILS: details.model_dump_json() + "\n",
            layout.SUMMARY: summary.model_dump_json(indent=2) + "\n",
        }
        # Earlier results stay until all the new ones are on the disk, which may be full.
        with ExitStack() as drafts:
            for name, text in reversed(files.items()):  # so the summary is the last to appear
                draft = drafts.enter_context(whole_file(self.path / name, force=True))
                draft.write(text.encode())
                draft.flush()
                os.fsync(draft.fileno())
            # A resumed run must never pair its old verdict with its new design.
            _remove(self.path, layout.SUMMARY, layout.PAGE, *layout.FIXES[1:])
        return open_run(self.path)


@contextmanager
def start_run(
    out: Path | None,
    experiment: Experiment,
    options: SearchOptions,
    opened_files: OpenedFiles,
    *,
    force: bool,
    resume: bool,
    keep: Collection[str] = (),
    inheritance: Inheritance | None = None,
) -> Iterator[ActiveRun]:
    """Claim `out`, or a new folder under results/, until the block ends.

    On resuming, the options named in `keep` take the values that the run began with.
    """
    if resume and force:
        raise InputError("--resume keeps a run and --force replaces it. Choose one.")
    if resume and out is None:
        raise InputError("--resume needs --out, to name the run to go on with.")
    made = out is None or not os.path.lexists(out)
    folder = _new_folder(experiment.game.info.name) if out is None else _named_folder(out)
    caveats: Sequence[str] = ()
    with _removed_if_empty(folder) if made else nullcontext(), locked(folder):
        _remove(folder, *(draft.name for draft in folder.glob(DRAFT_PATTERN)))
        is_resumed = resume and os.path.lexists(folder / layout.MANIFEST)
        began = read_manifest(folder) if is_resumed else None
        copies = Copies.of(experiment, opened_files, began)
        if began or inheritance:
            check_outside(
                folder, expected_outside(copies), opened_files, "resume" if began else "revise"
            )
        if began:
            options = replace(options, **{name: getattr(began, name) for name in keep})
            copies.recall(began.files or {})
            now = _manifest(folder, experiment, options, copies)
            check_unchanged(folder, began, now)
            if began.trials != options.trials:
                _write_manifest(folder, began.model_copy(update={"trials": options.trials}))
            experiment = migrations.on_its_own_grid(experiment, began)
            inheritance = inheritance_in(folder)
            caveats = list(migrations.caveats(began, now))
            for caveat in caveats:
                _log.warning("%s", caveat)
        else:
            _make_room(folder, experiment, copies, force)
            if resume:  # it may have been killed before it stored anything
                _log.info("There is no run in %s to resume, so it starts now.", folder)
            if inheritance:
                write_whole(folder / layout.REVISION, inheritance.model_dump_json(), force=True)
            _write_manifest(folder, _manifest(folder, experiment, options, copies))
        opened_files.on_new = partial(_keep_copies, folder, copies)
        _keep_copies(folder, copies)
        if not (folder / layout.EXPERIMENT).exists():
            write_whole(folder / layout.EXPERIMENT, copies.toml(experiment), force=True)
        try:
            yield ActiveRun(folder, experiment, options, copies, caveats, inheritance)
        except InputError:
            if made:  # bad input leaves nothing behind, even when only the search could tell
                _remove(folder, *layout.OWN_FILES, *copies.python, *copies.files)
            raise


@contextmanager
def _removed_if_empty(folder: Path) -> Iterator[None]:
    try:
        yield
    finally:
        for inner, _, _ in os.walk(folder, topdown=False):
            with suppress(OSError):
                Path(inner).rmdir()


def _make_room(folder: Path, experiment: Experiment, copies: Copies, force: bool) -> None:
    present = [name for name in layout.OWN_FILES if os.path.lexists(folder / name)]
    present += copies.others_in(folder)
    _check_replaceable(folder, present, experiment, force)
    with suppress(InputError):  # there may be no run, or a damaged one
        present += copies.left_by(folder, read_manifest(folder))
    _remove(folder, *present)


def _keep_copies(folder: Path, copies: Copies) -> None:
    """Store the game's files and digests, again for each new one, before any trial rests on it."""
    copies.write_missing(folder)
    manifest, digests, outside = read_manifest(folder), copies.digests, copies.opened_files.outside
    update = {
        "files": digests if any(digests.values()) else manifest.files,
        "outside": manifest.outside | {without_home(path): outside[path] for path in outside},
    }
    if (updated := manifest.model_copy(update=update)) != manifest:
        _write_manifest(folder, updated)


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / layout.MANIFEST, manifest.model_dump_json(indent=2) + "\n", force=True)


def _manifest(
    folder: Path, experiment: Experiment, options: SearchOptions, copies: Copies
) -> Manifest:
    return Manifest(
        format=FORMAT,
        program_version=__version__,
        rules_version=experiment.game.info.rules_version,
        grid_version=migrations.grid_version(experiment),
        seed=options.seed,
        sampler=options.sampler,
        sampler_version=SAMPLER_VERSIONS[options.sampler],
        learner_version=LEARNER_VERSION if experiment.game.info.has_rules else 1,
        tradeoff=options.tradeoff,
        goal=options.goal,
        trials=options.trials,
        created=datetime.now(UTC),
        inputs={**copies.python, layout.EXPERIMENT: copies.toml(experiment)},
        files=copies.digests,
        originals=ways_to_originals(folder, copies),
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


def _remove(folder: Path, *names: str) -> None:
    for name in names:
        with writing_to(folder / name):
            (folder / name).unlink(missing_ok=True)
