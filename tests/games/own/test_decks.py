"""Constructed decks: their sheet, legal decks, the best of them, and the pool's metrics."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest

import balance
from balance.games.own.deck_building import Builder
from balance.games.own.measures import pool
from balance.search.outcome import SearchOptions
from balance.stats.tally import Tally
from balance.table.rows import Row
from benchmarks.suite.searching import own_trials, problem_of

# Each seat scores its whole deck and a die, so the best deck is known.
GAME = """
SHEETS = {{
    "pool": {{"file": "pool.csv", "tune": {{"power": {{"min": 0, "max": 9}}}}}},
    "decks": {{"file": "decks.csv", "decks_of": "pool", "size": 8, "copies": 2}},
}}
GAMES = 300
def score(cards, settings): return {score}
def rules(settings, table):
    sums = [score(table.factions[at].cards, settings) + table.roll(80) for at in (1, 2)]
    return {{"winner": None if sums[0] == sums[1] else sums.index(max(sums)) + 1}}
{more}
"""
SUM = "sum(card.power for card in cards)"
POWERS = dict(zip("ABCDEFGHIJKL", [9, 8, 8, 7, 3, 3, 3, 2, 2, 1, 1, 0], strict=True))
POOL = "Name,Power,Colour\n" + "".join(
    f"{n},{p},{at % 3}\n" for at, (n, p) in enumerate(POWERS.items())
)
LISTS = {"Red": {"A": 2, "D": 2, "G": 2, "J": 2}, "Blue": {"B": 2, "E": 2, "H": 2, "D": 1, "K": 1}}
LONG = "Deck,Card,Qty\n" + "".join(f"{d},{c},{n}\n" for d in LISTS for c, n in LISTS[d].items())
GRID = "Card,Red,Blue\nA,2,\nB,,2\nD,2,1\nE,-,2\nG,2,0\nH,,2\nJ,2,\nK,,1\n"
TWO_COLOURS = "def legal(cards, settings): return len({card.colour for card in cards}) <= 2"


@pytest.fixture
def game(folder, monkeypatch):
    for name in "FRESH_GAMES", "FRESH_DEALS":
        monkeypatch.setattr(f"balance.auditing.best_deck.{name}", 150)
    monkeypatch.setattr("balance.auditing.best_deck.DEALS_TO_TRY_A_PAIR", 5)

    def write(score=SUM, more="", decks=LONG, edit=("", "")):
        Path("mine.py").write_text(GAME.format(score=score, more=more).replace(*edit))
        Path("pool.csv").write_text(POOL)
        Path("decks.csv").write_text(decks)
        return "mine.py"

    return write


def lists_of(source):
    decks = balance.load(source).game.declaration.decks.lists.decks
    return {name: deck.copies for name, deck in decks.items()}


@pytest.mark.parametrize(
    "decks",
    [
        LONG,
        GRID,
        "My decks\n\n" + LONG.replace(",", ";").replace("Red;A", " Red ;a").replace(";2", ";2x"),
        LONG.replace("Red,", ",").replace(",A,", "Red,A,") + "Blue,Total,8\n",
        "Card,Deck\n" + "".join(f"{c},{d}\n" * n for d in LISTS for c, n in LISTS[d].items()),
        GRID.replace("\n", ",note\n").replace("Blue,note", "Blue,Remarks") + "Total,8,8\n",
        GRID.replace("\n", ",1\n").replace("Blue,1", "Blue,Cost"),
        GRID.replace("Blue\n", "Blue\n,-,-\n"),
        GRID.replace("Blue\n", "Blue\n,copies,copies\n"),
    ],
    ids=["long", "grid", "untidy", "named once", "a copy", "remarks", "a stat", "dashes", "units"],
)
def test_each_layout_gives_the_same_decks(game, decks):
    assert lists_of(game(decks=decks)) == LISTS


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"decks": LONG.replace("Red,G", "Red,Gx")}, 'decks.csv: cell B4: unknown card "Gx"'),
        ({"decks": GRID.replace("K,", "Q,")}, 'decks.csv: cell A9: unknown card "Q"'),
        ({"decks": GRID.replace("A,2,", "Q,2x,-")}, 'cell A2: unknown card "Q"'),
        ({"decks": GRID.replace("Blue", "red")}, 'cell C1: "red" heads two columns'),
        ({"decks": GRID.replace("A,2", "A,3")}, 'cell B2: "Red" has 3 of "A", and 2 is the most'),
        ({"decks": GRID.replace("A,2", "A,1")}, 'cell B1: "Red" has 7 cards, and a deck has 8'),
        ({"decks": GRID.replace("A,2", "A,two")}, 'cell B2: "two" is not a number of copies'),
        ({"decks": LONG.replace("Qty", "Sleeves")}, 'cell C1: if "Sleeves" holds the quantities'),
        ({"decks": "one,two\n1,2\n"}, "found no decks"),
        ({"edit": ('"size": 8', '"size": 30')}, "no deck can be legal: it needs 30 cards"),
        ({"edit": ('of": "pool', 'of": "poll')}, 'Did you mean "pool"'),
        ({"more": TWO_COLOURS.replace("2", "1")}, 'cell A6: "Blue" is refused by your function'),
    ],
)
def test_a_fault_is_refused_with_its_cause(game, cli, given, message):
    refused = cli("decks", game(**given))
    assert refused.code == 2
    assert message in refused.err


def test_a_game_with_no_decks_is_told_how_to_have_them(cli):
    refused = cli("decks", "war")
    assert (refused.code, "decks_of" in refused.err) == (2, True)


@pytest.mark.parametrize(
    "legal",
    [
        lambda cards: len({card.colour for card in cards}) <= 2,
        lambda cards: sum(card.power for card in cards) <= 40,
        lambda cards: len(cards) == 8 and sum(card.power < 4 for card in cards) >= 4,
        lambda cards: cards[7] and len({card.colour for card in cards}) <= 2,
    ],
    ids=["colours", "a budget", "a minimum", "whole decks only"],
)
def test_random_decks_are_legal_and_varied(game, legal):
    rows = {n: Row(n, {"power": p, "colour": at % 3}) for at, (n, p) in enumerate(POWERS.items())}
    builder, rng = Builder(balance.load(game()).game.declaration.decks, rows, legal), Random(0)
    decks = [builder.row(builder.random(rng)).cards for _ in range(100)]
    assert all(legal(e) and len(e) == 8 and max(Counter(e).values()) <= 2 for e in decks)
    assert {card for each in decks for card in each} == {*POWERS}


def test_where_cards_add_up_the_best_are_found_and_can_join_the_sheet(game, cli):
    found = cli("decks", game(), "--games", 4_000, "--json", "--csv", "best.csv").json
    assert (found["best"]["cards"], found["combos"]) == (dict.fromkeys("ABCD", 2), [])
    # Two of A beat two average cards by 10.4 on a d80, which is about 12 points.
    assert found["metrics"]["card_value.A"]["low"] < 0.12 < found["metrics"]["card_value.A"]["high"]
    Path("decks.csv").write_text(LONG + Path("best.csv").read_text())
    assert lists_of("mine.py") == {**LISTS, "Best": dict.fromkeys("ABCD", 2)}


def test_single_copies_are_found_within_two_colours(game):
    source = game("sum(card.power + 7 for card in set(cards))", TWO_COLOURS)
    best = balance.decks(source, 4_000).best
    assert len(best) >= 7
    assert len({[*POWERS].index(card) % 3 for card in best}) == 2


def test_a_combo_is_named_and_is_a_target_that_a_cell_mends(game):
    source = game(SUM + ' + 8 * settings.pool["E"].power * ("K" in cards and "L" in cards)')
    found = balance.decks(source, 3_000)
    assert list(found.combos) == [("K", "L")]
    balance.write_page(found, "decks.html")
    assert "K and L add" in Path("decks.html").read_text("utf-8")
    targets = {"seat_gap": None, "combo_gain": "..25%", "card_value.A": "..30%"}
    for power, met in (3, False), (0, True):
        design = balance.load(source, settings={"pool.E.power": power}, targets=targets)
        assert balance.simulate(design, 1_200, check=True).met is met


def test_the_search_of_a_large_pool_begins_with_the_card_at_fault(game):
    source = game(SUM + ' + 30 * ("K" in cards)')
    Path("pool.csv").write_text(POOL + "".join(f"{name},3,0\n" for name in "MNOPQRSTU"))
    design = balance.load(source, targets={"seat_gap": None, "card_value.K": "..5%"})
    trials, knobs = own_trials(problem_of(design, 0), SearchOptions(3)), design.space.knobs
    moved = {knob.name for at, knob in enumerate(knobs) for e in trials if e.point[at] != knob.home}
    assert "pool.K.power" in moved
    assert len(moved) <= 2  # a repeat gives way to the cheapest untried design


def test_the_greatest_gain_blames_its_own_pair(game):
    metric = pool.combo_gain(balance.load(game()).game.declaration.decks)
    parts = pool.gain_parts([{(0, 1): 0, (10, 11): 1}, {(10, 11): 1, (2, 3): -1}])
    assert metric.culprits(Tally(2, parts)) == ["card_value.K", "card_value.L"]


def test_one_core_and_two_find_the_same(game):
    assert balance.decks(game(), 500).to_json() == balance.decks("mine.py", 500, jobs=1).to_json()


def test_rules_may_change_their_list_of_cards(game):
    assert balance.simulate(game("cards.pop().power + 0 * cards[6].power"), 50).games == 50
