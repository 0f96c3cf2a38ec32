"""What a seat remembers of the log, as features: how often each thing happened, and the latest."""

from collections.abc import Hashable
from itertools import islice
from typing import Any, NamedTuple

from balance.players.learner.features import Cache, Reader, Rows
from balance.table.calls import CHANCE, CHOOSE, CHOOSE_SECRETLY, ROLL, Call
from balance.table.log import Seen, Unseen
from balance.table.names import name_of, plain_parts

MOST_PARTS = 8  # of a list that is shown
RECENT = 3  # events


class Impression(NamedTuple):
    """What one event adds to a memory."""

    kind: Hashable  # its call, and whose it was
    as_latest: Rows  # of that kind
    as_recent: Cache  # by how long ago
    counts: list[tuple[Hashable, Cache]]  # each thing to count, and its rows by the count


class Recall:
    """Finds the features of one seat's events. Other seats are counted to its left."""

    def __init__(self, reader: Reader, seat: int) -> None:
        self._of, self._seat = reader.recalled, seat
        self.impressions, self.lengths = Cache(self._impression), self._of["length",]

    def _impression(self, event: tuple[Call, int | None, int, Any]) -> Impression:
        (call, seat, seats, value), of = event, self._of
        kind = call.value, None if seat is None else (seat - self._seat) % seats
        parts = islice(plain_parts(value), MOST_PARTS)
        plain = tuple(each if isinstance(each, int | float) else str(each) for each in parts)
        things = [str(name_of(value))] if call in (CHOOSE, CHOOSE_SECRETLY) else plain
        # How often a die has shown 4 says nothing of what is to come.
        keys = [(kind, each) for each in things if call not in (ROLL, CHANCE)]
        return Impression(
            kind,
            of["latest", kind][plain[0] if len(plain) == 1 else plain],
            Cache(lambda ago: of["recent", ago, kind, *things[:1]][None]),
            [(key, of["count", key]) for key in keys],
        )


class Memory:
    """One seat's, for one game."""

    def __init__(self, recall: Recall, seats: int, seen: Seen) -> None:
        self._recall, self._seats, self._seen, self._read = recall, seats, seen, 0
        self._counts: dict[Hashable, int] = {}
        self._rows: dict[Hashable, Rows] = {}
        self._recent: list[Cache] = []

    def features(self) -> Rows:
        events, rows, counts, recent = self._seen(), self._rows, self._counts, self._recent
        impressions, seats = self._recall.impressions, self._seats
        for call, seat, value, _, _, _ in events[self._read :]:
            if value is not Unseen:
                if not isinstance(value, str | int):
                    value = _hashable(value)
                kind, as_latest, as_recent, counted = impressions[call, seat, seats, value]
                rows[kind] = as_latest
                recent.append(as_recent)
                for key, by_count in counted:
                    counts[key] = count = counts.get(key, 0) + 1
                    rows[key] = by_count[count]
        self._read = len(events)
        latest = [each[ago] for ago, each in enumerate(recent[: -RECENT - 1 : -1])]
        return b"".join([self._recall.lengths[len(events)], *rows.values(), *latest])


def _hashable(value: Any) -> Hashable:
    try:
        hash(flat := tuple(value) if type(value) is list else value)
    except TypeError:
        return tuple(plain_parts([*value.items()] if isinstance(value, dict) else value))
    return flat
