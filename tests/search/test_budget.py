"""`max_changes`, `max_cost` and `[held]`, which every sampler must keep."""

from dataclasses import replace

import pytest

import balance
from balance.base.errors import InputError
from balance.experiment.loading import parse_experiment
from balance.experiment.writing import experiment_toml
from balance.games.war.metrics import matchup_win_rates
from balance.search.outcome import SamplerName, SearchOptions
from balance.search.study import run_trials
from balance.space.budget import Budget
from balance.space.knobs import FixKind
from balance.space.moves import cheapest_first
from benchmarks.suite.runner import puzzle_of
from benchmarks.suite.searching import confirmed_fix, own_trials, problem_of
from tests.search.test_tuning import FIVE, quick, tuned

HELD = '[held]\n"counts.B" = 6\n"counts.C" = 4\n"beats.A vs D" = "D wins"\n'


def trials_of(experiment, count, sampler):
    problem = problem_of(experiment, 0)
    kinds = [FixKind.cheapest(problem.space.knobs), *problem.space.fix_kinds()]
    return run_trials(problem, kinds, SearchOptions(count, 0, sampler), None, "")[0].trials


@pytest.mark.parametrize("sampler", SamplerName)
def test_every_sampler_keeps_the_budget_and_what_is_held(sampler):
    experiment = quick(f"max_changes = 4\nmax_cost = 9\n{FIVE}{HELD}")
    space, trials = experiment.space, trials_of(experiment, 25, sampler)
    assert len({each.point for each in trials}) == 25
    for trial in trials:
        changes = {each.key: each.text for each in space.changes(space.design(trial.point))}
        assert len(changes) <= 4
        assert trial.cost <= 9
        assert "counts.B" not in changes
        assert changes["counts.C"] == "Take out 2 C"
        assert changes["beats.A vs D"] == "D now beats A instead of tying"


def test_the_fix_is_the_cheapest_with_so_few_changes():
    experiment = quick(f"max_changes = 2\n{FIVE}".replace("max = 0 }", "max = 0.05 }"))
    space = experiment.space

    def is_fix(point):
        rates = matchup_win_rates(space.design(point)).values()
        return all(abs(200 * rate - 100) <= 10 for rate in rates) and not space.breaches(point)

    best = tuned(experiment, 30).best
    assert len(best.changes) <= 2
    assert best.cost == space.cost(next(filter(is_fix, cheapest_first(space.knobs))))


def test_the_learnt_model_finds_a_fix_within_a_tight_budget():
    puzzle = puzzle_of("duels", 0)
    budget = Budget(max_cost=1.25 * puzzle.least_cost)
    problem = problem_of(puzzle.experiment.with_tables(budget=budget), 0)
    trials = own_trials(problem, SearchOptions(100))
    assert max(each.cost for each in trials) <= budget.max_cost
    assert puzzle.truly_meets(problem.space.design(confirmed_fix(problem, trials).point))


@pytest.mark.parametrize("limit", ["max_changes = 1", "max_cost = 1"])
def test_a_budget_that_blocks_is_named(limit):
    outcome = tuned(quick(f"{limit}\n{FIVE}"), 100)
    assert (outcome.exhausted, outcome.failure.kind) == (True, "proved impossible")
    assert outcome.relaxations[0].key == limit.split()[0]
    assert any(each.startswith(f"{limit} is in the way") for each in outcome.obstacles)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("max_changes = -1\n" + FIVE, "max_changes: must be at least 0"),
        ("max_cost = 'lots'\n" + FIVE, "max_cost: must be a number"),
        ("max_changes = 1\n" + FIVE.replace("min = 1", "min = 6"), "max_changes: .* 2 changes"),
        ("max_cost = 3\n" + FIVE.replace("beats = true", "deck_size.max = 20"), "max_cost: .* 6"),
        ('game = "pit"\nmax_changes = 0\nsearch.winning_score = [100]', "max_changes: .* 1 change"),
        (FIVE + '[held]\n"counts.Z" = 1', 'unknown setting "counts.Z"'),
        (FIVE + '[held]\n"counts.A" = 13', "held.counts.A: .* does not allow 13"),
    ],
)
def test_limits_that_cannot_hold_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_experiment(text, "test").space.check_feasible()


def test_they_are_stored_and_an_option_replaces_only_its_own(folder):
    experiment = parse_experiment(f"max_changes = 4\nmax_cost = 9.5\n{FIVE}{HELD}", "test")
    (folder / "five.toml").write_text(experiment_toml(experiment))
    assert balance.load("five.toml") == experiment
    tables = balance.load("five.toml", max_cost=3, settings={"counts.C": 5}).space.tables
    held = {"counts.B": 6, "beats.A vs D": "D wins"}
    budget = Budget(max_changes=4, max_cost=3)
    assert tables == replace(experiment.space.tables, budget=budget, held=held, fixed=("counts.C",))
