import csv
from pathlib import Path

import pytest

import balance

BATAILLE = ("replay", "war", "--set", "war_size=0", "--set", "pickup=newest-first")


def test_the_published_hands_that_end(cli):
    hands = ("--hand", "3,2,4,2,4,3", "--hand", "3,4,4,2,2,3")
    game = cli(*BATAILLE, *hands, "--json").json
    facts = [game[key] for key in ("outcome", "winner", "battles", "turns", "period")]
    assert facts == ["win", 1, 37, 54, None]
    assert "Seat 1 wins after 54 turns (37 battles)." in cli(*BATAILLE, *hands).out


def test_the_published_hands_that_loop_stop_at_the_first_repeat(cli):
    game = cli(*BATAILLE, "--hand", "4,3,2,2,3,2", "--hand", "3,2,4,3,4,4", "--json").json
    assert (game["outcome"], game["winner"], game["period"]) == ("loop", None, 19)
    hands = ("--hand", "4,3,2,2,3,2", "--hand", "3,2,4,3,4,4")
    sooner = cli(*BATAILLE, *hands, "--set", f"max_turns={game['turns'] - 1}", "--json").json
    assert sooner["outcome"] == "capped"


@pytest.mark.parametrize(
    "rules",
    [
        {"pickup": "reserve", "last_card_tie": "stalemate", "max_turns": 40},
        {"pickup": "table-order", "war_size": 0, "copies": 1},
        {"pickup": "shuffled", "players": 3, "deal": "even", "short_war": "last-card"},
        {"pickup": "winner-first", "players": 6, "short_war": "shorten"},
    ],
)
def test_it_is_the_game_in_that_row_of_the_csv(cli, rules):
    settings = {"ranks": 7, "war_size": 1, **rules}
    options = [f"--set={key}={value}" for key, value in settings.items()]
    cli("simulate", "war", *options, "--games", 40, "--seed", 5, "--csv", "games.csv")
    experiment = balance.load("war", settings=settings)
    for row in csv.DictReader(Path("games.csv").read_text().splitlines()):
        game = balance.replay(experiment, int(row["index"]), seed=5).to_json()
        keys = ["outcome", "winner", "period"]
        keys += [] if row["outcome"] == "loop" else ["turns", "battles", "wars"]
        assert ["" if game[key] is None else str(game[key]) for key in keys] == [
            row[key] for key in keys
        ]
        if game["outcome"] == "win":
            assert game["log"][-1][f"held.{game['winner']}"] == sum(map(len, game["hands"]))
    assert cli("replay", "war", *options, "--seed", 5, "--index", 39, "--json").json == game


def test_a_war_among_three_in_words(cli):
    hands = ("--hand", "K,2,a", "--hand", "K,3,4,5", "--hand", "2")
    out = cli("replay", "war", "--set", "ranks=2", "--set", "war_size=1", *hands).out
    assert "Turn 1  K v K v 2: a tie. Cards held: 2, 3, 0" in out
    assert "Turn 2  1 each face down, then A v 4 v –: seat 1 takes 7; seat 3 is out." in out


def test_a_long_game_shows_its_ends_unless_all_is_asked_for(cli):
    turns = cli("replay", "war", "--index", 3, "--json").json["turns"]
    assert cli("replay", "war", "--index", 3).out.count("\nTurn ") == 30 < turns
    assert cli("replay", "war", "--index", 3, "--all").out.count("\nTurn ") == turns


def test_names_stay_text(cli, ring, awkward_names):
    hands = ("--hand", ",".join(awkward_names[:3]), "--hand", ",".join(awkward_names[3:]))
    out = cli("replay", ring, *hands).out
    assert all(name in out for name in awkward_names)


def test_the_table_has_a_row_for_each_turn():
    table = balance.replay("war", hands=[[2, "A"], ["3", 4]]).table()
    assert table[["card.1", "card.2", "taker"]].head(2).to_numpy().tolist() == [
        ["2", "3", 2],
        ["A", "4", 1],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--hand", "A"], "2 to 6 seats, not 1"),
        (["--hand", "A"] * 7, "2 to 6 seats, not 7"),
        (["--hand", "A", "--hand", ""], "seat 2: a hand needs at least one card"),
        (["--hand", "A,Z", "--hand", "2"], '--hand: seat 1: unknown rank "Z"'),
        (["--hand", "A\nK", "--hand", "2"], "expected cards such as"),
        (["--hand", ",".join("A" * 1000), "--hand", "2"], "at most 1,000 cards"),
        (["--index", "-1"], "index: must be at least 0"),
    ],
)
def test_bad_input(cli, options, message):
    result = cli("replay", "war", *options)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
