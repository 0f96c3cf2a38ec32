"""How a player habitually uses each option, from which the search for plans sets out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from balance.players.plans.plan import options_by_name, plan_name
from balance.table.table import Choice

MOST_NAMES = 400  # the commonest; a plan leaves the rest to the network

Pick = tuple[tuple[str, ...], str]  # the names on offer, and the one that was taken
Sitting = Sequence[Pick]  # one seat's game


class Offer(NamedTuple):
    pick: int  # of its kind, counted from 1
    copies: int  # that the seat had taken before
    is_taken: bool


def sittings_of(choices: Iterable[Choice], seats: int) -> list[list[Pick]]:
    """Each seat's choices between two names or more."""
    sittings: list[list[Pick]] = [[] for _ in range(seats)]
    for seat, options, option in choices:
        if len(names := options_by_name(options)) > 1:
            sittings[seat - 1].append((tuple(names), plan_name(option)))
    return sittings


@dataclass
class Habits:
    """Names that are ever offered together are of one kind, as a game's purchases are."""

    usual: Sequence[Sitting]
    aimless: Sequence[Sitting]  # of random play, which meets options that good play does not
    kinds: list[list[str]] = field(init=False)  # the one with the most offers first
    offers: dict[str, list[Offer]] = field(init=False)

    def __post_init__(self) -> None:
        menus = Counter(names for each in (*self.usual, *self.aimless) for names, _ in each)
        offered = Counter(name for names in menus.elements() for name in names)
        common = {name for name, _ in offered.most_common(MOST_NAMES)}
        kind_of: dict[str, frozenset[str]] = {}
        for names in menus:
            kind = frozenset(names).union(*{kind_of.get(name, ()) for name in names})
            kind_of |= dict.fromkeys(kind, kind)
        self.offers = defaultdict(list)
        for sitting in self.usual:
            picks, copies = Counter[frozenset[str]](), Counter[str]()
            for names, taken in sitting:
                picks[kind := kind_of[taken]] += 1
                for name in names:
                    self.offers[name].append(Offer(picks[kind], copies[name], name == taken))
                copies[taken] += 1
        kinds = sorted(
            dict.fromkeys(kind_of.values()), key=lambda kind: -sum(map(offered.__getitem__, kind))
        )
        self.kinds = [sorted(kind & common) for kind in kinds if kind & common]

    def copies(self, name: str, within: float = float("inf")) -> float:
        """How many a seat takes in a game, or within so many picks."""
        taken = sum(each.is_taken and each.pick <= within for each in self.offers[name])
        return taken / len(self.usual)

    def forgoes_nothing(self) -> dict[str, float]:
        """By name, how often the options that were passed over for it came straight back."""
        taken, came_back = Counter[str](), Counter[str]()
        for sitting in self.aimless:
            for (names, name), (next_names, _) in pairwise(sitting):
                if len(names) > 2:  # a lone way to stop may have nothing left to go with
                    taken[name] += 1
                    came_back[name] += {*names} - {name} <= {*next_names}
        return {name: came_back[name] / (taken[name] + 1) for name in taken}
