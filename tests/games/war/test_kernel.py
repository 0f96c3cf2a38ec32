"""The kernel against the plain rules, and what must hold in every game."""

import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from balance.games.war.design import LastCardTie, Pickup, ShortWar
from balance.games.war.game import ELEMENTAL, WAR
from balance.games.war.kernel import games
from balance.games.war.kernel.dealing import deal
from balance.games.war.kernel.loops import clear_mark
from balance.games.war.kernel.melee import melee_for
from balance.games.war.kernel.sprint import sprint_for
from balance.games.war.kernel.state import GOING, MELEE_TYPES, OUTCOMES, new_state, order_of_pot
from balance.games.war.kernel.turns import play_turn
from balance.stats.streams import Purpose, Stream
from tests.games.war.agreement import check_games, check_seeds, kernel_rows, random_design


@pytest.mark.parametrize("players", range(2, 7))
def test_it_agrees_with_the_plain_rules_under_every_house_rule(players):
    outcomes = set()
    rules = list(product(Pickup, ShortWar, LastCardTie)) * 3
    for seed, (pickup, short_war, tie) in enumerate(rules, 1_000 * players):
        design = random_design(
            seed, players=players, pickup=pickup, short_war=short_war, last_card_tie=tie
        )
        outcomes |= check_games(design, seed)
    assert outcomes == set(OUTCOMES)


@pytest.mark.parametrize("pickup", Pickup)
def test_it_agrees_when_large_wars_put_players_out_and_others_play_on(pickup):
    table = {"ranks": 6, "copies": 8, "players": 4, "war_size": 5, "max_turns": 300}
    check_games(WAR.parse(table | {"pickup": pickup}), seed=0, games=40)


@pytest.mark.parametrize("ranks", [MELEE_TYPES, MELEE_TYPES + 1])
def test_it_agrees_on_either_side_of_the_most_types_that_a_melee_knows(ranks):
    table = {"ranks": ranks, "copies": 2, "players": 3, "upsets": [[1, ranks]], "max_turns": 500}
    check_games(WAR.parse(table), seed=0)


@pytest.mark.parametrize("war_size", [0, 1, 40])
def test_it_agrees_when_one_of_six_holds_most_of_the_largest_deck(war_size):
    table = {"ranks": 8, "copies": 125, "players": 6, "hand_sizes": [90, 90, 520, 100, 100, 100]}
    rules = {"pickup": "table-order", "war_size": war_size, "max_turns": 5_000}
    check_games(WAR.parse(table | rules), seed=0, games=2)


@pytest.mark.parametrize("pickup", Pickup)
def test_it_agrees_when_many_players_go_on_past_the_first_mark(pickup):
    table = {"ranks": 40, "copies": 8, "players": 4, "pickup": pickup, "max_turns": 5_000}
    check_games(WAR.parse(table | {"war_size": 1}), seed=0, games=1)


def test_it_agrees_on_random_designs_and_given_hands():
    check_seeds(range(300))


@pytest.mark.parametrize("pickup", Pickup)
@pytest.mark.parametrize("players", [2, 5])
def test_it_agrees_on_the_largest_deck_in_games_long_enough_to_slide(pickup, players):
    table = {"ranks": 125, "copies": 8, "pickup": pickup, "players": players, "max_turns": 9_000}
    check_games(WAR.parse(table), seed=0, games=1)


@pytest.mark.bounds
def test_it_stays_within_its_arrays():
    script = """
import gc; gc.disable()  # a compiler makes many objects
import numpy, pytest
from balance.kernels.compiling import step
from tests.games.war.agreement import WAR, Pickup, check_games, check_seeds

with pytest.raises(IndexError):
    step(lambda cards: cards[1])(numpy.zeros(1))
check_seeds(range(300, 450))
largest = {"counts": {f"T{n}": 7 + (n < 104) for n in range(128)}, "max_turns": 4_500}
for pickup in Pickup:
    for players, size in ((2, 0), (2, 160), (6, 3)):
        rules = {"pickup": pickup, "players": players, "war_size": size}
        check_games(WAR.parse(largest | rules), seed=0, games=1)
"""
    # The checks go in before LLVM optimises, so leaving that out only saves time.
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0"}
    root = Path(__file__).parents[3]
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=root, check=True)


def cards_anywhere(table):
    """In hands, in reserves and on the table."""
    seats = range(table["rules"]["players"])
    stretches = (table["cards"][table["piles"][0, seat] : table["tail"][seat]] for seat in seats)
    return Counter(np.concatenate(list(stretches)).tolist())


def test_no_card_is_made_or_lost():
    for seed in range(200):
        design = random_design(seed)
        table = new_state(design)
        deal(table, np.uint64(seed), np.uint64(0))
        clear_mark(table)
        dealt = cards_anywhere(table)
        assert dealt.total() == sum(design.shares)
        assert dealt <= Counter(dict(enumerate(design.counts)))
        for move in range(60):
            if table["score"]["outcome"] != GOING:
                break
            hurries = move % 5 == 4 and not table["at_war"] and not table["waiting"]
            fast_way = sprint_for if table["remaining"] == 2 else melee_for
            (fast_way(order_of_pot(design)) if hurries else play_turn)(table)
            assert cards_anywhere(table) == dealt, (seed, move)


def test_renaming_types_changes_nothing():
    design = ELEMENTAL.parse({})
    renamed = replace(design, types=design.types[::-1])
    assert kernel_rows(renamed, Stream(0), range(200)) == kernel_rows(design, Stream(0), range(200))


def test_reordering_types_changes_no_game_of_given_hands():
    for seed in range(100):
        design = random_design(seed)
        random = np.random.default_rng(seed)
        moved = random.permutation(len(design.types))
        hands = random.integers(len(moved), size=(design.players, 9))
        other = replace(design, beats=frozenset((moved[a], moved[b]) for a, b in design.beats))
        first = games.play_one(design, Stream(0), 0, hands.tolist())
        assert games.play_one(other, Stream(0), 0, moved[hands].tolist()).item() == first.item()


def test_no_deal_is_repeated_across_batches_seeds_or_purposes():
    table = new_state(WAR.parse({}))
    size = 16_384
    indices = [start + at for start in (0, size, 2 * size, 2**32) for at in range(400)]
    deals = []
    for seed, purpose, index in product(range(3), Purpose, indices):
        deal(table, np.uint64(Stream(seed, purpose).key), np.uint64(index))
        deals.append(table["deck"][:52].tobytes())
    assert len(set(deals)) == len(deals)


def test_a_batch_of_long_games_returns_to_python_often(monkeypatch):
    design = WAR.parse({"ranks": 125, "copies": 8, "war_size": 0, "max_turns": 200_000})
    play, turns = games._kernel_for(design), []

    def watched(table, key, indices, scores, sums):
        played = play(table, key, indices, scores, sums)
        turns.append(scores["turns"][:played].sum())
        return played

    monkeypatch.setattr(games, "_kernel_for", lambda _: watched)
    whole = WAR.play(design, Stream(0), range(90))
    assert len(turns) > 1
    assert max(turns) < games.TURNS_PER_CALL + design.max_turns
    thirds = [WAR.play(design, Stream(0), range(start, start + 30)) for start in (0, 30, 60)]
    assert thirds[0] + thirds[1] + thirds[2] == whole


@pytest.mark.parametrize("hands", [[[0]], [[0], [13]], [[0], [-1]], [[0] * 600, [1] * 600]])
def test_hands_that_do_not_fit_never_reach_the_kernel(hands):
    with pytest.raises(ValueError, match=r"hand|cards"):
        games.play_one(WAR.parse({}), Stream(0), 0, hands)
