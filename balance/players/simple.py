"""Players that neither learn nor look ahead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor
from random import Random
from typing import Any, NoReturn

from balance.base.errors import RulesError
from balance.base.validation import shown
from balance.table.names import name_of
from balance.table.table import Option, Player, SeatView


@dataclass(slots=True)
class RandomPlayer:
    """Takes any option."""

    rng: Random

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        return options[floor(self.rng.random() * len(options))]


class _NamedView(dict[str, Any]):
    """Read as `view.pot` or `view["pot"]`."""

    def __getattribute__(self, name: str) -> Any:
        """The view's own `items` or `values` come before a dict's."""
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"this view has no {name}, only: {', '.join(self) or 'nothing'}")


@dataclass(slots=True)
class Strategy:
    """Asks the designer's own function."""

    function: Callable[[Any, Any, Random], Option]
    rng: Random

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        option = self.function(list(options), _NamedView(view), self.rng)
        if option not in options:
            name, line = self.function.__name__, self.function.__code__.co_firstlineno
            offered = shown(", ".join(map(str, options)))
            raise RulesError(
                f"the strategy {name} (line {line}) returned {shown(option)}. It must return one "
                f"of its options: {offered}"
            )
        return options[options.index(option)]


@dataclass(slots=True)
class Restricted:
    """Another player, who never takes one option or always does, unless that leaves it none."""

    player: Player
    option: str
    always: bool
    rng: Random
    adapted: Player | None = None  # who takes over once the restriction first bites

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        """The player is asked again only if it must be, so an idle restriction changes no game."""
        wanted = self.player.choose(options, view)
        if (name_of(wanted) == self.option) is self.always:
            return wanted
        self.player = self.adapted or self.player
        allowed = [each for each in options if (name_of(each) == self.option) is self.always]
        if len(set(allowed)) < 2:
            return allowed[0] if allowed else wanted
        try:
            return self.player.choose(allowed, view)
        except Exception:  # a correct strategy may count on an option that is always offered
            return RandomPlayer(self.rng).choose(allowed, view)


@dataclass(slots=True)
class ByPlace:
    """Takes whichever option is in one place of the list."""

    place: int

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        return options[self.place]
