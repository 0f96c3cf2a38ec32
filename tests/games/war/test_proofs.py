import itertools
from random import Random

import pytest
import tomlkit

from balance.experiment.loading import load_experiment, parse_experiment
from balance.games.war.metrics import matchup_win_rates
from balance.games.war.search.guide.proofs import obstacles

CYCLE = {"A": ["B"], "B": ["C"], "C": ["A"]}


def experiment_of(beats, search, gap=0.01):
    design = {"counts": dict.fromkeys(beats, 3), "beats": beats}
    targets = {"matchup_gap": {"max": gap}}
    table = {"game": "elemental", "design": design, "search": search, "targets": targets}
    return parse_experiment(tomlkit.dumps(table), "test")


def proofs(experiment):
    return obstacles(experiment.space, experiment.targets)


def test_ranges_that_keep_a_type_unfair():
    search = {"counts.B": {"min": 1, "max": 2}, "counts.C": {"min": 4, "max": 6}}
    wins = "No counts within the limits can make A fair: it wins at most 33.4% of its matchups."
    assert wins in proofs(experiment_of(CYCLE, search))


def test_counts_that_cannot_suit_every_type_at_once():
    search = {"counts": {"min": 1, "max": 9}, "deck_size": {"min": 10, "max": 10}}
    assert "every type fair at once" in proofs(experiment_of(CYCLE, search))[0]


def test_a_type_that_no_approved_matchup_can_help():
    beats = {"A": ["B", "D"], "B": ["C", "D"], "C": ["A"], "D": ["C"], "E": ["D"]}
    unlisted = experiment_of(beats, {"beats": {"allow": ["add"]}})
    assert not any("make E fair" in each for each in proofs(unlisted))
    listed = experiment_of(beats, {"beats": {"allow": ["add"], "only": [["E", "A"]]}})
    assert any("make E fair: it loses to nothing" in each for each in proofs(listed))


def test_the_top_rank_is_never_fair():
    experiment = load_experiment("war", targets={"matchup_gap": "..0.1"})
    assert "top rank" in proofs(experiment)[0]


@pytest.mark.parametrize(("most", "proved"), [(14, True), (15, False)])
def test_a_longer_ladder_can_put_a_rank_above_the_top_one(most, proved):
    """Among 15 ranks, the 14 wins 13 of its 14 matchups."""
    table = {
        "game": "war",
        "design": {"ranks": 14},
        "search": {"ranks": {"min": 13, "max": most}},
        "targets": {"matchup_win_rate.14": {"max": 0.95}},
    }
    assert bool(proofs(parse_experiment(tomlkit.dumps(table), "test"))) == proved


@pytest.mark.parametrize("seed", range(40))
def test_a_proof_is_given_exactly_when_no_counts_are_fair(seed):
    rng, beats = Random(seed), {name: [] for name in "ABCD"}
    for pair in itertools.combinations(beats, 2):
        if rng.random() < 0.8:
            winner, loser = rng.sample(pair, 2)
            beats[winner].append(loser)
    gap = rng.choice([0, 0.125, 0.25, 0.375])
    experiment = experiment_of(beats, {"counts": {"min": 1, "max": 7, "step": 2}}, gap)
    space = experiment.space
    fair = any(
        all(abs(rate - 0.5) <= gap for rate in matchup_win_rates(space.design(point)).values())
        for point in itertools.product(range(4), repeat=4)
    )
    assert bool(proofs(experiment)) != fair
