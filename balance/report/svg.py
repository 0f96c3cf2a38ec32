"""A small plot, which becomes inline SVG with tooltips or one panel of a picture."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast
from xml.etree import ElementTree

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from rich.cells import cell_len

from balance.report.palette import INK, MUTED, PAPER, RULE, themed

WIDTH = 420
MARGIN_TOP, MARGIN_RIGHT, MARGIN_BOTTOM = 26, 26, 46
FONT_SIZE = 13
LETTER_WIDTH = 8
TIP_REACH = 5
SLANT_ROOM = 14  # under the usual margin, for the longest labels on a slant

_SETTINGS = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": FONT_SIZE,
    "text.color": INK,
}


def round_numbers(low: float, high: float, most: int, *, whole: bool = False) -> list[float]:
    """Evenly spaced round numbers that reach at least from `low` to `high`."""
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole)
    return list(map(float, locator.tick_values(low, high)))


def margin_for(labels: Iterable[str]) -> float:
    lines = (line for label in labels for line in label.splitlines())
    return max(46, 12 + LETTER_WIDTH * max(map(cell_len, lines), default=0))


def fit_side_by_side(labels: Iterable[str], width: float) -> bool:
    return all(LETTER_WIDTH * cell_len(each) <= width for each in labels)


@contextmanager
def plotting(name: str) -> Iterator[Figure]:
    """A figure that ignores the user's matplotlib settings. `name` must be unique in the page."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    settings = cast(Any, {**defaults, **_SETTINGS, "svg.hashsalt": name})
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # The browser draws the text, in fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield Figure(dpi=72, frameon=False)


class Plot:
    """A chart's axes, sized in pixels. Fixed margins and plain ticks save most of the work."""

    def __init__(self, figure: Figure, height: float, left: float, below: float = 0) -> None:
        self.height = MARGIN_TOP + height + MARGIN_BOTTOM + below
        self._figure = figure
        self._tips: list[dict[str, str]] = []
        self._box = (left, MARGIN_BOTTOM + below, WIDTH - left - MARGIN_RIGHT, height)
        self.axes = figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()

    def place(self, x: float, y: float) -> None:
        """Put the lower left corner there. The figure must have its final size."""
        left, bottom, width, height = self._box
        across, up = self._figure.bbox.size
        self.axes.set_position(
            ((x + left) / across, (y + bottom) / up, width / across, height / up)
        )

    def frame(self, xs: tuple[float, float], levels: dict[float, str], title: str) -> None:
        """Set the limits, with a labelled rule at each level."""
        self.axes.set(xlim=xs, ylim=(min(levels), max(levels)))
        self.axes.hlines(list(levels), *xs, RULE, linewidth=1, zorder=0, clip_on=False)
        self.label_y(levels)
        above = offset_copy(self.axes.transAxes, self._figure, y=8, units="points")
        self.axes.text(0, 1, title, transform=above, color=MUTED)

    def say(self, text: str) -> None:
        """Why there is nothing to see."""
        backing = {"color": PAPER, "pad": 4}
        middle = self.axes.transAxes
        self.axes.text(0.5, 0.5, text, transform=middle, ha="center", va="center", bbox=backing)

    def label_x(self, labels: dict[float, str], title: str, *, slanted: bool = False) -> None:
        below = offset_copy(self.axes.get_xaxis_transform(), self._figure, y=-18, units="points")
        if slanted:  # these take the title's room
            near = offset_copy(self.axes.get_xaxis_transform(), self._figure, 4, -4, units="points")
            slant: dict[str, Any] = {"ha": "right", "va": "top", "rotation": 35, "size": 10}
            for x, label in labels.items():
                self.axes.text(x, 0, label, transform=near, color=MUTED, **slant)
            return
        for x, label in labels.items():
            self.axes.text(x, 0, label, transform=below, ha="center", color=MUTED)
        lowest = offset_copy(self.axes.transAxes, self._figure, y=-39, units="points")
        self.axes.text(0.5, 0, title, transform=lowest, ha="center", color=MUTED)

    def label_y(self, labels: dict[float, str]) -> None:
        beside = offset_copy(self.axes.get_yaxis_transform(), self._figure, -8, units="points")
        for y, label in labels.items():
            self.axes.text(
                0, y, label, transform=beside, ha="right", va="center_baseline", color=MUTED
            )

    def write_below(self, x: float, depth: float, text: str, **pen: Any) -> None:
        """Write text from the top left of the room that was left under the axes."""
        across, up = x - self._box[0], -MARGIN_BOTTOM - depth
        corner = offset_copy(self.axes.transAxes, self._figure, across, up, units="points")
        self.axes.text(0, 0, text, transform=corner, va="top", **pen)

    def tooltip(self, xs: tuple[float, float], ys: tuple[float, float], text: str) -> None:
        """Show `text` over a rectangle of data. Set the axes' limits first."""
        corners = self.axes.transData.transform(list(zip(xs, ys, strict=True)))
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        self._add_tip(left, bottom, right, top, text)

    def tooltip_at(self, x: float, y: float, text: str, reach: float = TIP_REACH) -> None:
        """Show `text` within `reach` pixels of a point of data."""
        across, up = self.axes.transData.transform((x, y))
        self._add_tip(across - reach, up - reach, across + reach, up + reach, text)

    def _add_tip(self, left: float, bottom: float, right: float, top: float, text: str) -> None:
        box = {"x": left, "y": self.height - top, "width": right - left, "height": top - bottom}
        self._tips.append({name: f"{size:.1f}" for name, size in box.items()} | {"text": text})

    def svg(self, description: str) -> str:
        drawn = io.StringIO()
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        self._figure.savefig(drawn, format="svg", metadata=metadata)
        root = ElementTree.fromstring(drawn.getvalue())
        _fit_for_html(root)
        root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": description}
        for tip in self._tips:
            box = {name: size for name, size in tip.items() if name != "text"}
            area = ElementTree.SubElement(root, "rect", box | {"class": "tip"})
            ElementTree.SubElement(area, "title").text = tip["text"]
        return ElementTree.tostring(root, encoding="unicode")


def _fit_for_html(root: ElementTree.Element) -> None:
    """Take the page's colours, and drop what every chart would repeat: namespaces, styles, ids."""
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        element[:] = [child for child in element if not child.tag.endswith("style")]
        if style := element.get("style"):
            element.set("style", themed(style))
        if element.tag == "g":
            element.attrib.pop("id", None)
