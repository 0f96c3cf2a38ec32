"""A chart that is ready to be drawn, on a page or in a picture, and the styles of its series."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from balance.model.views import Figure, View
from balance.report.palette import BLUE, EARLIER, GREEN, GREY, LATEST, ORANGE, PAPER, PURPLE, RED
from balance.report.svg import Plot, round_numbers

COLOURS = (LATEST, ORANGE, PURPLE, GREEN, RED, BLUE, EARLIER, GREY)
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "P": "✚", "X": "✖"}


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str = ""
    faint: bool = False  # dashed and hollow
    width: float = 1.6

    @property
    def symbol(self) -> str:
        """The series in one character, for a legend in text."""
        if self.faint:
            return "○" if self.marker else "╍"
        return MARKERS.get(self.marker, "━")

    def pen(self, **changes: Any) -> dict[str, Any]:
        return {
            "color": self.colour,
            "linestyle": (0, (3, 1.5)) if self.faint else "-",
            "linewidth": self.width,
            "marker": self.marker,
            "markersize": 5,
            "markeredgewidth": 1.4,
            "markerfacecolor": PAPER if self.faint else self.colour,
            "clip_on": False,
            **changes,
        }


@dataclass(frozen=True)
class Chart:
    view: View
    legend: Mapping[str, Style]  # a series with no name is left out
    draw: Callable[[Plot], None]
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    height: float = 190
    left: float = 46
    below: float = 0  # room for a key
    design: str = ""  # set when each design has a chart of its own

    @property
    def title(self) -> str:
        return f"{self.view.title}: {self.design}" if self.design else self.view.title


def design_styles(designs: Iterable[str], marker: str = "o") -> dict[str, Style]:
    *earlier, latest = designs
    return dict.fromkeys(earlier, Style(EARLIER, marker, True)) | {latest: Style(LATEST, marker)}


def line_styles(names: Iterable[str]) -> dict[str, Style]:
    looks = zip(names, cycle(COLOURS), cycle(MARKERS))
    return {name: Style(colour, marker) for name, colour, marker in looks}


def scale(figures: Iterable[Figure], *others: float | None) -> list[float]:
    """Round numbers that take in every figure and interval."""
    numbers = [*others, *(n for each in figures for n in (each.value, each.low, each.high))]
    known = [number for number in numbers if number is not None] or [0.0, 1.0]
    low, high = min(known), max(known)
    if low == high:
        margin = max(0.01, abs(low) / 50)
        low, high = low and low - margin, high + margin
    return round_numbers(low, high, 4)


def reference_note(reference: float | None) -> str:
    if reference is None:
        return ""
    return f"The stronger line marks {'a fair share' if reference else 'zero'}."


def tip(header: Sequence[str], row: Sequence[str]) -> str:
    cells = zip(header, row, strict=True)
    return "\n".join(f"{heading}: {cell}" if heading else cell for heading, cell in cells)
