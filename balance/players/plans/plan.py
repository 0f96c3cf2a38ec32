"""A plan, such as "Province from the 8th pick > Gold > 2 Witch > Silver", and its player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from balance.base.words import ordinal
from balance.table.names import Wordless, name_of
from balance.table.table import Option, Player, SeatView

NO_CAP = 10**9
A_NUMBER = ""  # the one name of all the options that have no text


class Wish(NamedTuple):
    name: str
    cap: int = NO_CAP  # the most times in a game
    first: int = 1  # not before this pick, of those that its list decides

    def __str__(self) -> str:
        cap, name = f"{self.cap} " * (self.cap < NO_CAP), self.name or "a number"
        return cap + name + f" from the {ordinal(self.first)} pick" * (self.first > 1)


@dataclass(frozen=True)
class Plan:
    """A list of wishes for each kind of choice that it decides, the most wanted first."""

    lists: tuple[tuple[Wish, ...], ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.lists,)  # without the cache

    @property
    def in_words(self) -> tuple[str, ...]:
        return tuple(" > ".join(map(str, wishes)) for wishes in self.lists)

    @cached_property
    def places(self) -> Mapping[str, tuple[int, int, Wish]]:
        """By name: the list, the place in it, and the wish."""
        lists = enumerate(self.lists)
        return {e.name: (kind, at, e) for kind, wishes in lists for at, e in enumerate(wishes)}


class Planner:
    """Takes the first wish that is open. Another player settles all that the plan does not."""

    def __init__(self, plan: Plan, other: Player) -> None:
        self._places, self._other = plan.places, other
        self._picks, self._taken = [0] * len(plan.lists), dict.fromkeys(plan.places, 0)

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        by_name, places, taken = options_by_name(tuple(options)), self._places, self._taken
        wishes = sorted([places[name] for name in by_name if name in places])
        if len(by_name) < 2 or not wishes:
            return self._other.choose(options, view)
        self._picks[wishes[0][0]] += 1
        pick = self._picks[wishes[0][0]]
        for _, _, (name, cap, first) in wishes:
            if taken[name] < cap and pick >= first:
                taken[name] += 1
                if len(own := by_name[name]) == 1:
                    return options[own[0]]
                return self._other.choose([options[at] for at in own], view)
        return self._other.choose(options, view)


def plan_name(option: Option) -> str:
    return A_NUMBER if isinstance(name := name_of(option), Wordless) else name


@lru_cache(maxsize=8_192)
def options_by_name(options: tuple[Option, ...]) -> dict[str, list[int]]:
    """The place of each different option."""
    found: dict[str, list[int]] = {}
    for option in dict.fromkeys(options):
        found.setdefault(plan_name(option), []).append(options.index(option))
    return found
