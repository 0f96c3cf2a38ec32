import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import tomlkit
from scipy.stats import sem

from balance.experiment.loading import load_experiment, parse_experiment
from balance.games.war.metrics import matchup_win_rates
from balance.games.war.search.guide.trends import SHARES, Trends
from balance.simulation.measurement import measure
from balance.space.knobs import FixKind
from balance.space.moves import home
from balance.stats.intervals import Estimate
from balance.stats.streams import Stream
from balance.stats.targets import Target


def predicted(trends, design):
    by_size, by_share = trends.predictions()
    return math.exp(by_size[0, design.cards] + by_share[0, round(SHARES * design.decisive_share)])


@pytest.mark.parametrize("war_size", [0, 2])
@pytest.mark.parametrize("metric", ["mean_turns", "median_minutes", "p90_turns", "mean_wars"])
def test_the_random_walk_is_near_the_simulated_length(metric, war_size):
    experiment = load_experiment("elemental", {"pickup": "shuffled", "war_size": war_size})
    game, design = experiment.game, experiment.design
    played = measure(game, design, game.play(design, Stream(0), range(4_000))).estimates[metric]
    trends = Trends(design, [Target(metric, max=100)])
    assert predicted(trends, design) == pytest.approx(played.value, rel=0.25)


def test_trials_correct_the_model():
    design = load_experiment("elemental").design
    trends = Trends(design, [Target("median_turns", 120, 180)])
    truth = 2 * predicted(trends, design)
    for _ in range(5):
        estimate = Estimate(truth, 0.95 * truth, 1.05 * truth)
        trends.learn(design.cards, design.decisive_share, {"median_turns": estimate})
    assert predicted(trends, design) == pytest.approx(truth, rel=0.01)


def test_noise_alone_teaches_nothing_about_a_gap():
    design = load_experiment("elemental").design
    trends = Trends(design, [Target("seat_gap", max=0.01)])
    before = predicted(trends, design)
    trends.learn(design.cards, design.decisive_share, {"seat_gap": Estimate(0.04, 0, 0.14)})
    assert predicted(trends, design) == before


def test_proposals_are_new_keep_tight_limits_and_find_a_fair_deck():
    text = """
        game = "elemental"
        design.dealt = [{ Fire = 11 }, {}]
        targets.matchup_gap.max = 0.01
        [search]
        counts = { min = 4, max = 16 }
        deck_size = { min = 60, max = 70, step = 2 }
        beats = { max_edits = 3 }
    """
    experiment = parse_experiment(text, "test")
    space = experiment.space
    guide, kind = experiment.game.guide(space, experiment.targets), FixKind.cheapest(space.knobs)
    points = []
    for seed in range(30):
        points.append(guide.propose(kind, points[:1], Random(seed)))
        guide.learn(points[-1], {})
    assert len(set(points)) == 30
    assert not any(map(space.breaches, points))
    rates = [matchup_win_rates(space.design(point)).values() for point in points]
    assert any(all(0.49 <= rate <= 0.51 for rate in each) for each in rates)


def test_a_space_of_rules_alone_has_no_guide():
    experiment = parse_experiment('game = "elemental"\nsearch.war_size.max = 3', "test")
    assert experiment.game.guide(experiment.space, experiment.targets) is None


def proposed_designs(types):
    counts = {"Ash": 6, "Bog": 10, "Cog": 8, "Dew": 12, "Elm": 11}
    beats = {"Ash": ["Dew", "Elm"], "Bog": ["Ash"], "Cog": ["Elm"], "Dew": ["Cog"], "Elm": ["Bog"]}
    table = {
        "game": "elemental",
        "design": {
            "counts": {name: counts[name] for name in types},
            "beats": beats,
            "dealt": [{"Bog": 9}, {}],
        },
        "search": {"counts": {"min": 3, "max": 14}, "counts.Cog": False, "beats": True},
        "targets": {"matchup_gap": {"max": 0.05}, "matchup_win_rate.Ash": {"min": 0.52}},
    }
    experiment = parse_experiment(tomlkit.dumps(table), "test")
    space, points = experiment.space, []
    guide, kind = experiment.game.guide(space, experiment.targets), FixKind.cheapest(space.knobs)
    for seed in range(12):
        points.append(guide.propose(kind, points[:3], Random(seed)))
        guide.learn(points[-1], {})
        design = space.design(points[-1])
        assert list(design.types) == types
        wins = {(types[winner], types[loser]) for winner, loser in design.beats}
        yield dict(zip(types, design.counts, strict=True)), wins


def test_the_order_of_the_types_changes_no_proposal():
    shuffled = list(proposed_designs(["Dew", "Ash", "Elm", "Cog", "Bog"]))
    assert shuffled == list(proposed_designs(["Ash", "Bog", "Cog", "Dew", "Elm"]))


def test_proposals_keep_a_rule_that_their_kind_pins():
    experiment = load_experiment("elemental")
    space = experiment.space
    guide, kind = experiment.game.guide(space, experiment.targets), FixKind.cheapest(space.knobs)
    pinned = replace(kind, allowed=[*kind.allowed[:-1], range(2, 3)])
    for seed in range(10):
        assert pinned.admits(guide.propose(pinned, [home(space.knobs)], Random(seed)))


def test_a_fair_deck_that_takes_several_edits_at_once_is_soon_proposed():
    experiment = load_experiment("elemental")
    space = experiment.space
    guide, kind = experiment.game.guide(space, experiment.targets), FixKind.cheapest(space.knobs)
    kind = replace(kind, allowed=[*kind.allowed[:-1], range(1, 2)])
    costs = []
    for seed in range(100):
        point = guide.propose(kind, [], Random(seed))
        guide.learn(point, {})
        fair = all(rate == 0.5 for rate in matchup_win_rates(space.design(point)).values())
        if fair and sum(map(bool, point[len(space.counted) : space.first_rule])) >= 4:
            costs.append(space.cost(point))
    assert min(costs) <= 19


def test_walks_that_are_to_spare_edits_propose_fewer_than_those_for_the_cheapest_fix():
    experiment = load_experiment("elemental")
    space = experiment.space
    guide = experiment.game.guide(space, experiment.targets)

    def edits(kind):
        return [sparing.unspared(guide.propose(kind, [], Random(seed))) for seed in range(200)]

    sparing = next(kind for kind in space.fix_kinds() if kind.sparing)
    spared = np.subtract(edits(FixKind.cheapest(space.knobs)), edits(sparing))
    assert spared.mean() > 3 * sem(spared)
