from dataclasses import replace

import numpy as np
import pytest

from balance.model.views import Curves, Figure, Line, NamedPoint, NamedPoints, Timeline
from balance.report.charts import charts_of
from balance.report.charts.labels import short_labels, two_line_labels
from balance.report.picture import picture
from balance.report.svg import WIDTH, Plot, plotting
from balance.stats.metrics import Unit

WORDS = {"key": "k", "title": "T", "caption": "", "axis": "", "across": "", "unit": Unit.NUMBER}


def exactly(value):
    return Figure(value, value, value)


def drawn(chart):
    with plotting("test") as figure:
        plot = Plot(figure, chart.height, chart.left)
        figure.set_size_inches(WIDTH / figure.dpi, plot.height / figure.dpi)
        plot.place(0, 0)
        chart.draw(plot)
    return plot.axes


def test_names_that_begin_alike_keep_the_word_that_differs():
    names = ["Goblin Captain", "Goblin Chieftain", "Goblin Villain", "Goblin King", "Elf"]
    labels = ["Gobl…Captain", "Go…Chieftain", "Gobl…Villain", "Goblin King", "Elf"]
    assert list(short_labels(names, 12).values()) == labels


def test_no_two_names_get_one_label():
    rng = np.random.default_rng(0)
    parts = ["Goblin ", "Captain", "of the ", "a", "b", "1", "…", "Wanderingminstrel"]
    for _ in range(300):
        names = {"".join(rng.choice(parts, rng.integers(1, 6))) for _ in range(12)}
        labels = short_labels(sorted(names), 10)
        assert len(set(labels.values())) == len(names)
        assert max(map(len, labels.values())) <= 10
        assert len(set(two_line_labels(sorted(names)).values())) == len(names)


def curves(top, names="ab"):
    points = ((0, exactly(0)), (top, exactly(top)))
    return Curves(**WORDS, lines=tuple(Line(name, points) for name in names))


def timeline(top):
    return Timeline(**WORDS, courses=(("a", ((0, 0), (top, top))),))


@pytest.mark.parametrize("view", [curves, timeline])
def test_designs_that_are_drawn_apart_share_their_scales(view):
    before, after = map(drawn, charts_of({"Before": [view(90)], "After": [view(3)]}))
    assert before.axis() == after.axis()
    assert min(after.get_xlim()[1], after.get_ylim()[1]) >= 90


def test_a_line_keeps_its_style_in_both_designs():
    before, after = charts_of({"Before": [curves(1, "abc")], "After": [curves(1, "cb")]})
    assert after.legend == {name: before.legend[name] for name in "cb"}


def test_a_chart_for_every_condition_pairs_with_the_chart_for_each():
    split = [replace(curves(2, "a"), title=each, condition=each) for each in ("x=1", "x=2")]
    charts = charts_of({"Before": split, "After": [curves(1, "a")]})
    assert [(each.title, *each.legend) for each in charts] == [
        ("x=1", "Before", "After"),
        ("x=2", "Before", "After"),
    ]


@pytest.mark.parametrize("count", [6, 14, 40])
def test_a_label_is_nearest_to_its_own_dot_or_has_a_line_to_it(count):
    places = np.random.default_rng(count).random((count, 2)) ** 3
    points = tuple(NamedPoint(f"Option {at}", *map(exactly, xy)) for at, xy in enumerate(places))
    (chart,) = charts_of({"": [NamedPoints(**WORDS, category="", points=points)]})
    axes = drawn(chart)
    dots = axes.transData.transform(places)
    lines = [
        axes.transData.transform(e.get_xydata()) for e in axes.lines if e.get_marker() == "None"
    ]
    labels = [each for each in axes.texts if each.get_text().startswith("Option")]
    assert len(labels) >= 4
    for label in labels:
        own = [int(each) for each in label.get_text().split()[1::2]]
        box = label.get_window_extent()
        gaps = np.hypot(*np.maximum(box.min - dots, dots - box.max).clip(0).T)
        joined = any(
            np.hypot(*(start - dots[own[0]])) < 5 and box.padded(12).contains(*end)
            for start, end in lines
        )
        assert joined or gaps[own[0]] + 4 < np.delete(gaps, own).min()


def test_findings_on_one_spot_are_all_labelled():
    spots = [(0, 0, "never taken")] * 4 + [(at / 30, 0, "") for at in range(2, 8)] + [(1, 0.6, "")]
    points = tuple(
        NamedPoint(f"Option {at}", exactly(x), exactly(y), note)
        for at, (x, y, note) in enumerate(spots)
    )
    (chart,) = charts_of({"": [NamedPoints(**WORDS, category="", points=points)]})
    labels = [each.get_text() for each in drawn(chart).texts]
    assert "Option 0\nOption 1\nOption 2\nOption 3" in labels


def test_a_label_on_two_lines_is_no_missing_letter(caplog):
    points = tuple(NamedPoint(name, exactly(0), exactly(0)) for name in "ab")
    picture("", charts_of({"": [NamedPoints(**WORDS, category="", points=points)]}), [], "png")
    assert not caplog.text
