"""What a result says about itself. The terminal and the page each draw it in their own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from balance.experiment.model import Experiment
from balance.model.figures import Shown
from balance.model.replay import Story
from balance.report.findings import Finding
from balance.runs.schema import Judged, MetricNote

Medium = Literal["terminal", "page"]


class Key(str):
    """A metric or a setting: as it is typed in the terminal, and in words on a page."""


class Faint(str):
    """Text that the terminal dims."""


class Strong(str):
    """Text that the terminal sets in bold."""


@dataclass(frozen=True)
class Part:
    only: Medium | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Remarks(Part):
    """Sentences for the top of a page. The terminal lists those that have a heading."""

    lines: Sequence[str]
    heading: str = ""


@dataclass(frozen=True)
class Answers(Part):
    """Sentences, by the question that they answer."""

    by_question: Mapping[str, Sequence[str]]
    note: str  # on how they were found


@dataclass(frozen=True)
class ResultTable(Part):
    """A table, left out if empty. The terminal shows no heading, and puts the note last."""

    heading: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Shown]]
    note: str = ""
    after_charts: bool = False
    # Of a table that may be very wide: how many of its first columns name a row.
    naming_columns: int = 0
    stacked: bool = False  # its intervals go under their figures, as in a narrow table


@dataclass(frozen=True)
class Verdicts(Part):
    """One design against its targets: a table in the terminal, and gauges on a page."""

    rows: Sequence[tuple[Judged, MetricNote, Finding]]


@dataclass(frozen=True)
class Steps(Part):
    """One game, told in the terminal."""

    story: Story


@dataclass(frozen=True)
class PageFrame:
    """What a page has above and below a result's parts."""

    kind: str
    title: str  # the finding, in a sentence
    seed: int
    experiments: Mapping[str, Experiment]  # by the design's name; one on its own needs none
    varied: Sequence[str] = ()  # keys for which the designs' assumptions do not hold


@dataclass(frozen=True)
class Description:
    heading: str
    parts: Sequence[Part]
    frame: PageFrame | None = None  # a result without one has no page

    def parts_for(self, medium: Medium) -> list[Part]:
        return [part for part in self.parts if part.only in (None, medium)]
