"""Which settings move which figure, as rows and sentences."""

from collections.abc import Iterator, Sequence

from balance.base.tables import written
from balance.base.words import some_and_others
from balance.model.figures import Shown, label, show
from balance.runs.schema import Details, StoredEffects

MOST_ROWS, MOST_NAMES = 30, 12


def effect_rows(effects: StoredEffects, details: Details) -> list[tuple[str, str, Shown]]:
    """The largest, each beside the other effects of its setting."""
    largest = effects.moves[:MOST_ROWS]
    order = list(dict.fromkeys(each.setting for each in largest))
    rows = []
    for each in sorted(largest, key=lambda each: order.index(each.setting)):
        step = f"{label(each.setting)}, {written(each.start)} → {written(each.end)}"
        shown = show(each.change, details.metrics[each.metric].unit)
        sign = "+" if (each.change.value or 0) > 0 else ""
        rows.append((step, label(each.metric), Shown(sign + shown.value, shown.interval)))
    return rows


def effect_notes(effects: StoredEffects) -> Iterator[str]:
    if not effects.moves:
        yield "No setting was shown to move a figure."
    if len(effects.moves) > MOST_ROWS:
        yield f"These are the {MOST_ROWS} largest of {len(effects.moves):,} clear effects."
    if effects.idle:
        yield f"A step does next to nothing for: {_names(effects.idle)}."
    if effects.unclear:
        yield f"The trials cannot tell what a step does for: {_names(effects.unclear)}."
    yield f"The model covers: {_names(effects.metrics)}."


def _names(keys: Sequence[str]) -> str:
    return some_and_others([label(key, capital=False) for key in keys], MOST_NAMES)
