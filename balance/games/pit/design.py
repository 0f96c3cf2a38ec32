"""A design of Pit: who plays, what the cards are worth, and how long each action takes."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from balance.model.game import Design
from balance.workers.scripts import Script

FEWEST_PLAYERS, MOST_PLAYERS = 3, 8
SET_SIZE = 9  # cards of each commodity
MOST_TRADED = 4
MOST_ROUNDS = 2_000  # where penalties outweigh values, nobody ever reaches the winning score
FINE_TICK = 0.01  # seconds
BULL_NAME, BEAR_NAME = "Bull", "Bear"

BUILT_INS = ("basic", "collector", "caller", "answerer", "shark")
DURATIONS = ("offer_duration", "response_duration", "trade_duration")
MOST_CYCLES, MOST_DURATION, MOST_POINTS = 100_000, 1_000, 5_000


@dataclass(frozen=True)
class ScriptedPlayer:
    """A subclass of `Player` in a user's file."""

    script: Script
    class_name: str


Entrant = str | ScriptedPlayer  # a string is one of BUILT_INS


@dataclass(frozen=True)
class PitDesign(Design):
    lineup: tuple[Entrant, ...]
    values: tuple[tuple[str, int], ...]  # as listed; there may be more than the table uses
    offer_duration: int = 1
    response_duration: int = 2
    trade_duration: int = 4
    offer_lifetime: int = 10
    bull_bear: bool = True
    winning_score: int = 500
    max_cycles: int = 1_000
    seconds_per_cycle: float = 1
    penalty: int = 20  # for the Bull, and for the Bear
    seconds_per_round: float = 0  # for dealing and sorting

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def seconds_per_tick(self) -> float:
        """Lengths are tallied in whole ticks: in cycles, where nothing else takes time."""
        return FINE_TICK if self.seconds_per_round else self.seconds_per_cycle

    @cached_property
    def commodities(self) -> tuple[tuple[str, int], ...]:
        """The names and values in the deck, dearest first."""
        return tuple(sorted(self.values[: self.players], key=lambda each: -each[1]))

    @property
    def mean_value(self) -> float:
        return fmean(value for _, value in self.commodities)

    @cached_property
    def scripts(self) -> tuple[Script, ...]:
        scripted = (each for each in self.lineup if isinstance(each, ScriptedPlayer))
        return tuple(dict.fromkeys(each.script for each in scripted))

    @cached_property
    def styles(self) -> tuple[str, ...]:
        """Each seat's kind of player, as metrics name it. Different players never share a name."""
        names: dict[Entrant, str] = {}
        for entrant in dict.fromkeys(self.lineup):
            name = entrant if isinstance(entrant, str) else entrant.class_name
            taken = {*names.values(), *(() if isinstance(entrant, str) else BUILT_INS)}
            spellings = (name, *(f"{name}-{number}" for number in range(2, MOST_PLAYERS + 2)))
            names[entrant] = next(each for each in spellings if each not in taken)
        return tuple(names[entrant] for entrant in self.lineup)

    @property
    def scripted_styles(self) -> list[str]:
        return [style for style in dict.fromkeys(self.styles) if style not in BUILT_INS]

    def seats_of(self, style: str) -> list[int]:
        return [seat for seat, each in enumerate(self.styles) if each == style]
