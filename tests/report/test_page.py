from html.parser import HTMLParser

import pytest

import balance


class Page(HTMLParser):
    def __init__(self, run):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed((run.path / "report.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data.strip())


@pytest.fixture(scope="module")
def page(ring_run):
    return Page(ring_run)


def test_its_parts_come_in_the_order_that_a_reader_needs(page, ring_run):
    parts = [
        "Elemental War meets every target after 1 change.",
        "Take out of the box",
        *ring_run.changes,
        "leaves 2",
        "Matchup gap",
        "Why each change is needed",
        "The matchup grid: After",
        "What winners were dealt, by type",
        "How long a game lasts",
        "Cards held over time: After",
        "The search’s progress",
        "Which settings mattered",
        "They assume",
        f"balance tune {ring_run.path}/experiment.toml --trials 5 --seed 3 --sampler guided",
    ]
    places = [page.texts.index(part) for part in parts]
    assert places == sorted(places)


def test_it_runs_and_fetches_nothing(page):
    assert not {"script", "img", "iframe"} & set(page.tags)
    links = [value for name, value in page.attributes if name in ("href", "src")]
    assert all(link.startswith(("#", "data:")) for link in links)


def test_names_stay_text(page, awkward_names):
    assert set(awkward_names) <= set(page.texts)
    assert "onerror" not in dict(page.attributes)


def test_a_design_in_which_no_game_ends_gets_a_true_page(folder):
    run = balance.tune(balance.load("war", settings={"max_turns": 1}), 2)
    texts = Page(run).texts
    assert "never ends" in texts
    assert not {"nan", "inf", "none"} & set(
        " ".join(texts[texts.index("Balance report") :]).lower().replace("%", " ").split()
    )
