"""The audit finds planted faults, and none in sound games."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import balance
from balance.auditing import stages
from balance.auditing.records import Fault, Suspicion
from balance.base.errors import TimeUp

# Each seat spends ten coins in private, at stalls of three cards. A fair card scores its cost.
STALLS = """
SHEETS = {"cards": {"file": "cards.csv", "tune": {"points": {"within": 9, "step": 3}}}}
SETTINGS = {"learner_training": 3_000, "peek": False}
GAMES = 300
def rules(settings, table):
    scores = {seat: table.roll(6, to=[]) + seat / 10 * table.chance(0.5) for seat in (1, 2)}
    for seat in (1, 2):
        coins = 10
        for _ in range(4):
            deck = table.deck(settings.cards.values())
            stall = [card for card in (deck.turn_up() for _ in range(3)) if card.cost <= coins]
            view = {"coins": coins, "rival": scores[3 - seat] if settings.peek else None}
            if (card := table.choose(seat, [*stall, "pass"], **view)) != "pass":
                coins, scores[seat] = coins - card.cost, scores[seat] + card.points
    return {"winner": max(scores, key=scores.get)}
"""
CARDS = "name,cost,points\nFig,2,2\nEgg,2,2\nOil,3,3\nTea,3,3\nRug,3,3\nGem,4,4\n"
# Every card is worth playing, so a ban on any of them costs a lot.
BRAWL = """
SETTINGS = {"learner_training": 2_000}
BLOWS = {"Jab": 2, "Hook": 2, "Kick": 2, "Slam": 2}
def rules(settings, table):
    dealt = {}
    for seat in (1, 2):
        deck = table.deck([*BLOWS] * 2)
        hand, dealt[seat] = [deck.draw(seat) for _ in range(3)], table.roll(100, to=[]) / 50
        while hand and (card := table.choose(seat, [*sorted(hand), "pass"])) != "pass":
            hand.remove(card)
            dealt[seat] += BLOWS[card]
        dealt[seat] += table.choose(seat, list(BLOWS)) == deck.turn_up()  # a guess names cards too
    return {"winner": max(dealt, key=dealt.get)}
"""
PIG = """
SETTINGS = {"learner_training": 4_000}
def rules(settings, table):
    scores, me = {1: 0, 2: 0}, 1
    while True:
        pot = 0
        while (die := table.roll(6)) > 1:
            pot += die
            if scores[me] + pot >= 50:
                return {"winner": me}
            if table.choose(me, ["roll", "hold"], pot=pot, mine=scores[me]) == "hold":
                scores[me] += pot
                break
        me = 3 - me
"""
COIN = """
SETTINGS = {"learner_training": 200, "edge": {"default": 4, "min": 0, "max": 4, "step": 4}}
TARGETS = {"seat_gap": {"max": 0.2}}
GAMES = 200
def rules(settings, table):
    table.choose(1, ["heads", "tails"], lucky=LUCKY)
    return {"winner": 1 if table.chance(0.5 + settings.edge / 10) else 2}
LUCKY = 7
"""


@pytest.fixture
def brief_audit():
    """These tests read a run's audit, so it keeps its usual size."""


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    """It would take most of the time."""
    monkeypatch.setattr(stages, "CALLS_FOR_SEARCH", 0)


def load(source, settings=None):
    Path("mine.py").write_text(source)
    Path("cards.csv").write_text(CARDS)
    return balance.load("mine.py", settings=settings or {})


def test_an_underpriced_card_comes_first_and_a_dead_one_is_named(folder):
    settings = {"cards.Tea.points": 9, "cards.Rug.points": 0, "learner_training": 8_000}
    result = balance.audit(load(STALLS, settings), jobs=1)
    assert result.table().index[0] == "Tea"
    assert result.findings[0].startswith("Tea is too strong.")
    assert result.findings[1].startswith("Rug is never worth taking.")
    balance.write_page(result, "page.html")
    assert "Each option’s pick rate and ban cost" in Path("page.html").read_text("utf-8")


def test_a_harmless_card_that_does_nothing_is_named(folder):
    source = BRAWL.replace('"Slam": 2', '"Slam": 2, "Wink": 0').replace("list(BLOWS)", "[1]")
    source = source.replace("while hand and", "while len(hand) > 1 and")
    (finding,) = balance.audit(load(source, {"learner_training": 10_000}), 300, jobs=1).findings
    assert finding.startswith("Wink is never worth taking.")


def test_a_leak_is_told_with_its_line_and_key(cli):
    load(STALLS)
    options = "--set", "peek=true", "--set", "learner_training=100", "--games", 20, "--json"
    told = cli("audit", "mine.py", *options).json
    (leak,) = told["leaks"]
    assert leak.startswith("mine.py, line 13, in rules: `rival`")
    assert leak in told["findings"][0]


@pytest.mark.parametrize("source", [STALLS, BRAWL, PIG], ids=["stalls", "brawl", "pig"])
def test_a_sound_game_raises_no_alarm(folder, source):
    result = balance.audit(load(source), 300, jobs=1)
    assert result.findings == []
    assert result.answers["Does skill matter?"][0] == "Yes."


def test_search_shows_up_a_learner_that_is_told_too_little(folder, monkeypatch):
    monkeypatch.setattr(stages, "CALLS_FOR_SEARCH", 1_500)
    source = """
SETTINGS = {"players": 1, "learner_training": 200}
def rules(settings, table):
    return {"winner": 1 if table.roll(3) == table.choose(1, [1, 2, 3]) else None}
"""
    (finding,) = balance.audit(load(source), 200, jobs=1).findings
    assert finding.startswith("The learner is too weak to trust. Search")


def test_skill_is_not_denied_while_a_better_player_is_suspected(folder, monkeypatch):
    def verdicts(suspicions, *_):
        """The screening, the check's intervals, and the check's bare figures."""
        no_skill = [each for each in suspicions if each.fault is Fault.NO_SKILL]
        return no_skill + [Suspicion(Fault.WEAK_LEARNER, probe=no_skill[0].probe)] * next(doubts)

    doubts = iter([1, 0, 1])
    monkeypatch.setattr(stages, "_plainest_first", verdicts)
    assert balance.audit(load(COIN), 40, jobs=1).findings == []


def test_random_play_has_its_own_rate_of_shared_wins_and_a_weak_learner_is_told_once(folder):
    source = """
SETTINGS = {"learner_training": 1_500, "players": 3}
def rules(settings, table):
    bids = {seat: table.choose_secretly(seat, range(5)) for seat in (1, 2, 3)}
    highest = [seat for seat in bids if bids[seat] == max(bids.values())]
    return {"winner": highest if len(highest) < 3 else [1, 2]}
"""
    skill = balance.audit(load(source), 400, jobs=1).answers["Does skill matter?"][1]
    assert abs(int(re.search(r"against (\d+)%", skill)[1]) - 42.7) <= 4  # its standard error is 1
    blind = """
SETTINGS = {"players": 1, "learner_training": 10}
def rules(settings, table):
    return {"winner": 1 if table.choose(1, range(200)) in (0, 199) else None}
"""
    (finding,) = balance.audit(load(blind), 100, jobs=1).findings
    assert finding.startswith("The learner is too weak to trust.")


@pytest.mark.parametrize(("source", "remedy"), [("war", "simulate"), ("pit", "tournament")])
def test_a_game_with_no_rules_to_audit_is_refused(cli, source, remedy):
    refused = cli("audit", source)
    assert (refused.code, f"balance {remedy}" in refused.err) == (2, True)


def test_a_run_keeps_the_audit_of_its_best_design(cli):
    run = balance.tune(load(COIN), 2, out="run")
    assert run.summary["audit"]["findings"] == balance.audit("run", 200).findings
    assert "Skill hardly matters" in json.dumps(run.summary["audit"])
    Path("run/mine.py").unlink()
    assert "The audit of this design" in cli("report", "run").out
    assert "Each option’s pick rate and ban cost" in Path("run/report.html").read_text("utf-8")


def test_an_audit_that_fails_or_runs_out_of_time_loses_no_run(folder, monkeypatch):
    experiment = load(COIN.replace("= 7", "= object()"), {"lineup": "random"})
    with monkeypatch.context() as patch:
        audit = stages.audit
        patch.setattr(stages, "audit", lambda each, *rest: audit(replace(each, deadline=0), *rest))
        late = balance.tune(experiment, 2, out="run")
    assert (late.met, late.summary["unfinished"]) == (True, ["audit"])
    run = balance.tune(experiment, 2, out="run", resume=True)
    assert (run.met, run.summary["unfinished"]) == (True, [])
    assert "the learner cannot read the object" in run.summary["audit"]["findings"][0]


BUILDER = """
SETTINGS = {"learner_training": 5_000}
def rules(settings, table):
    score = {}
    for me in 1, 2:
        deck = table.deck([table.choose(me, ["Mill", "Hut", "Well"], at=at) for at in range(3)])
        cards = [deck.draw(me) for _ in range(3)]
        played = [table.choose(me, [("play", card), "end"], at=3) for card in cards]
        score[me] = table.roll(6) + 3 * played.count(("play", "Mill"))
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}
"""


def test_a_card_is_judged_where_it_is_taken_and_the_strongest_plan_is_told(folder):
    audit = balance.audit(load(BUILDER), 100, jobs=1)
    (strong,) = (each for each in audit.findings if "too strong" in each)
    assert strong.startswith("Mill is too strong.")
    assert "The strongest plan is “Mill" in strong
    assert "uses of one are not: play.Mill" in audit.answers["Is any option too strong?"][-1]
    assert audit.to_json()["plan"]["lists"][0].startswith("Mill")


@pytest.mark.parametrize(("step", "work"), [("_offers", "screening"), ("_check", "check")])
def test_an_audit_that_runs_out_of_time_shows_nothing(folder, monkeypatch, step, work):
    def late(*_):
        raise TimeUp

    monkeypatch.setattr(f"balance.auditing.stages._Audit.{step}", late)
    audit = balance.audit(load(BUILDER, {"learner_training": 3_000}), 20, timeout=600)
    balance.write_page(audit, "audit.html")
    assert not audit.findings
    assert f"The time was up before the audit’s {work} ended" in Path("audit.html").read_text(
        "utf-8"
    )
