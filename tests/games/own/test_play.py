"""`balance play`, through a pipe and through a terminal."""

import io
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import balance

GAME = """
SETTINGS = {"lineup": "random", "learner_training": 1_500, "fault": False}
SHEETS = {"cards": {"file": "cards.csv"}}
def rules(settings, table):
    score = {1: 0, 2: 0}
    secret = {seat: table.deck([f"secret{seat}"]).draw(seat) for seat in score}
    for me in 1, 2, 1, 2:
        card = table.choose(me, [*settings.cards, ("bid", 2)], mine=secret[me], points=score[me])
        score[me] += getattr(card, "points", 0) + table.roll(4)
        assert not (settings.fault and me == 2)
        table.standings(score)
    return {"winner": 1 if score[1] > score[2] else 2}
"""


@pytest.fixture
def play(cli, monkeypatch):
    Path("mine.py").write_text(GAME)
    Path("cards.csv").write_text("Name,Points,Text\nTea,1,\nOld Rug,5,[red]Worth it\n")

    def run(answers, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        return cli("play", "mine.py", "--seed", 4, *arguments)

    return run


def picks(played):
    return [each["value"] for each in played.json["log"] if each["call"] == "choose"]


def test_a_game_is_told_as_the_seat_sees_it(play):
    played = play("1\nold rug\n")
    assert (played.code, "secret1" in played.err, "secret2" in played.err) == (0, True, False)
    assert "2  Old Rug   points 5, [red]Worth it" in played.err
    assert re.search(r"Seat \d wins after 4 turns.\nStandings: seat 1 has", played.out)


def test_its_json_is_a_replays(play, cli):
    replayed = cli("replay", "mine.py", "--seed", 4, "--seat", 1, "--json")
    answers = [" ".join(map(str, e)) if isinstance(e, list) else e for e in picks(replayed)[::2]]
    assert play("\n".join(answers), "--json").json == replayed.json


def test_a_mistake_is_asked_again_and_an_undo_takes_a_choice_back(play):
    played = play("u\n\n9\nCoffee\n1\nu\n3\n2\n", "--json")
    assert played.err.count("is no option") == 3
    assert picks(played)[::2] == [["bid", 2], "Old Rug"]
    assert played.json == play("3\n2\n", "--json").json


def test_a_hint_is_the_learners_and_changes_nothing(play):
    played = play("?\n1\n1\n", "--json")
    assert int(re.search(r"Old Rug +(\d+)%", played.err)[1]) > 60
    assert played.json == play("1\n1\n", "--json").json


@pytest.mark.parametrize("answers", ["1\nq\n", "1\n", ""])
def test_leaving_logs_nothing(play, answers):
    left = play(answers, "--log", "notes.csv")
    assert (left.code, "--seed 4 deals it again" in left.err) == (1, True)
    assert not Path("notes.csv").exists()


def test_a_log_keeps_its_own_columns_and_is_read_by_playtests(play):
    Path("notes.csv").write_bytes(old := "Café;Turns;Winner\r\nfun;4;P1".encode("cp1252"))
    winner = play("1\n1\n", "--log", "notes.csv", "--json").json["winner"]
    assert Path("notes.csv").read_bytes() == old + f"\r\n;4;P{winner}\r\n".encode()
    play("1\n1\n", "--log", "new.csv")
    assert balance.playtests("mine.py", "new.csv", 100).games == 1
    assert play("", "--log", "cards.csv").code == play("", "--log", "notes.xlsx").code == 2


@pytest.mark.parametrize("lineup", ["random", "learner"])
def test_an_error_in_the_rules_comes_after_the_game_so_far(play, lineup):
    failed = play("1\n", "--set", "fault=true", "--set", f"lineup={lineup}")
    assert failed.code == 1
    assert re.search(r"Seat 2 chooses.*Error: mine.py, line 10, in rules", failed.err, re.S)


def test_without_a_seed_each_game_names_a_new_one(play, cli):
    play("")
    assert len({re.search(r"seed (\d+)", cli("play", "mine.py").err)[1] for _ in range(3)}) > 1


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminal")
def test_two_people_at_a_terminal_never_see_each_others_cards(play):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "balance", "play", "mine.py", "--seat", "1", "--seat", "2"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    environment, shown = {**os.environ, "TERM": "xterm"}, ""
    with subprocess.Popen([*command, "--log", "n.csv"], env=environment, **streams) as game:
        for prompt, answer in [("Enter.", "\n"), ("> ", "1\n")] * 3 + [("Enter.", "")]:
            start = len(shown)
            while prompt not in shown[start:]:
                assert select.select([ours], [], [], 60)[0]
                shown += os.read(ours, 4096).decode()
            os.write(ours, answer.encode())
        game.send_signal(signal.SIGINT)
        assert game.wait(60) == 130
    screens = [set(re.findall(r"secret\d", each)) for each in shown.split("\x1b[3J")]
    assert screens == [set(), {"secret1"}, {"secret2"}, {"secret1"}, set()]
    assert not Path("n.csv").exists()
