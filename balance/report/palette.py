"""The colours of charts and pages. Charts are drawn in the light ones, which a page can swap."""

import re
from typing import NamedTuple


class Shades(NamedTuple):
    light: str
    dark: str


PALETTE = {
    "paper": Shades("#ffffff", "#15191d"),
    "ink": Shades("#1d2329", "#e9e7e2"),
    "muted": Shades("#59626b", "#a4adb6"),
    "rule": Shades("#e2e0da", "#363d44"),
    "earlier": Shades("#8a6a3b", "#cfab72"),
    "latest": Shades("#0f5c6e", "#5bb8cd"),
    "orange": Shades("#d1701c", "#ef9140"),
    "purple": Shades("#7a4fa3", "#b893de"),
    "green": Shades("#3f8f3a", "#76c470"),
    "red": Shades("#c2364f", "#f27c90"),
    "blue": Shades("#3d7fd1", "#80a9f5"),
    "grey": Shades("#4a4f55", "#c4c8cd"),
}
PAPER, INK, MUTED, RULE, EARLIER, LATEST, ORANGE, PURPLE, GREEN, RED, BLUE, GREY = (
    each.light for each in PALETTE.values()
)

_VARIABLES = {each.light: f"var(--{name})" for name, each in PALETTE.items()}


def themed(css: str) -> str:
    """The CSS with each colour of the palette as the page's variable for it."""
    return re.sub("|".join(_VARIABLES), lambda found: _VARIABLES[found[0]], css)
