"""What notes of real games say of a simulation, in sentences, tables and charts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from balance.api.outputs import Described
from balance.base.words import capitalised, counted, listed
from balance.experiment.model import Experiment
from balance.model.figures import Shown, band, label, show
from balance.model.views import Categories, DesignViews, Figure, Topic, View, game_lengths
from balance.report.description import Answers, Description, Key, PageFrame, Remarks, ResultTable
from balance.runs.schema import figure_json
from balance.simulation.measurement import Measurement
from balance.simulation.playtests import Comparison, RealGame, Simulated
from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName, Unit
from balance.stats.tally import Histogram

if TYPE_CHECKING:
    import pandas as pd

GAMES_CHARTED = 2_000  # simulated, for all the notes together
METHOD = (
    "The pace's interval holds at 95%. The comparisons are exact tests that share a 5% chance of a "
    "false alarm."
)


@dataclass(frozen=True)
class Playtests(Described):
    """What real games say of a simulation."""

    experiment: Experiment = field(repr=False)
    seed: int
    pace: Estimate | None  # in seconds: for a turn, or in Pit for a cycle
    _games: Sequence[RealGame] = field(repr=False)
    _simulated: Mapping[int, Simulated] = field(repr=False)
    _comparisons: Sequence[Comparison] = field(repr=False)
    _at_that_pace: Measurement | None = field(repr=False)
    _remarks: Sequence[str] = field(repr=False)

    @property
    def games(self) -> int:
        return len(self._games)

    @property
    def agrees(self) -> bool:
        """Whether no comparison shows a difference."""
        return all(each.agrees for each in self._comparisons)

    def table(self) -> "pd.DataFrame":
        """One row a comparison. What was observed agrees if it lies from `low` to `high`."""
        import pandas as pd

        columns = ["metric", "games", "observed", "simulated", "low", "high", "agrees"]
        return pd.DataFrame(self._rows(), columns=columns).set_index("metric")

    def to_json(self) -> dict[str, Any]:
        """What `balance playtests --json` prints."""
        return {
            "game": self.experiment.game.info.name,
            "seed": self.seed,
            "games": self.games,
            "setting": self._setting,
            "seconds_per_turn": self.pace and figure_json(Figure.of(self.pace)),
            "comparisons": self._rows(),
            "notes": list(self._remarks),
        }

    def _rows(self) -> list[dict[str, Any]]:
        return [{**vars(each), "agrees": each.agrees} for each in self._comparisons]

    @property
    def _setting(self) -> str:
        return self.experiment.game.info.pace

    def _describe(self) -> Description:
        differing = [_in_words(each) for each in self._comparisons if not each.agrees]
        step = self._setting.rpartition("_")[2]
        paced = [f"A {step} takes {rounded_pace(self.pace.value):g} seconds."] if self.pace else []
        fit = f"Your games differ from the simulation in {listed(differing)}."
        fit = (
            fit if differing else "Your games agree with the simulation." * bool(self._comparisons)
        )
        headline = " ".join([*paced, fit]).strip() or "These notes show neither a pace nor a fit."
        answers = {"What is the pace?": [*self._pace()], "Does the simulation fit?": [*self._fit()]}
        header = ["Figure", "Games", "Yours", "Simulated", "Would agree", "Verdict"]
        title, games = self.experiment.game.info.title, counted(self.games, "real game")
        return Description(
            f"{title} playtests: {games}, seed {self.seed}",
            [
                Remarks([headline], only="terminal"),
                Answers(answers, METHOD),
                ResultTable(
                    "At that pace", ["Target", "Band", "At that pace", "Verdict"], self._targets()
                ),
                ResultTable("Beside the simulation", header, list(map(_row, self._comparisons))),
                Remarks(self._remarks, "Your notes"),
            ],
            PageFrame(
                "Playtests",
                headline,
                self.seed,
                {"": self.experiment},
                [self._setting] if self.pace else [],
            ),
        )

    def _pace(self) -> Iterator[str]:
        if not self.pace:
            yield "Note each game's minutes to learn it."
            return
        timed = [each for each in self._games if each.minutes]
        now = self.experiment.game.dump(self.experiment.design)[self._setting]
        found, games = show(Figure.of(self.pace), Unit.NUMBER), counted(len(timed), "timed game")
        yield f"{found} seconds, from {games}. The design has {now:g}."
        if guessed := sum(not each.steps for each in timed):
            yield f"For {guessed:,} of those, the length is taken to be the simulation's average."
        value = f"{rounded_pace(self.pace.value):g}"
        if self.experiment.source.endswith(".py"):
            yield f'Paste this into SETTINGS: "{self._setting}": {value}'
        else:
            yield f"Paste this under [design]: {self._setting} = {value}"

    def _fit(self) -> Iterator[str]:
        if not self._comparisons:
            yield "Note each game's winner or its turns to learn that."
            return
        yield "As far as these games show." if self.agrees else "No."
        for each in (each for each in self._comparisons if not each.agrees):
            _, _, own, simulated, *_ = _row(each)
            what = capitalised(_in_words(each))
            yield f"{what} is {own} in your games, and {simulated} in the simulation."
        if not self.agrees:
            yield "The rules may be coded wrongly, or people may play unlike the lineup."
        _, games, _, _, agreeing, _ = _row(first := self._comparisons[0])
        yield (
            f"{capitalised(_in_words(first))} would have to lie outside {agreeing} for {games} "
            "games to show a difference."
        )

    def _targets(self) -> list[list[str | Shown]]:
        found = self._at_that_pace
        return [
            [
                Key(each.metric),
                band(each.min, each.max, Unit.MINUTES),
                show(Figure.of(found.estimates[each.metric]), Unit.MINUTES),
                found.verdict(each).value,
            ]
            for each in self.experiment.targets
            if found and each.metric.endswith("_minutes") and each.metric in found.estimates
        ]

    def _views(self) -> DesignViews:
        real, simulated = list[View](), list[View]()
        seconds = self.pace.value if self.pace else 60
        lengths = [
            (
                own,
                round(max(60 * each.minutes - own.other_seconds, 0) / seconds)
                if each.minutes
                else each.steps,
            )
            for each in self._games
            for own in [self._simulated[each.players]]
            if (each.minutes if self.pace else each.steps)
        ]
        if lengths:
            rng, each = np.random.default_rng(0), -(-GAMES_CHARTED // len(lengths))
            drawn = np.concatenate([rng.choice(own.steps, each) for own, _ in lengths])
            for views, steps in (real, np.array([at for _, at in lengths])), (simulated, drawn):
                chart = game_lengths(Histogram.of(steps.astype(np.int64), 0), seconds)
                views.append(chart if self.pace else replace(chart, axis="Turns", unit=Unit.NUMBER))
        if wins := [each for each in self._comparisons if each.metric != "mean_turns"]:
            real.append(_wins(wins, [Figure(e.observed, e.observed, e.observed) for e in wins]))
            simulated.append(_wins(wins, [Figure(e.simulated, e.low, e.high) for e in wins]))
        return {"Simulated": simulated, "Your games": real}


def rounded_pace(seconds: float) -> float:
    return float(f"{seconds:.3g}")


def _in_words(comparison: Comparison) -> str:
    name = MetricName(comparison.metric)
    return f"{_whose(name)}’s win rate" if name.member else label(name, capital=False)


def _whose(name: MetricName, seat: str = "seat") -> str:
    return f"{seat} {name.member}" if name.family == "seat_win_rate" else name.member or "The team"


def _number(comparison: Comparison, value: float) -> str:
    return f"{value:,.1f}" if comparison.metric == "mean_turns" else f"{value:.0%}"


def _row(each: Comparison) -> list[str]:
    own, simulated, low, high = (
        _number(each, at) for at in (each.observed, each.simulated, each.low, each.high)
    )
    verdict = "agrees" if each.agrees else "differs"
    return [Key(each.metric), f"{each.games:,}", own, simulated, f"{low} to {high}", verdict]


def _wins(compared: Sequence[Comparison], figures: Sequence[Figure]) -> Categories:
    names = (
        f"{_whose(MetricName(each.metric), 'Seat')} ({counted(each.games, 'game')})"
        for each in compared
    )
    return Categories(
        key="wins",
        title="Wins",
        caption="A bar spans what so few real games could show if the simulation is right.",
        axis="Games won",
        unit=Unit.RATE,
        topic=Topic.WINNERS,
        category="Who",
        figures=tuple(zip(names, figures, strict=True)),
    )
