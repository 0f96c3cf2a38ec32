"""Which guesses to change, so that a replay gets further along a seat's log.

These are rules of thumb, since nothing tells which draw a card in a hand came from. They decide
only how soon a history is found: whether one fits is always settled by a replay.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import zip_longest
from math import inf
from random import Random
from typing import Any

from balance.table.calls import Call
from balance.table.likeness import alike, likeness, place_of
from balance.table.log import Event, Unseen
from balance.table.replaying import CARD, Guess, History, Misfit, Proposal, Slot, recent, thinned


class Repairs:
    """Proposals for one history that does not fit."""

    def __init__(
        self, history: History, misfit: Misfit, seen: Sequence[Event], rng: Random
    ) -> None:
        self._history, self._seen, self._rng = history, seen, rng
        self._slots = list(history.guesses)
        self._unspent = unspent(history, seen)
        # Of the parts, the cards: in ("Spades", 7) it is the whole, in ("Guard", 2) the first.
        known = [guess.value for guess in history.guesses.values()]
        known += [card for deal in history.deals.values() for card in deal.cards]
        kinds = set(map(type, known))
        self._wanted = [part for part in _parts(misfit.wanted) if type(part) in kinds]
        self._found = [part for part in _parts(misfit.found) if type(part) in kinds]
        self._differences = _differences(self._wanted, self._found) or [(Unseen, Unseen)]

    def proposal(self, guesses: Mapping[Slot, Guess]) -> Proposal:
        """Propose a change to `guesses`, which are the history's and perhaps later ones."""
        luck = self._rng.random()
        if luck < 0.2:
            slots = self._unspent if luck < 0.15 else self._slots
            return Proposal(thinned(guesses, slots, self._rng), self._history.deals)
        if luck < 0.35 and len(self._wanted) == len(self._found) > 1:
            changes = self._as_shown()
        else:
            changes = self._one_change()
        changed = {**guesses, **changes}
        if len(changes) == 1 and self._rng.random() < 0.7:
            # In case the deck has no such card left, one that nobody has played gives way.
            (wanted,) = changes.values()
            if holders := self._holding(wanted.value, self._unspent):
                changed = {**guesses, self._rng.choice(holders): Guess(Unseen), **changes}
        return Proposal(changed, self._history.deals, first=changes.keys())

    def _as_shown(self) -> dict[Slot, Guess]:
        """Suppose that what was shown is the latest draws, and make them all what was wanted."""
        changes: dict[Slot, Guess] = {}
        for wanted, found in zip(self._wanted[::-1], self._found[::-1], strict=True):
            if holders := [
                slot for slot in self._holding(found, self._slots) if slot not in changes
            ]:
                changes[holders[-1]] = Guess(wanted)
        return changes

    def _one_change(self) -> dict[Slot, Guess]:
        """Mostly, what was wanted replaces what was found, or something else of that seat's."""
        rng, guesses = self._rng, self._history.guesses
        slots = self._unspent if rng.random() < 0.8 else self._slots
        wanted, found = rng.choice(self._differences)
        suspects = self._holding(found, slots)
        if not suspects or rng.random() < 0.3:
            seat = self._seen[self._history.reached].seat
            its_own = [
                slot for slot in slots if slot[1] != CARD or self._seen[slot[0]].seat == seat
            ]
            suspects = its_own if its_own and rng.random() < 0.8 else slots
        slot = recent(suspects, rng)
        if type(guesses[slot].value) is bool and slot[1] != CARD:
            wanted = not guesses[slot].value  # however unlikely that is
        elif wanted is Unseen or rng.random() < 0.4:
            wanted = guesses[rng.choice(slots)].value if rng.random() < 0.7 else Unseen
        return {slot: Guess(wanted)}

    def _holding(self, value: Any, slots: Sequence[Slot]) -> list[Slot]:
        return [slot for slot in slots if alike(self._history.guesses[slot].value, value)]


def unspent(history: History, seen: Sequence[Event]) -> list[Slot]:
    """The slots whose values seem not to have been played or shown since; all, if none."""
    held: defaultdict[Hashable, list[Slot]] = defaultdict(list)
    guesses, spent = list(history.guesses.items())[::-1], set()
    for at, event in enumerate(seen[: history.reached]):
        while guesses and guesses[-1][0][0] <= at:
            slot, guess = guesses.pop()
            held[likeness(guess.value)].append(slot)
        if event.call is Call.SHOW or (event.call is Call.CHOOSE and event.view is None):
            for part in _parts(event.value):
                slots = held[likeness(part)]
                for slot in reversed(slots):
                    if event.seat is None or (slot[1] == CARD and seen[slot[0]].seat == event.seat):
                        slots.remove(slot)
                        spent.add(slot)
                        break
    return [slot for slot in history.guesses if slot not in spent] or list(history.guesses)


def progress(history: History) -> tuple[int, float]:
    """How far a replay got, and then how nearly it got further."""
    if history.misfit is None:
        return history.reached, 1
    wanted, found = history.misfit
    if wanted is None:
        return history.reached, -inf
    if type(wanted) is not type(found):
        return history.reached, 0
    these, those = list(_parts(wanted)), list(_parts(found))
    missing = Counter(map(likeness, these)) - Counter(map(likeness, those))
    misplaced = sum(not alike(this, that) for this, that in zip_longest(these, those))
    return history.reached, -misplaced - (len(these) + 1) * missing.total()


def _differences(wanted: list[Any], found: list[Any]) -> list[tuple[Any, Any]]:
    """Pairs of a part that was wanted, and one that was found instead."""
    pairs = [pair for pair in zip(wanted, found, strict=False) if not alike(*pair)]
    missing = [part for part in wanted if place_of(part, found) is None]
    extra = [part for part in found if place_of(part, wanted) is None]
    return pairs + [(this, that) for this in missing[:8] for that in extra[:16]]


def _parts(value: Any) -> Iterator[Any]:
    """All that may be a card or a roll. A tuple may be one, or hold one."""
    if not isinstance(value, list | dict | set):
        yield value
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)  # a set's own order differs between processes
    if isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)
