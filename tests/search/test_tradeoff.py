"""Trade-offs, against enumeration."""

from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import pytest

import balance
from balance.api.trading import goal_of, without_bands_on
from balance.search import tradeoff
from balance.search.clock import Clock
from balance.search.evidence import FreshGames
from balance.search.few_changes import FewChanges
from balance.search.outcome import SearchOptions
from balance.search.problem import Problem
from balance.simulation.batches import Simulator
from benchmarks.suite.exact_game import exact_experiment, number
from tests.search.test_tuning import quick

NAMES = "ABCD"
COUNTS = range(1, 6)


def ring_deck(seed):
    """Each type beats the next. The two other pairs may have a winner, or be given one."""
    rng = Random(seed)
    counts = {name: rng.choice(COUNTS) for name in NAMES}
    wins = {*zip(NAMES, "BCDA", strict=True), *rng.sample([("A", "C"), ("D", "B")], seed % 3)}
    lines = [f"design.counts.{name} = {count}" for name, count in counts.items()]
    lines += [f"design.beats.{a} = {sorted(b for winner, b in wins if winner == a)}" for a in NAMES]
    text = """
        game = "elemental"
        search.counts = { min = 1, max = 5 }
        search.beats.locked = [["A", "B"], ["B", "C"], ["C", "D"], ["D", "A"]]
        targets.matchup_gap.max = 0.01
    """
    return counts, wins, "\n".join([text, *lines, ""])


def enumerated(counts, wins, most_changes=6):
    """From the rules alone: the least gap at each cost, where that is less than at any lower."""
    open_pairs = [pair for pair in combinations(NAMES, 2) if "".join(pair) in ("AC", "BD")]
    results = [
        [now, set()] if (now := wins & {pair, pair[::-1]}) else [set(), {pair}, {pair[::-1]}]
        for pair in open_pairs
    ]
    ring, found = set(zip(NAMES, "BCDA", strict=True)), []
    for *numbers, first, second in product(*[COUNTS] * len(NAMES), *results):
        deck, beats = dict(zip(NAMES, numbers, strict=True)), ring | first | second
        won = {a: sum(deck[b] for b in NAMES if (a, b) in beats) for a in NAMES}
        lost = {a: sum(deck[b] for b in NAMES if (b, a) in beats) for a in NAMES}
        gap = max(Fraction(abs(won[a] - lost[a]), 2 * (won[a] + lost[a])) for a in NAMES)
        cost = sum(abs(deck[name] - counts[name]) for name in NAMES) + 3 * len(beats ^ wins)
        changes = len(deck.items() - counts.items()) + len(beats ^ wins)
        found += [(cost, gap)] if changes <= most_changes else []
    points = []
    for cost, gap in sorted(found):
        points += [(cost, gap)] if not points or gap < points[-1][1] else []
    return points


def traded(experiment, metric, trials, goal=None):
    held, simulator = without_bands_on(experiment, metric), Simulator(experiment.judge, 1)
    aim = goal_of(experiment, metric, goal)
    outcome = tradeoff.trade_off(held, aim, SearchOptions(trials), simulator)
    return outcome, [outcome.best, *outcome.others]


def gaps(points):
    return [(each.cost, each.measurement.estimates["matchup_gap"].fraction) for each in points]


@pytest.mark.parametrize("seed", range(1, 6))
def test_on_a_small_deck_it_equals_enumeration_at_every_cost(seed):
    counts, wins, text = ring_deck(seed)
    outcome, points = traded(quick(text), "matchup_gap", 500)
    assert gaps(points) == enumerated(counts, wins)
    assert outcome.tradeoff.complete
    rows = [gap for _, gap in gaps(outcome.by_changes)]
    assert rows == [enumerated(counts, wins, most)[-1][1] for most in range(4)]
    assert outcome.tradeoff.complete_changes == 3


@pytest.mark.parametrize("seed", [1, 5])
def test_so_does_the_search_alone_which_is_all_that_a_large_deck_has(seed, monkeypatch):
    monkeypatch.setattr(tradeoff, "LISTED_A_TRIAL", 0)
    counts, wins, text = ring_deck(seed)
    outcome, points = traded(quick(text), "matchup_gap", 100)
    assert gaps(points) == enumerated(counts, wins)
    assert not outcome.tradeoff.complete


def test_the_preset_s_rows_for_one_and_two_changes_equal_enumeration():
    experiment = balance.load("elemental", max_changes=2)
    table = experiment.game.dump(experiment.design)
    counts, wins = table["counts"], {(a, b) for a in table["beats"] for b in table["beats"][a]}
    moves = [({name: count}, set()) for name in counts for count in range(4, 17)]
    moves += [({}, {pair}) for pair in permutations(counts, 2) if pair[::-1] not in wins]

    def gap(chosen):
        deck, beats = dict(counts), set(wins)
        for numbers, pairs in chosen:
            deck, beats = deck | numbers, beats ^ pairs
        won, lost = dict.fromkeys(deck, 0), dict.fromkeys(deck, 0)
        for winner, loser in beats:
            won[winner] += deck[loser]
            lost[loser] += deck[winner]
        if not all([*won.values(), *lost.values()]) or any(e[::-1] in beats for e in beats):
            return 1
        return max(abs(won[a] - lost[a]) / (2 * (won[a] + lost[a])) for a in deck)

    simulator, fresh = Simulator(experiment.judge, 1), FreshGames(0)
    workload = experiment.judge.workload(experiment.design)
    problem = Problem(experiment.space, (), simulator, 0, workload)
    few = FewChanges(problem, goal_of(experiment, "matchup_gap", None), fresh, 1, ())
    rows = few.rows(fresh.survey(simulator, experiment.design, ""), Clock(None))
    found = [float(each) for _, each in gaps(rows)]
    assert found == [min(map(gap, combinations(moves, most))) for most in range(3)]
    assert ([round(100 * each, 1) for each in found], few.complete_to) == ([10, 6.5, 5.6], 2)


def test_max_changes_asks_what_so_few_changes_can_do():
    counts, wins, text = ring_deck(1)
    _, points = traded(quick(f"max_changes = 1\n{text}"), "matchup_gap", 500)
    assert gaps(points) == enumerated(counts, wins, most_changes=1) != enumerated(counts, wins)


def test_a_target_that_takes_games_is_held_beside_an_exact_metric():
    *_, text = ring_deck(1)
    _, points = traded(quick(f"{text}targets.median_turns.min = 20"), "matchup_gap", 100)
    assert points[0].cost > 0
    assert all(each.measurement.estimates["median_turns"].low >= 20 for each in points)


def two_dials(turns):
    """`a` is the cheaper way to a longer game, but past 2 it favours the first seat."""

    def formula(settings):
        a, b = settings["a"], settings["b"]
        return {"mean_turns": 20 + 4 * a + 5 * b, "seat_win_rate.1": 0.5 + 0.1 * (a > 2)}

    settings = {"a": number(0, -2, 4, 1), "b": number(0, -1, 4, 3)}
    targets = {"seat_win_rate.1": {"max": 0.55}, "mean_turns": turns}
    return exact_experiment("Two dials", settings, formula, targets, 4_000)


@pytest.mark.parametrize(
    ("goal", "costs", "turns"),
    [
        (None, [0, 1, 2, 4, 5, 7, 8], [20, 24, 28, 29, 33, 34, 38]),
        ("low", [0, 1, 2, 4, 5], [20, 16, 12, 11, 7]),
        (
            "high",
            [0, 1, 2, 4, 5, 7, 8, 10, 11, 13, 14],
            [20, 24, 28, 29, 33, 34, 38, 39, 43, 44, 48],
        ),
    ],
)
def test_a_measured_metric_goes_its_way_with_the_other_target_held(goal, costs, turns):
    outcome, points = traded(two_dials({"min": 36, "max": 41}), "mean_turns", 45, goal)
    assert [each.cost for each in points] == costs
    for point, true in zip(points, turns, strict=True):
        found = point.measurement.estimates["mean_turns"]
        assert found.low <= true <= found.high
        assert point.measurement.games >= 4_000
    rows = [each.measurement.estimates["mean_turns"].value for each in outcome.by_changes]
    if goal:  # with no regard for the first seat
        assert list(map(round, rows)) == {"low": [20, 12, 7, 7], "high": [20, 40, 56, 56]}[goal]
    else:
        assert all(36 <= round(each) <= 41 for each in rows[1:])
