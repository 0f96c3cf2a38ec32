"""A shape and a colour for each type, so that neither colour nor reading is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D

from balance.exports.printed.pen import CENTRE, WHITE, Pen

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Emblem:
    outline: Outline  # within a unit of the origin
    colour: str  # dark enough for white letters
    label: str = ""

    @property
    def tint(self) -> str:
        red, green, blue = (0.9 + 0.1 * part for part in to_rgb(self.colour))
        return to_hex((red, green, blue))

    def draw(self, pen: Pen, x: float, y: float, size: float, *, inverse: bool = False) -> None:
        """Centred on x and y. `inverse` is for a background of the emblem's own colour."""

        def draw_once() -> None:
            bare = inverse and self.label  # with no tile around it, a label can be larger
            if not bare:
                pen.shape(self.outline, WHITE if inverse else self.colour)
            if self.label:
                fitting = min(1.3, 1.55 / pen.width(self.label, 1, bold=True)) * (
                    1.6 if bare else 1
                )
                pen.text(self.label, 0, 0, fitting, WHITE, bold=True, align=CENTRE)

        with pen.at(x, y, size / 2):
            pen.stamp((self, inverse), draw_once)


def polygon(*corners: Point) -> Outline:
    return Outline([*corners, corners[0]], closed=True)


def _radial(radii: Sequence[float], repeats: int, turn: float = 0) -> Outline:
    step = math.tau / (len(radii) * repeats)
    spokes = [(radius, (at + turn) * step) for at, radius in enumerate([*radii] * repeats)]
    return polygon(*((r * math.sin(angle), -r * math.cos(angle)) for r, angle in spokes))


def _curves(numbers: str) -> Outline:
    """A start, then two control points and an end for each curve, in tenths."""
    points = np.array(numbers.replace(",", " ").split(), float).reshape(-1, 2) / 10
    return Outline(points, [Outline.MOVETO, *[Outline.CURVE4] * (len(points) - 1)])


def _holed(outline: Outline, radius: float) -> Outline:
    hole = _radial([radius], 48).transformed(Affine2D().scale(-1, 1))  # wound the other way
    return Outline.make_compound_path(outline, hole)


_DISC = Outline.unit_circle()
_TILE = _curves("0 -10, 9 -10 10 -9 10 0, 10 9 9 10 0 10, -9 10 -10 9 -10 0, -10 -9 -9 -10 0 -10")
_FLAME = _curves(
    "0 -10, 1 -5 7.5 -3 7.5 3, 7.5 7.5 4 10 0 10, -4 10 -7.5 7.5 -7.5 3, -7.5 0 -6 -2 -5 -4,"
    "-4.5 -2 -3.5 -1 -2.5 -0.5, -3.5 -4 -2.5 -7.5 0 -10"
)
_DROP = _curves("0 -10, 2 -5 7 -1 7 3.4, 7 7 4 10 0 10, -4 10 -7 7 -7 3.4, -7 -1 -2 -5 0 -10")
_LEAF = _curves(
    "9 -9, 10 3 4 10 -5 7, -6 8 -7 9 -7.5 9.5, -8 9 -8.5 8.5 -9 8, -5 4 -2 1 2 -2,"
    "-2 -0.5 -4.5 2 -7 4.5, -10 -5 -1 -9 9 -9"
)
_MOON = _curves("2 -9.6, -13 -10 -13 10 1 9.6, 5 9.4 8 7 9.4 3.6, 0 7 -5 -4 2 -9.6")
_HEART = _curves("0 -4.5, 3 -13 19 -5 0 9.5, -19 -5 -3 -13 0 -4.5")
_SHIELD = _curves(
    "0 -10, 3 -8 5 -7.5 8.5 -7.5, 8.5 2 7 6.5 0 10, -7 6.5 -8.5 2 -8.5 -7.5, -5 -7.5 -3 -8 0 -10"
)
_CLOUD = _curves("-5 7, -11 7 -12 -1 -5.5 -1.5, -5.5 -9 5 -9.5 5.5 -2, 11.5 -1 11.5 7 5 7")
_BOLT = polygon((0.4, -1), (-0.7, 0.2), (-0.1, 0.2), (-0.4, 1), (0.7, -0.25), (0.1, -0.25))
_HOURGLASS = polygon((-0.8, -0.9), (0.8, -0.9), (0.15, 0), (0.8, 0.9), (-0.8, 0.9), (-0.15, 0))
_PEAKS = polygon((-1, 0.8), (-0.25, -0.85), (0.2, 0.1), (0.48, -0.3), (1, 0.8))
_CROWN = polygon((-0.8, 0.75), (-1, -0.6), (-0.4, 0), (0, -0.85), (0.4, 0), (1, -0.6), (0.8, 0.75))

# The marks for a win and a loss are a tick and a cross. They are strokes, which no emblem is.
WIN = polygon((-1, 0.1), (-0.65, -0.25), (-0.3, 0.15), (0.7, -0.95), (1.05, -0.6), (-0.3, 0.9))
_STROKE = polygon((-0.75, -0.55), (-0.55, -0.75), (0.75, 0.55), (0.55, 0.75))
LOSS = Outline.make_compound_path(_STROKE, _STROKE.transformed(Affine2D().rotate_deg(90)))

# The abstract ones come first. A name that suggests an emblem gets it, so that Fire is not blue.
_EMBLEMS = {
    "normal": Emblem(_DISC, "#56657a"),
    "sand desert": Emblem(polygon((0, -0.9), (1, 0.85), (-1, 0.85)), "#a2600c"),
    "poison toxic purple": Emblem(_radial([1], 4), "#8a2f8f"),
    "bug insect": Emblem(_radial([1], 6), "#5f7411"),
    "fairy love heart": Emblem(_HEART, "#bf3572"),
    "ground earth": Emblem(_radial([1.15], 4, 0.5), "#7d5530"),
    "ice frost snow": Emblem(_radial([1, 0.42], 6), "#0f7a8f"),
    "dragon king bull": Emblem(_CROWN, "#4440a8"),
    "fighting melee": Emblem(_SHIELD, "#96421f"),
    "psychic mind mental": Emblem(_holed(_radial([1], 48), 0.5), "#9638a8"),
    "ghost spirit time": Emblem(_HOURGLASS, "#5c4a85"),
    "metal steel iron silver": Emblem(
        _holed(_radial([1, 1, 0.72, 0.72], 8, -0.5), 0.32), "#5b6770"
    ),
    "rock stone mountain": Emblem(_PEAKS, "#6e6250"),
    "light sun holy wheat": Emblem(_radial([1, 0.62], 10), "#b05a00"),
    "air wind flying storm cloud": Emblem(_CLOUD, "#44739e"),
    "dark darkness shadow night moon bear black": Emblem(_MOON, "#2c3046"),
    "grass plant nature wood forest barley green": Emblem(_LEAF, "#2c7a39"),
    "lightning electric thunder yellow gold": Emblem(_BOLT, "#977000"),
    "water sea rain blue": Emblem(_DROP, "#1766b5"),
    "fire flame red": Emblem(_FLAME, "#c7341f"),
}
MOST_SHAPES = len(_EMBLEMS)


def shapes(names: Sequence[str]) -> list[Emblem]:
    """A different shape for each of up to MOST_SHAPES names."""
    free = dict(_EMBLEMS)
    suggested = {}
    for name in names:
        if words := next((words for words in free if name.casefold() in words.split()), None):
            suggested[name] = free.pop(words)
    rest = iter(free.values())
    return [suggested.get(name) or next(rest) for name in names]


def tiles(labels: Sequence[str]) -> list[Emblem]:
    colours = [emblem.colour for emblem in reversed(_EMBLEMS.values())]
    return [Emblem(_TILE, colours[at % len(colours)], label) for at, label in enumerate(labels)]
