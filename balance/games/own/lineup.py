"""Who sits where."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from balance.base.errors import InputError, unknown
from balance.base.validation import shown
from balance.games.own.file.design import OwnDesign
from balance.model.players import LEARNER, Habit, habits_of
from balance.players.kinds import PlayerKind

Item = TypeVar("Item")


def lineup_of(design: OwnDesign) -> list[str]:
    """A name for each seat. The names go round again where a search has added seats."""
    names = design["lineup"].split(",")
    return [names[seat % len(names)] for seat in range(design["players"])]


def read_lineup(given: object, kinds: Mapping[str, PlayerKind], key: str) -> str:
    """The names between commas, as a design holds them."""
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list | tuple) or {type(name) for name in names} != {str}:
        raise InputError(f'must name players, as in ["learner", "random"], not {shown(given)}', key)
    names = [name.strip() for name in names]
    for name, habits in map(habits_of, names):
        for habit, option in habits:
            if habit not in tuple(Habit) or bool(option) != (habit in (Habit.NEVER, Habit.ALWAYS)):
                forms = "/never:OPTION, /always:OPTION, /first, /last or /plan"
                raise InputError(f"a player's habit is {forms}, not {shown(habit)}", key)
            if habit == Habit.PLAN and name != LEARNER:
                raise InputError(f"only the {LEARNER} has a plan, not {shown(name)}", key)
        kind, colon, effort = name.partition(":")
        if kind in kinds and colon and (efforts := kinds[kind].efforts):
            if not (effort.isdecimal() and len(effort) < 9 and 0 < int(effort) <= efforts[0]):
                problem = f"{kind} takes 1 to {efforts[0]:,} {efforts[1]}, as in {kind}:128"
                raise InputError(f"{problem}, not {shown(effort)}", key)
        elif name not in kinds:
            problem = unknown("player", name, kinds).problem
            raise InputError(f"{problem} A strategy of your own goes in STRATEGIES.", key)
    return ",".join(names)


def kinds_in(lineup: Iterable[str], kinds: Mapping[str, PlayerKind]) -> dict[str, PlayerKind]:
    """The kinds of these players, whatever their habits and their efforts."""
    names = (name.partition("/")[0].partition(":")[0] for name in lineup)
    return {name: kinds[name] for name in names}


def bans_in(lineup: Iterable[str]) -> list[str]:
    habits = (each for name in lineup for each in habits_of(name)[1])
    return [option for habit, option in habits if habit == Habit.NEVER]


def seating(items: Sequence[Item], seats: int, index: int, drift: int = 1) -> list[Item]:
    """Every seating comes up equally often. No item sits twice if there are enough to go round.

    The seatings are taken in long strides, so that any stretch of them is a fair sample.
    """
    count, enough = len(items), len(items) >= seats
    total, stride = _seatings_and_stride(count, seats)
    # Each round of the seatings starts further on, so it is in step with no other rotation.
    code, left, seated = (index + index // total * drift) * stride % total, list(items), []
    if not enough:  # skip the codes that seat one item everywhere
        code += code // ((count**seats - 1) // (count - 1) - 1) + 1
    for _ in range(seats):
        code, at = divmod(code, len(left))
        seated.append(left.pop(at) if enough else left[at])
    return seated


@cache
def _seatings_and_stride(count: int, seats: int) -> tuple[int, int]:
    total = math.perm(count, seats) if count >= seats else count**seats - count
    stride = round(total * (math.sqrt(5) - 1) / 2)
    while math.gcd(stride, total) != 1:
        stride += 1
    return total, stride
