"""The calls that rules can make of the table, and the remedy for each wrong use of one."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from balance.base.errors import RulesError
from balance.base.validation import shown
from balance.base.words import counted

MOST_DICE = 1_000


class Call(StrEnum):
    CHOOSE = "choose"
    CHOOSE_SECRETLY = "choose_secretly"
    ROLL = "roll"
    CHANCE = "chance"
    DRAW = "draw"
    PEEK = "peek"
    TURN_UP = "turn_up"
    BURN = "burn"
    PUT_ON_TOP = "put_on_top"
    PUT_UNDER = "put_under"
    SHUFFLE_IN = "shuffle_in"
    SHOW = "show"
    STANDINGS = "standings"


# As plain names, since reading an enum's member is slow.
CHOOSE, CHOOSE_SECRETLY, ROLL, CHANCE = Call.CHOOSE, Call.CHOOSE_SECRETLY, Call.ROLL, Call.CHANCE
DRAW, TURN_UP, BURN, SHOW = Call.DRAW, Call.TURN_UP, Call.BURN, Call.SHOW
FACE_DOWN = (DRAW, Call.PEEK, BURN)  # everyone sees the card move, whoever sees its face
PUTTING = (Call.PUT_ON_TOP, Call.PUT_UNDER, Call.SHUFFLE_IN)  # everyone sees how many cards

USAGE = {
    "choose": 'table.choose(seat, ["roll", "hold"], pot=pot), where only the view has keywords',
    "choose_secretly": "table.choose_secretly(seat, options, pot=pot)",
    "choose_several": "table.choose_several(seat, hand, 2), or (0, 2) for up to two",
    "choose_several_secretly": "table.choose_several_secretly(seat, hand, 2), or (0, 2)",
    "roll": 'table.roll(6) or table.roll("2d6+1"), with to=seat for a hidden roll',
    "chance": "table.chance(0.25)",
    "deck": "table.deck(cards)",
    "show": "table.show(value), with to=seat to tell only that seat",
    "standings": 'table.standings({1: 14, 2: 9}), or by source: {1: {"boats": 4, "goods": 10}}',
    "draw": "deck.draw(seat) for one card, or deck.draw(seat, 2) for a list of two",
    "peek": "deck.peek(seat) for one card, or deck.peek(seat, 2) for a list of two",
    "turn_up": "deck.turn_up() for one card, or deck.turn_up(2) for a list of two",
    "burn": "deck.burn() for one card, or deck.burn(2) for a list of two",
    "put_on_top": "deck.put_on_top([card]), with a list even for one card",
    "put_under": "deck.put_under([card]), with a list even for one card",
    "shuffle_in": "deck.shuffle_in([card]), with a list even for one card",
}

_TERM = re.compile(r"([-+])(?:([0-9]{0,9})d([0-9]{1,9}|%)|([0-9]{1,9}))")


def misuse(call: str, problem: str) -> RulesError:
    return RulesError(f"{problem}. Write {USAGE[call]}")


def with_remedy(error: TypeError) -> BaseException:
    """The remedy, if Python is refusing the arguments of one of the table's calls."""
    found = re.match(r"(?:Table|Deck)\.(\w+)\(\) ", str(error))
    if not found or found[1] not in USAGE:
        return error
    remedy = misuse(found[1], f"{found[1]} cannot take these arguments")
    return remedy.with_traceback(error.__traceback__)


def is_count(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0


def listed_options(options: object) -> list[Any]:
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise RulesError(f'options are a list, such as ["roll", "hold"], not {shown(options)}')
    return list(options)


def bounds_of(call: str, count: Any, options: int) -> tuple[int, int]:
    """The fewest and the most to pick."""
    bounds = tuple(count) if isinstance(count, tuple | list) else (count, count)
    if len(bounds) != 2 or not all(map(is_count, bounds)) or bounds[0] > bounds[1]:
        problem = f"a count is a whole number from 0, or (least, most), not {count!r}"
        raise misuse(call, problem)
    if bounds[0] > options:
        raise RulesError(
            f"{bounds[0]:,} cannot be picked from {counted(options, 'option')}. Ask for no more "
            f"than there are, as with min({bounds[0]}, len(options))"
        )
    return int(bounds[0]), int(bounds[1])


def sides_of(die: object) -> int:
    if not isinstance(die, Integral) or int(die) < 1:
        raise misuse("roll", f"a die needs a whole number of sides, from 1, not {shown(die)}")
    return int(die)


@lru_cache(maxsize=1_024)
def dice_of(text: str) -> tuple[Sequence[tuple[int, int]], int]:
    """The sign and the sides of each die in "2d6+1", and the number that is added."""
    plain = re.sub(r"\s*([-+])\s*", r"\1", re.sub("[−–]", "-", text).strip().lower())
    plain = plain if plain.startswith(("+", "-")) else f"+{plain}"
    if "d" not in plain or _TERM.sub("", plain):
        raise misuse("roll", f"{shown(text)} is no roll of dice")
    dice, added = list[tuple[int, int]](), 0
    for sign, count, sides, number in _TERM.findall(plain):
        if number:
            added += int(sign + number)
        elif len(dice) + int(count or 1) > MOST_DICE:
            raise RulesError(f"a roll has at most {MOST_DICE:,} dice, and {shown(text)} has more")
        else:
            die = int(sign + "1"), sides_of(100 if sides == "%" else int(sides))
            dice += [die] * int(count or 1)
    return dice, added


def listed_cards(call: str, cards: object) -> list[Any]:
    """Cards to put in a deck. Text or a tuple may well be one card, so neither is taken apart."""
    if isinstance(cards, str | tuple | Mapping) or not isinstance(cards, Iterable):
        raise misuse(call, f"{call} takes a list of cards, not {shown(cards)}")
    return list(cards)


def points_of(score: object, whose: str) -> float:
    if not isinstance(score, Real) or not math.isfinite(score):
        raise misuse("standings", f"{whose} must be a finite number, not {shown(score)}")
    return float(score)
