"""How soon the first player is out, beside how long the game lasts."""

from collections.abc import Iterator

from balance.base.words import capitalised
from balance.model.figures import show, with_conditions
from balance.runs.schema import Measured
from balance.runs.stored import RunRecord
from balance.stats.metrics import MetricName, Unit

LENGTH, FIRST_OUT = MetricName("median_minutes"), MetricName("median_first_out_minutes")
FEWEST_PLAYERS = 3  # with two, the first one out ends the game


def first_out_sentences(record: RunRecord, fix: Measured | None = None) -> Iterator[str]:
    """A sentence for each condition with three or more players, of a fix or the best design."""
    summary, best = record.summary, fix or record.summary.best
    conditions = {each.label: each.settings for each in best.across} or {"": {}}
    for label, settings in conditions.items():
        players = (best.design | settings).get("players", FEWEST_PLAYERS)
        if players < FEWEST_PLAYERS or not (first_out := _minutes(best, FIRST_OUT.under(label))):
            continue
        length = _minutes(best, LENGTH.under(label))
        was = _minutes(summary.baseline, FIRST_OUT.under(label)) if summary.changes else ""
        opening = capitalised(
            f"{with_conditions(label)}, a typical game" if label else "a typical game"
        )
        lasts = f"lasts {length}" if length else "does not finish"
        before = f" ({was} before the changes)" if was else ""
        yield f"{opening} {lasts}, and the first player is out after {first_out}{before}."


def _minutes(measured: Measured, name: str) -> str:
    figure = measured.figure(name)
    return "" if figure is None or figure.value is None else show(figure, Unit.MINUTES).value
