"""Ranking a game's players."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from balance.api.arguments import Source, checked, experiment_of
from balance.base.errors import InputError, blaming
from balance.base.progress import Progress, silent
from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.model.players import HasPlayers, PlaysInRealTime
from balance.model.views import Figure
from balance.report.tournaments import TournamentRecord
from balance.runs.schema import figure_json
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.tournament import rank, rank_in_real_time
from balance.stats.intervals import Estimate
from balance.stats.streams import Stream

if TYPE_CHECKING:
    import pandas as pd

REALTIME_DEALS = 4


@dataclass(frozen=True)
class Tournament:
    """Players, ranked by the games that they won."""

    experiment: Experiment = field(repr=False)
    seed: int
    _record: TournamentRecord = field(repr=False)

    @property
    def games(self) -> int:
        return self._record.ranking.games

    @property
    def win_rates(self) -> Mapping[str, Estimate]:
        """For one seat of each player, the best first."""
        return {each.player: each.win_rate for each in self._record.ranking.standings}

    def table(self) -> "pd.DataFrame":
        """One row a player, the best first. `low` and `high` bound the win rate."""
        import pandas as pd

        rows = [
            row | {"win_rate": rate.value, "low": rate.low, "high": rate.high}
            for row, rate in zip(self._rows(), self.win_rates.values(), strict=True)
        ]
        return pd.DataFrame(rows).set_index("player")

    def to_json(self) -> dict[str, Any]:
        """What `balance tournament --json` prints."""
        game, ranking = self.experiment.game, self._record.ranking
        return {
            "game": game.info.name,
            "seed": self.seed,
            "realtime": self._record.realtime,
            "games": ranking.games,
            "deals": ranking.deals,
            "unfinished": ranking.unfinished,
            "design": dict(game.dump(self.experiment.design)),
            "ranking": self._rows(),
        }

    def _rows(self) -> list[dict[str, Any]]:
        return [
            vars(each)
            | {"win_rate": figure_json(Figure.of(each.win_rate)), "notes": list(each.notes)}
            for each in self._record.ranking.standings
        ]


def tournament(
    source: Experiment | Source = "pit",
    games: int | None = None,
    *,
    players: Iterable[str] = (),
    realtime: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Tournament:
    """Rank `players`, such as `["shark", "mine.py:Mine"]`, or else the design's own lineup."""
    given = checked(games=games, seed=seed, jobs=jobs)
    if realtime and scheduler is not None:
        problem = "real-time games are played on this machine, so leave out --realtime or this."
        raise InputError(problem, source="--scheduler")
    experiment = experiment_of(source)
    game, title = experiment.game, experiment.game.info.title
    if not isinstance(game, HasPlayers):
        raise InputError(f"{title} has no players to rank.", source=experiment.source)
    if realtime and not isinstance(game, PlaysInRealTime):
        raise InputError(f"{title} cannot be played in real time.", source=experiment.source)
    names = [players] if isinstance(players, str) else list(players)
    with blaming("--player"):
        design = game.seated(experiment.design, names) if names else experiment.design
    seats = len(game.lineup(design))
    deals = REALTIME_DEALS if realtime else max(1, game.workload(design).default_games // seats)
    with connected(scheduler) as cluster:
        ranking = (rank_in_real_time if realtime else rank)(
            Simulator(game, given.jobs, progress, cluster),
            game,
            design,
            Stream(given.seed),
            given.games or deals * seats,
        )
    heading = (
        f"{title} tournament{' in real time' * realtime}: {counted(ranking.games, 'game')} "
        f"on {counted(ranking.deals, 'deal')}, seed {given.seed}"
    )
    record = TournamentRecord(heading, ranking, 0 < len(names) < seats, realtime)
    return Tournament(replace(experiment, design=design), given.seed, record)
