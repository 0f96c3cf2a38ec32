"""No target is dropped, and every option is measured."""

import math
from dataclasses import dataclass
from enum import Enum, IntEnum
from pathlib import Path

import pytest

import balance
from balance.table.names import name_of
from balance.table.rows import Row

pytestmark = pytest.mark.usefixtures("no_charts")

Suit = IntEnum("Suit", ["HEARTS"])
Move = Enum("Move", {"JAB": "jab"})
# Nobody is offered the Dragon without a key, or with one before the thousandth roll or so.
LATE = """
SETTINGS = {"lineup": "greedy", "keys": {"default": 0, "min": 0, "max": 1}, "odds": 1}
STRATEGIES = ["greedy"]
TARGETS = {"ban_cost.*": {"max": "10%"}, "median_turns": {"min": 2}}
GAMES = 150
def greedy(options, view, rng): return options[-1]
def rules(settings, table):
    me, is_open = table.roll(2), settings.keys and table.roll(settings.odds) == 1
    is_won = table.choose(me, ["Hut", "Farm", *["Dragon"] * is_open]) == "Dragon"
    return {"winner": me if is_won else table.roll(2), "turns": 1 + settings.keys}
"""


@dataclass(frozen=True)
class Card:
    name: str
    cost: int


class Token:
    def __init__(self, title, power):
        self.title, self.power = title, power


@pytest.mark.parametrize(
    ("option", "name"),
    [
        (("take", Row("Dragon", {"cost": 3}), 2), "take.Dragon"),
        (("play", (Suit.HEARTS, 7)), "play.HEARTS"),
        (Move.JAB, "jab"),
        (Card("Imp", 1), "Imp"),
        (Token("Dragon", 9), "Dragon"),
        (Token(None, 9), "Token"),
        (frozenset({"b", "a"}), "a.b"),
        ((3, 4), "3,4"),
        (None, "None"),
        ("*", "'*'"),
        ("\x1b[2J", r"'\x1b[2J'"),
    ],
)
def test_an_option_is_named_by_its_text(option, name):
    assert name_of(option) == name


@pytest.mark.parametrize(
    ("game", "option", "settings"),
    [
        ("tuple_options", "take.Dragon", {"learner_training": 1_500}),
        ("enum_options", "nuke", {"learner_training": 1_000}),
        ("rare_card", "Dragon", {"lineup": "random/always:Dragon"}),
        ("saved_for", "Wonder", {}),
    ],
)
def test_the_option_that_breaks_a_game_is_missed(sample, game, option, settings):
    result = balance.simulate(sample(game, **settings), 300)
    assert (result.met, result.verdicts[f"ban_cost.{option}"]) == (False, "missed")


def test_an_option_that_the_survey_never_met_is_measured(own):
    experiment = own(LATE, keys=1, odds=1_500)
    assert "Dragon" not in experiment.game.surveyed(experiment.design).survey.options
    assert balance.simulate(experiment, 6_000).metrics["pick_rate.Dragon"].value == 1


def test_an_option_that_only_the_fix_has_is_judged(own):
    run = balance.tune(own(LATE, learner_training=100), 2, out="run")
    assert not run.met
    named = own(LATE, {"ban_cost.*": None, "ban_cost.Dragon": "..40%"}, learner_training=100)
    assert balance.tune(named, 2, out="named").changes == ["Change keys from 0 to 1"]


def test_choices_that_only_the_fix_has_are_challenged(own):
    source = """
SETTINGS = {"rerolls": {"default": 0, "min": 0, "max": 1}, "learner_training": 300}
TARGETS = {"median_turns": {"min": 2}}
GAMES = 200
def rules(settings, table):
    table.choose(2, ["keep", "reroll"][: 1 + settings.rerolls])
    return {"winner": table.roll(2), "turns": 1 + settings.rerolls}
"""
    run = balance.tune(own(source), 2, out="run")
    assert (run.met, run.summary["best"]["challenge"]["held"]) == (True, True)


def test_too_many_options_are_refused_only_where_each_must_be_measured(own):
    source = "def rules(s, table): return {'winner': table.choose(1, range(2_001)) % 2 + 1}"
    assert balance.simulate(own(source, lineup="random"), 5).games == 5
    with pytest.raises(balance.InputError, match="more than 2,000 different options"):
        balance.simulate(own(source, ["ban_cost.*=..5%"], lineup="random"), 5)


def test_a_ban_is_not_diluted_by_seats_that_never_have_the_option(own):
    source = """
def rules(settings, table):
    is_won = table.choose(1, ["nuke", "wait"]) == "nuke" and table.chance(0.8)
    return {"winner": 1 if is_won else table.roll(4)}
"""
    experiment = own(source, ["ban_cost.nuke=..20%"], players=4, lineup="random/first")
    cost = balance.simulate(experiment, 2_000).metrics["ban_cost.nuke"].value
    assert abs(cost - 0.6) < 4 * math.sqrt(0.4 / 500)


def test_a_rare_cards_few_draws_decide_nothing(own):
    source = """
def rules(settings, table):
    if table.roll(100) == 1:
        table.deck(["Comet"]).draw(1)
    return {"winner": table.roll(2), "turns": 1}
"""
    experiment = own(source, ["holder_win_rate.Comet=..10%"])
    for seed in range(6):
        rate = balance.simulate(experiment, 200, seed=seed).metrics["holder_win_rate.Comet"]
        assert not (rate.high < 0.5 or rate.low > 0.5)


def test_a_game_that_starts_out_always_drawn_is_judged_on_both_targets(sample):
    experiment = sample("always_drawn", ["seat_gap=..6%"])
    run = balance.tune(experiment, 12, out="run")
    assert [each["metric"] for each in run.summary["targets"]] == ["draw_rate", "seat_gap"]
    assert run.met
    assert run.summary["best"]["metrics"]["seat_gap"]["high"] <= 0.06


def test_a_win_that_all_the_rivals_share_is_a_draw(sample):
    result = balance.simulate(sample("shared_tie", learner_training=1_500), 400)
    assert result.verdicts == {"seat_gap": "missed"}
    assert result.metrics["pick_rate.fight"].value > 0.95
    searching = balance.simulate(sample("shared_tie", lineup="search:32"), 20)
    assert searching.metrics["pick_rate.fight"].value == 1
    tying = sample("shared_tie", lineup="random/first")
    assert balance.simulate(tying, 20).metrics["draw_rate"].value == 1
    assert balance.replay(tying).to_json()["outcome"] == "draw"


def test_a_teams_losses_are_no_draws(own):
    source = "def rules(s, table): return {'winner': [1, 2] if table.roll(4) == 1 else None}"
    result = balance.simulate(own(source), 40)
    assert "draw_rate" not in result.metrics
    assert result.metrics["lost_rate"].value == pytest.approx(1 - result.metrics["won_rate"].value)
    table = result.games_table()
    lost = int(table["index"][table.outcome == "loss"].iloc[0])
    assert balance.replay(own(source), lost).to_json()["outcome"] == "loss"


@pytest.mark.parametrize("function", ["rules(settings, table)", "play(settings, table)"])
def test_a_target_that_the_design_lacks_is_refused_or_sought(own, function):
    source = f"""
SETTINGS = {{"players": 3}}
TARGETS = {{"seat_win_rate.3": {{"min": 0.9}}}}
GAMES = 200
def {function}: return {{"winner": settings.players, "turns": 1}}
"""
    with pytest.raises(balance.InputError, match=r"seat_win_rate\.3=off"):
        balance.simulate(own(source, players=2), 10)
    assert balance.simulate(own(source, ["seat_win_rate.3=off"], players=2), 10).verdicts == {}
    searched = source.replace('"players": 3', '"players": {"default": 2, "min": 2, "max": 3}')
    assert balance.tune(own(searched), 2, out="run").changes == ["Change players from 2 to 3"]


@pytest.mark.parametrize(
    ("ending", "target", "doubt"),
    [
        ("{'unfinished': True} if table.chance(0.9) else ", "seat_gap=..40%", "did not finish"),
        ("", "median_minutes=..10", 'return "turns"'),
    ],
)
def test_a_figure_that_misses_most_of_the_game_is_not_met(own, ending, target, doubt):
    source = f"def rules(s, table): return {ending}{{'winner': table.roll(2)}}"
    result = balance.simulate(own(source, [target]), 1_000)
    assert result.verdicts[target.partition("=")[0]] == "undecided"
    assert doubt in " ".join(result.to_json()["caveats"])


@pytest.mark.parametrize(
    ("end", "target", "doubt"),
    [
        ("{'unfinished': True} if table.chance(0.5) else ", "score_share.a=50%..", "not finish"),
        ("", "mean_margin=0..1", "For partners"),
    ],
)
def test_standings_that_miss_the_contest_are_not_met(own, end, target, doubt):
    source = f"""
def rules(s, table):
    table.standings({{1: {{"a": 50}}, 2: 0, 3: {{"a": 50}}, 4: 0}})
    return {end}{{"winner": [1, 3]}}
"""
    result = balance.simulate(own(source, [target], players=4), 100)
    assert result.verdicts[target.partition("=")[0]] == "undecided"
    assert doubt in " ".join(result.to_json()["caveats"])


@pytest.mark.parametrize(("function", "name"), [("play", "won_rate"), ("rules", "lost_rate")])
def test_a_figure_of_the_designers_is_never_replaced_by_a_built_in_one(own, function, name):
    source = f"""FIGURES = {{"{name}": "Mine"}}
def {function}(s, _): return {{"winner": 1, "turns": 1, "{name}": {name == "lost_rate"}}}
"""
    result = balance.simulate(own(source, [f"{name}=..50%"], players=1), 50)
    assert result.metrics[name].value == (name == "lost_rate")


@pytest.mark.parametrize(
    ("declared", "options", "cause"),
    [
        ('TARGETS = {"seat_gap": {"min": 0}, "seat_gap": {"max": 1}}', [], "'seat_gap' twice"),
        ('STRATEGY = ["rush"]', [], "Did you mean STRATEGIES"),
        ("", ["--target", "seat_gap=0.1..", "--target", "seat_gap=..0.2"], "given twice"),
    ],
)
def test_what_is_written_twice_or_nearly_is_not_dropped(cli, declared, options, cause):
    Path("mine.py").write_text(f"{declared}\ndef rules(settings, table): ...")
    refused = cli("simulate", "mine.py", *options)
    assert (refused.code, cause in refused.err) == (2, True)


def test_a_misspelt_condition_is_refused_whatever_else_is_across(folder):
    lines = 'game = "war"', "across.players = [2, 4]", 'targets."player=4".seat_gap.max = 0.1'
    Path("mine.toml").write_text("\n".join(lines))
    with pytest.raises(balance.InputError, match='Did you mean "players=4"'):
        balance.load("mine.toml", across=["seconds_per_turn=3"])


def test_no_proof_is_drawn_from_a_deck_that_a_condition_has_changed(folder):
    Path("mine.toml").write_text("""
game = "elemental"
design.counts = { A = 4, B = 3, C = 1 }
design.beats = { A = ["B"], B = ["C"], C = ["A"] }
across."counts.A" = [2]
search."counts.B" = { min = 1, max = 6 }
search."counts.C" = { min = 1, max = 6 }
search.deck_size = { min = 8, max = 8 }
targets.matchup_gap = { max = 0.01 }
""")
    run = balance.tune("mine.toml", 1, sampler="random", out="run")
    assert run.summary["failure"]["kind"] == "not found"
