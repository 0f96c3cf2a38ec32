"""A batch of games, with the checks that every batch gets. For workers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from balance.games.own.dealing import Dealer, Played
from balance.games.own.mistakes import (
    check_repeatable,
    only_the_tables_chance,
    replayed_differently,
)
from balance.games.own.results import silenced
from balance.games.own.setup import Setup

SLOW_BATCH = 5  # games of slow players; so few that to play one twice would be dear


@contextmanager
def dealing(setup: Setup, games: Sequence[int]) -> Iterator[Dealer]:
    with silenced():
        dealer = Dealer(setup, games[0])
        with only_the_tables_chance(dealer):
            yield dealer


@contextmanager
def played_batch(setup: Setup, games: Sequence[int]) -> Iterator[tuple[list[Played], Dealer]]:
    """The games, and a dealer for more on the same deals."""
    with dealing(setup, games) as dealer:
        played = [dealer.play(index) for index in games]
        yield played, dealer
    if len(games) > SLOW_BATCH:
        with silenced():
            if dealer.play(games[0]).result != played[0].result:
                check_repeatable(dealer, games)
                raise replayed_differently(dealer, games[0])
