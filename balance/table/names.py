"""The name under which an option is measured, banned, or taken by habit."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from numbers import Number

TEXT = (str, Enum)
EVERY = "*"  # which is no option's name


class Wordless(str):
    """The name of an option with no text in it, such as a bid of 3."""

    __slots__ = ()


@lru_cache(maxsize=8_192, typed=True)
def name_of(option: object) -> str:
    """Its text and its rows, so that ("take", card, 2) is "take.Dragon"; or else its numbers."""
    parts = list(plain_parts(option))
    if words := [_legible(part) for part in parts if isinstance(part, str)]:
        return ".".join(words)
    return Wordless(",".join(map(str, parts)) or "()")


def plain_parts(value: object) -> Iterator[object]:
    """The text and the numbers in a value."""
    if isinstance(value, Enum):
        yield value.value if isinstance(value.value, str) else value.name
    elif isinstance(value, str | Number | None):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from plain_parts(item)
    elif isinstance(value, frozenset | set):
        yield from sorted((part for item in value for part in plain_parts(item)), key=str)
    elif is_dataclass(value) and not isinstance(value, type):
        yield from plain_parts(
            [getattr(value, each.name) for each in fields(value) if each.compare]
        )
    else:
        yield from _words_of(value)


def _words_of(thing: object) -> list[object]:
    """An object's name, or else the text that it holds, or else its class."""
    for key in "name", "__name__":
        if isinstance(name := getattr(thing, key, None), str):
            return [name]
    keys = getattr(thing, "__dict__", None) or getattr(thing, "__slots__", ())
    texts = [each for key in keys if isinstance(each := getattr(thing, key, None), TEXT)]
    return [*plain_parts(texts)] or [type(thing).__name__]


def _legible(text: str) -> str:
    """Quoted, if it could not be typed in a target or would mean a whole family."""
    plain = "".join(text)
    return plain if plain.isprintable() and plain.strip(" *") else repr(plain)
