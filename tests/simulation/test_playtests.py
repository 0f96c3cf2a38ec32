"""Notes of real games: how they are read, and how surely they give the pace and the fit."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import balance
from balance.sheets.notes import read_notes
from balance.simulation.playtests import RealGame, Simulated, comparisons, pace

DUEL = """
SHEETS = {"heroes": {"file": "heroes.csv"}}
FACTIONS = "heroes"
TARGETS = {"median_minutes": {"max": 5}}
GAMES = 900
def rules(settings, table):
    edge = table.factions[1].power - table.factions[2].power
    return {"winner": 1 if table.chance(0.5 + edge / 10) else 2, "turns": 10 + table.roll(20)}
"""


@pytest.fixture
def notes(folder):
    Path("mine.py").write_text(DUEL)
    Path("heroes.csv").write_text('Name,Power\nRed,4\n"Blue, the Bold",0\nGreen,0\n')

    def write(text):
        Path("notes.csv").write_text(text)
        return "notes.csv"

    return write


@pytest.fixture(scope="module")
def simulated():
    rng, first = np.random.default_rng(0), np.arange(20_000) % 5 < 3
    return {2: Simulated(rng.geometric(1 / 60, 20_000), 0, np.column_stack([first, ~first]), None)}


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        *[(each, 75) for each in ["1:15", "1:15:00", "1h15", "1 h 15 min", "1.25 hours", "~75"]],
        *[(each, 45) for each in ["45", "45 min", "45 Mins.", "45'", "0:45", "about 45 minutes"]],
        ('"7,5"', 7.5),
        ("7m30s", 7.5),
        ("90 s", 1.5),
    ],
)
def test_a_length_is_read_as_people_write_it(notes, typed, minutes):
    (note,), _ = read_notes(notes(f"Winner,Length (min)\n1,{typed}\n"), [])
    assert note.minutes == minutes


@pytest.mark.parametrize(
    ("typed", "winners"),
    [
        *[(each, (2,)) for each in ["2", "P2", "p 2", "Seat 2", "Player 2", "2nd player", "2.0"]],
        *[(each, (1, 3)) for each in ["1 & 3", "P1 and P3", "1 3"]],
        ("Draw", ()),
        ("-", None),
    ],
)
def test_a_winner_is_read_as_people_write_one(notes, typed, winners):
    (note,), _ = read_notes(notes(f"Winner,Turns\n{typed},9\n"), [])
    assert note.winners == winners


def test_a_workbook_may_hold_a_time_and_have_remarks(folder):
    book = openpyxl.Workbook()
    for row in (
        ["Playtests"],
        [],
        ["Who", "Time", "Factions"],
        ["us", datetime.time(1, 15), "b,c vs A"],
    ):
        book.active.append(row)
    book.save("notes.xlsx")
    (note,), remarks = read_notes("notes.xlsx", ["A", "B, C"])
    assert (note.minutes, note.factions) == (75, ("B, C", "A"))
    assert 'Ignored: "Who".' in remarks


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Winner\n1\nAlice\n", 'notes.csv: cell A3: "Alice" is not a seat'),
        ("Winner\n3\n", "cell A2: a game for 2 has no seat 3"),
        ("Winner,Factions\n1,Red / Grene\n", 'cell B2: unknown faction "Grene". Did you mean'),
        ("Winner,Factions\n1,Red / Red\n", "cell B2: needs a different faction"),
        ("Winner,Players\n1,3\n", "cell B2: mine is not for 3 players"),
        ("Winner,Time\n1,19:30\n", 'cell B2: "19:30" could be hours, minutes or the time of day'),
        ("Winner,Time\n1,30-40\n", 'cell B2: "30-40" is not a length of time'),
        ("Minutes,Time\n1,2\n", "Add --column Minutes=minutes or --column Time=minutes"),
        ("Date,Mood\n1,2\n", "found no playtest notes"),
        ("Winner,Turns\n", "there are no games in it"),
    ],
)
def test_what_cannot_be_read_is_named(notes, cli, text, message):
    refused = cli("playtests", "mine.py", notes(text))
    assert refused.code == 2
    assert message in refused.err


def test_the_pace_comes_with_its_line_and_the_targets_in_minutes(notes, cli):
    source = notes("Took,Turns\n10,20\n5,10\n15,30\n")
    told = cli("playtests", "mine.py", source, "--column", "Took=minutes", "--html", "page.html")
    assert '"seconds_per_turn": 30' in told.out
    assert "missed" in told.out
    assert "Your games" in Path("page.html").read_text("utf-8")


def test_a_lucky_first_seat_is_noticed_but_not_one_that_had_the_best_faction(notes):
    rows = "P1,{0}\n" * 35 + "P2,{0}\n" * 5
    for factions, agrees in ("", False), ("Red/Green", True):
        found = balance.playtests("mine.py", notes("Winner,Factions\n" + rows.format(factions)))
        assert (found.agrees, found.table().observed["seat_win_rate.1"]) == (agrees, 35 / 40)


@pytest.mark.parametrize(("game", "setting"), [("war", "turn"), ("pit", "cycle")])
def test_the_built_in_games_give_back_their_own_pace(notes, game, setting):
    design = balance.load(game, settings={f"seconds_per_{setting}": 3})
    minutes = balance.simulate(design, 400).metrics["mean_minutes"].value
    found = balance.playtests(game, notes(f"Minutes\n{minutes:.2f}\n"), 400).to_json()
    assert found["setting"] == f"seconds_per_{setting}"
    assert found["seconds_per_turn"]["value"] == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize("notes_turns", [True, False])
def test_the_paces_interval_covers_it(simulated, notes_turns):
    rng, covered = np.random.default_rng(1), 0
    for _ in range(1_000):
        turns = rng.choice(simulated[2].steps, 12)
        minutes = (rng.gamma(turns, 20) * rng.gamma(40, 1 / 40, 12)) / 60
        pairs = zip(minutes, turns if notes_turns else [None] * 12, strict=True)
        found = pace([RealGame(2, None, *pair, None) for pair in pairs], simulated)
        covered += found.low <= 20 <= found.high
    assert 929 <= covered <= 985  # its standard error is 7


def test_the_simulations_own_games_seldom_disagree(simulated, monkeypatch):
    monkeypatch.setattr("balance.simulation.playtests.RESAMPLES", 1_000)
    rng, own, alarms = np.random.default_rng(2), simulated[2], 0
    few = {2: Simulated(own.steps[:2_000], 0, own.won[:2_000], None)}
    for _ in range(200):
        games = [
            RealGame(2, (2 - int(own.won[at, 0]),), None, int(own.steps[at]), None)
            for at in rng.integers(20_000, size=20)
        ]
        alarms += not all(each.agrees for each in comparisons(games, few, cooperative=False))
    assert alarms <= 10
