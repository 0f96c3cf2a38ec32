"""One design, judged and tuned under each condition of `[across]`."""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.experiment.loading import parse_experiment
from balance.simulation.measurement import measure
from balance.stats.intervals import ALPHA
from balance.stats.streams import Stream

# The odd card favours a seat: two players need an even deck, and four a multiple of four.
ODD_DECK = """
game = "elemental"
design.pickup = "shuffled"
design.counts = { A = 5, B = 5, C = 5 }
design.beats = { A = ["B"], B = ["C"], C = ["A"] }
search.counts = { min = 3, max = "current" }
change_cost = { "counts.A" = 1, "counts.B" = 2, "counts.C" = 3 }
targets.seat_gap = { max = "2%" }
"""
# A game lasts longer by a turn for each player and lap.
LAPS = """
GAMES = 100
SETTINGS = {"players": 2, "laps": {"default": 6, "min": 1, "max": 6}}
TARGETS = {"median_turns": {"max": 10}}
def play(settings, rng):
    return {"winner": rng.randint(1, settings.players), "turns": settings.players * settings.laps}
"""
LAPS_BY_RULES = LAPS.replace("play(settings, rng):", "rules(settings, table):").replace(
    "rng.randint(1, settings.players)", "table.choose(1, list(range(1, settings.players + 1)))"
)


def saved(text, name="mine.toml"):
    Path(name).write_text(text, "utf-8")
    return name


def test_the_cheapest_fix_for_two_misses_for_four_and_across_finds_what_enumeration_does(folder):
    saved(ODD_DECK)
    suits = {2: set(), 4: set()}
    for counts, players in product(product((3, 4, 5), repeat=3), suits):
        settings = {"counts": dict(zip("ABC", counts, strict=True)), "players": players}
        result = balance.simulate(balance.load("mine.toml", settings=settings), 40_000, jobs=1)
        assert result.verdicts["seat_gap"] is not balance.Verdict.UNDECIDED
        if result.met:
            suits[players].add(counts)

    def cheapest(decks):
        return min(decks, key=lambda deck: (5 - deck[0]) + 2 * (5 - deck[1]) + 3 * (5 - deck[2]))

    def tuned(*players):
        experiment = balance.load("mine.toml", across={"players": players})
        run = balance.tune(experiment, 27, jobs=1, out=f"for-{len(players)}")
        assert run.met
        return tuple(run.summary["best"]["design"]["counts"].values())

    assert tuned(2) == cheapest(suits[2]) not in suits[4]
    assert tuned(2, 4) == cheapest(suits[2] & suits[4])


def test_each_condition_plays_the_games_that_it_would_alone_and_they_share_the_risk(cli):
    shared = (saved(ODD_DECK), "--games", 4_000, "--jobs", 1)
    both = cli("simulate", *shared, "--across", "players=3,4", "--json", "--csv", "games.csv").json
    assert [each["settings"] for each in both["across"]] == [{"players": 3}, {"players": 4}]
    assert both["across"][1]["targets"][0]["verdict"] == both["targets"][0]["verdict"] == "missed"
    assert pd.read_csv("games.csv").groupby("condition").size().tolist() == [4_000, 4_000]

    alone = balance.load("mine.toml", settings={"players": 4})
    tally = alone.game.play(alone.design, Stream(0), range(4_000))
    for name, each in measure(alone.game, alone.design, tally, ALPHA / 2).estimates.items():
        figure = both["across"][1]["metrics"][name]
        assert figure["value"] == pytest.approx(each.value)
        if figure["low"] is not None:
            assert (figure["low"], figure["high"]) == pytest.approx((each.low, each.high))


def test_a_check_fails_on_the_one_condition_that_misses_and_names_it(cli):
    check = ("simulate", saved(ODD_DECK), "--check", "--jobs", 1, "--across")
    assert cli(*check, "players=3,5").code == 0
    result = cli(*check, "players=3..5")
    assert result.code == 1
    assert "With 4 players the game misses its target for seat gap." in result.out
    assert re.search(r"seat_gap +at most 2% +\S+ met +\S+ missed +\S+ met", result.out)


def test_when_all_is_met_the_closest_call_is_told_in_words(cli):
    text = (
        'game = "war"\ndesign.ranks = 3\nacross.war_size = [0, 3]\ntargets.median_turns.max = 900'
    )
    told = cli("simulate", saved(text), "--games", 300, "--jobs", 1).out
    assert "With war_size 0 the game runs longest" in " ".join(told.split())


def test_a_condition_replaces_adds_and_drops_bands_and_survives_an_export(folder):
    own = """
    across = { players = [2, 3, 4], war_size = [0, 1] }
    targets.median_first_out_minutes = { min = 1 }
    targets."players=4" = { seat_gap = { max = 0.1 }, mean_turns = { max = 50 } }
    targets."war_size=1 players=3" = { seat_gap = "off" }
    """
    experiment = balance.load(saved(ODD_DECK + own))
    bands = {each.metric: each.max or each.min for each in experiment.targets}
    assert {name: band for name, band in bands.items() if "war_size=1" in name} == {
        "seat_gap when players=2 war_size=1": 0.02,
        "median_first_out_minutes when players=3 war_size=1": 1,
        "seat_gap when players=4 war_size=1": 0.1,
        "median_first_out_minutes when players=4 war_size=1": 1,
        "mean_turns when players=4 war_size=1": 50,
    }
    assert bands["seat_gap when players=3 war_size=0"] == 0.02
    assert parse_experiment(balance.export(experiment), "copy").targets == experiment.targets
    one = balance.load("mine.toml", settings=["players=4", "war_size=0"], targets=["seat_gap=..5%"])
    assert [each.max for each in one.targets] == [0.05, None, 50]


@pytest.mark.parametrize(("header", "keeps"), [("", True), ("[targets]\n", False)])
def test_a_band_for_one_condition_leaves_the_games_own_targets_standing(folder, header, keeps):
    own = '[targets."players=3"]\nmean_turns = { max = 50 }'
    experiment = balance.load(saved(f'game = "elemental"\nacross.players = [2, 3]\n{header}{own}'))
    names = {each.metric for each in experiment.targets}
    assert "mean_turns when players=3" in names
    assert ("matchup_gap when players=2" in names) is keeps
    assert parse_experiment(balance.export(experiment), "copy").targets == experiment.targets


def test_a_deck_too_small_for_one_condition_meets_nothing():
    text = ODD_DECK.replace("targets.seat_gap = { max", 'targets."seat_win_rate.*" = { min')
    experiment = parse_experiment(text + "across.players = [2, 6]", "test")
    for counts, playable in ((4, 4, 4), True), ((2, 2, 1), False):
        design = replace(experiment.design, counts=counts)
        tally = experiment.judge.play(design, Stream(0), range(2_000))
        assert measure(experiment.judge, design, tally).meets(experiment.targets) == playable


@pytest.mark.parametrize("source", [LAPS, LAPS_BY_RULES], ids=["play", "rules"])
def test_a_users_game_is_tuned_for_its_largest_table_and_the_run_says_so(cli, source):
    quick = ["--set", "lineup=random", "--set", "learner_training=200"] * (source is LAPS_BY_RULES)
    tune = ("tune", saved(source, "laps.py"), "--across", "players=2..4", "--jobs", 1, *quick)
    result = cli(*tune, "--out", "run")
    assert result.code == 0, result.err
    assert re.search(r"median_turns +at most 10 +4 met +6 met +8 met", result.out)
    summary = cli("report", "run", "--json").json
    assert summary["best"]["design"]["laps"] == 2
    before = [each["metrics"]["median_turns"]["value"] for each in summary["baseline"]["across"]]
    assert before == [12, 18, 24]
    page = Path("run/report.html").read_text("utf-8")
    assert "With 4 players the game" in page
    assert re.search(r"Under each condition.*players=2.*was 12", page, re.S)
    assert len(cli("simulate", "run", "--json", "--jobs", 1).json["across"]) == 3


def test_a_failure_asks_what_dropping_a_target_under_every_condition_would_buy(cli):
    tune = ("tune", saved(LAPS, "laps.py"), "--across", "players=2,4", "--jobs", 1)
    result = cli(*tune, "--target", "median_turns=..1", "--target", "seat_gap=..30%")
    assert result.code == 1
    assert (
        "Drop the target on median_turns: the rest are met at cost 0, with median_turns 12, "
        "with 2 players; median_turns 24, with 4 players"
    ) in result.out


def test_a_condition_of_pit_is_a_lineup(cli):
    lineups = "lineup=[basic,basic,shark],[caller,answerer,caller,answerer]"
    targets = ("--target", "style_gap=..1%")
    result = cli("simulate", "pit", "--across", lineups, *targets, "--games", 40, "--json").json
    three, four = result["across"]
    assert three["settings"] == {"lineup": ["basic", "basic", "shark"]}
    assert ["seat_win_rate.4" in each["metrics"] for each in (three, four)] == [False, True]
    assert three["targets"][0] == result["targets"][0]
    assert three["targets"][0]["verdict"] == "missed"


def test_wars_model_predicts_each_condition_from_its_own_rules():
    slow = balance.load("elemental", settings={"war_size": 0}, across={"seconds_per_turn": [5, 10]})
    guide = slow.judge.guide(slow.space, slow.targets)
    home = tuple(knob.home for knob in slow.space.knobs)
    by_size, by_share = guide._under_rules_of(home).trends.predictions()
    names = [each.metric for each in slow.targets if each.metric.family != "matchup_gap"]
    five, ten = (names.index(f"median_minutes when seconds_per_turn={each}") for each in (5, 10))
    logarithms = by_size[:, 76] + by_share[:, 128]
    assert logarithms[ten] - logarithms[five] == pytest.approx(0.693, abs=0.001)


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ("across.war_size = [0, 1]\nsearch.war_size = true", "", "cannot also change war_size"),
        ("", "--across war_size=0,1", "across.war_size: is a condition"),
        ("", "--across counts.Fire=3,4", "cannot also change counts.Fire"),
        ("across.playrs = [2, 3]", "", 'Did you mean "players"'),
        ("", "--across counts.Fyre=2..4", 'unknown type "Fyre"'),
        ('across.players = [2, "three"]', "", "under players=three, must be a whole number"),
        ("across.players = 3", "", "must list one or more values"),
        ("across.players = []", "", "must list one or more values"),
        ("", "--across players=2..7", "across.players: under players=7, must be at most 6"),
        ("", "--across players=2..6 --across max_turns=7..9", "at most 12 combinations"),
        ("", "--across deal=all --across players=2 --across players=3", "players: is given twice"),
        ("design.hand_sizes = [38, 38]", "--across players=2,3", "hand_sizes: under players=3"),
        ('targets."players=4".seat_gap.max = 0.1', "", "there is no [across]"),
        ('across.players = [2]\ntargets."players=4".seat_gap.max = 0.1', "", "unknown condition"),
        ("[targets.players=4]", "", 'in quotes: [targets."players=4"]'),
        (
            'across.players = [2]\ntargets."players=2".median_first_out_minutes.min = 1',
            "",
            "under players=2, unknown metric",
        ),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(cli, folder, lines, options, message):
    result = cli("tune", saved(f'game = "elemental"\n{lines}'), *options.split())
    assert (result.code, len(list(folder.iterdir()))) == (2, 1)
    assert message in result.err


def test_a_condition_that_would_undo_a_searched_change_is_refused(cli):
    saved('game = "war"\nacross.copies = [2, 3]\nsearch.counts = { min = 1, max = 4 }')
    result = cli("tune", "mine.toml")
    assert (result.code, "cannot also change counts." in result.err) == (2, True)
