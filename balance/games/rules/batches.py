"""A batch of games and their side games, with the checks that every batch gets. For workers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from balance.games.custom.playing import silenced
from balance.games.rules.mistakes import (
    check_repeatable,
    only_the_tables_chance,
    replayed_differently,
)
from balance.games.rules.playing import Dealer, Played, Setup
from balance.games.rules.side_games import SideGame

BATCH_WITH_SEARCH = 5  # games; so few that to play one twice would be dear


@contextmanager
def dealing(setup: Setup, games: Sequence[int]) -> Iterator[Dealer]:
    with silenced():
        dealer = Dealer(setup, games[0])
        with only_the_tables_chance(dealer):
            yield dealer


def play_batch(
    setup: Setup, games: Sequence[int], sides: Sequence[SideGame] = ()
) -> tuple[list[Played], list[list[Any]]]:
    """The games, and for each side game what it made of every deal."""
    with dealing(setup, games) as dealer:
        played = [dealer.play(index) for index in games]
        deals = [list(map(partial(side.play, dealer), games, played)) for side in sides]
    if len(games) > BATCH_WITH_SEARCH:
        with silenced():
            if dealer.play(games[0]).result != played[0].result:
                check_repeatable(dealer, games)
                raise replayed_differently(dealer, games[0])
    return played, deals
