"""Searching again, with some of a run's changes vetoed or kept."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from balance.api.arguments import Source, budgeted, checked, experiment_of, load
from balance.api.relaxing import relaxation_of, relaxed
from balance.api.tuning import check_searchable, stored_search, tune
from balance.base.errors import InputError, blaming
from balance.base.progress import Progress, silent
from balance.base.tables import TomlTable, differences, written
from balance.base.words import counted
from balance.experiment.grid import Axes
from balance.experiment.model import Experiment
from balance.experiment.overrides import Overrides, read_settings
from balance.experiment.paths import copies
from balance.experiment.reading import read_table
from balance.experiment.set_ups import design_from
from balance.experiment.writing import experiment_toml
from balance.runs import layout
from balance.runs.commands import command_on
from balance.runs.schema import Revision, StoredFix
from balance.runs.stored import Run, latest_run, open_run, picked, record_of
from balance.space.knobs import Value
from balance.space.moves import carried
from balance.space.space import Space

MOST_FIXES_RETRIED = 4  # a whole menu, or the best points of a trade-off


def revise(
    run: Run | Source | None = None,
    trials: int | None = None,
    *,
    veto: Iterable[int] | int = (),
    keep: Iterable[int] | int = (),
    pick: int = 1,
    relax: str | None = None,
    settings: Overrides = (),
    targets: Overrides = (),
    across: Axes = (),
    max_changes: int | None = None,
    max_cost: float | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Source | None = None,
    force: bool = False,
    resume: bool = False,
    progress: Progress = silent,
    on_start: Callable[[Path], None] | None = None,
) -> Run:
    """Search again from a run's original design and limits, and store a new run.

    `veto` and `keep` number the changes of fix `pick`, from 1. With no `run`, it is the latest.
    `relax` is the key of one of the run's relaxations, which is then made and its fix tried first.
    `resume` carries on, or starts, the revision at `out`.
    """
    from balance.runs.migrations import on_its_own_grid
    from balance.runs.resuming import check_unedited
    from balance.runs.revisions import Inheritance, inheritance_in, trials_known_to
    from balance.search.lessons import lessons_for

    begun = inheritance_in(Path(out)) if resume and out is not None else None
    if begun and out is not None and (run is None or _is_same(run, out)):
        budget = max_changes is not None or max_cost is not None
        if not (veto or keep or relax or settings or targets or across or budget):
            return tune(
                out,
                trials,
                seed=seed,
                timeout=timeout,
                jobs=jobs,
                scheduler=scheduler,
                out=out,
                force=force,
                resume=True,
                progress=progress,
                on_start=on_start,
            )
        run = begun.revision.of
    if not isinstance(run, Run):
        run = latest_run() if run is None else open_run(run)
    began, summary = record_of(run).manifest, record_of(run).summary
    seed = began.seed if seed is None else seed
    relaxation = None if relax is None else relaxation_of(run, relax)
    given = checked(trials=trials, seed=seed, sampler=began.sampler, timeout=timeout, jobs=jobs)
    deadline = given.deadline_from_now()
    if out is not None and _is_same(run, out):
        raise InputError("a revision is a new run, so it needs another folder.", source="--out")
    check_unedited(run.path, began)
    file = run.path / layout.EXPERIMENT
    earlier = on_its_own_grid(load(file), began)
    rulings = list(_rulings(run, pick, earlier, {"veto": veto, "keep": keep}))
    with blaming("--set"):
        chosen, amendments = _split(read_settings(settings), earlier.space, rulings)
    experiment = load(file, settings=amendments, targets=targets, across=across)
    experiment = on_its_own_grid(experiment, began)
    if relaxation:
        experiment = relaxed(experiment, relaxation.key)
    experiment = budgeted(experiment, max_changes, max_cost)
    held = {**experiment.space.tables.held, **chosen, **{each.key: each.value for each in rulings}}
    experiment = experiment.with_tables(held=held)
    experiment = experiment_of(experiment, needs_targets=True, deadline=deadline)
    _check_searchable(experiment, rulings, run)

    space, same_rules = experiment.space, began.rules_version == earlier.game.info.rules_version
    known = trials_known_to(run.path, earlier.space.knobs) if same_rules else []
    numbers = dict.fromkeys([pick, *range(1, len(summary.offered) + 1)[-MOST_FIXES_RETRIED:]])
    fixes = [_design(run, picked(run, number), earlier) for number in numbers]
    lessons = lessons_for(space, experiment.targets, earlier.space, known, fixes)
    if relaxation and relaxation.fix:
        design = _design(run, relaxation.fix, earlier)
        values = {knob.name: space.value_in(design, knob.name) for knob in space.knobs}
        if point := carried(values, space.knobs):
            lessons = replace(lessons, first=[point, *lessons.first])
    revision = _revision(run, pick, rulings, earlier, experiment)
    return stored_search(
        experiment,
        given,
        out=out,
        force=force,
        resume=resume,
        inheritance=Inheritance.of(revision, lessons, space.knobs),
        scheduler=scheduler,
        deadline=deadline,
        progress=progress,
        on_start=on_start,
    )


@dataclass(frozen=True)
class _Ruling:
    """A veto or a keep of one change."""

    verb: str  # "veto" or "keep"
    number: int
    text: str
    key: str
    value: Value  # at which the change's setting is held

    def __str__(self) -> str:
        return f"--{self.verb} {self.number}"


def _is_same(run: Run | Source, folder: Source) -> bool:
    return Path(run.path if isinstance(run, Run) else run).resolve() == Path(folder).resolve()


def _design(run: Run, fix: StoredFix, original: Experiment) -> Any:
    """A fix's design as it was measured, whatever has since been done to its file."""
    table = fix.design
    paths = {script.name: script.path for _, script in copies(original).values()}
    with blaming(str(run.path / layout.SUMMARY)):
        return design_from(original.game, original.game.relocated(table, lambda n: paths.get(n, n)))


def _rulings(
    run: Run, pick: int, original: Experiment, asked: Mapping[str, Iterable[int] | int]
) -> Iterator[_Ruling]:
    space, design = original.space, _design(run, picked(run, pick), original)
    changes, verbs = space.changes(design), dict[int, str]()
    for verb, numbers in asked.items():
        for number in numbers if isinstance(numbers, Iterable) else [numbers]:
            is_whole = isinstance(number, Integral) and not isinstance(number, bool)
            if not is_whole or not 1 <= number <= len(changes):
                whose = "this run" if pick == 1 else f"number {pick} of this run"
                has = counted(len(changes), "change") if changes else "none"
                problem = f"there is no change {number!r}: {whose} has {has}."
                if changes:
                    problem += f" `{command_on(run.path, 'report')}` numbers them, from 1."
                raise InputError(problem, f"--{verb}", str(run.path))
            if verbs.setdefault(number, verb) != verb:
                raise InputError(f"change {number} cannot be both vetoed and kept.")
            change = changes[number - 1]
            value = space.value_in(design if verb == "keep" else space.start, change.key)
            yield _Ruling(verb, int(number), change.text, change.key, value)


def _split(
    settings: TomlTable, space: Space[Any], rulings: Sequence[_Ruling]
) -> tuple[dict[str, Value], TomlTable]:
    """Values that the search could have chosen, which count as changes, and then the rest."""
    for ruling in rulings:
        if ruling.key in settings:
            raise InputError(f"{ruling} is about this setting too. Choose one.", ruling.key)
    chosen = {}
    for key in (each for each in settings if each in space.searched):
        value = space.settings[key].checked(settings[key], key)
        if value in space.searched[key].values:
            chosen[key] = value
    return chosen, {key: value for key, value in settings.items() if key not in chosen}


def _check_searchable(experiment: Experiment, rulings: Sequence[_Ruling], run: Run) -> None:
    """A fault is blamed on the options, since the run's own limits allowed a design."""
    try:
        check_searchable(experiment)
    except InputError as error:
        guilty = [each for each in rulings if error.key == f"held.{each.key}"]
        options = " ".join(f"{each} ({each.text})" for each in guilty or rulings)
        source = f"{run.path}, with {options}" if options else str(run.path)
        raise InputError(error.problem, None if guilty else error.key, source) from None


def _revision(
    run: Run, pick: int, rulings: Sequence[_Ruling], old: Experiment, new: Experiment
) -> Revision:
    fix, last = picked(run, pick), record_of(run).summary.revision
    held, was_held = new.space.tables.held, old.space.tables.held

    def standing(verb: str, earlier: Mapping[str, str]) -> dict[str, str]:
        still = {key: text for key, text in earlier.items() if held.get(key) == was_held.get(key)}
        return still | {each.key: each.text for each in rulings if each.verb == verb}

    ruled = {each.key for each in rulings}
    chosen = [key for key in held if key not in ruled and held[key] != was_held.get(key)]
    then, now = ({"across": {}, **read_table(experiment_toml(each))} for each in (old, new))
    edits = {
        key: value
        for key, (_, value) in differences(then, now).items()
        if key.partition(".")[0] not in ("fixed", "held")
    }
    edits |= {key: held[key] for key in chosen}
    return Revision(
        of=str(run.path),
        pick=pick,
        change_cost=fix.change_cost,
        changes=fix.changes,
        vetoed=standing("veto", last.vetoed if last else {}),
        kept=standing("keep", last.kept if last else {}),
        edits={key: "off" if value is None else written(value) for key, value in edits.items()},
    )
