import pytest

from balance.model.figures import band, show
from balance.model.views import Distribution, Figure
from balance.report.charts import charts_of
from balance.stats.metrics import Unit


@pytest.mark.parametrize(
    ("figure", "unit", "text"),
    [
        (Figure(0.50123, 0.4981, 0.5043), Unit.RATE, "50.1% (49.8 to 50.4%)"),
        (Figure(12.5, 12.5, 12.5), Unit.MINUTES, "12.5 min"),
        (Figure(None, 800, None, unbounded=True), Unit.NUMBER, "never ends (800 or more)"),
        (Figure(None, None, None), Unit.RATE, "undefined"),
        (Figure(1234, None, None, index=7), Unit.NUMBER, "1,234 (game 7)"),
    ],
)
def test_a_figure_has_the_digits_that_its_interval_warrants(figure, unit, text):
    assert str(show(figure, unit)) == text


def test_rounding_never_hides_that_a_figure_is_past_an_edge():
    figure = Figure(0.010004, 0.010004, 0.010004)
    assert show(figure, Unit.RATE, exact=True, edges=[0.01]).value == "1.0004%"


def test_bands():
    assert band(10, 15, Unit.MINUTES) == "10 to 15 min"
    assert band(None, 0.002, Unit.RATE) == "at most 0.2%"
    assert band(3, None, Unit.NUMBER) == "at least 3"


def test_a_histogram_accounts_for_every_game():
    words = dict.fromkeys(["key", "title", "caption", "axis"], "")
    counts = ((2, 500), (4, 390), (5_000, 10))
    view = Distribution(**words, unit=Unit.NUMBER, counts=counts, step=1, unfinished=100)
    (chart,) = charts_of({"": [view]})
    assert dict(chart.rows) == {
        "0 to 2": "50.0%",
        "2 to 4": "39.0%",
        "Over 4": "1.0%",
        "Unfinished": "10.0%",
    }
