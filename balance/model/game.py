"""What a game can do. An ability that only some games have does nothing by default."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from numpy.typing import NDArray

from balance.base.tables import TomlTable
from balance.model.cards import CardSet, RuleSheet
from balance.model.guide import Guide, Sample
from balance.model.players import Players
from balance.model.replay import NamedHands, Story
from balance.model.views import View
from balance.sheets.cards.sheet import TunedSheet
from balance.space.limits import SearchTables
from balance.space.space import Space
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target
from balance.workers.kept import Job
from balance.workers.scripts import Script

D = TypeVar("D")

Beats = Mapping[str, Sequence[str]]  # each type, and the types that it beats
Columns = Mapping[str, NDArray[Any]]  # one entry a game


@dataclass(frozen=True, kw_only=True)
class Design:
    """What every game's design has. A game itself ignores it."""

    # The label of each condition that has settings of its own, and those as JSON.
    set_ups: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class GameInfo:
    name: str
    title: str
    rules_version: int  # changes with behaviour, never with speed
    path: str | None = None  # of a designer's own game
    has_own_targets: bool = False  # its preset's targets are the designer's
    has_rules: bool = False  # it is written as `rules`, and we bring its players
    pace: str = "seconds_per_turn"  # the setting on which its minutes rest


@dataclass(frozen=True)
class Workload:
    """How many games of a design to play. Results rest on it, so it never comes from a clock."""

    runs_users_python: bool  # so it is played in worker processes, never in threads
    batch_games: int  # a few hundredths of a second's worth
    default_games: int  # for `simulate`, and for a search's baseline
    most_games: int  # where confirmation gives up
    default_trials: int = 500


class Judge(ABC, Generic[D]):
    """All that plays or measures a design, and so differs from one condition to the next.

    Each is abstract, so `[across]` cannot be left without one. Defaults belong in `Game`.
    """

    @abstractmethod
    def metrics(self, design: D) -> Sequence[Metric]: ...

    @abstractmethod
    def workload(self, design: D) -> Workload: ...

    @abstractmethod
    def play(self, design: D, stream: Stream, games: range) -> Tally: ...

    @abstractmethod
    def rows(self, design: D, stream: Stream, games: range) -> Columns:
        """The same games as `play`, one row each."""

    @abstractmethod
    def preparations(self, design: D, stream: Stream, games: range) -> Sequence[Job]:
        """The slow jobs, such as training, whose results these games ask `workers.kept` for."""

    @abstractmethod
    def focused(
        self, design: D, undecided: Sequence[Target], tally: Tally, alpha: float
    ) -> "Judge[D]":
        """A judge whose further games go to the figures that leave these targets undecided."""

    @abstractmethod
    def views(
        self, design: D, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
    ) -> Sequence[View]:
        """The charts of a design. What the tally cannot show may come from `stream`."""

    @abstractmethod
    def assumptions(self, design: D) -> Sequence[str]:
        """The house rules and pace that the figures rest on, a sentence each."""

    @abstractmethod
    def omissions(self, design: D, estimates: Mapping[str, Estimate]) -> Sequence[str]:
        """What these figures do not count, and how much it would add, a sentence each."""

    @abstractmethod
    def warnings(self, design: D) -> Sequence[str]: ...

    @abstractmethod
    def guide(
        self,
        space: Any,
        targets: Sequence[Target],
        conditions: Mapping[str, TomlTable] | None = None,
    ) -> Guide | None:
        """The game's own cheap model of this space, under the settings of each condition."""

    @abstractmethod
    def obstacles(
        self, space: Any, targets: Sequence[Target], nearest: Mapping[str, Estimate], sample: Sample
    ) -> Sequence[str]:
        """Why the targets cannot be met, a sentence each, given the nearest design's figures."""


class Game(Judge[D]):
    """The rules of one game, for frozen, hashable designs of type D."""

    info: GameInfo

    @abstractmethod
    def preset(self) -> str:
        """The game's commented experiment file, with every default written out."""

    @abstractmethod
    def parse(self, table: TomlTable) -> D:
        """Validate a `[design]` table; what it leaves out takes the default."""

    @abstractmethod
    def dump(self, design: D) -> TomlTable:
        """The `[design]` table in full."""

    @abstractmethod
    def amend(self, table: TomlTable, key: str, value: object) -> TomlTable:
        """A dumped table with one entry changed, as by `--set counts.Fire=9`."""

    @abstractmethod
    def space(self, design: D, limits: SearchTables) -> Space[D]:
        """Validate `[search]` and `[change_cost]`."""

    @abstractmethod
    def replay(self, design: D, stream: Stream, index: int, hands: NamedHands | None) -> Story:
        """The game that `play` has at `index`, or the one from `hands` in place of the deal."""

    def preparations(self, design: D, stream: Stream, games: range) -> Sequence[Job]:
        return ()

    def focused(self, design: D, undecided: Sequence[Target], tally: Tally, alpha: float) -> Self:
        return self

    def omissions(self, design: D, estimates: Mapping[str, Estimate]) -> Sequence[str]:
        return ()

    def guide(
        self,
        space: Any,
        targets: Sequence[Target],
        conditions: Mapping[str, TomlTable] | None = None,
    ) -> Guide | None:
        return None

    def obstacles(
        self, space: Any, targets: Sequence[Target], nearest: Mapping[str, Estimate], sample: Sample
    ) -> Sequence[str]:
        return ()

    def asked_for(self, names: Collection[str]) -> Self:
        """The game that also measures these costly metrics and families. It plays nothing."""
        return self

    def surveyed(self, design: D, deadline: float | None = None, *others: D) -> Self:
        """The game that knows the metrics which only playing these designs can tell."""
        return self

    def unread(self, designs: Sequence[D], keys: Collection[str]) -> Sequence[Collection[str]]:
        """For each design, those of these settings that make no difference to it."""
        return [()] * len(designs)

    def informed(self, design: D, tally: Tally) -> Self:
        """The game that also knows what those games showed: itself, if they showed nothing new."""
        return self

    def counts_all_of(self, wider: "Game[D]") -> bool:
        """Whether its tallies also serve a game that `informed` gave."""
        return False

    def lengths(self, design: D, rows: Columns) -> tuple[NDArray[Any], float]:
        """Each game's steps of `info.pace`, and the seconds that a game takes besides."""
        return rows["turns"], 0

    def players(self) -> Players[D] | None:
        """How to seat named players, for a tournament."""
        return None

    def cards(self, design: D) -> CardSet:
        """What is in the box, unless that comes from `sheets`."""
        return ()

    def sheets(self, design: D) -> Mapping[str, TunedSheet]:
        """The designer's own sheets of cards, by their names in `SHEETS`."""
        return {}

    def rule_sheet(self, design: D) -> RuleSheet:
        """How a design is played, if the game can say."""
        return {}

    def default_beats(self) -> Beats | None:
        """The preset's type chart, if a designer may start from their own."""
        return None

    def experiment_for(self, counts: Mapping[str, int], beats: Beats) -> str:
        """A commented experiment file for a designer's own types, if it has `default_beats`."""
        raise NotImplementedError

    def scripts(self, design: D) -> Sequence[Script]:
        """The Python files that a design names. `parse` and `dump` give their paths."""
        return ()

    def play_once(self, design: D) -> None:
        """Play one game, cheaply, to show which files its scripts open. For workers."""
        self.play(design, Stream(0), range(1))

    def relocated(self, table: TomlTable, move: Callable[[str], str]) -> TomlTable:
        """A `[design]` table, valid or not, with each path in it moved."""
        return table

    def portable(self, table: TomlTable) -> TomlTable:
        """The table with file names for paths, so that it is the same wherever the files lie."""
        return self.relocated(table, lambda path: Path(path).name)
