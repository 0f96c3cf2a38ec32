"""Players that neither learn nor look ahead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor
from random import Random
from typing import Any, NoReturn

from balance.base.errors import RulesError
from balance.base.validation import shown
from balance.players.table import Option, Player, View


@dataclass(slots=True)
class RandomPlayer:
    """Takes any option."""

    rng: Random

    def choose(self, options: Sequence[Option], view: View) -> Option:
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

    def choose(self, options: Sequence[Option], view: View) -> Option:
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
class Banned:
    """Another player, who may not take one option unless nothing else is offered."""

    player: Player
    option: str

    def choose(self, options: Sequence[Option], view: View) -> Option:
        """Asked again only if it wants that one, so a ban that never bites changes no game."""
        if (wanted := self.player.choose(options, view)) != self.option:
            return wanted
        allowed = [each for each in options if each != self.option] or options
        return self.player.choose(allowed, view) if len(set(allowed)) > 1 else allowed[0]


@dataclass(slots=True)
class Habit:
    """Another player, who takes one option whenever it is offered."""

    player: Player
    option: str

    def choose(self, options: Sequence[Option], view: View) -> Option:
        if self.option in options:
            return options[options.index(self.option)]
        return self.player.choose(options, view)


@dataclass(slots=True)
class ByPlace:
    """Takes whichever option is in one place of the list."""

    place: int

    def choose(self, options: Sequence[Option], view: View) -> Option:
        return options[self.place]
