"""Pit behind the Game interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from balance.base.errors import InputError
from balance.base.tables import TomlTable
from balance.games.pit import tables, wording
from balance.games.pit.design import MOST_ROUNDS, PitDesign
from balance.games.pit.metrics import pit_metrics
from balance.games.pit.space import PitSpace
from balance.model.cards import CardSet, RuleSheet
from balance.model.game import Columns, Game, GameInfo, Workload
from balance.model.guide import Sample
from balance.model.players import Bout
from balance.space.limits import SearchTables
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target
from balance.workers.pool import in_worker
from balance.workers.scripts import Script

if TYPE_CHECKING:
    from balance.model.replay import NamedHands, Story
    from balance.model.views import View

RULES_VERSION = 1
LARGEST_BATCH, ROUNDS_A_BATCH = 1_000, 8_000
SCRIPTED_WORKLOAD = Workload(True, batch_games=5, default_games=200, most_games=6_400)


@dataclass(frozen=True)
class PitGame(Game[PitDesign]):
    """What needs numba is imported on first use, so that reading a design starts quickly."""

    info: GameInfo

    def preset(self) -> str:
        return tables.preset()

    def parse(self, table: TomlTable) -> PitDesign:
        return tables.parse(table)

    def dump(self, design: PitDesign) -> TomlTable:
        return tables.dump(design)

    def amend(self, table: TomlTable, key: str, value: object) -> TomlTable:
        return tables.amend(table, key, value)

    def scripts(self, design: PitDesign) -> Sequence[Script]:
        return design.scripts

    def relocated(self, table: TomlTable, move: Callable[[str], str]) -> TomlTable:
        return tables.relocated(table, move)

    def space(self, design: PitDesign, limits: SearchTables) -> PitSpace:
        return PitSpace(design, limits)

    def metrics(self, design: PitDesign) -> Sequence[Metric]:
        return pit_metrics(design)

    def workload(self, design: PitDesign) -> Workload:
        if design.scripts:
            return SCRIPTED_WORKLOAD
        gain = design.mean_value - 2 * design.penalty * design.bull_bear
        rounds = min(design.winning_score * design.players / max(gain, 1), MOST_ROUNDS)  # at most
        batch = min(int(ROUNDS_A_BATCH / rounds), LARGEST_BATCH)
        return Workload(False, batch, default_games=10_000, most_games=320_000)

    def play(self, design: PitDesign, stream: Stream, games: range) -> Tally:
        from balance.games.pit.play import play_scores, tally_scores

        return tally_scores(design, play_scores(design, stream, games))

    def rows(self, design: PitDesign, stream: Stream, games: range) -> Columns:
        from balance.games.pit.play import play_scores, score_rows

        return score_rows(design, play_scores(design, stream, games), games)

    def lengths(self, design: PitDesign, rows: Columns) -> tuple[Any, float]:
        return rows["cycles"], design.seconds_per_round * float(rows["rounds"].mean())

    def assumptions(self, design: PitDesign) -> Sequence[str]:
        return wording.assumptions(design)

    def omissions(self, design: PitDesign, estimates: Mapping[str, Estimate]) -> Sequence[str]:
        return wording.omissions(design, estimates["mean_rounds"].value)

    def warnings(self, design: PitDesign) -> Sequence[str]:
        return wording.warnings(design)

    def obstacles(
        self,
        space: PitSpace,
        targets: Sequence[Target],
        nearest: Mapping[str, Estimate],
        sample: Sample,
    ) -> Sequence[str]:
        from balance.games.pit.obstacles import obstacles

        return list(obstacles(space, targets, nearest, sample))

    def views(
        self, design: PitDesign, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
    ) -> Sequence["View"]:
        from balance.games.pit.views import pit_views

        return pit_views(design, tally, estimates, stream)

    def replay(
        self, design: PitDesign, stream: Stream, index: int, hands: "NamedHands | None"
    ) -> "Story":
        if hands is not None:
            raise InputError("Pit deals afresh each round, so choose a game by its index instead")
        from balance.games.pit.story import pit_story
        from balance.games.pit.trace import trace_game

        game = design, stream, index
        trace = in_worker(trace_game, *game) if design.scripts else trace_game(*game)
        return pit_story(design, trace)

    def players(self) -> "PitGame":
        return self

    def refuse_unless_ranked(self, design: PitDesign, *, realtime: bool) -> None:
        """Refuse nothing, since any table of Pit can be ranked."""

    def lineup(self, design: PitDesign) -> Sequence[str]:
        return list(self.dump(design)["lineup"])

    def seated(self, design: PitDesign, players: Sequence[str]) -> PitDesign:
        return self.parse({**self.dump(design), "lineup": tables.full_lineup(players)})

    def turned(self, design: PitDesign, seats: int) -> PitDesign:
        return replace(design, lineup=design.lineup[-seats:] + design.lineup[:-seats])

    def bouts(self, design: PitDesign, stream: Stream, games: range) -> Sequence[Bout]:
        from balance.games.pit.python.loop import play_bouts

        return play_bouts(design, stream, games)

    def realtime_bout(self, design: PitDesign, stream: Stream, index: int) -> Bout:
        from balance.games.pit.realtime.engine import play_in_real_time

        return play_in_real_time(design, stream, index)

    def cards(self, design: PitDesign) -> CardSet:
        return wording.pit_cards(design)

    def rule_sheet(self, design: PitDesign) -> RuleSheet:
        return wording.rule_sheet(design)


PIT = PitGame(GameInfo("pit", "Pit", RULES_VERSION, pace="seconds_per_cycle"))
