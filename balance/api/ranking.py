"""Ranking a game's players."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from balance.api.arguments import (
    PLAYER_EXAMPLE,
    Source,
    checked,
    experiment_of,
    loaded,
    not_a_file,
    note_as_written,
    several,
)
from balance.api.outputs import Described
from balance.base.errors import InputError, blaming
from balance.base.progress import Progress, silent
from balance.base.words import counted, listed
from balance.experiment.model import Experiment
from balance.model.figures import plain, show
from balance.model.views import Categories, DesignViews, Figure, Topic
from balance.report.description import (
    Description,
    Faint,
    PageFrame,
    Remarks,
    ResultTable,
)
from balance.runs.schema import figure_json
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.tournament import Ranking, Standing, rank, rank_in_real_time
from balance.stats.intervals import Estimate
from balance.stats.metrics import Unit
from balance.stats.streams import Stream

if TYPE_CHECKING:
    import pandas as pd

REALTIME_DEALS = 4
FOOTNOTE = (
    "A win rate is that of one seat, over games with a winner; among equals it is {fair}. "
    "Intervals hold at 95%, and the possible ranks hold for all players at once."
)
VARIES = "Games in real time vary from run to run, whatever the seed."


@dataclass(frozen=True)
class Tournament(Described):
    """Players, ranked by the games that they won."""

    experiment: Experiment = field(repr=False)
    seed: int
    _ranking: Ranking = field(repr=False)
    _filled: bool = field(repr=False)  # with more seats than were asked for
    _realtime: bool = field(repr=False)

    @property
    def games(self) -> int:
        return self._ranking.games

    @property
    def win_rates(self) -> Mapping[str, Estimate]:
        """The win rate of one seat of each player, the best first."""
        return {each.player: each.win_rate for each in self._ranking.standings}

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
        game, ranking = self.experiment.game, self._ranking
        return {
            "game": game.info.name,
            "seed": self.seed,
            "realtime": self._realtime,
            "games": ranking.games,
            "deals": ranking.deals,
            "unfinished": ranking.unfinished,
            "design": dict(game.dump(self.experiment.design)),
            "ranking": self._rows(),
        }

    def _describe(self) -> Description:
        ranking, game = self._ranking, self.experiment.game.info.title
        header = ["Rank", "Player", "Seats", "Win rate", "Interval", "Could rank", "Illegal moves"]
        if self._realtime:
            header.append("Forfeits")
        rows = [_standing_shown(each)[: len(header)] for each in ranking.standings]
        fair = plain(round(1 / len(ranking.lineup), 3), Unit.RATE)
        faults = [f"{each.player}, {note}" for each in ranking.standings for note in each.notes]
        leaders = [each.player for each in ranking.standings if each.best_rank == 1]
        if len(leaders) == 1:
            title = f"{leaders[0]} ranks first."
        else:
            title = f"These games cannot tell which of {listed(leaders)} ranks first."
        kind = "tournament in real time" if self._realtime else "tournament"
        games, deals = counted(ranking.games, "game"), counted(ranking.deals, "deal")
        return Description(
            f"{game} {kind}: {games} on {deals}, seed {self.seed}",
            [
                Remarks(list(self._remarks())),
                ResultTable("Standings", header, rows, FOOTNOTE.format(fair=fair)),
                Remarks(list(map(_escaped, faults)), "What went wrong"),
                Remarks([VARIES] if self._realtime else [], only="page"),
            ],
            PageFrame("Tournament", title, self.seed, {"": self.experiment}),
        )

    def _remarks(self) -> Iterable[str]:
        if self._filled:
            seats = Counter(self._ranking.lineup).items()
            table = listed([f"{counted(count, 'seat')} of {player}" for player, count in seats])
            yield f"Too few players were named, so the table has {table}."
        if self._ranking.unfinished:
            yield f"{counted(self._ranking.unfinished, 'game')} had no winner."
        if self._ranking.shares_wins:
            yield "Some wins were shared, so a win rate is one seat’s share of all the seats’ wins."
        if misfits := self._ranking.misfits:
            yield f"For {counted(misfits, 'choice')}, search found no hidden cards that fit."

    def _views(self) -> DesignViews:
        view = Categories(
            key="ranking",
            topic=Topic.WINNERS,
            title="Games won by each player",
            caption="For one seat, over games with a winner, with 95% intervals.",
            axis="Win rate",
            unit=Unit.RATE,
            category="Player",
            figures=tuple(
                (each.player, Figure.of(each.win_rate)) for each in self._ranking.standings
            ),
            reference=1 / len(self._ranking.lineup),
        )
        return {"": [view]}

    def _rows(self) -> list[dict[str, Any]]:
        return [
            vars(each)
            | {"win_rate": figure_json(Figure.of(each.win_rate)), "notes": list(each.notes)}
            for each in self._ranking.standings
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
    experiment = loaded(source)
    note_as_written("tournament", experiment, varied=["lineup"] if players else [])
    experiment = experiment_of(experiment.alone())
    game, title = experiment.game, experiment.game.info.title
    with blaming(experiment.source):
        if not (seating := game.players()):
            raise InputError(f"{title} has no players to rank.")
        seating.refuse_unless_ranked(experiment.design, realtime=realtime)
    names = several(players)
    with blaming("--player"):
        for name in names:
            if not isinstance(name, str):
                raise InputError(not_a_file(name, PLAYER_EXAMPLE))
        design = seating.seated(experiment.design, names) if names else experiment.design
    seats = len(seating.lineup(design))
    deals = REALTIME_DEALS if realtime else max(1, game.workload(design).default_games // seats)
    with connected(scheduler) as cluster:
        ranking = (rank_in_real_time if realtime else rank)(
            Simulator(game, given.jobs, progress, cluster),
            seating,
            design,
            Stream(given.seed),
            given.games or deals * seats,
        )
    filled = 0 < len(names) < seats
    return Tournament(experiment.with_design(design), given.seed, ranking, filled, realtime)


def _standing_shown(standing: Standing) -> list[str]:
    rate = show(Figure.of(standing.win_rate), Unit.RATE)
    best, worst = standing.best_rank, standing.worst_rank
    row = [str(standing.rank), standing.player, str(standing.seats), rate.value]
    row += [Faint(rate.interval), str(best) if best == worst else f"{best} to {worst}"]
    return [*row, f"{standing.illegal_moves:,}", f"{standing.forfeits:,}"]


def _escaped(text: str) -> str:
    """A note may quote a player's exception, which must not be able to steer the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
