"""`penalty` and `seconds_per_round` through the commands. `agreement` checks them in the kernel."""

import pytest

import balance
from balance.games.pit.game import PIT
from balance.space.limits import SearchTables


def pit(**settings):
    return balance.load("pit", settings=settings)


def test_dealing_adds_its_minutes_and_changes_no_game():
    plain, timed = (balance.simulate(pit(seconds_per_round=n), 101) for n in (0, 30))
    games = plain.games_table()
    assert games.equals(timed.games_table())
    minutes = (games.cycles + 30 * games.rounds) / 60
    assert timed.metrics["median_minutes"].value == pytest.approx(minutes.median())
    assert timed.metrics["mean_minutes"].value == pytest.approx(minutes.mean())


def test_the_summary_says_how_many_minutes_it_leaves_out(cli, folder):
    command = ("simulate", "pit", "--games", 50)
    minutes = round(cli(*command, "--json").json["metrics"]["mean_rounds"]["value"] / 2)
    said = f"leave out about {minutes} minutes of dealing and sorting"
    assert said in cli(*command, "--html", "page.html").out
    assert said in (folder / "page.html").read_text("utf-8")
    counted = cli(*command, "--set", "seconds_per_round=20").out
    assert "leave out" not in counted and "sorting take 20 seconds a round" in counted
    assert "leave out" not in cli(*command, "--set", "max_cycles=1").out


def test_each_condition_has_its_own_minutes_left_out(cli, folder):
    (folder / "both.toml").write_text('game = "pit"\nacross.seconds_per_round = [0, 30]')
    told = cli("simulate", "both.toml", "--games", 20).out
    assert told.count("leave out") == told.count("seconds_per_round 0: The times leave out") == 1


def test_a_replay_has_the_penalty_and_the_dealing(cli):
    rules = ("--set", "penalty=7", "--set", "seconds_per_round=30", "--set", "winning_score=1")
    told = cli("replay", "pit", *rules, "--json").json
    assert sum(points for points in told["points"] if points < 0) in (-7, -14)
    minutes = (told["cycles"] + 30) / 60
    assert f"({minutes:.1f} minutes, 0.5 of them dealing" in cli("replay", "pit", *rules).out


def test_the_printed_rules_have_both():
    sheet = balance.export(pit(penalty=35, seconds_per_round=45), format="md")
    assert "loses 35 for the Bull and 35 for the Bear" in sheet
    assert "Allow 45 seconds for dealing and sorting" in sheet
    sheet = balance.export(pit(penalty=0), format="md")
    assert "Nobody loses points" in sheet and "Allow" not in sheet


def test_the_search_shortens_the_game_by_its_penalty(cli, folder):
    (folder / "short.toml").write_text("""
        game = "pit"
        design = { lineup = ["shark", "shark", "shark"], winning_score = 200, penalty = 40 }
        search.penalty = { min = 0, max = 40, step = 40 }
        targets.mean_rounds.max = 4
    """)
    told = cli("tune", "short.toml", "--trials", 2)
    assert told.code == 0 and "Change the penalty from 40 to 0" in told.out
    assert "leave out about 2 minutes" in told.out


@pytest.mark.parametrize("penalty", [0, 20])
def test_the_usual_limits_of_the_penalty_start_at_none(penalty):
    space = PIT.space(PIT.parse({"penalty": penalty}), SearchTables({"penalty": True}, {}, ()))
    assert list(space.allowed("penalty")) == list(range(41))


def test_a_penalty_that_outweighs_a_corner_is_warned_of():
    assert "may never reach" in PIT.warnings(PIT.parse({"penalty": 100}))[0]
    assert not PIT.warnings(PIT.parse({"penalty": 100, "bull_bear": False}))
