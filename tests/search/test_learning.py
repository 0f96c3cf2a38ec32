"""The learnt model, on games whose true figures are known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from balance.experiment.loading import parse_experiment
from balance.search.evidence import FreshGames
from balance.search.journal import Journal
from balance.search.learning.effects import effects
from balance.search.learning.regression import fit
from balance.search.learning.terms import Basis, amounts_of
from balance.search.outcome import SearchOptions
from balance.search.study import run_trials
from balance.simulation.measurement import measure
from balance.space.knobs import FixKind
from balance.space.limits import choice_knob, number_knob
from balance.stats.streams import Stream
from benchmarks.suite.runner import puzzle_of
from benchmarks.suite.searching import confirmed_fix, own_trials, problem_of


def test_a_fit_finds_a_slope_a_threshold_and_a_choice_among_idle_settings():
    knobs = [number_knob(f"n{at}", range(11), 5, 1) for at in range(30)]
    knobs.append(choice_knob("die", ["d4", "d6", "d8"], "d6", 1))
    rng, error = np.random.default_rng(0), 0.05

    def truth(points):
        return 0.3 * points[:, 3] + 1.0 * (points[:, 7] >= 6) - 0.5 * (points[:, 30] == 2)

    seen, unseen = (np.c_[rng.integers(3, 8, (n, 30)), rng.integers(0, 3, n)] for n in (80, 50))
    basis = Basis(knobs, [amounts_of(knob) for knob in knobs], (5,) * 30 + (1,), seen)
    values = truth(seen) + rng.normal(0, error, len(seen))
    response = SimpleNamespace(tolerance=0.1, influence=None)
    surface = fit(basis, basis.levels(seen), values, np.full(len(seen), error), response, 50, rng)
    predicted = surface.predictions(basis.levels(unseen)).mean(axis=1)
    assert np.sqrt(((predicted - truth(unseen)) ** 2).mean()) < error  # better than one trial


@pytest.mark.parametrize(("family", "game"), [("duels", 0), ("idle", 1), ("economies", 0)])
def test_it_finds_a_true_fix_near_the_least_cost(family, game):
    puzzle = puzzle_of(family, game)
    problem = problem_of(puzzle.experiment, 0)
    fix = confirmed_fix(problem, own_trials(problem, SearchOptions(100)))
    assert puzzle.truly_meets(problem.space.design(fix.point))
    assert fix.cost <= 1.25 * puzzle.least_cost


def test_a_resumed_search_has_the_same_trials(tmp_path):
    problem = problem_of(puzzle_of("choices", 0).experiment, 2)
    kinds = [FixKind.cheapest(problem.space.knobs), *problem.space.fix_kinds()]

    def trials(count, journal):
        return repr(run_trials(problem, kinds, SearchOptions(count, 2), journal, "")[0].trials)

    with Journal(tmp_path / "journal") as journal:
        trials(35, journal)
    with Journal(tmp_path / "journal") as journal:
        assert trials(45, journal) == trials(45, None)


def test_effects_are_told_with_intervals_and_idle_settings_are_named(cli, folder):
    (folder / "mine.py").write_text("""
GAMES = 3_000
RANGE = {"default": 5, "min": 0, "max": 10}
SETTINGS = {"idle": RANGE, "rounds": RANGE}
TARGETS = {"median_turns": {"min": 30, "max": 38}}
def play(settings, rng):
    return {"winner": 1, "turns": 10 + 3 * settings.rounds + rng.randint(0, 2)}
""")
    assert cli("tune", "mine.py", "--trials", 20, "--out", "run", "--json").json["change_cost"] == 4
    page = (folder / "run" / "report.html").read_text("utf-8")
    assert "Rounds, 7 → 8" in page
    assert "does next to nothing for: idle." in page


def test_an_effects_interval_holds_the_truth():
    puzzle = puzzle_of("idle", 0)
    problem = problem_of(puzzle.experiment, 1)
    trials = own_trials(problem, SearchOptions(60, 1))
    centre = tuple(knob.home for knob in problem.space.knobs)
    found, knobs = effects(problem, trials, centre, FreshGames(0)), problem.space.knobs
    assert found.moves
    start = problem.space.design(centre)
    for effect in found.moves:
        designs = (start.changed({effect.setting: each}) for each in (effect.start, effect.end))
        figures = [nearly_exact(problem, design)[effect.metric].value for design in designs]
        reach = effect.change.high - effect.change.low  # about four standard errors
        assert abs(figures[1] - figures[0] - effect.change.value) < reach
    assert len({each.setting for each in found.moves}) < len(knobs) / 2


def nearly_exact(problem, design):
    tally = problem.simulator.tally(design, Stream(9), range(2_000_000))
    return measure(problem.simulator.game, design, tally).estimates


def test_war_learns_the_rules_that_its_own_model_lacks():
    text = """
        game = "elemental"
        design = { pickup = "seat-order", counts = { Fire = 5, Water = 4, Grass = 4 } }
        search = { counts = { min = 3, max = 6 }, pickup = true, deal = true }
        targets = { matchup_gap.max = 0, unfinished_rate.max = 0.01, seat_gap.max = 0.05 }
    """
    experiment = parse_experiment(text, "test")
    problem = problem_of(experiment, 0)
    problem = replace(problem, workload=replace(problem.workload, default_games=12_000))
    trials = own_trials(problem, SearchOptions(30))
    assert any(each.observed.leads for each in trials)
    assert min(each.cost for each in trials if each.observed.games and not each.observed.miss) <= 3
