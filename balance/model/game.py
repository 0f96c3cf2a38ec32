"""What every game can do. Optional abilities are protocols of their own, beside their data."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar, runtime_checkable

from numpy.typing import NDArray

from balance.base.tables import Table
from balance.space.limits import SearchTables
from balance.space.space import Space
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target

D = TypeVar("D")

Columns = Mapping[str, NDArray[Any]]  # one entry a game


@dataclass(frozen=True)
class GameInfo:
    name: str
    title: str
    rules_version: int  # changes with behaviour, never with speed
    path: str | None = None  # of a designer's own game
    has_own_targets: bool = False  # its preset's targets are the designer's


@dataclass(frozen=True)
class Workload:
    """How many games of a design to play. Results rest on it, so it never comes from a clock."""

    runs_users_python: bool  # so it is played in worker processes, never in threads
    batch_games: int  # a few hundredths of a second's worth
    default_games: int  # for `simulate`, and for a search's baseline
    most_games: int  # where confirmation gives up
    default_trials: int = 500


class Game(Protocol[D]):
    """The rules of one game, for frozen, hashable designs of type D."""

    @property
    def info(self) -> GameInfo: ...

    def preset(self) -> str:
        """The game's commented experiment file, with every default written out."""

    def parse(self, table: Table) -> D:
        """Validate a `[design]` table; what it leaves out takes the default."""

    def dump(self, design: D) -> Table:
        """The `[design]` table in full."""

    def amend(self, table: Table, key: str, value: object) -> Table:
        """A dumped table with one entry changed, as by `--set counts.Fire=9`."""

    def space(self, design: D, limits: SearchTables) -> Space[D]:
        """Validate `[search]` and `[change_cost]`."""

    def metrics(self, design: D) -> Sequence[Metric]: ...

    def workload(self, design: D) -> Workload: ...

    def play(self, design: D, stream: Stream, games: range) -> Tally: ...

    def rows(self, design: D, stream: Stream, games: range) -> Columns:
        """The same games as `play`, one row each."""

    def assumptions(self, design: D) -> Sequence[str]:
        """The house rules and pace that the figures rest on, a sentence each."""

    def warnings(self, design: D) -> Sequence[str]: ...


@runtime_checkable
class LeavesOut(Protocol):
    def omissions(self, design: Any, estimates: Mapping[str, Estimate]) -> Sequence[str]:
        """What these figures do not count, and how much it would add, a sentence each."""


@runtime_checkable
class MeasuresOnDemand(Protocol):
    """A game with metrics that are costly, or whose names only playing can tell."""

    def asked_for(self, names: Collection[str]) -> Self:
        """The game that also measures these metrics and families. It plays nothing."""

    def surveyed(self, design: Any, deadline: float | None = None, *others: Any) -> Self:
        """The game that knows the metrics of these designs. It runs the user's Python."""

    def informed(self, design: Any, tally: Tally) -> Self:
        """The game that also knows what those games showed: itself, if they showed nothing new."""


@runtime_checkable
class Prepares(Protocol):
    """A game that needs slow work done before it is played, such as training."""

    def preparations(
        self, design: Any, stream: Stream, games: range
    ) -> Sequence[Callable[[], Any]]:
        """The jobs whose results these games will ask `workers.kept` for."""


@runtime_checkable
class Focuses(Protocol):
    def focused(
        self, design: Any, undecided: Sequence[Target], tally: Tally, alpha: float
    ) -> Game[Any]:
        """A game whose further tallies go to the figures that leave these targets undecided."""
