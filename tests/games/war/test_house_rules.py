"""Uneven deals, jokers, upsets and wars by rank, from the table to the printed rules."""

import math

import pytest

import balance
from balance.base.errors import InputError
from balance.experiment.loading import load_experiment
from balance.experiment.overrides import amended
from balance.exports.box import Selection, box_of
from balance.exports.printed.deck import deck_of
from balance.games.war.game import ELEMENTAL, WAR
from balance.games.war.search.guide.trends import PRIOR_SPREAD, SHARES, Trends
from balance.search.learning.terms import amounts_of
from balance.space.moves import home
from balance.stats.streams import Stream
from tests.games.war.test_space import point_with, space_of, values

ALL = {"jokers": 2, "upsets": [["2", "A"]], "hand_sizes": [20, 34], "war_size": "rank"}


def told(table, *hands):
    return WAR.replay(WAR.parse(table), Stream(0), 0, [hand.split() for hand in hands]).log["text"]


def test_they_are_written_only_when_they_are_on():
    assert not WAR.dump(WAR.parse({})).keys() & {"jokers", "upsets", "hand_sizes"}
    table = WAR.dump(WAR.parse(ALL))
    assert table.items() >= ALL.items()
    assert WAR.parse(table) == WAR.parse(ALL | {"upsets": [[2, "A"], ["2", "A"]]})


def test_sure_cards_count_toward_an_uneven_deal():
    design = WAR.parse({"hand_sizes": [5, 49], "jokers": 2, "dealt": [{"Joker": 2}, {}]})
    first, second = WAR.replay(design, Stream(0), 0, None).facts["hands"]
    assert (len(first), first.count("Joker"), len(second)) == (5, 2, 49)


def test_a_joker_beats_an_ace_and_an_upset_turns_one_matchup():
    assert told(ALL, "joker", "A")[0].startswith("Joker v A: seat 1 takes 2")
    assert told(ALL, "2", "A")[0].startswith("2 v A: an upset; seat 1 takes 2")
    assert told(ALL, "2", "K")[0].startswith("2 v K: seat 2 takes 2")


@pytest.mark.parametrize(
    ("rank", "size"), [("2", 2), ("10", 10), ("J", 10), ("K", 10), ("A", 11), ("Joker", 11)]
)
def test_a_war_by_rank_is_as_large_as_the_tied_cards_show(rank, size):
    turns = told(ALL, rank + " 5" * 12, rank + " 4" * 12)
    assert turns[1].startswith(f"{size} each face down, then 5 v 4: seat 1 takes {2 * size + 4}")


def test_where_every_card_is_beaten_the_highest_sets_the_size():
    turns = told(ALL, "2" + " 5" * 12, "K" + " 4" * 12, "A" + " 3" * 12)
    assert turns[1].startswith("11 each face down")


@pytest.mark.parametrize(
    ("game", "table", "message"),
    [
        (WAR, {"hand_sizes": [20, 30]}, "add up to the deck's 52 cards, not 50"),
        (WAR, {"hand_sizes": [20, 32], "jokers": 2}, "deck's 54 cards, not 52"),
        (WAR, {"hand_sizes": [20, 20, 12]}, "each of the 2 players, not 3"),
        (WAR, {"hand_sizes": [0, 52]}, "design.hand_sizes.1: must be at least 1"),
        (WAR, {"hand_sizes": [3, 49], "dealt": [{"A": 4}, {}]}, "whose share is 3"),
        (WAR, {"jokers": -1}, "design.jokers: must be at least 0"),
        (WAR, {"jokers": 949}, "at most 1,000 cards"),
        (WAR, {"jokers": 1, "ranks": 128, "copies": 1}, "at most 128 types"),
        (WAR, {"jokers": 1, "counts": {"A": 2, "Joker": 1}}, "not both"),
        (WAR, {"jokers": 2, "counts": {}}, "needs a rank"),
        (WAR, {"upsets": [["A", "2"]]}, "A beats 2 anyway"),
        (WAR, {"upsets": [["2", "2"]]}, "2 cannot beat itself"),
        (WAR, {"upsets": [["2", "Joker"]]}, 'unknown rank "Joker"'),
        (WAR, {"upsets": [["2", "3", "4"]]}, "must list at most 2"),
        (WAR, {"upsets": ["2", "A"]}, "must be a list of pairs, such as"),
        (WAR, {"war_size": "ranks"}, 'Did you mean "rank"'),
        (WAR, {"war_size": -1}, "must be at least 0"),
        (WAR, {"war_size": "rank", "counts": {"7": 2, "Knight": 2}}, 'not "Knight"'),
        (ELEMENTAL, {"war_size": "rank"}, "is for classic War"),
        (ELEMENTAL, {"jokers": 2}, "is for classic War; here, add a type"),
        (ELEMENTAL, {"upsets": []}, "is for classic War; here, change beats"),
    ],
)
def test_a_house_rule_that_cannot_be_played_is_refused(game, table, message):
    with pytest.raises(InputError) as caught:
        game.parse(table)
    assert message in str(caught.value)


def test_other_ranks_leave_the_jokers_alone_and_take_their_upsets_with_them():
    design = WAR.parse({"jokers": 2, "upsets": [["2", "A"], ["K", "Joker"]]})
    smaller = amended(WAR, design, {"ranks": 2, "copies": 5})
    assert (smaller.counts, smaller.upsets) == ((5, 5, 2), [("K", "Joker")])
    assert amended(WAR, design, {"jokers": 0}).upsets == [("2", "A")]


def test_a_count_of_jokers_is_sent_to_its_own_key():
    with pytest.raises(InputError, match="is set by jokers"):
        amended(WAR, WAR.parse({"jokers": 2}), {"counts.Joker": 3})


@pytest.mark.parametrize(
    "table",
    [{"hand_sizes": [30, 46]}, {"hand_sizes": [12, 64]}, {"hand_sizes": [8, 8, 60], "players": 3}],
)
@pytest.mark.parametrize("metric", ["mean_turns", "median_turns", "p90_turns"])
def test_wars_model_foresees_that_an_uneven_deal_shortens_games(table, metric):
    experiment = balance.load("elemental", settings=table, targets={metric: {"max": 1}})
    design, targets = experiment.design, [t for t in experiment.targets if t.metric == metric]
    by_size, by_share = Trends(design, targets).predictions()
    foreseen = by_size[0, design.cards] + by_share[0, round(design.decisive_share * SHARES)]
    measured = balance.simulate(experiment, 10_000, jobs=1).metrics[metric].value
    # The model expects its formulas to be off by this much, and corrects them from the trials.
    assert foreseen == pytest.approx(math.log(measured), abs=PRIOR_SPREAD)


@pytest.mark.parametrize(
    ("design", "search", "conditions", "guided"),
    [
        ("jokers = 2", "war_size = [1, 3]", {}, True),
        ('war_size = "rank"', "", {}, False),
        ("", 'war_size = [3, "rank"]', {}, False),
        ("", "", {"ranked": {"war_size": "rank"}}, False),
        ("", "jokers = true", {}, False),
        ("", 'upsets = [["2", "A"]]', {}, False),
    ],
)
def test_wars_model_stands_aside_for_rules_that_it_does_not_know(
    design, search, conditions, guided
):
    space = space_of(f"[design]\n{design}\n[search]\ncounts = true\n{search}", "war")
    assert (WAR.guide(space, [], conditions) is not None) == guided


def test_the_printed_rules_and_cards_tell_them():
    design = WAR.parse(ALL)
    rules = " ".join(sentence for each in WAR.rule_sheet(design).values() for sentence in each)
    for words in (
        "20 cards to seat 1 and 34 cards to seat 2",
        "Jokers are the highest rank",
        "except that 2 beats A",
        "(10 for J, Q and K; 11 for A and Joker)",
    ):
        assert words in rules
        assert words in " ".join(WAR.assumptions(design))
    deck = deck_of(box_of(load_experiment("war", ALL), Selection(), None), [])
    assert (deck.cards[0].beats, deck.cards[-1].qty) == (("A",), 2)
    assert [deck.emblems[name].label for name in ("2", "Joker")] == ["2", "Jk"]


SEARCH = """
[search]
ranks = { min = 6 }
jokers = true
war_size = [3, "rank"]
upsets = [["2", "A"], ["K", "Joker"]]
hand_sizes = [[26, 26], [20, 32]]
"""


@pytest.mark.parametrize(
    ("changed", "cost", "texts"),
    [
        ({}, 0, []),
        ({"jokers": 2, "ranks": 12}, 6, ["Take out 4 of rank 2", "Put in 2 jokers"]),
        ({"upsets.2 over A": True}, 3, ["2 now beats A"]),
        ({"upsets.K over Joker": True, "jokers": 1}, 4, ["Put in 1 joker", "K now beats Joker"]),
        ({"war_size": "rank"}, 2, ["Change the war size from 3 to the tied rank"]),
        ({"hand_sizes": "20 + 32"}, 2, ["Change the hand sizes from even to 20 + 32"]),
    ],
)
def test_each_has_its_price_and_its_words_in_a_search(changed, cost, texts):
    space = space_of(SEARCH, "war")
    point = point_with(space, changed)
    design = space.design(point)
    assert (space.cost(point), space.breaches(point)) == (cost, 0)
    assert [change.text for change in space.changes(design)] == texts
    assert WAR.parse(WAR.dump(design)) == design


def test_a_search_keeps_the_deck_that_fixed_rules_need():
    for rule in ("hand_sizes=[20, 32]", 'upsets=[["2", "A"]]'):
        space = load_experiment("war", [rule]).space
        assert not space.breaches(home(space.knobs))
        assert space.breaches(point_with(space, {"ranks": 12}))


def test_a_range_of_war_sizes_keeps_todays_war_by_rank():
    space = space_of('design.war_size = "rank"\n[search]\nwar_size = { max = 2 }', "war")
    assert values(space, "war_size") == [0, 1, 2, "rank"]
    assert space.cost(home(space.knobs)) == 0
    assert amounts_of(space.knobs[0]) is None
    with pytest.raises(InputError, match="list the sizes"):
        space_of('[search]\nwar_size = { max = "rank" }', "war")


def test_a_search_finds_the_handicap_that_offsets_the_aces(tmp_path):
    file = tmp_path / "handicap.toml"
    file.write_text("""
        game = "war"
        design = { ranks = 4, dealt = [{ A = 3 }, {}] }
        search.hand_sizes = [[8, 8], [12, 4], [3, 13]]
        targets."seat_win_rate.1" = { max = 0.7 }
    """)
    run = balance.tune(balance.load(file), trials=10, jobs=1, out=tmp_path / "run")
    assert run.best.design.hand_sizes == (3, 13)
