import json
import math
import shlex
import shutil
from pathlib import Path

import pytest

import balance

pytestmark = pytest.mark.usefixtures("no_charts")

EXAMPLES = Path(__file__).parent / "examples"

COIN = """
import random
from pathlib import Path

Path(__file__).with_name("imported").touch()
GAMES = 1000
SETTINGS = {"bias": {"default": 0.8, "min": 0.1, "max": 0.9, "step": 0.1}}
FIGURES = {"pips": "A die", "long_rate": "Games of three turns"}
TARGETS = {"seat_gap": {"max": 0.05}}

def play(settings, rng):
    names = list({"ash", "oak", "elm", "yew"})  # its order follows the hash seed
    turns = len(rng.choice(names[:1] + ["a"])) + (random.choice(names) == "ash")
    print("turns:", turns)
    winner = 1 if rng.random() < settings.bias else 2
    return {"winner": winner, "turns": turns, "pips": rng.randint(1, 6), "long_rate": turns == 3}
"""


def game(body, head=""):
    Path("mine.py").write_text(f"GAMES = 200\n{head}\ndef play(settings, rng):\n    {body}\n")
    return "mine.py"


@pytest.fixture
def coin(folder):
    (folder / "coin.py").write_text(COIN)
    return str(folder / "coin.py")


def test_figures_are_measured(coin):
    games = 4_000
    metrics = balance.simulate(coin, games).metrics
    for name, truth, spread in (
        ("seat_win_rate.1", 0.8, 0.4),
        ("mean_pips", 3.5, math.sqrt(35 / 12)),
        ("long_rate", 3 / 8, 0.49),
    ):
        assert metrics[name].value == pytest.approx(truth, abs=4 * spread / math.sqrt(games))


def test_a_replay_is_the_row_of_that_index(coin):
    row = balance.simulate(coin, 30, seed=4).games_table().iloc[17]
    told = balance.replay(coin, 17, seed=4).to_json()
    assert (told["winner"], told["turns"]) == (row["winner"], row["turns"])
    assert told["figures"]["pips"] == row["pips"]
    assert told["log"] == [{"line": 1, "text": f"turns: {row['turns']}"}]


def test_one_core_and_two_give_the_same_run(coin):
    one, two = (balance.tune(coin, 9, jobs=jobs, out=f"run{jobs}") for jobs in (1, 2))
    assert one.changes == ["Change bias from 0.8 to 0.5"]
    assert one.summary | {"run": ""} == two.summary | {"run": ""}
    assert one.trials.equals(two.trials)


def test_a_run_keeps_its_python_and_is_read_without_running_it(cli, coin, folder):
    assert cli("tune", coin, "--trials", 9, "--out", "run").code == 0
    shutil.move("run", "moved")
    Path(coin).unlink()
    assert Path("moved/coin.py").read_text() == COIN
    for command in (["report", "moved"], ["runs", "."], ["export", "moved", "--format", "md"]):
        assert cli(*command).code == 0
    exported = cli("export", "moved", "--out", "elsewhere/best.toml")
    assert "Warning" not in exported.err
    assert not Path("moved/imported").exists()
    assert cli("simulate", "elsewhere/best.toml", "--check", "--seed", 1).code == 0


def test_an_edited_game_is_not_resumed(cli, coin):
    cli("tune", coin, "--trials", 2, "--out", "run")
    Path(coin).write_text(COIN.replace("randint(1, 6)", "randint(1, 8)"))
    refused = cli("tune", coin, "--trials", 4, "--out", "run", "--resume")
    assert refused.code == 2
    assert "coin.py has changed, from line 16" in refused.err


def test_an_error_names_its_line_and_the_command_that_replays_it(cli, folder):
    head = 'SETTINGS = {"risk": {"default": 0, "min": 0, "max": 3}}'
    source = game(
        'return {"winner": 1, "turns": 1 // (settings.risk < 2 or rng.randrange(9))}', head
    )
    failed = cli("tune", source, "--trials", 4)
    assert failed.code == 1
    error = next(line.strip() for line in failed.out.splitlines() if "to see it again" in line)
    assert "mine.py, line 4, in play: ZeroDivisionError" in error
    assert "Traceback" not in failed.err
    command = shlex.split(error.split("to see it again: ")[1].removesuffix(")"))
    again = cli(*command[1:])
    assert (again.code, again.err) == (1, f"Error: {error}\n")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1", "must be a dict"),
        ("return {'turns': 3}", "needs a winner"),
        ("return {'winner': 0, 'turns': 3}", "a seat from 1 to 2"),
        ("return {'winner': True, 'turns': 3}", "a seat from 1 to 2"),
        ("return {'winner': 1, 'turns': 2.5}", "turns must be a whole number"),
        ("return {'winner': 1, 'truns': 3}", 'Did you mean "turns"'),
        ("return {'winner': 1, 'turns': 3, 'gold': float('nan')}", "gold must be a finite number"),
        ("settings.palyers", 'line 4, in play: unknown setting .*mean "players"'),
        ("import helper", "No module named 'helper'"),
        (
            "import os; return {'winner': 1, 'turns': 1, 'gold': int.from_bytes(os.urandom(6))}",
            "played twice",
        ),
        ("raise SystemExit", "line 4, in play: SystemExit"),
        ("import os; os._exit(1)", "worker process died"),
    ],
)
def test_a_faulty_game_gets_one_message(folder, body, cause):
    with pytest.raises(balance.RunError, match=cause):
        balance.simulate(game(body, "FIGURES = {'gold': 'Gold'}"), 2)


def test_draws_and_unfinished_games_are_told_apart(cli, folder):
    source = game("return rng.choice([{'unfinished': True}, {'winner': None, 'turns': 4}])")
    metrics = json.loads(cli("simulate", source, "--json", "--csv", "games.csv").out)["metrics"]
    assert metrics["draw_rate"]["value"] + metrics["unfinished_rate"]["value"] == 1
    assert metrics["mean_turns"]["value"] == 4
    assert metrics["seat_gap"]["value"] is metrics["p90_turns"]["value"] is None
    rows = {line.partition(",")[2] for line in Path("games.csv").read_text().splitlines()[1:]}
    assert rows == {"draw,,4", "capped,,"}


def test_a_head_start_mends_pig(folder):
    """The whole search takes too long for a test; this is its flaw, and the fix that it finds."""
    games, pig = 10_000, EXAMPLES / "pig.toml"
    error = 0.5 / math.sqrt(games)
    before, after = (
        balance.simulate(balance.load(pig, settings={"head_start": points}), games)
        for points in (0, 6)
    )
    assert before.metrics["seat_win_rate.1"].value > 0.5 + 4 * error
    assert after.metrics["seat_gap"].value < 0.005 + 3 * error


def test_the_starter_is_written_whole_and_searched_as_it_stands(cli, folder):
    assert cli("init", "custom", "--out", "games/mine.toml").code == 0
    assert cli("init", "games/mine.py", "--out", "again/mine.toml").code == 0
    assert balance.load("games/mine.toml") == balance.load("again/mine.toml")
    Path("games/mine.toml").unlink()
    assert cli("init", "custom", "--out", "games/mine.toml").code == 2
    assert not Path("games/mine.toml").exists()
    assert cli("init", "custom").code == 2
    tuned = cli(
        "tune",
        "again/mine.toml",
        "--trials",
        3,
        "--set",
        "lineup=rush",
        "--set",
        "learner_training=200",  # for the audit, which is not read here
        "--target",
        "seat_gap=..0.5",
        "--target",
        "median_minutes=..60",
        "--json",
    )
    assert (tuned.code, json.loads(tuned.out)["trials"]) == (0, 3)


def test_each_game_has_its_own_copy_of_the_settings(folder):
    body = 'settings.deck["a"] += 1; return {"winner": 1, "turns": settings["deck"]["a"]}'
    source = game(body, 'SETTINGS = {"deck": {"a": 3, "min": 1}}')
    assert balance.simulate(source, 30).metrics["mean_turns"].value == 4


def test_compare_tells_two_versions_of_a_file_apart(cli, coin, folder):
    (folder / "new").mkdir()
    (folder / "new" / "coin.py").write_text(COIN + "# edited")
    changes = cli("compare", coin, "new/coin.py", "--games", 9, "--json").json["changes"]
    assert [change["key"] for change in changes] == ["coin.py"]


def test_a_run_resumes_by_its_folder(cli, coin):
    cli("tune", coin, "--trials", 7, "--out", "run")
    assert (
        cli("tune", "run", "--trials", 9, "--out", "run", "--resume", "--json").json["trials"] == 9
    )


def test_a_fractional_sweep_needs_a_step(cli, coin):
    assert "needs a step" in cli("sweep", coin, "bias=0.1..0.4").err
