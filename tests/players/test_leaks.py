"""Planted leaks are found at their line, and sound games raise no alarm."""

import pytest

from balance.workers.scripts import Script
from tests.players import small_games as games
from tests.players.small_games import Game, leaks_of

SOURCE = """
def rules(table):
    deck = table.deck(range(8))
    mine, theirs, burnt = deck.draw(1), deck.draw(2), deck.burn()
    die, bid = table.roll(6, to=2), table.choose_secretly(2, [0, 1], card=theirs)
    table.show(die % 2, to=1)
    table.choose(1, {asked})
    return [1]
"""


def leaks_in(asked):
    script = Script("mine.py", SOURCE.format(asked=asked), "mine.py")
    return leaks_of(Game(script.module().rules), 10)


@pytest.mark.parametrize("secret", ["theirs", "burnt", "die", "bid", "[mine < theirs]", "die > 4"])
def test_a_view_that_leaks_is_named_with_its_line_and_key(secret):
    assert leaks_in(f"[1, 2], mine=mine, hint={secret}") == [
        "mine.py, line 7, in rules: `hint` in the view depends on something that the choosing "
        "seat has not seen. Take it out of the view, or if the seat may know it, tell it first "
        "with table.show(…)."
    ]


def test_each_key_that_leaks_is_named():
    first, second = leaks_in("[1, 2], a=theirs, b=mine, c=bid")
    assert "`a`" in first
    assert "`c`" in second


@pytest.mark.parametrize("options", ["[theirs, 9]", "range(2 + bid)"])
def test_options_that_leak_are_named(options):
    (leak,) = leaks_in(options)
    assert leak.startswith("mine.py, line 7, in rules: the options depend on something")


@pytest.mark.parametrize(
    "asked",
    [
        "[1, 2], odd=die % 2",
        "[mine, 9], left=len(deck)",
        "[1, 2], x=float('nan')",
        "[1, 2], d=deck",
    ],
)
def test_what_a_seat_has_seen_or_can_work_out_is_no_leak(asked):
    assert leaks_in(asked) == []


@pytest.mark.parametrize(
    "game",
    [
        *map(games.monty_hall, games.HOSTS),
        *map(Game, (games.hidden_discards, games.urns, games.dice, games.scrying, games.stirring)),
        games.court(4),
        Game(games.sealed_bids, 3),
        games.tricks(4, 4),
        games.deck_builder(12, len),
        games.deck_builder(12, sum),
    ],
)
def test_a_sound_game_raises_no_alarm(game):
    assert leaks_of(game, 12) == []
