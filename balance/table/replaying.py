"""Replay the rules along what one seat saw, with a guess for each thing that it did not see.

A replay stops at the first call that differs from the seat's log, and answers every call with
something that a real table might. So it is always the start of a real game, and if the rules
raise an exception in it, the fault is theirs.
"""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor, log
from random import Random
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from balance.table.calls import CHOOSE, FACE_DOWN, ROLL, Call
from balance.table.deck import Seats
from balance.table.likeness import alike, likeness, place_of, snapshot
from balance.table.log import Event, Unseen
from balance.table.table import Option, Rules, SeatView, Table

T = TypeVar("T")

MOST_HIDDEN_CALLS = 10_000  # in a row: rules may roll for ever

# Where a guess belongs: the events seen before it, and the hidden calls since the last of those.
Slot: TypeAlias = tuple[int, int]
CARD = -1  # in place of the hidden calls, for a card that was seen to leave a deck


class Guess(NamedTuple):
    value: Any
    asked: Any = None  # as in an event


class ReplayedDeck(NamedTuple):
    """One deck of a replay."""

    cards: list[Any]  # that it began with
    draws: list[int]  # as places in the seat's log


class Misfit(NamedTuple):
    wanted: Any = None  # by the log
    found: Any = None  # in the replay


@dataclass(slots=True)
class History:
    """A game as it may have gone, as far as it agrees with the seat's log."""

    guesses: dict[Slot, Guess] = field(default_factory=dict)
    deals: dict[int, ReplayedDeck] = field(default_factory=dict)  # by their first draw
    answers: list[int] = field(default_factory=list)  # to each call; an option or card by its place
    secrets: list[tuple[tuple[int, ...], Hashable]] = field(
        default_factory=list
    )  # who else saw what
    log_likelihood: float = 0.0  # of the dice and the others' choices that the seat saw
    reached: int = 0  # events of the log
    misfit: Misfit | None = None


class Proposal(NamedTuple):
    """What to replay with. All that it leaves open is left to chance."""

    guesses: Mapping[Slot, Guess]
    deals: Mapping[int, ReplayedDeck]  # of an earlier replay, which tell what cards to set aside
    exact: bool = False  # a guess that has become impossible is a misfit, and is not guessed anew
    first: Collection[Slot] = ()  # they get their cards even if other guesses must then change
    # Given a slot, a seat, its options and the history so far, it may make a secret choice anew.
    pick: Callable[[Slot, int, list[Option], History], Guess | None] | None = None


class _Stop(BaseException):
    """The rules' own `except Exception` must not catch it."""


class ReplayTable(Table):
    """For one replay. `seen` ends with a choice of the seat's own, at which the replay stops."""

    def __init__(
        self, rules: Rules, seat: int, seen: Sequence[Event], proposal: Proposal, rng: Random
    ) -> None:
        super().__init__([None] * rules.seats, rng)
        self._rules, self._seat, self._seen = rules, seat, seen
        self._proposal, self._history = proposal, History()
        self._answer = self._history.answers.append
        self._at = self._hidden_calls = 0
        self._decks: dict[int, tuple[list[Any], ReplayedDeck, dict[int, Guess]]] = {}

    def _choice(self, call: Call, seat: int, options: list[Option], view: SeatView) -> Option:
        if not options or seat not in self._players:
            super()._choice(call, seat, options, view)  # which says what is wrong
        if call is CHOOSE or seat == self._seat:
            return self._seen_choice(call, seat, options, view)
        pick, slot = self._proposal.pick, (self._at, self._hidden_calls)
        guess = (pick and pick(slot, seat, options, self._history)) or self._next_guess(options)
        at = place_of(guess.value, options) if guess else None
        if at is None:
            at = floor(self._random() * len(options))
        self._guessed(Guess(snapshot(options[at]), snapshot(options)), at, (seat,))
        return options[at]

    def _outcome(self, call: Call, asked: Any, to: Seats) -> int:
        outcome = super()._outcome(call, asked, to)
        if to is None or self._seat in to:
            outcome = type(outcome)(self._next_event(call, None, to, asked).value)
            self._observed(outcome, _likelihood(call, asked, outcome))
            return outcome
        guess = self._next_guess(asked)
        if guess and type(guess.value) is type(outcome) and _likelihood(call, asked, guess.value):
            outcome = guess.value
        self._guessed(Guess(outcome, asked), outcome, to)
        return outcome

    def _shown(
        self, call: Call, seat: int | None, value: Any, to: Seats, cards: Any = None
    ) -> None:
        if to is None or self._seat in to:
            wanted = self._next_event(call, seat, to).value
            if not alike(wanted, value):
                self._stop(Misfit(wanted, value))
            self._at += 1
            self._hidden_calls = 0
            return
        if to:
            self._history.secrets.append((to, likeness(value)))
        if call in FACE_DOWN:
            self._next_event(call, seat)
            self._at += 1
            self._hidden_calls = 0

    def _seen_choice(self, call: Call, seat: int, offered: list[Option], view: SeatView) -> Option:
        present = seat == self._seat and self._at == len(self._seen) - 1
        event = self._seen[-1] if present else self._next_event(call, seat)
        if seat == self._seat:
            self._compare(event, offered, view, present)
        if present:
            self._stop(None)
        at = place_of(event.value, offered)
        if at is None:
            self._stop(Misfit(event.value, offered))
        # Others are taken to choose at random: a host who had to open that door tells more.
        self._observed(at, 1 if seat == self._seat else 1 / len(offered))
        return offered[at]

    def _compare(self, own: Event, options: list[Option], view: SeatView, present: bool) -> None:
        """The seat knows what it was asked, though a ban may be hiding some of its options now."""
        if not (same_options(own.asked, options) or (present and _among(own.asked, options))):
            self._stop(Misfit(own.asked, options))
        if not alike(own.view, view):
            self._stop(Misfit(own.view, view))

    def _dealt(self, call: Call, seat: int | None, cards: list[Any], to: Seats) -> Any:
        card, draw = self._next_event(call, seat).value, self._at
        if id(cards) not in self._decks:
            deal = self._history.deals[draw] = ReplayedDeck(snapshot(cards), [])
            self._decks[id(cards)] = cards, deal, self._stacked(cards)
        _, deal, stacked = self._decks[id(cards)]
        deal.draws.append(draw)
        if card is Unseen:
            guess = stacked.get(draw) if stacked else self._proposal.guesses.get((draw, CARD))
            at = place_of(guess.value, cards) if guess else None
            if at is None:
                at = floor(self._random() * len(cards))
            self._history.guesses[draw, CARD] = Guess(snapshot(cards[at]))
            if seat is not None:
                self._history.secrets.append(((seat,), likeness(cards[at])))
        elif (at := place_of(card, cards)) is None:
            self._stop(Misfit(card))
        self._observed(at, 1)
        return cards.pop(at)

    def _stacked(self, cards: list[Any]) -> dict[int, Guess]:
        """A new deck's unseen draws, which must leave in it the cards that are seen later."""
        guesses, deals, exact, first, _ = self._proposal
        draws = deals[self._at].draws if self._at in deals else []
        unseen = [draw for draw in draws if self._seen[draw].value is Unseen]
        if not unseen:
            return {}
        spare, stacked = cards[:], {}
        for draw in draws:
            card = self._seen[draw].value
            if card is not Unseen and (at := place_of(card, spare)) is not None:
                del spare[at]
        if first:
            unseen.sort(key=lambda draw: (draw, CARD) not in first)
        for draw in unseen:
            if guess := guesses.get((draw, CARD)):
                if (at := place_of(guess.value, spare)) is not None:
                    stacked[draw] = Guess(spare.pop(at))
                elif exact:
                    self._stop(Misfit())
        for draw in unseen:
            if spare and draw not in stacked:
                stacked[draw] = Guess(spare.pop(floor(self._random() * len(spare))))
        return stacked

    def _next_event(
        self, call: Call, seat: int | None, to: Seats = None, asked: Any = None
    ) -> Event:
        """Of a die or a chance, only the outcome counts as seen: its odds may be the secret."""
        event = self._seen[self._at]
        if event.call is not call or event.seat != seat:
            self._stop(Misfit())
        return event

    def _observed(self, answer: int, likelihood: float) -> None:
        if likelihood != 1:
            if not likelihood:
                self._stop(Misfit())
            self._history.log_likelihood += log(likelihood)
        self._answer(answer)
        self._at += 1
        self._hidden_calls = 0

    def _next_guess(self, asked: Any) -> Guess | None:
        guess = self._proposal.guesses.get((self._at, self._hidden_calls))
        if guess and self._proposal.exact:
            return guess if type(guess.asked) is type(asked) and alike(guess.asked, asked) else None
        return guess

    def _guessed(self, guess: Guess, answer: int, seats: tuple[int, ...]) -> None:
        self._history.guesses[self._at, self._hidden_calls] = guess
        self._history.secrets.append((seats, likeness(guess.value)))
        self._answer(answer)
        self._hidden_calls += 1
        if self._hidden_calls > MOST_HIDDEN_CALLS:
            self._stop(Misfit())

    def _stop(self, misfit: Misfit | None) -> NoReturn:
        self._history.misfit = misfit
        raise _Stop


def replayed(table: ReplayTable) -> History:
    """Play the rules at the table, as far as they agree with the seat's log."""
    try:
        table._rules.winners(table)
        table._history.misfit = Misfit()  # the game ended too soon
    except _Stop:
        pass
    table._history.reached = table._at
    return table._history


def _likelihood(call: Call, asked: Any, outcome: int) -> float:
    if call is ROLL:
        return float(1 <= outcome <= asked and 1 / asked)
    return float(asked if outcome else 1 - asked)


def same_options(these: Sequence[Option], those: Sequence[Option]) -> bool:
    """In any order, since they may come from a set."""
    return alike(these, those) or (_among(these, those) and _among(those, these))


def _among(some: Sequence[Option], options: Sequence[Option]) -> bool:
    return all(place_of(option, options) is not None for option in some)


def thinned(guesses: Mapping[Slot, Guess], slots: Sequence[Slot], rng: Random) -> dict[Slot, Guess]:
    """The guesses without a few of `slots`, or without all from one of them on."""
    luck = rng.random()
    if luck < 0.15:
        start = recent(slots, rng)[0]
        return {slot: guess for slot, guess in guesses.items() if slot[0] < start}
    if luck < 0.3:
        dropped = {*slots[slots.index(recent(slots, rng)) if luck < 0.22 else 0 :]}
    else:
        dropped = {recent(slots, rng)}
        while rng.random() < 0.65:
            dropped.add(recent(slots, rng))
    return {slot: guess for slot, guess in guesses.items() if slot not in dropped}


def recent(items: Sequence[T], rng: Random) -> T:
    """Any of them, but more often a late one: the last ten as often as the ninety before."""
    if rng.random() < 0.3:
        return rng.choice(items)
    return items[-int((len(items) + 1) ** rng.random())]
