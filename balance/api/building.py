"""The best deck that a player could build, each card's value, and the combos."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Any, BinaryIO

from balance.api.arguments import (
    Source,
    checked,
    experiment_of,
    loaded,
    note_as_written,
    warn_about,
)
from balance.api.outputs import Described
from balance.auditing.best_deck import Combo, Findings, explore, usual_games
from balance.auditing.judging import challenge
from balance.base.errors import InputError
from balance.base.progress import Progress, silent
from balance.base.words import counted, listed
from balance.experiment.model import Experiment
from balance.games.own.file.decks import Constructed
from balance.games.own.game import OwnGame
from balance.games.own.measures.pool import CARD_VALUE, value_chart
from balance.model.challenge import Challenge
from balance.model.figures import Shown, show
from balance.model.views import Categories, DesignViews, Figure, Topic
from balance.report.description import Answers, Description, PageFrame, Remarks, ResultTable
from balance.runs.schema import challenge_json, figure_json
from balance.runs.spreadsheets import csv_text
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName, Unit
from balance.stats.streams import Stream

if TYPE_CHECKING:
    import pandas as pd

FEWEST_GAMES, MOST_GAMES = 500, 2_000_000
CARDS_NAMED, CARDS_CHARTED = 3, 20  # at each end
NEEDS_DECKS = (
    'this needs a game with a sheet of decks, as in SHEETS = {"pool": {…}, "decks": {"file": '
    '"decks.csv", "decks_of": "pool", "size": 20, "copies": 3}}.'
)
METHOD = (
    "Win rates are against the listed decks, with a draw as an equal share. The best deck and the "
    "pairs were measured on fresh games. Intervals hold at 95%. A better deck may yet exist."
)


@dataclass(frozen=True)
class Decks(Described):
    """What players could build from a pool."""

    experiment: Experiment = field(repr=False)
    seed: int
    _decks: Constructed = field(repr=False)
    _found: Findings = field(repr=False)
    _challenge: Challenge | None = field(repr=False)

    @property
    def best(self) -> Mapping[str, int]:
        """The copies of each card in the best deck that was found."""
        return self._found.deck

    @property
    def win_rate(self) -> Estimate | None:
        """Of that deck, against the listed ones."""
        return self._found.win_rate

    @property
    def combos(self) -> Mapping[tuple[str, str], Estimate]:
        """What each pair that was shown to be a combo adds beyond its halves."""
        return {each.cards: each.gain for each in self._found.pairs if each.is_shown}

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        return self._found.metrics

    def table(self) -> "pd.DataFrame":
        """One row a card, the most valuable first, with its copies in the best deck."""
        import pandas as pd

        rows = [(n, at.value, at.low, at.high, self.best.get(n, 0)) for n, at in self._values]
        return pd.DataFrame(rows, columns=["card", "value", "low", "high", "copies"]).set_index(
            "card"
        )

    def to_json(self) -> dict[str, Any]:
        """What `balance decks --json` prints."""
        rate = self.win_rate
        return {
            "game": self.experiment.game.info.name,
            "seed": self.seed,
            "games": self._found.games,
            "best": rate and {"cards": dict(self.best), "win_rate": figure_json(Figure.of(rate))},
            "combos": [
                {"cards": list(cards), "gain": figure_json(Figure.of(gain))}
                for cards, gain in self.combos.items()
            ],
            "metrics": {name: figure_json(Figure.of(at)) for name, at in self.metrics.items()},
            "challenge": challenge_json(self._challenge),
        }

    @property
    def _values(self) -> list[tuple[str, Figure]]:
        figures = value_chart(self.metrics).figures
        return [each for each in figures if each[1].value is not None]

    def _write_csv(self, file: BinaryIO) -> None:
        if not self.best:
            raise InputError(f"there is no deck to write. {self._headline}")
        taken = {name.casefold() for name in self._decks.lists.decks}
        names = (f"Best {at}" if at > 1 else "Best" for at in count(1))
        name = next(each for each in names if each.casefold() not in taken)
        file.write(csv_text(self._decks.lists.rows_for(name, self.best)).encode())

    @property
    def _headline(self) -> str:
        if self._challenge and not self._challenge.held:
            return f"{self._challenge.claim}, so no deck is judged."
        if not self.win_rate:
            return "The time was up before a best deck was found."
        held = [listed(cards) for cards in self.combos if all(map(self.best.get, cards))]
        built = f", with the combo of {held[0]}" if held else ""
        return f"The best deck found wins {self.win_rate.value:.0%} against your decks{built}."

    def _describe(self) -> Description:
        failed = self._challenge.reason if self._challenge and not self._challenge.held else ""
        answers = {
            "What is the best deck?": self._deck_answer(),
            "Which cards are out of line?": self._card_answer(),
            "Is there a combo?": self._combo_answer(),
        }
        told = {question: lines for question, each in answers.items() if (lines := list(each))}
        header = ["Card", "Value", "In the best deck"]
        rows: list[list[str | Shown]] = [
            [name, show(value, Unit.RATE), str(self.best.get(name, ""))]
            for name, value in self._values
        ]
        title, games = self.experiment.game.info.title, counted(self._found.games, "game")
        return Description(
            f"{title} decks: {games}, seed {self.seed}",
            [
                Remarks([self._headline], only="terminal"),
                Remarks([failed]) if failed else Answers(told, METHOD),
                ResultTable("Every card", header, rows, after_charts=True, only="page"),
            ],
            PageFrame("Decks", self._headline, self.seed, {"": self.experiment}),
        )

    def _deck_answer(self) -> Iterator[str]:
        if self.win_rate:
            yield ", ".join(f"{copies} {name}" for name, copies in self.best.items()) + "."
            rate = show(Figure.of(self.win_rate), Unit.RATE)
            yield f"It wins {rate}. --csv writes it as rows for {self._decks.file}."

    def _card_answer(self) -> Iterator[str]:
        def told(values: list[tuple[str, Figure]]) -> str:
            return "; ".join(f"{name}, {_points(value)}" for name, value in values[:CARDS_NAMED])

        if values := self._values:
            yield (
                f"A card's value is the points of win rate that {self._decks.full_set} of it add "
                "to a random deck, over an average card."
            )
            yield f"The most valuable: {told(values)}."
            yield f"The least: {told(values[::-1])}."
            if (values[0][1].low or 0) > 0:
                name = MetricName.of(CARD_VALUE, "*")
                yield f"To reprice the pool, set a target on {name}."

    def _combo_answer(self) -> Iterator[str]:
        def told(combo: Combo) -> str:
            (first, second), arms = combo.cards, combo.arms
            return (
                f"{first} and {second} add {_points(Figure.of(combo.gain))} points beyond their "
                f"halves. A random deck wins {arms.both:.0%} with both, {arms.first:.0%} with "
                f"{first} alone, {arms.second:.0%} with {second} alone, and {arms.neither:.0%} "
                "with neither."
            )

        if shown := [each for each in self._found.pairs if each.is_shown]:
            yield from map(told, shown)
            yield "To mend that, set a target on combo_gain."
        elif self._found.pairs:
            yield f"None is shown. Of the likeliest pairs, {told(self._found.pairs[0])}"

    def _views(self) -> DesignViews:
        values = value_chart(self.metrics)
        if len(figures := self._values) > 2 * CARDS_CHARTED:
            figures = figures[:CARDS_CHARTED] + figures[-CARDS_CHARTED:]
            caption = f"The {CARDS_CHARTED} best and the {CARDS_CHARTED} worst. {values.caption}"
            values = replace(values, caption=caption)
        pairs = Categories(
            key="combos",
            title="What the likeliest pairs add",
            caption="Beyond what their two cards add alone. Bars are 95% intervals.",
            axis="Win rate added",
            unit=Unit.RATE,
            topic=Topic.WINNERS,
            category="Pair",
            figures=tuple((" + ".join(e.cards), Figure.of(e.gain)) for e in self._found.pairs),
            reference=0,
        )
        charts = replace(values, figures=tuple(figures)), pairs
        return {"": [each for each in charts if each.figures]}


def decks(
    source: Experiment | Source,
    games: int | None = None,
    *,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Decks:
    """Find the best legal deck against the listed ones, value each card, and name the combos.

    `games` are for the search. What it finds is measured on fresh games besides.
    """
    given = checked(games=games, seed=seed, timeout=timeout, jobs=jobs)
    if given.games and not FEWEST_GAMES <= given.games <= MOST_GAMES:
        raise InputError(f"takes {FEWEST_GAMES} to {MOST_GAMES:,}, not {given.games:,}", "games")
    deadline, experiment = given.deadline_from_now(), loaded(source)
    if not (isinstance(experiment.game, OwnGame) and (pool := experiment.game.declaration.decks)):
        raise InputError(NEEDS_DECKS, source=experiment.source)
    note_as_written("decks", experiment)
    experiment = experiment_of(experiment, deadline=deadline).alone()
    warn_about(experiment)
    design, stream, games = experiment.design, Stream(given.seed), given.games or usual_games(pool)
    with connected(scheduler) as cluster:
        simulator = Simulator(
            experiment.game.asked_for(()), given.jobs, progress, cluster, deadline
        )
        result = challenge(simulator, design, stream)
        is_beaten = result and not result.held
        found = Findings(0) if is_beaten else explore(simulator, design, stream, games)
    return Decks(experiment, given.seed, pool, found, result)


def _points(figure: Figure) -> str:
    return str(show(figure, Unit.RATE)).replace("%", "")
