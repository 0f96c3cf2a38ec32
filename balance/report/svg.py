"""A small plot that becomes inline SVG, with tooltips."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast
from xml.etree import ElementTree

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

WIDTH = 420
MARGIN_TOP, MARGIN_RIGHT, MARGIN_BOTTOM = 10, 26, 46
FONT_SIZE = 13
MUTED, RULE = "#59626b", "#e2e0da"

_SETTINGS = {"svg.fonttype": "none", "text.parse_math": False, "font.size": FONT_SIZE}


def round_numbers(low: float, high: float, most: int) -> list[float]:
    """Evenly spaced round numbers that reach at least from `low` to `high`."""
    return list(map(float, MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)))


@contextmanager
def plotting(name: str, height: float, left: float) -> Iterator["Plot"]:
    """A plot that ignores the user's matplotlib settings. `name` must be unique in the page."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    settings = cast(Any, {**defaults, **_SETTINGS, "svg.hashsalt": name})
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # The browser draws the text, in fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield Plot(height, left)


class Plot:
    """Sizes are in pixels. Margins are fixed and ticks are plain text, which saves most work."""

    def __init__(self, height: float, left: float) -> None:
        self._height = MARGIN_TOP + height + MARGIN_BOTTOM
        self._figure = Figure(figsize=(WIDTH / 72, self._height / 72), dpi=72, frameon=False)
        self._tips: list[dict[str, str]] = []
        across = (WIDTH - left - MARGIN_RIGHT) / WIDTH
        self.axes = self._figure.add_axes(
            (left / WIDTH, MARGIN_BOTTOM / self._height, across, height / self._height)
        )
        self.axes.set_axis_off()

    def label_x(self, labels: dict[float, str], title: str) -> None:
        below = offset_copy(self.axes.get_xaxis_transform(), self._figure, y=-18, units="points")
        for x, label in labels.items():
            self.axes.text(x, 0, label, transform=below, ha="center", color=MUTED)
        lowest = offset_copy(self.axes.transAxes, self._figure, y=-39, units="points")
        self.axes.text(0.5, 0, title, transform=lowest, ha="center", color=MUTED)

    def label_y(self, labels: dict[float, str]) -> None:
        beside = offset_copy(self.axes.get_yaxis_transform(), self._figure, -8, -4, units="points")
        for y, label in labels.items():
            self.axes.text(0, y, label, transform=beside, ha="right", color=MUTED)

    def tooltip(self, xs: tuple[float, float], ys: tuple[float, float], text: str) -> None:
        """Show `text` over a rectangle of data. Set the axes' limits first."""
        corners = self.axes.transData.transform(list(zip(xs, ys, strict=True)))
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        box = {"x": left, "y": self._height - top, "width": right - left, "height": top - bottom}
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
    """Drop namespaces, the style sheet, and the ids of groups, which every chart would repeat."""
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        element[:] = [child for child in element if not child.tag.endswith("style")]
        if element.tag == "g":
            element.attrib.pop("id", None)
