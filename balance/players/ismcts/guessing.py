"""Guess a hidden history that fits what one seat saw.

Local search finds the first one: replay, and change the guesses until the replay gets further.
Metropolis–Hastings then moves from one that fits to another, so that each comes up as often as
it is likely, if the other seats chose at random.
"""

from collections.abc import Mapping, Sequence
from math import exp, log
from random import Random
from typing import Any

from balance.base.errors import RulesError
from balance.players.ismcts.repairs import Repairs, progress, unspent
from balance.table.calls import Call
from balance.table.likeness import alike, place_of
from balance.table.log import Event, Unseen
from balance.table.replaying import (
    CARD,
    Guess,
    History,
    Proposal,
    ReplayedDeck,
    ReplayTable,
    Slot,
    replayed,
    thinned,
)
from balance.table.table import Rules

MOST_REPLAYS = 2_000  # to fit one choice
PATIENCE = 25  # replays without progress before a detour, and the most in one
BURN_IN = 16  # steps, since the first history to fit need not be a likely one

UNLIKE = (
    "the rules do not replay alike: given the same dice, cards and choices, they did something "
    "else. Take all chance from the table, and keep nothing from one game to the next"
)


class Guesser:
    """Guesses what one seat cannot see in one game. Each fit starts from the last one."""

    def __init__(self, rules: Rules, seat: int, rng: Random) -> None:
        self._rules, self._seat, self._rng = rules, seat, rng
        self._seen: Sequence[Event] = ()
        self._slots: list[Slot] = []
        self._unspent: list[Slot] = []
        self.history = History()

    def fit(self, seen: Sequence[Event]) -> bool:
        """Whether `history` could be made to fit a log that ends with the present choice."""
        self._seen = seen
        history = self._replay(Proposal(self.history.guesses, self.history.deals))
        self.history = self._repaired(history)
        if self.history.misfit:
            return False
        self._slots, self._unspent = list(self.history.guesses), unspent(self.history, seen)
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
        slots = self._unspent if rng.random() < 0.6 else self._slots
        kept = {} if afresh else thinned(old.guesses, slots, rng)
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
        """Go on from any replay that is no worse; when stuck, make a detour from a worse one."""
        guesses, repairs = history.guesses, None
        best = history, guesses
        now = furthest = progress(history)
        stalled = detour = 0
        for _ in range(MOST_REPLAYS):
            if not history.misfit:
                return history
            if not history.guesses:
                raise RulesError(UNLIKE)
            repairs = repairs or Repairs(history, history.misfit, self._seen, self._rng)
            if not stalled and self._seen[history.reached].call in (Call.DRAW, Call.TURN_UP):
                proposal = Proposal(guesses, history.deals)  # it now knows to set that card aside
            else:
                proposal = repairs.proposal(guesses)
            new = self._replay(proposal)
            got, stalled = progress(new), stalled + 1
            if got >= now or (not detour and stalled > PATIENCE and self._rng.random() < 0.1):
                history, now, repairs = new, got, None
                guesses = {**guesses, **proposal.guesses, **new.guesses}  # with those not reached
            if now >= furthest or stalled > 20 * PATIENCE:  # a dead end is left for good
                stalled = stalled if now == furthest else 0
                best, furthest, detour = (history, guesses), now, 0
            elif (detour := detour + 1) > PATIENCE:
                (history, guesses), now, repairs, detour = best, furthest, None, 0
        return history if now >= furthest else best[0]

    def _set_aside(self, deal: ReplayedDeck, kept: Mapping[Slot, Guess]) -> float:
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


def _take(card: Any, cards: list[Any]) -> float:
    """Remove the card, and give the log of the chance of drawing it."""
    at = place_of(card, cards)
    if at is None:  # the rules have changed the card since
        return 0.0
    copies = sum(alike(card, each) for each in cards)
    del cards[at]
    return log(copies / (len(cards) + 1))


def _draws(history: History) -> list[list[int]]:
    return [deal.draws for deal in history.deals.values()]
