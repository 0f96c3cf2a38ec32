"""Guess a hidden history that fits what one seat saw.

Local search finds the first one: replay, and change the guesses until the replay gets further.
Metropolis–Hastings then moves from one that fits to another, so that each comes up as often as
it is likely, if the other seats chose at random.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from math import exp, log
from random import Random
from typing import Any, TypeVar

from balance.base.errors import RulesError
from balance.players.log import Call, Event, Unseen, alike, hashable, place_of
from balance.players.replaying import (
    CARD,
    Deal,
    Guess,
    History,
    Misfit,
    Proposal,
    ReplayTable,
    Slot,
    replayed,
)
from balance.players.table import Rules

T = TypeVar("T")

MOST_REPLAYS = 2_000  # to fit one choice
PATIENCE = 100  # replays without progress, after which a step back is taken
BURN_IN = 16  # steps, since the first history to fit need not be a likely one

UNLIKE = (
    "the rules do not replay alike: given the same dice, cards and choices, they did something "
    "else. Take all chance from the table, and keep nothing from one game to the next"
)


class Guesser:
    """For one seat, in one game. Each fit starts from the history that fitted the last log."""

    def __init__(self, rules: Rules, seat: int, rng: Random) -> None:
        self._rules, self._seat, self._rng = rules, seat, rng
        self._seen: Sequence[Event] = ()
        self._slots: list[Slot] = []
        self.history = History()

    def fit(self, seen: Sequence[Event]) -> bool:
        """Whether `history` could be made to fit a log that ends with the present choice."""
        self._seen = seen
        history = self._replay(Proposal(self.history.guesses, self.history.deals))
        if history.misfit and not history.guesses:
            raise RulesError(UNLIKE)
        self.history = self._repaired(history)
        if self.history.misfit:
            return False
        self._slots = list(self.history.guesses)
        for _ in range(BURN_IN):
            self.step()
        return True

    def step(self) -> None:
        """Guess some things anew, and perhaps move to that history."""
        if not self._slots:
            return
        old, rng = self.history, self._rng
        # Setting cards aside supposes that each draw is from the same deck, which may be a secret.
        afresh = rng.random() < 0.1
        kept = {} if afresh else thinned(old.guesses, self._slots, rng)
        new = self._replay(Proposal(kept, {} if afresh else old.deals, exact=True))
        if new.misfit:
            return
        gain = new.log_likelihood - old.log_likelihood
        if afresh:
            gain += self._seen_as_dealt(new) - self._seen_as_dealt(old)
        elif _draws(new) == _draws(old):
            for first, deal in new.deals.items():
                if deal.cards != old.deals[first].cards:
                    gain += self._set_aside(deal, kept) - self._set_aside(old.deals[first], kept)
        else:
            return
        if gain >= 0 or rng.random() < exp(gain):
            self.history = new

    def _replay(self, proposal: Proposal) -> History:
        return replayed(ReplayTable(self._rules, self._seat, self._seen, proposal, self._rng))

    def _repaired(self, history: History) -> History:
        guesses, progress, stalled = dict(history.guesses), _progress(history), 0
        for _ in range(MOST_REPLAYS):
            if not history.misfit:
                break
            if not stalled and self._seen[history.reached].call in (Call.DRAW, Call.TURN_UP):
                proposal = Proposal(guesses, history.deals)  # it now knows to set that card aside
            else:
                proposal = self._mended(history, history.misfit, guesses)
            new = self._replay(proposal)
            new_progress = _progress(new)
            stalled = 0 if new_progress > progress else stalled + 1
            if new_progress >= progress or stalled > PATIENCE:
                stalled = 0 if new_progress < progress else stalled
                history, progress = new, new_progress
                guesses = {**guesses, **new.guesses}  # a step back keeps the later ones
        return history

    def _mended(self, history: History, misfit: Misfit, guesses: dict[Slot, Guess]) -> Proposal:
        """Mostly, put what the log wanted in the place of a guess that the replay showed."""
        rng, slots = self._rng, list(history.guesses)
        if not slots:
            raise RulesError(UNLIKE)
        if rng.random() < 0.3:
            return Proposal(thinned(guesses, slots, rng), history.deals)
        wanted, found = rng.choice(_differences(misfit) or [(Unseen, Unseen)])
        suspects = [slot for slot in slots if alike(guesses[slot].value, found)]
        if not suspects or rng.random() < 0.4:
            seat = self._seen[history.reached].seat
            drawn = [slot for slot in slots if slot[1] != CARD or self._seen[slot[0]].seat == seat]
            suspects = drawn if drawn and rng.random() < 0.8 else slots
        slot = _recent(suspects, rng)
        if type(guesses[slot].value) is bool and slot[1] != CARD:
            wanted = not guesses[slot].value  # however unlikely it was
        changed = {**guesses, slot: Guess(wanted)}
        if rng.random() < 0.2:
            del changed[slot]
        return Proposal(changed, history.deals, first=slot)

    def _set_aside(self, deal: Deal, kept: Mapping[Slot, Guess]) -> float:
        """The log-likelihood of a deck's seen and kept cards, whatever its other draws were."""
        cards, total = deal.cards[:], 0.0
        for draw in deal.draws:
            card = kept.get((draw, CARD), self._seen[draw]).value
            if card is not Unseen:
                total += _take(card, cards)
        return total

    def _seen_as_dealt(self, history: History) -> float:
        """The log-likelihood of the seen cards, each given all the draws before it."""
        total = 0.0
        for deal in history.deals.values():
            cards = deal.cards[:]
            for draw in deal.draws:
                if guess := history.guesses.get((draw, CARD)):
                    _take(guess.value, cards)
                else:
                    total += _take(self._seen[draw].value, cards)
        return total


def thinned(guesses: Mapping[Slot, Guess], slots: Sequence[Slot], rng: Random) -> dict[Slot, Guess]:
    """The guesses without a few of `slots`, or without all from one of them on."""
    if rng.random() < 0.3:
        start = _recent(slots, rng)[0] if rng.random() < 0.7 else 0
        return {slot: guess for slot, guess in guesses.items() if slot[0] < start}
    kept = dict(guesses)
    kept.pop(_recent(slots, rng), None)
    while rng.random() < 0.6:
        kept.pop(_recent(slots, rng), None)
    return kept


def _recent(items: Sequence[T], rng: Random) -> T:
    """Any of them, but more often a late one: the last ten as often as the ninety before."""
    if rng.random() < 0.3:
        return rng.choice(items)
    return items[-int((len(items) + 1) ** rng.random())]


def _take(card: Any, cards: list[Any]) -> float:
    """Remove the card, and give the log of the chance of drawing it."""
    at = place_of(card, cards)
    if at is None:  # the rules have changed the card since
        return 0.0
    copies = cards.count(card) or sum(alike(card, each) for each in cards)
    del cards[at]
    return log(copies / (len(cards) + 1))


def _draws(history: History) -> list[list[int]]:
    return [deal.draws for deal in history.deals.values()]


def _progress(history: History) -> tuple[int, float]:
    """How far a replay got, and then how nearly it got further."""
    if history.misfit is None:
        return history.reached, 1
    wanted, found = history.misfit
    if wanted is None:
        return history.reached, -float("inf")
    if type(wanted) is not type(found):
        return history.reached, 0
    these, those = list(_parts(wanted)), list(_parts(found))
    missing = Counter(map(hashable, these)) - Counter(map(hashable, those))
    misplaced = sum(not alike(this, that) for this, that in zip_longest(these, those))
    return history.reached, -misplaced - (len(these) + 1) * missing.total()


def _differences(misfit: Misfit) -> list[tuple[Any, Any]]:
    """Pairs of what was wanted and what was found instead. A tuple may be a card, or hold one."""
    wanted, found = misfit
    these, those = list(_parts(wanted)), list(_parts(found))
    pairs = [pair for pair in zip(these, those, strict=False) if not alike(*pair)]
    missing = [this for this in these if place_of(this, those) is None]
    extra = [that for that in those if place_of(that, these) is None]
    return pairs + [(this, that) for this in missing[:8] for that in extra[:16]]


def _parts(value: Any) -> Iterator[Any]:
    if not isinstance(value, list | dict | set):
        yield value
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)  # a set's own order differs between processes
    if isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)
