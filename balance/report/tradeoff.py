"""A trade-off, in the sentences, rows and chart that the terminal and the page share."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.base.words import counted, listed
from balance.model.figures import Shown, band, label, show
from balance.model.views import Figure, Stair, Staircase
from balance.report.by_changes import qualified, traded_figure, worst_condition
from balance.report.conditions import tightest_targets
from balance.runs.commands import command_on
from balance.runs.schema import StoredFix
from balance.runs.stored import RunRecord
from balance.search.outcome import Direction, TradeoffNotes
from balance.stats.metrics import MetricName
from balance.stats.targets import Verdict

_AIMS = {
    Direction.LOW: "Lower is better",
    Direction.HIGH: "Higher is better",
    Direction.BAND: "Nearer to its band is better",
}


@dataclass(frozen=True)
class ShownPoint:
    number: int
    fix: StoredFix
    figure: Figure
    shown: Shown
    condition: str  # in words: the one under which the figure is worst, if they differ

    @property
    def qualified(self) -> Shown:
        return qualified(self.shown, self.condition)

    @property
    def cost(self) -> str:
        return f"{self.fix.change_cost:,.10g}"


class TradeoffReport:
    def __init__(self, record: RunRecord, notes: TradeoffNotes) -> None:
        self._record, self._summary, self.notes = record, record.summary, notes
        self._note = record.details.metrics[notes.at_the_start]
        self.points = list(self._points())

    @classmethod
    def of(cls, record: RunRecord) -> "TradeoffReport | None":
        """A trade-off with no point is told like any search that failed."""
        summary = record.summary
        return cls(record, summary.tradeoff) if summary.tradeoff and summary.met else None

    @property
    def headline(self) -> str:
        first, last = self.points[0], self.points[-1]
        start = f"{self._record.details.title}: {self.notes.metric}"
        if first is last:
            found = f"{first.shown.value} at cost {first.cost}"
            return f"{start} is {found}, and no dearer design was found to be better."
        ends = (f"{each.shown.value} at cost {each.cost}" for each in (first, last))
        return f"{start} goes from {' to '.join(ends)}."

    def point_sentence(self, number: int) -> str:
        point, title = self.points[number - 1], self._record.details.title
        rest = ", and meets the other targets" if self._held else ""
        return (
            f"At point {number} of the trade-off, cost {point.cost}, {title} has "
            f"{self.notes.metric} {point.shown.value}{rest}."
        )

    def held_figures(self, point: ShownPoint) -> Iterator[str]:
        """The held targets' figures, each under the condition that fits its band worst."""
        fix, notes = point.fix, self._record.details.metrics
        for name in (each.metric for each in tightest_targets(fix) or self._summary.targets):
            if figure := fix.figure(name):
                shown = show(figure, notes[name].unit, exact=notes[name].exact)
                yield f"{label(name)} {shown.value}"

    def commands(self) -> Iterator[tuple[str, str]]:
        run, last = self._summary.run, self.points[-1]
        sentence = f"To take a point, say point {last.number}:"
        yield sentence, command_on(run, "export", "--pick", last.number)
        forced = self._record.details.forced
        if free := [at for at, text in enumerate(last.fix.changes, 1) if text not in forced]:
            sentence = f"To search for a fix of every target, say without its change {free[0]}:"
            yield sentence, command_on(run, "revise", "--pick", last.number, "--veto", free[0])

    def sentences(self) -> Iterator[str]:
        notes, unit = self.notes, self._note.unit
        bands = dict.fromkeys(band(low, high, unit) for low, high in notes.bands.values())
        target = f"; its target is {listed(list(bands), 'or')}" if bands else ""
        yield f"{_AIMS[notes.goal]}{target}."
        if self._held:
            yield f"Every point is confirmed to meet the other targets: {listed(self._held)}."
        if self.points[0].fix.changes:
            start = traded_figure(self._record, self._summary.baseline, notes.at_the_start).value
            if not self._start or self._start.value is None:
                start = f"no figure for {notes.metric}"
            yield f"As it stands the game has {start}{self._fault}."
        if notes.complete:
            yield "Every design that could be a point was checked, so none is missing."
        elif notes.complete_to is not None and notes.complete_to >= self.points[0].fix.change_cost:
            yield (
                f"Every design up to cost {notes.complete_to:,.10g} was checked. Dearer points are "
                "the best that the search found, and a longer one may better them."
            )
        elif not self._record.details.exhausted:
            trials = counted(self._summary.trials, "trial")
            yield f"The points are the best that {trials} found, and more may better them."
        else:
            yield "Every design was tried, but a point may have been dropped on its trial's games."
        if notes.undecided:
            yield (
                f"{counted(notes.undecided, 'design')} might have been among them, but the other "
                "targets were too close to call."
            )

    @property
    def evidence(self) -> str:
        fewest = counted(min(each.fix.games for each in self.points), "game")
        return f"Each point was measured on at least {fewest} that the search never saw."

    @property
    def chart(self) -> Staircase:
        has_start = self.points[0].fix.changes and self._start and self._start.value is not None
        return Staircase(
            key="tradeoff",
            title=f"What each cost buys of {label(self.notes.metric, capital=False)}",
            caption="Each numbered step is the best design found at its cost.",
            axis=label(self.notes.metric),
            unit=self._note.unit,
            stairs=tuple(
                Stair(each.fix.change_cost, each.figure, each.fix.changes) for each in self.points
            ),
            start=self._start if has_start else None,
            edges=self.notes.edges,
        )

    @property
    def _held(self) -> list[str]:
        return _plain_names([each.metric for each in self._summary.targets])

    @property
    def _fault(self) -> str:
        """Why the starting design is no point."""
        verdicts = self._record.details.baseline.verdicts
        for verdict, verb in (Verdict.MISSED, "misses"), (Verdict.UNDECIDED, "may miss"):
            if names := _plain_names([name for name in verdicts if verdicts[name] is verdict]):
                return f", and {verb} {listed(names)}"
        return ""

    @property
    def _start(self) -> Figure | None:
        return self._summary.baseline.figure(self.notes.at_the_start)

    def _points(self) -> Iterator[ShownPoint]:
        pairs = zip(self._summary.fixes, map(MetricName, self.notes.figures), strict=True)
        for number, (fix, name) in enumerate(pairs, 1):
            figure = fix.figure(name) or Figure(None, None, None)
            shown = traded_figure(self._record, fix, name)
            yield ShownPoint(number, fix, figure, shown, worst_condition(fix, name))


def _plain_names(names: list[str]) -> list[str]:
    return list(dict.fromkeys(MetricName(each).under("") for each in names))
