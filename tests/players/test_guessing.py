"""Guessed histories fit the log, and come up as often as the true ones do."""

import math
from collections import Counter, defaultdict
from random import Random

import pytest

from balance.players.ismcts.guessing import Guesser
from balance.table.calls import Call
from tests.players import small_games as games
from tests.players.small_games import Game, play, random_log, up_to_last_choice

TRUE_GAMES, CHAINS, STEPS = 4_000, 20, 100
TOLD = Call.SHOW, Call.STANDINGS  # these need no guess


def what_was_seen(seen):
    """Of a die, a seat sees the outcome and not the odds."""
    return repr([(each.call, each.seat, each.value, each.view) for each in seen[:-1]])


@pytest.mark.parametrize(
    "game",
    [
        *(pytest.param(games.monty_hall(host), id=host) for host in games.HOSTS),
        *(Game(rules) for rules in (games.hidden_discards, games.urns, games.dice)),
        *map(Game, (games.scrying, games.stirring)),
        pytest.param(games.tricks(2, 1), id="tricks"),
    ],
)
def test_histories_come_up_as_often_as_in_true_games_with_the_same_log(game):
    groups = defaultdict(list)
    for seed in range(TRUE_GAMES):
        log = random_log(game, seed)
        groups[what_was_seen(up_to_last_choice(1, log))].append(log)
    logs = max(groups.values(), key=len)
    true = Counter()
    for log in logs:
        hidden = [each for each in log if each.to is not None and 1 not in each.to]
        true.update(enumerate(repr(each.value) for each in hidden if each.call not in TOLD))
    chains = []
    for seed in range(CHAINS):
        guesser, counts = Guesser(game, 1, Random(seed)), Counter()
        assert guesser.fit(up_to_last_choice(1, logs[0]))
        for _ in range(STEPS):
            guesser.step()
            counts.update(enumerate(repr(each.value) for each in guesser.history.guesses.values()))
        chains.append(counts)
    for key in {*true, *sum(chains, Counter())}:
        shares = [counts[key] / STEPS for counts in chains]
        guessed, expected = sum(shares) / CHAINS, true[key] / len(logs)
        between_chains = sum((share - guessed) ** 2 for share in shares) / (CHAINS - 1)
        p = (guessed + expected) / 2
        between_chains = max(between_chains, p * (1 - p) / STEPS)  # none may have met a rare one
        error = math.sqrt(between_chains / CHAINS + p * (1 - p) / len(logs))
        assert abs(guessed - expected) <= 4 * error, key


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(games.tricks(4, 13), id="whist"),
        pytest.param(games.tricks(8, 6), id="eight seats"),
        pytest.param(Game(games.sealed_bids, 3), id="sealed bids"),
        pytest.param(games.court(12), id="court"),
        *(games.deck_builder(24, tell) for tell in (len, list, sorted, sum)),
    ],
)
def test_a_history_is_found_for_every_choice(game):
    searchers = [play(game, seed, searching=[2], playouts=2)[2][0] for seed in range(2)]
    assert sum(each.choices for each in searchers) > 0
    assert [each.misfits for each in searchers] == [0, 0]


def test_an_unlikely_secret_is_found_once_it_is_shown():
    def rules(table):
        table.show((table.roll(10**6, to=[]), table.chance(1e-9, to=[])))
        table.choose(1, ["a", "b"])

    log = random_log(Game(lambda table: rules(table) or []), 0)
    log[2] = log[2]._replace(value=(123_456, True))
    guesser = Guesser(Game(rules), 1, Random(0))
    assert guesser.fit(up_to_last_choice(1, log))
    assert [each.value for each in guesser.history.guesses.values()] == [123_456, True]
