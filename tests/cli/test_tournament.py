from pathlib import Path

import pytest

import balance
from tests.games.pit.python.seating import BASIC, acting, table


def players(*names):
    return [f"--player={name}" for name in names]


def test_the_ranking_is_the_same_for_any_jobs_and_in_python(cli):
    names = ("basic", "collector", "basic", "answerer")
    arguments = ("tournament", *players(*names), "--games", 2_001, "--seed", 3, "--json")
    result = cli(*arguments, "--jobs", 1).json
    assert result == cli(*arguments, "--jobs", 2).json
    assert result == balance.tournament(games=2_001, players=names, seed=3).to_json()
    assert (result["games"], result["deals"]) == (2_001, 501)
    rows = result["ranking"]
    assert sum(each["wins"] for each in rows) + result["unfinished"] == 2_001
    assert sum(each["win_rate"]["value"] * each["seats"] for each in rows) == pytest.approx(1)
    assert (rows[0]["player"], rows[0]["worst_rank"]) == ("collector", 1)
    assert {each["player"]: each["seats"] for each in rows}["basic"] == 2


def test_each_player_gets_every_seats_cards_of_each_deal(folder):
    seen = folder / "seen"
    spy = acting(f"print(seat.number, sorted(seat.hand.items()), file=open({str(seen)!r}, 'a'))")
    balance.tournament(table(spy, spy, spy, max_cycles=1), 6, jobs=1)
    everyone = set(seen.read_text().splitlines())
    seen.unlink()
    balance.tournament(table(spy, "basic", "shark", max_cycles=1), 6, jobs=1)
    assert len(everyone) == 6
    assert sorted(seen.read_text().splitlines()) == sorted(everyone)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["shark"], "1 seat of shark and 4 seats of basic"),
        (["shark", BASIC], f"3 seats of shark and 3 seats of {BASIC}"),
    ],
)
def test_a_short_table_is_filled_and_says_how(cli, names, words):
    assert words in cli("tournament", *players(*names), "--games", 2).out


def test_with_no_players_the_lineup_competes_and_is_plotted(cli):
    done = cli("tournament", "--games", 60, "--plot", "ranks.svg")
    assert "Too few" not in done.out
    assert all(name in Path("ranks.svg").read_text() for name in ("caller", "answerer"))


def test_games_that_nobody_wins_leave_every_rank_open(cli):
    arguments = ("tournament", "--games", 6, "--set", "max_cycles=1")
    assert "6 games had no winner" in cli(*arguments).out
    for each in cli(*arguments, "--json").json["ranking"]:
        assert (each["win_rate"]["value"], each["best_rank"], each["worst_rank"]) == (None, 1, 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (players(*["basic"] * 9), "--player: Pit seats at most 8 players, and 9 were named"),
        (players("shak"), 'Did you mean "shark"?'),
        (players("gone.py:Mine"), "there is no file gone.py"),
        (["war"], "War has no players to rank"),
        (["--games", 0], "games: must be"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, words):
    failed = cli("tournament", *arguments)
    assert (failed.code, failed.out) == (2, "") and words in failed.err
