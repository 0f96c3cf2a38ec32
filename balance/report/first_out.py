"""How soon the first player is out, beside how long the game lasts."""

from collections.abc import Iterator

from balance.model.figures import show
from balance.runs.schema import Measured
from balance.runs.stored import RunRecord
from balance.stats.metrics import MetricName, Unit

LENGTH, FIRST_OUT = MetricName("median_minutes"), MetricName("median_first_out_minutes")
FEWEST_PLAYERS = 3  # with two, the first one out ends the game


def first_out_sentences(record: RunRecord, fix: Measured | None = None) -> Iterator[str]:
    """A sentence for each condition with three or more players, of a fix or the best design."""
    summary, best = record.summary, fix or record.summary.best
    for label, settings in {each.label: each.settings for each in best.across}.items() or [
        ("", {})
    ]:
        length, first_out = (_minutes(best, name.under(label)) for name in (LENGTH, FIRST_OUT))
        players = (best.design | settings).get("players", FEWEST_PLAYERS)
        if not first_out or players < FEWEST_PLAYERS:
            continue
        was = _minutes(summary.baseline, FIRST_OUT.under(label)) if summary.changes else ""
        opening = f"When {label}, a typical game" if label else "A typical game"
        lasts = f"lasts {length}" if length else "does not finish"
        before = f" ({was} before the changes)" if was else ""
        yield f"{opening} {lasts}, and the first player is out after {first_out}{before}."


def _minutes(measured: Measured, name: str) -> str:
    figure = measured.figure(name)
    return "" if figure is None or figure.value is None else show(figure, Unit.MINUTES).value
