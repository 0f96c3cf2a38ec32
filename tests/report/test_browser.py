"""Every kind of page, as headless Chromium shows it on a phone with no network."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import balance
from balance.report.pages.run import run_page
from balance.runs.schema import StoredRow, StoredSheet
from balance.runs.searching import search_notes
from balance.runs.stored import record_of
from balance.search.outcome import TrialRow
from balance.space.limits import number_knob
from tests.search.test_tuning import LOSER

PHONE = {"width": 375, "height": 700}
MOST_BYTES = 2_000_000
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
LAYOUT = Path(__file__).with_name("layout.js").read_text()

THREE = """
game = "elemental"
design.pickup = "shuffled"
design.counts = { Fire = 4, Water = 3, Grass = 2 }
design.beats = { Fire = ["Grass"], Water = ["Fire"], Grass = ["Water"] }
search.counts = { min = 3, max = 5 }
targets.matchup_gap.max = 0.01
"""
WAR = """
game = "war"
design = { ranks = 4, copies = 4, pickup = "shuffled", war_size = 0 }
search.war_size = { min = 0, max = 3 }
targets.median_turns.max = 25
"""
PIT = """
game = "pit"
design.winning_score = 100
search.offer_duration = { min = 2, max = 3 }
targets.median_minutes.max = 60
"""
FACTIONS = """
GAMES = 2_800
SETTINGS = {"lineup": "random", "learner_training": 100}
SHEETS = {"clans": {"file": "clans.csv", "tune": {"Hit Points": {"min": 3, "max": 12, "step": 9}}}}
FACTIONS = "clans"
TARGETS = {"pairing_gap": {"max": 0.2}}
def rules(settings, table):
    table.choose(1, ["strike", "parry"])
    a, b = (table.factions[seat].hit_points for seat in (1, 2))
    return {"winner": 1 if table.chance(a / (a + b)) else 2}
"""
# How many charts and matchup grids each page has.
FIGURES = {
    "war": 13,
    "three": 13,
    "eighteen": 12,
    "awkward": 13,
    "failed": 11,
    "pit": 6,
    "across": 11,
    "simulate": 10,
    "sweep": 2,
    "compare": 12,
    "tournament": 1,
    "tradeoff": 1,
}


def eighteen_types():
    """A ring in which each type beats the next two, and the first also beats the tenth."""
    names = [f"Wandering Will-o’-the-wisp {number}" for number in range(18)]
    lines = ['game = "elemental"', 'design.pickup = "shuffled"', "design.war_size = 3"]
    for at, name in enumerate(names):
        beaten = [names[(at + step) % 18] for step in (1, 2, 9)[: 2 if at else 3]]
        lines += [f'design.counts."{name}" = 1', f'design.beats."{name}" = {beaten}']
    return "\n".join([*lines, "search.beats = true", "targets.matchup_gap.max = 0"])


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("BALANCE_REQUIRE_CHROMIUM") else pytest.skip
        give_up("the pages are tested in Chromium, and there is none on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield chromium.new_context(viewport=PHONE, offline=True)
        chromium.close()


@pytest.fixture(scope="module")
def pages(browser, ring, ring_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    paths = {"awkward": ring_run.path / "report.html"}
    searches = {
        "war": WAR,
        "three": THREE,
        "eighteen": eighteen_types(),
        "failed": LOSER,
        "pit": PIT,
        "across": f"{PIT}across.lineup = {[['answerer', 'caller'] * each for each in (2, 3)]}",
    }
    for name, text in searches.items():
        (folder / f"{name}.toml").write_text(text, "utf-8")
        run = balance.tune(folder / f"{name}.toml", 12, out=folder / name)
        assert run.met == (name != "failed")
        paths[name] = run.path / "report.html"
    results = {
        "simulate": balance.simulate(ring, 200),
        "sweep": balance.sweep(ring, ["war_size=0..2", "pickup=shuffled,reserve"], 200),
        "tradeoff": balance.tradeoff(ring, "matchup_gap", out=folder / "steps"),
        "compare": balance.compare(ring, ring_run.best, 200),
        "tournament": balance.tournament(folder / "pit.toml", 40, players=["basic", "shark"]),
    }
    for name, result in results.items():
        paths[name] = folder / f"{name}.html"
        balance.write_page(result, paths[name])
    return paths


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test if the page complains, asks or fetches anything."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog", "request"):
        page.on(event, lambda each, event=event: events.append((event, getattr(each, "url", each))))

    def go(path):
        page.goto(path.as_uri())
        assert events == [("request", path.as_uri())]
        return page

    yield go
    page.close()


@pytest.mark.parametrize("name", FIGURES)
def test_a_page_draws_every_chart_and_fits_a_phone(pages, visit, name):
    assert visit(pages[name]).evaluate(LAYOUT) == {"figures": FIGURES[name], "faults": []}
    assert pages[name].stat().st_size < MOST_BYTES


def test_a_tuned_sheet_and_its_pairing_grid_fit_a_phone(visit, folder):
    names = ["<img src=x>", *(f"St. Éowyn of the Far Marches {number}" for number in range(7))]
    rows = (f"{name},{3 if at else 12},0.5,{'A long tale. ' * 9}" for at, name in enumerate(names))
    Path("clans.csv").write_text("\n".join(["Name,Hit Points,Aim,Text", *rows]), "utf-8")
    Path("clans.py").write_text(FACTIONS)
    run = balance.tune("clans.py", 20, out="run", jobs=1)
    assert run.changes == ["<img src=x>: hit points 12 → 3"]
    page = visit(run.path.resolve() / "report.html")
    assert page.evaluate(LAYOUT)["faults"] == []
    assert page.locator("img").count() == 0
    assert "Change the cards" in page.locator(".changes").text_content()
    assert page.get_by_text("The pairing grid").count() >= 1


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("h1 { white-space: nowrap }", "off the page"),
        ("h1 { height: 9px; overflow: hidden }", "clipped"),
        ("svg { margin-left: -60px }", "off the page"),
        ("svg :is(path, use) { display: none }", "not drawn"),
    ],
)
def test_the_layout_check_sees_a_broken_page(pages, visit, style, fault):
    page = visit(pages["tournament" if "svg" in style else "sweep"])
    page.add_style_tag(content=style)
    assert any(each.startswith(fault) for each in page.evaluate(LAYOUT)["faults"])


@pytest.mark.parametrize("name", ["awkward", "simulate", "compare"])
def test_names_stay_text_in_the_page_and_its_charts(pages, visit, awkward_names, name):
    page = visit(pages[name])
    assert page.locator("img, script, [onerror]").count() == 0
    assert set(awkward_names) <= set(page.locator("details th").all_text_contents())
    labels = page.locator("svg text").all_text_contents()
    assert {"<img src=x…t(1)>", *awkward_names[1:]} <= set(labels)
    assert f"Type: {awkward_names[0]}" in " ".join(page.locator(".tip").all_text_contents())


def test_a_page_and_its_charts_follow_a_dark_screen_but_print_light(visit, ring_run):
    page = visit(ring_run.path / "report.html")

    def lightness(**media):
        page.emulate_media(**media)
        paper, *inks = page.evaluate("""() => [
            getComputedStyle(document.body).backgroundColor,
            ...[...document.querySelectorAll("svg text")].map((e) => getComputedStyle(e).fill),
            ...[...document.querySelectorAll(".legend b")].map((e) => getComputedStyle(e).color),
        ].map((colour) => colour.match(/\\d+/g).reduce((sum, each) => sum + each / 765, 0))""")
        return paper, min(inks), max(inks)

    paper, darkest, _ = lightness(color_scheme="dark")
    assert paper < 0.15 < 0.5 < darkest
    paper, _, lightest = lightness(color_scheme="dark", media="print")
    assert lightest < 0.6 < 0.99 < paper


@pytest.mark.parametrize("columns", [2, 6, 20])
def test_a_sheet_shows_its_changed_cells_and_breaks_no_word(visit, ring_run, tmp_path, columns):
    row = StoredRow(name="Goblin Chieftain", cells=("Greenskins",) * columns + ("7",), was={})
    rows = (row, row.model_copy(update={"was": {columns: "9"}}))
    headings = ("Regeneration",) * columns + ("Morale",)
    sheet = StoredSheet(name="cards", file="cards.csv", headings=headings, rows=rows)
    record = record_of(ring_run)
    bare = record.details.best.model_copy(update={"views": ()})
    details = record.details.model_copy(update={"sheets": (sheet,), "best": bare, "baseline": bare})
    (tmp_path / "sheet.html").write_text(run_page(replace(record, details=details)), "utf-8")
    page = visit(tmp_path / "sheet.html")
    assert page.locator("mark:visible").all_inner_texts() == ["9 → 7"]
    for media, width in ("screen", 375), ("print", 673), ("screen", 1280):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(LAYOUT)["faults"] == []
        lines = page.locator("#sheets td").evaluate_all("""(cells) => cells.map((cell) => {
            const range = new Range();
            range.selectNodeContents(cell);
            return cell.children.length || range.getClientRects().length;
        })""")
        assert set(lines) == {1}


def test_the_grid_marks_the_edited_pair_and_no_other(pages, visit):
    page = visit(pages["eighteen"])
    first, tenth = (f"Wandering Will-o’-the-wisp {number}" for number in (0, 9))
    assert page.locator(".changes li").all_inner_texts() == [
        f"1.\n{first} no longer beats {tenth}: they tie"
    ]
    assert [cell.get_attribute("title") for cell in page.locator("td.edited").all()] == [
        f"{row} ties with {column}\nBefore: {first} beats {tenth}"
        for row, column in ((first, tenth), (tenth, first))
    ]
    assert len(set(page.locator(".matchups [scope=row]").all_text_contents())) == 18
    assert page.locator("td.win").count() == page.locator("td.loss").count() == 36


def test_cards_are_listed_by_what_to_do_with_them(pages, visit):
    groups = visit(pages["three"]).locator(".changes > div").all_text_contents()
    assert [" ".join(each.split()) for each in groups] == [
        "Take out of the box 1. Take out 1 Fire leaves 3",
        "Put into the box 2. Put in 1 Grass makes 3",
    ]


def test_a_failed_search_says_what_binds_and_what_would_help(pages, visit):
    page = visit(pages["failed"])
    text = page.locator("#obstacles").inner_text()
    assert "Matchup gap is missed" in page.locator("header").inner_text()
    assert "Allow adding and removing matchups" in text
    assert page.locator("#fixes").count() == 0


def test_eighteen_types_and_5000_trials_make_a_small_page(pages, visit, tmp_path):
    knobs = [number_knob(f"counts.{number}", range(9), 4, 1) for number in range(171)]
    trials = [
        TrialRow(n, 5_000 - n // 10, n % 2, 0, {knob.name: n % 9 for knob in knobs}, {})
        for n in range(5_000)
    ]
    record = record_of(balance.open_run(pages["eighteen"].parent))
    long = replace(
        record,
        summary=record.summary.model_copy(update={"trials": len(trials)}),
        details=record.details.model_copy(update={"search": search_notes(knobs, trials)}),
    )
    assert (tmp_path / "long.html").write_bytes(run_page(long).encode()) < MOST_BYTES
    assert visit(tmp_path / "long.html").evaluate(LAYOUT)["faults"] == []
