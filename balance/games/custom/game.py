"""A designer's Python file behind the Game interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.base.errors import InputError, RunError
from balance.base.tables import Table, toml_value
from balance.base.words import counted, listed
from balance.games.custom import design as tables
from balance.games.custom import scoring
from balance.games.custom.declaration import Declaration
from balance.games.custom.design import CustomDesign
from balance.games.custom.playing import Result, Stopped, is_rate, play_games, tell_game
from balance.games.custom.preset import preset_text
from balance.games.custom.space import CustomSpace
from balance.model.game import Columns, GameInfo, Workload
from balance.model.replay import STOPPED, NamedHands, Story
from balance.model.views import View, game_lengths, seat_win_rates
from balance.space.limits import SearchTables
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, seats
from balance.stats.streams import Stream
from balance.stats.tally import Histogram, Tally
from balance.workers.pool import in_worker
from balance.workers.scripts import Script

RULES_VERSION = 1  # of how a file's games are seeded and scored
BATCHES_A_SIMULATION, SIMULATIONS_TO_CONFIRM = 100, 50
SMALLEST_BATCH = 25
LAST_LINES = 5  # that an error quotes from what the game printed


@dataclass(frozen=True)
class CustomGame:
    script: Script
    declaration: Declaration = field(compare=False)

    @property
    def info(self) -> GameInfo:
        script, declared = self.script, self.declaration
        return GameInfo(
            script.name, declared.title, RULES_VERSION, script.path, declared.has_targets
        )

    def preset(self) -> str:
        return preset_text(self.script.path, self.declaration)

    def parse(self, table: Table) -> CustomDesign:
        return tables.parse(table, self.declaration.settings)

    def dump(self, design: CustomDesign) -> Table:
        return tables.dump(design)

    def amend(self, table: Table, key: str, value: object) -> Table:
        return tables.amend(table, key, value)

    def scripts(self, design: CustomDesign) -> Sequence[Script]:
        return [self.script]

    def rehearse(self, design: CustomDesign) -> None:
        self.play(design, Stream(0), range(1))

    def relocated(self, table: Table, move: Callable[[str], str]) -> Table:
        return table

    def space(self, design: CustomDesign, limits: SearchTables) -> CustomSpace:
        return CustomSpace(design, self.declaration.settings, limits)

    def metrics(self, design: CustomDesign) -> Sequence[Metric]:
        return [*scoring.own_metrics(design, self.declaration.figures), *seats(design["players"])]

    def workload(self, design: CustomDesign) -> Workload:
        games = self.declaration.games
        batch = max(games // BATCHES_A_SIMULATION, SMALLEST_BATCH)
        return Workload(True, batch, games, games * SIMULATIONS_TO_CONFIRM)

    def play(self, design: CustomDesign, stream: Stream, games: range) -> Tally:
        results = play_games(self.script, self.declaration, design, stream, games)
        return scoring.tally_of(design, self.declaration.figures, results, games)

    def rows(self, design: CustomDesign, stream: Stream, games: range) -> Columns:
        results = play_games(self.script, self.declaration, design, stream, games)
        return scoring.rows_of(self.declaration.figures, results, games)

    def assumptions(self, design: CustomDesign) -> Sequence[str]:
        players = counted(design["players"], "player")
        return [
            f"The rules, and every choice that a player makes, are those of {self.script.name}.",
            f"A turn takes {design['seconds_per_turn']:g} s, with {players}.",
        ]

    def warnings(self, design: CustomDesign) -> Sequence[str]:
        return []

    def views(
        self, design: CustomDesign, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
    ) -> Sequence[View]:
        return [self._length_view(design, tally), seat_win_rates(design["players"], estimates)]

    def replay(
        self, design: CustomDesign, stream: Stream, index: int, hands: NamedHands | None
    ) -> Story:
        self._refuse_hands(hands)
        lines, result = in_worker(tell_game, self.script, self.declaration, design, stream, index)
        opening = [] if lines else ["Whatever `play` prints is shown here, and nowhere else."]
        log = {"line": range(1, len(lines) + 1), "text": lines}
        return self._story(design, opening, "line", log, result)

    def _length_view(self, design: CustomDesign, tally: Tally) -> View:
        return game_lengths(tally.part("turns", Histogram), design["seconds_per_turn"])

    def _refuse_hands(self, hands: NamedHands | None) -> None:
        if hands is not None:
            raise InputError(
                f"{self.script.name} makes its own deal, so choose a game by its index"
            )

    def _story(
        self,
        design: CustomDesign,
        opening: Sequence[str],
        step: str,
        log: Mapping[str, Sequence[Any]],
        result: Result | Stopped | RunError,
        cooperative: bool = False,
    ) -> Story:
        if isinstance(result, RunError):
            last = " | ".join(log["text"][-LAST_LINES:])
            lead = "It last printed" if step == "line" else "The last steps"
            raise RunError(f"{result} {lead}: {last}" if log["text"] else str(result))
        if isinstance(result, Stopped):
            unknown: Table = {"winner": None, "turns": None, "figures": {}}
            stopped = {"outcome": STOPPED, **unknown, STOPPED: result.why}
            return Story(design, stopped, [], step, log, ["The game was stopped before its end."])
        pairs = zip(self.declaration.figures, result.figures, strict=True)
        figures = {
            n: bool(value) if is_rate(n) else value for n, value in pairs if value is not None
        }
        winner = (
            list(result.winners) if len(result.winners) > 1 else min(result.winners, default=None)
        )
        outcome = scoring.outcome_of(result, cooperative)
        facts = {"outcome": outcome, "winner": winner, "turns": result.turns}
        told = (f"{name}: {toml_value(value)}" for name, value in figures.items())
        ending = [_ending(result, cooperative), *told]
        return Story(design, {**facts, "figures": figures}, opening, step, log, ending)


def _ending(result: Result, cooperative: bool) -> str:
    turns, seats = counted(result.turns, "turn"), listed([str(seat) for seat in result.winners])
    if result.unfinished:
        return "The game is unfinished."
    if not result.winners:
        return f"{'Lost' if cooperative else 'A draw'} after {turns}."
    if len(result.winners) > 1:
        return f"Seats {seats} win after {turns}."
    return f"Seat {seats} wins after {turns}."
