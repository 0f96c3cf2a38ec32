"""Whole searches, on decks so small that their games are quick."""

from dataclasses import replace

import pytest

import balance
from balance.experiment.loading import parse_experiment
from balance.games.war.game import WarGame
from balance.games.war.metrics import matchup_win_rates
from balance.search.evidence import FreshGames
from balance.search.outcome import SearchOptions
from balance.search.problem import Problem
from balance.search.reasons import reasons
from balance.search.tuning import tune
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import confirm
from balance.space.moves import cheapest_first
from balance.stats.streams import Stream
from balance.stats.targets import Target

FIVE = """
game = "elemental"
[design]
pickup = "shuffled"
counts = { A = 3, B = 6, C = 6, D = 6, E = 5 }
beats = { A = ["B"], B = ["C"], C = ["D"], D = ["E"], E = ["A", "C"] }
[search]
counts = { min = 1, max = 12 }
beats = true
[targets]
matchup_gap = { max = 0 }
"""
LOSER = """
game = "elemental"
design.counts = { Fire = 3, Water = 3, Grass = 3, Metal = 3 }
design.beats = { Fire = ["Grass", "Metal"], Water = ["Fire"], Grass = ["Water"] }
search.counts = { min = 2, max = 5 }
targets = { matchup_gap.max = 0.01, median_turns.max = 100 }
"""
COIN = """
game = "war"
design = { counts = { low = 1, high = 1 }, players = 2 }
search = { war_size = { min = 0, max = 7 } }
"""


class QuickWar(WarGame):
    def workload(self, design):
        return replace(super().workload(design), default_games=1_000, most_games=20_000)


def quick(text):
    experiment = parse_experiment(text, "test")
    return replace(experiment, game=QuickWar(experiment.game.info, experiment.game.ranked))


def tuned(experiment, trials, seed=0, **options):
    return tune(
        experiment, SearchOptions(trials, seed, **options), Simulator(experiment.game, 1), None
    )


def texts(fix):
    return [change.text for change in fix.changes]


@pytest.fixture(scope="module")
def five():
    experiment = quick(FIVE)
    return experiment, tuned(experiment, 80)


def test_each_fix_on_the_menu_is_confirmed_and_true_to_its_kind(five):
    experiment, outcome = five
    menu = [outcome.best, *outcome.others]
    by_kind = {kind: fix for fix in menu for kind in fix.kinds}
    assert len(menu) > 1
    assert by_kind["cheapest"] is outcome.best
    assert [fix.cost for fix in menu] == sorted(fix.cost for fix in menu)
    assert all(fix.measurement.meets(experiment.targets) for fix in menu)
    assert by_kind["counts only"].measurement.design.beats == experiment.design.beats
    assert by_kind["fewest matchup edits"].measurement.design.beats == experiment.design.beats
    assert all(text.startswith("Take out") for text in texts(by_kind["only taking cards out"]))


def test_the_fix_is_the_cheapest_there_is(five):
    experiment, outcome = five
    space = experiment.space
    cheapest = next(
        point
        for point in cheapest_first(space.knobs)
        if set(matchup_win_rates(space.design(point)).values()) == {0.5}
        and not space.breaches(point)
    )
    assert outcome.best.cost == space.cost(cheapest)


def test_every_change_has_a_reason(five):
    _, outcome = five
    assert [reason.change for reason in outcome.reasons] == texts(outcome.best)
    for reason in outcome.reasons:
        assert reason.needed_by_limits or reason.broken["matchup_gap"].value > 0


def test_a_change_that_the_limits_force_says_so():
    text = FIVE.replace("min = 1,", "min = 6,").replace(
        "matchup_gap = { max = 0 }", "tie_rate.max = 1"
    )
    outcome = tuned(quick(text), 5)
    assert texts(outcome.best) == ["Put in 3 A", "Put in 1 E"]
    assert [reason.needed_by_limits for reason in outcome.reasons] == [True, True]


def test_a_fair_game_is_left_alone():
    outcome = tuned(quick(FIVE.replace("max = 0 }", "max = 0.5 }")), 10)
    assert (outcome.best.cost, outcome.others, outcome.reasons) == (0, (), ())


def test_a_failure_is_proved_and_the_limit_that_binds_is_named():
    experiment = quick(LOSER)
    outcome = tuned(experiment, 20)
    assert not outcome.best.measurement.meets(experiment.targets)
    assert "No counts can make Metal fair: it beats nothing." in outcome.obstacles
    bought = {each.key: each.fix for each in outcome.relaxations}
    assert bought["search.counts"] is None
    assert bought["targets.matchup_gap"].cost == 0
    assert bought["search.beats"].measurement.meets(experiment.targets)


def test_two_targets_that_conflict_are_both_named():
    text = """
        game = "war"
        design = { ranks = 4, copies = 2, war_size = 0 }
        search.ranks = { min = 2, max = 8 }
        targets = { median_turns.max = 10, tie_rate.max = 0.1 }
    """
    bought = {each.key for each in tuned(quick(text), 20).relaxations if each.fix}
    assert {"targets.median_turns", "targets.tie_rate"} <= bought


def test_no_limit_is_blamed_for_too_few_trials():
    (advice,) = tuned(quick(FIVE), 1).relaxations
    assert (advice.key, bool(advice.fix)) == ("trials", True)


def test_a_timeout_is_named_and_starts_no_more_searches():
    outcome = tuned(quick(FIVE), 50, timeout=1e-9)
    assert outcome.unfinished[0] == "trials"
    assert (outcome.failure.kind, "time allowed" in outcome.failure.text) == ("not found", True)
    assert not outcome.relaxations


def test_too_few_ranks_are_named_as_the_limit():
    text = """
        game = "war"
        design = { ranks = 3, copies = 2, war_size = 0 }
        search.ranks = { min = 2, max = 4 }
        targets = { median_turns.min = 20, tie_rate.min = 0.03 }
    """
    assert "search.ranks" in {each.key for each in tuned(quick(text), 9).relaxations if each.fix}


RING = """
game = "elemental"
design.counts = { R = 30, P = 2, S = 1 }
design.beats = { R = ["S"], P = ["R"], S = ["P"] }
search = { counts = { min = 0, max = 30 }, war_size = { max = 3 }, pickup = true }
targets.matchup_gap.max = 0
"""


def test_a_deck_of_nothing_but_ties_is_no_fix():
    assert len(set(tuned(quick(RING), 30).best.measurement.design.counts)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_free_change_is_not_made_for_nothing(seed):
    experiment = quick(RING + "change_cost = { war_size = 0, pickup = 0 }")
    changes = tuned(experiment, 60, seed).best.changes
    assert {change.key.partition(".")[0] for change in changes} == {"counts"}


# Whoever is dealt the high card wins, so each of the eight designs has a true win rate of ½.
JUST_SHORT = Target("seat_win_rate.1", max=0.4999)
SEEDS = 100
MOST_FALSE = 5


def test_a_check_just_short_of_the_truth_is_seldom_met():
    experiment = quick(COIN)
    simulator = Simulator(experiment.game, 1)
    checks = (
        confirm(simulator, experiment.design, [JUST_SHORT], Stream(seed)) for seed in range(SEEDS)
    )
    assert sum(each.meets([JUST_SHORT]) for each in checks) <= MOST_FALSE


def test_a_search_just_short_of_the_truth_is_seldom_met(monkeypatch):
    monkeypatch.setattr("balance.search.diagnosis.WhatIf.relaxations", lambda *_: ())
    experiment = replace(quick(COIN), targets=(JUST_SHORT,))
    outcomes = (tuned(experiment, 8, seed) for seed in range(SEEDS))
    assert sum(each.best.measurement.meets([JUST_SHORT]) for each in outcomes) <= MOST_FALSE


@pytest.mark.parametrize(("changes", "explained"), [(12, 12), (13, 1)])
def test_undoing_very_many_changes_of_a_slow_game_ends_with_its_games(folder, changes, explained):
    settings = {f"s{at}": {"default": 0, "min": 0, "max": 1} for at in range(changes)}
    play = 'def play(settings, rng): return {"winner": 1, "turns": 1}'
    (folder / "mine.py").write_text(f"GAMES = 200\nSETTINGS = {settings}\n{play}")
    mine = balance.load("mine.py")
    workload = mine.game.workload(mine.design)
    problem = Problem(mine.space, mine.targets, Simulator(mine.game, 1), 0, workload)
    assert len(list(reasons(problem, (1,) * changes, FreshGames(0), games=1))) == explained
