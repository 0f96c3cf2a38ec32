"""No verdict rests on learners whom a simple player beats, or on a leak."""

import json
from pathlib import Path

import pytest

import balance

# As at Dominion, the learner never stumbles on the winning plan. Here it is each menu's last.
ENGINE = """
SETTINGS = {"learner_training": 300, "price": {"default": 3, "min": 3, "max": 4}}
TARGETS = {"ban_cost.Witch": {"max": "20%"}}
GAMES = 200
PLAN = ["Lab", "Witch", "Gold", "Lab", "Gold", "Witch"]
MENUS = {last: sorted(["Gold", "Lab", "Witch", "Moat"], key=last.__eq__) for last in PLAN}
def rules(settings, table):
    score = {}
    for me in 1, 2:
        deck = [table.choose(me, MENUS[PLAN[at]], turn=at) for at in range(6)]
        score[me] = table.roll(6) + 10 * (deck == PLAN)
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}
"""
# Taking the last option wins every hard game, and the learner none.
PUZZLE = """
SETTINGS = {{"players": 1, "hard": {{"default": {start}, "choices": [0, 1]}}}}
TARGETS = {{"won_rate": {{"min": "80%"}}}}
GAMES = 100
def rules(settings, table):
    is_solved = settings.hard and table.choose(1, range(40)) == table.choose(1, range(40)) == 39
    return {{"winner": 1 if (is_solved if settings.hard else table.chance({odds})) else None}}
"""
TAKE = """
SETTINGS = {"learner_training": 1_500, "lineup": "random", "edge": 0}
TARGETS = {"pick_rate.gem": {"max": "60%"}}
GAMES = 300
def rules(settings, table):
    score = {me: table.roll(4) + 2 * (table.choose(me, ["coin", "gem"]) == "gem") for me in (1, 2)}
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}
"""


def test_a_habit_that_beats_the_learner_leaves_every_target_undecided(own, cli):
    own(ENGINE)
    checked = cli("simulate", "mine.py", "--check", "--json")
    challenge = checked.json["challenge"]
    assert (checked.code, challenge["held"], challenge["player"]) == (1, False, "random/last")
    assert challenge["win_rate"]["low"] > 0.6
    assert [each["verdict"] for each in checked.json["targets"]] == ["undecided"]
    assert "Always taking the last option wins" in cli("simulate", "mine.py").out
    told = " ".join(cli("sweep", "mine.py", "price=4").out.split())
    assert "0 of 1. No verdict on 1 design" in told
    (cell,) = balance.sweep("mine.py", "price=4").to_json()["cells"]
    assert (cell["verdict"], cell["challenge"]["held"]) == ("undecided", False)


def test_a_strategy_that_would_beat_the_learner_teaches_it_instead(own):
    planner = 'STRATEGIES = ["planner"]\ndef planner(options, view, rng): return PLAN[view.turn]'
    result = balance.simulate(own(ENGINE + planner), check=True).to_json()
    assert result["challenge"]["held"]
    assert [each["verdict"] for each in result["targets"]] == ["missed"]


def test_the_audit_stops_at_a_failed_challenge(own):
    audit = balance.audit(own(ENGINE), 50)
    assert [each.split(". ")[0] for each in audit.findings] == ["The learner is too weak to trust"]
    assert audit.table().empty
    balance.write_page(audit, "audit.html")
    assert "the audit judges no card" in Path("audit.html").read_text("utf-8")


def test_a_trade_off_has_no_point_on_beaten_learners(own):
    result = balance.tradeoff(own(ENGINE), "seat_gap", 2, out="run")
    assert (result.met, result.to_json()["points"]) == (False, [])


def test_nothing_is_proved_impossible_by_a_beaten_learner(own):
    run = balance.tune(own(PUZZLE.format(start=0, odds=0.4), learner_training=5), 2, out="run")
    failure = run.summary["failure"]
    assert failure["kind"] == "not found"
    assert "from 0 to 1” cannot be ruled out. The learner is too" in failure["text"]


def test_a_fix_says_that_the_starting_designs_learner_was_beaten(own, cli):
    assert balance.tune(own(PUZZLE.format(start=1, odds=1), learner_training=5), 2, out="run").met
    assert "The starting design could not be judged" in cli("report", "run").out


def test_a_habit_is_a_challenger_that_a_lineup_can_seat(own):
    untrained = own(TAKE, lineup="learner", learner_training=1)
    challenge = balance.simulate(untrained).to_json()["challenge"]
    assert not challenge["held"]
    seated = own(TAKE, lineup=challenge["player"])
    assert balance.simulate(seated, 50).metrics["pick_rate.gem"].value == 1
    assert balance.simulate(own(TAKE, lineup="learner")).to_json()["challenge"]["held"]


def test_a_game_with_one_loser_is_challenged_though_nobody_can_win_a_fifth_more(own):
    source = """
SETTINGS = {"learner_training": 1, "players": 6}
STRATEGIES = ["highest"]
def highest(options, view, rng): return max(options)
def rules(settings, table):
    bids = {me: table.choose_secretly(me, range(20)) + table.roll(9) / 10 for me in range(1, 7)}
    return {"winner": sorted(bids, key=bids.get)[1:]}
"""
    assert not balance.simulate(own(source), 20).to_json()["challenge"]["held"]


def test_a_team_is_challenged_in_every_seat(own):
    source = """
SETTINGS = {"learner_training": 50}
STRATEGIES = ["knowing"]
TARGETS = {"won_rate": {"max": "20%"}}
GAMES = 200
def knowing(options, view, rng): return 7
def rules(settings, table):
    return {"winner": [1, 2] if {table.choose(me, range(40)) for me in (1, 2)} == {7} else None}
"""
    result = balance.simulate(own(source))
    assert (result.met, result.to_json()["challenge"]["win_rate"]["value"]) == (False, 1)


def test_a_team_that_never_wins_is_challenged_in_the_standings(own):
    source = """
SETTINGS = {"learner_training": 1, "players": 1}
STRATEGIES = ["highest"]
def highest(options, view, rng): return max(options)
def rules(settings, table):
    table.standings({1: sum(table.choose(1, [0, 9, 1]) for _ in range(4))})
    return {"winner": None}
"""
    challenge = balance.simulate(own(source, ["won_rate=..50%"]), 50).to_json()["challenge"]
    assert (challenge["held"], challenge["player"]) == (False, "highest")


def test_a_leak_is_the_headline_of_the_run_its_listing_and_every_export(sample, cli):
    sample("leak")
    options = "--set", "learner_training=200", "--trials", 1
    tuned, claim = cli("tune", "leak.py", *options), "A seat is told what it has not seen"
    assert (tuned.code, f"{claim}, so there is no verdict" in tuned.out) == (1, True)
    assert "leak.py, line" in tuned.out
    assert "games do not show" not in tuned.out
    assert claim in cli("runs").out
    (listed,) = cli("runs", "--json").json["runs"]
    assert (listed["met"], listed["challenge"]["held"]) == (False, False)
    for format_name in "toml", "json", "md":
        assert claim in cli("export", "--format", format_name).out
    Path("again.toml").write_text(cli("export").out, "utf-8")
    assert balance.load("again.toml").design["learner_training"] == 200
    assert json.loads(cli("export", "--format", "json").out)["design"]["handicap"] == 0


def test_a_leak_that_only_good_play_reaches_is_found(own):
    source = """
SETTINGS = {"learner_training": 100}
STRATEGIES = ["saver"]
def saver(options, view, rng): return options[0]
def rules(settings, table):
    secret = table.roll(2, to=[])
    if all(table.choose(1, ["save", "cash", "quit"]) == "save" for _ in range(12)):
        table.choose(1, [1, 2], secret=secret)
    return {"winner": table.roll(2)}
"""
    (leak,) = balance.simulate(own(source), 20).to_json()["challenge"]["leaks"]
    assert leak.startswith("mine.py, line 8, in rules: `secret`")


def test_a_designers_lineup_is_not_challenged_but_its_answer_meets_the_learner(own, cli):
    run = balance.tune(own(TAKE, ["pick_rate.gem=..65%"]), 1, out="run")
    assert (run.met, run.summary["best"]["challenge"]) == (True, None)
    assert "it would miss pick_rate.gem" in cli("report", "run").out


@pytest.mark.parametrize(("low", "answer"), [(-0.15, "Undecided"), (-0.04, "Yes")])
def test_the_learner_is_trusted_only_on_an_interval_that_shows_it(low, answer):
    from balance.auditing.records import AuditRecord, Outline, Probed
    from balance.auditing.wording import AuditReport
    from balance.games.own.restricted import Probe
    from balance.model.views import Figure

    outline = Outline(4, False, True, False, False, ("rush",), (), 1, 1)
    rung = Probed(
        Probe("learner", "rush"), 30, Figure(0.27, 0.25 + low, 0.43), Figure(0.02, low, 0.18)
    )
    report = AuditReport(AuditRecord(None, outline, 30, None, 0.25, probed=(rung,)))
    assert report.answers["Can the learner be trusted?"][0].startswith(answer)


def test_the_audit_says_why_it_cannot_ask_about_a_lead():
    from balance.auditing.records import AuditRecord, Outline
    from balance.auditing.wording import AuditReport
    from balance.model.views import Figure

    outline = Outline(4, False, True, False, False, (), (), 1, 1)
    record = AuditRecord(None, outline, 30, None, 0.5, {"runaway_rate": Figure(None, None, None)})
    assert "no won game had a sole half-time leader" in " ".join(AuditReport(record).skipped)


def test_a_game_with_no_choices_is_not_said_to_have_learners(own, cli):
    Path("sides.csv").write_text("name\nRed\nBlue\nGreen\n")
    source = """
SHEETS = {"sides": {"file": "sides.csv"}}
FACTIONS = "sides"
def rules(settings, table): return {"winner": table.roll(2), "turns": 1}
"""
    audit = balance.audit(own(source), 100)
    balance.write_page(audit, "audit.html")
    page = Path("audit.html").read_text("utf-8")
    assert "learner" not in page + cli("audit", "mine.py", "--games", 100).out
    assert "cannot tell which is the best" in page
    assert "practised" not in cli("export", "mine.py", "--format", "md").out
