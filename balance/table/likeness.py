"""Keeping a designer's values, and telling whether two of them look the same to a seat.

`==` is not enough: each playing of a game may make its cards anew, from a class that has no `==`
of its own, and may change them after a seat has seen them.
"""

import copy
from collections.abc import Collection, Hashable, Iterator, Mapping, MappingView, Sequence
from enum import Enum
from types import MappingProxyType
from typing import Any

from balance.table.deck import Deck
from balance.table.rows import Row
from balance.table.table import Table

DEPTH = 2  # of objects within objects, which may lead in a circle, as from a card to its owner

_PLAIN = frozenset({str, Row, int, bool, type(None)})
_SEQUENCES = (list, tuple)
_OPAQUE = (Iterator, Table)


def snapshot(value: Any, depth: int = DEPTH) -> Any:
    """The value as it is now."""
    kind = type(value)
    if kind in _PLAIN or kind is float:
        return value
    if kind is list or kind is tuple:
        if _PLAIN.issuperset(map(type, value)):
            return value[:]
        return kind([snapshot(each, depth) for each in value])
    if isinstance(value, dict | MappingProxyType):
        return {key: snapshot(each, depth) for key, each in value.items()}
    if isinstance(value, MappingView):
        return snapshot(list(value), depth)  # type: ignore[call-overload]
    if isinstance(value, Deck):
        return len(value)
    if not depth or _is_fixed(value):
        return value
    kept = copy.copy(value)
    if hasattr(kept, "__dict__"):
        vars(kept).update(snapshot(vars(value), depth - 1))
    return kept


def likeness(value: Any, depth: int = DEPTH) -> Hashable:
    """A key that is equal for values that look the same."""
    kind = type(value)
    key: Hashable = value
    if kind in _PLAIN:
        return key
    if isinstance(value, _SEQUENCES):
        if _PLAIN.issuperset(map(type, value)):
            return tuple(value)
        return tuple([likeness(each, depth) for each in value])
    if isinstance(value, float):
        return key if value == value else "not a number"
    if isinstance(value, Deck):
        return len(value)
    if isinstance(value, Enum):
        return kind.__qualname__, value.name
    if isinstance(value, Mapping):
        return frozenset((likeness(name), likeness(value[name], depth)) for name in value)
    if isinstance(value, set | frozenset):
        return frozenset(likeness(each, depth) for each in value)
    if callable(value) and hasattr(value, "__qualname__"):
        return value.__qualname__, getattr(value, "__code__", None)
    if kind is object or _has_own_key(kind):
        return key
    if isinstance(value, Collection):
        return likeness(list(value), depth)
    if not depth or isinstance(value, _OPAQUE):
        return None
    return kind.__qualname__, likeness(object.__getstate__(value), depth - 1)


def alike(this: Any, that: Any) -> bool:
    try:
        if this == that:
            return True
    except (ValueError, RecursionError):  # arrays, and circles
        pass
    if type(this) in _PLAIN and type(that) in _PLAIN:
        return False
    return likeness(this) == likeness(that)


def place_of(value: Any, values: Sequence[Any]) -> int | None:
    try:
        return values.index(value)
    except (ValueError, RecursionError):
        if type(value) in _PLAIN:
            return None
        key = likeness(value)
        return next((at for at, each in enumerate(values) if likeness(each) == key), None)


def _is_fixed(value: Any) -> bool:
    """Whether it cannot change, like a frozen card, or cannot be copied."""
    if callable(value) or isinstance(value, (Enum, *_OPAQUE)) or type(value) is object:
        return True
    kind: Any = type(value)
    return kind.__hash__ is not None and kind.__setattr__ is not object.__setattr__


def _has_own_key(kind: Any) -> bool:
    """A class made inside the rules is a new class in each playing, so its `==` is of no use."""
    return kind.__hash__ not in (None, object.__hash__) and "<locals>" not in kind.__qualname__
