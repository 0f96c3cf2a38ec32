"""The public face of Pit: a player, and what it knows. This imports nothing heavy."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeAlias

# Makes a named tuple from all its fields, in half the time of a call to its class.
quickly = tuple.__new__


class Offer(NamedTuple):
    caller: int
    number: int
    cycle: int


class Trade(NamedTuple):
    """The cards are known only to the two who traded."""

    caller: int
    responder: int
    number: int
    cycle: int
    gave: tuple[str, ...] = ()
    got: tuple[str, ...] = ()


class Call(NamedTuple):
    number: int


class Response(NamedTuple):
    offer: Offer
    cards: Iterable[str]


class Ring(NamedTuple):
    pass


Move: TypeAlias = Call | Response | Ring


@dataclass(slots=True)
class Seat:
    """What one seat knows at one moment. It is a copy: changing it changes no game."""

    number: int  # from 1
    hand: Counter[str]  # by name: {"Wheat": 4, "Corn": 5, "Bear": 1}
    can_ring: bool
    offers: tuple[Offer, ...]  # heard, not answered and not expired, oldest first
    my_offers: frozenset[int]  # the numbers that this seat has open
    trades: tuple[Trade, ...]  # heard or made in this round, oldest first
    refused: tuple[Offer, ...]  # answered in vain in this round, oldest first
    cycle: int  # from 0 in each round
    round: int  # from 1
    scores: Mapping[int, int]  # by seat, as the round began
    values: Mapping[str, int]  # of the commodities in play
    random: Random  # this seat's own, seeded for this game

    def offer(self, number: int) -> Move:
        """The move that offers to trade one to four cards."""
        return quickly(Call, (number,))

    def respond(self, offer: Offer, cards: Iterable[str]) -> Move:
        """The move that answers one of `offers` with as many cards."""
        return quickly(Response, (offer, cards))

    def ring(self) -> Move:
        """The move that rings the bell."""
        return Ring()


class Player:
    """A Pit player. Each seat gets a new one for each game, made with no arguments."""

    def new_round(self, seat: Seat) -> None:
        """The cards have been dealt."""

    def act(self, seat: Seat) -> Move | None:
        """Return `seat.offer(…)`, `seat.respond(…)` or `seat.ring()`, or None to pass."""
        raise NotImplementedError

    def confirm(self, seat: Seat, responder: int, number: int) -> Iterable[str] | None:
        """Someone has answered an offer of yours. Return `number` cards, or None to refuse."""
        raise NotImplementedError
