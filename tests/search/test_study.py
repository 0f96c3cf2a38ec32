from contextlib import nullcontext
from statistics import median

import numba
import optuna
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage

from balance.base.errors import InputError
from balance.experiment.loading import load_experiment, parse_experiment
from balance.games.war.search.guide import proposals
from balance.search import parameters
from balance.search.journal import Journal, as_stored
from balance.search.leaderboard import Leaderboard
from balance.search.learning import gibbs
from balance.search.outcome import SamplerName, SearchOptions
from balance.search.problem import Problem
from balance.search.racing import stage_sizes
from balance.search.samplers import SAMPLERS
from balance.search.study import run_trials
from balance.simulation.batches import Simulator
from balance.space.knobs import FixKind

TIGHT = """
game = "elemental"
targets.matchup_gap.max = 0.02
[search]
counts = { min = 5, max = 12 }
"counts.Fire" = { max = 9 }
deck_size = { min = 60, max = 60 }
beats = { max_edits = 2, locked = [["Water", "Fire"], ["Metal", "Darkness"]], allow = ["add"] }
"""
SMALL = """
game = "elemental"
design.counts = { Fire = 3, Water = 4, Grass = 5 }
search = { counts = { min = 2, max = 5 }, deck_size = { max = 9 } }
targets.matchup_gap.max = 0
"""


def search(experiment, trials, path=None, jobs=1, **options):
    options, space = SearchOptions(trials, **options), experiment.space
    game = experiment.game
    workload = game.workload(experiment.design)
    problem = Problem(space, experiment.targets, Simulator(game, jobs), options.seed, workload)
    kinds = [FixKind.cheapest(space.knobs), *space.fix_kinds()]
    with Journal(path) if path else nullcontext() as journal:
        leaderboard, exhausted = run_trials(problem, kinds, options, journal, "Searching")
    return leaderboard.trials, exhausted


@pytest.mark.parametrize("sampler", SamplerName)
def test_every_trial_is_new_and_keeps_every_limit(sampler):
    experiment = parse_experiment(TIGHT, "test")
    start, space = experiment.design, experiment.space
    designs = [space.design(each.point) for each in search(experiment, 30, sampler=sampler)[0]]
    assert len(set(designs)) == 30
    fire, metal, darkness = map(start.types.index, ("Fire", "Metal", "Darkness"))
    for design in designs:
        assert design.cards == 60
        assert 5 <= min(design.counts) <= max(design.counts) <= 12
        assert design.counts[fire] <= 9
        assert start.beats <= design.beats
        assert len(design.beats - start.beats) <= 2
        assert not {(metal, darkness), (darkness, metal)} & design.beats


@pytest.mark.parametrize("sampler", SamplerName)
def test_a_small_space_is_exhausted(sampler):
    trials, exhausted = search(parse_experiment(SMALL, "test"), 100, sampler=sampler)
    assert exhausted
    assert len({each.point for each in trials}) == len(trials) == 20  # 6 choose 3


def test_a_search_with_nothing_to_change_has_one_trial():
    trials, exhausted = search(parse_experiment('game = "war"\n[search]', "test"), 100)
    assert ([each.cost for each in trials], exhausted) == ([0], True)


@pytest.mark.parametrize(
    ("game", "sampler"),
    [("elemental", "guided"), ("war", "guided"), ("war", "tpe"), ("war", "random")],
)
def test_neither_resuming_nor_cores_change_the_trials(game, sampler, tmp_path):
    experiment, path, sampler = load_experiment(game), tmp_path / "journal", SamplerName(sampler)
    whole, _ = search(experiment, 16, sampler=sampler, seed=3)
    search(experiment, 12, path, jobs=2, sampler=sampler, seed=3)
    path.write_bytes(path.read_bytes()[:-40])  # as if killed in the middle of a line
    resumed, _ = search(experiment, 16, path, jobs=2, sampler=sampler, seed=3)
    assert repr(resumed) == repr(whole)  # as text, since NaN does not equal itself


def test_the_seed_changes_the_trials():
    experiment = parse_experiment(TIGHT, "test")
    assert search(experiment, 8, seed=1) != search(experiment, 8, seed=2)


def test_a_timeout_stops_after_the_first_trial():
    assert len(search(load_experiment("war"), 100, timeout=1e-9)[0]) == 1


def test_only_contenders_play_long():
    experiment = load_experiment("war")
    trials, _ = search(experiment, 60)
    first = stage_sizes(experiment.game.workload(experiment.design))[0]
    best = min((each for each in trials if each.chance > 0.5), key=lambda each: each.cost)
    assert best.observed.games > first
    assert median(each.observed.games for each in trials) == first


def test_optuna_opens_the_journal(tmp_path):
    experiment, path = parse_experiment(SMALL, "test"), tmp_path / "journal"
    search(experiment, 100, path)
    storage = JournalStorage(JournalFileBackend(str(path)))
    best = optuna.load_study(study_name=None, storage=storage).best_trial
    assert best.params == {"counts.Fire": 3, "counts.Water": 3, "counts.Grass": 3}
    assert best.value == 3


def test_a_damaged_journal_gets_a_message(tmp_path):
    experiment, path = parse_experiment(SMALL, "test"), tmp_path / "journal"
    search(experiment, 5, path)
    path.write_bytes(b"nonsense\n" + path.read_bytes())
    with pytest.raises(InputError, match="damaged"):
        search(experiment, 10, path)


def test_the_study_names_the_runs_answer(ring_run, awkward_names):
    storage = JournalStorage(JournalFileBackend(str(ring_run.path / "study.journal")))
    study = optuna.load_study(study_name=None, storage=storage)
    answer = study.user_attrs["answer"]
    assert answer["met"]
    assert study.trials[answer["trial"]].params[f"counts.{awkward_names[0]}"] == 2


@pytest.mark.parametrize("name", SamplerName)
def test_a_sampler_gives_a_plain_optuna_study_the_same_trials(name):
    experiment = parse_experiment(TIGHT, "test")
    space, workload = experiment.space, experiment.game.workload(experiment.design)
    problem = Problem(space, experiment.targets, Simulator(experiment.game, 1), 0, workload)
    leaderboard = Leaderboard([FixKind.cheapest(space.knobs), *space.fix_kinds()], space.knobs)
    sampler, study = SAMPLERS[name](problem, leaderboard), optuna.create_study()
    distributions = parameters.distributions(space.knobs)
    for trial in search(experiment, 14, sampler=name)[0]:
        notes = as_stored(trial, space.knobs, distributions, None).user_attrs
        study.enqueue_trial(parameters.settings(space.knobs, sampler.next_point()), notes)
        asked = study.ask(distributions)
        assert parameters.point_of(space.knobs, asked.params) == trial.point
        for metric, miss in trial.observed.misses.items():
            asked.set_constraint(metric, miss)
        sampler.add(study.tell(asked, trial.cost))


def test_a_search_gets_its_kernels_ready_for_the_calls_that_it_makes(monkeypatch):
    readied = {}
    for module in (proposals, gibbs):
        monkeypatch.setattr(
            module, "compile_aside", lambda key, *given: readied.update({key: given})
        )
    for experiment in (parse_experiment(TIGHT, "test"), load_experiment("war")):
        search(experiment, 12, jobs=2)
    assert len(readied) == 2
    for kernel, given in readied.items():
        assert kernel.signatures == [tuple(map(numba.typeof, given))]
