import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.base.errors import InputError
from balance.experiment.overrides import amended
from balance.games.war.design import Pickup, ladder, rank_names
from balance.games.war.game import ELEMENTAL, WAR


def counts_after(game, settings, table=None):
    return game.dump(amended(game, game.parse(table or {}), settings))["counts"]


def test_the_default_decks():
    war, elemental = WAR.parse({}), ELEMENTAL.parse({})
    assert (war.types[0], war.types[-1], war.counts) == ("2", "A", (4,) * 13)
    assert (war.war_size, war.pickup, war.beats) == (3, Pickup.RESERVE, ladder(13))
    assert (elemental.cards, len(elemental.beats)) == (76, 14)
    assert (elemental.war_size, elemental.pickup) == (0, Pickup.TABLE_ORDER)


def test_ranks_are_the_top_of_a_standard_deck_or_else_numbered():
    assert rank_names(3) == ("Q", "K", "A")
    assert rank_names(14) == tuple(map(str, range(1, 15)))


def test_ranks_and_copies_are_short_for_counts():
    assert WAR.parse({"ranks": 2, "copies": 3}) == WAR.parse({"counts": {"K": 3, "A": 3}})
    assert "ranks" not in WAR.dump(WAR.parse({"ranks": 2}))


def test_default_types_keep_their_matchups():
    design = ELEMENTAL.parse({"counts": {"Fire": 3, "Water": 0, "Grass": 2}})
    beats = {"Fire": ["Grass"], "Water": ["Fire"], "Grass": ["Water"]}
    assert ELEMENTAL.dump(design)["beats"] == beats


def test_a_beats_table_replaces_the_default_one():
    assert ELEMENTAL.parse({"beats": {"Fire": ["Fighting"]}}).beats == {(1, 0)}


def test_dealt_is_kept_by_seat_and_type():
    design = WAR.parse({"ranks": 2, "dealt": [{"A": 3}, {"K": 1}]})
    assert design.dealt == ((0, 3), (1, 0))
    assert WAR.parse(WAR.dump(design)) == design
    assert WAR.parse({"dealt": [{}, {"A": 0}]}) == WAR.parse({})


@pytest.mark.parametrize(
    ("game", "table", "message"),
    [
        (WAR, {"beats": {}}, 'unknown key "beats"'),
        (WAR, {"ranks": 3, "counts": {"A": 4}}, "not both"),
        (WAR, {"ranks": 128, "copies": 8}, "at most 1,000 cards, not 1,024"),
        (WAR, {"ranks": 129}, "design.ranks: must be at most 128"),
        (WAR, {"counts": {str(n): 1 for n in range(129)}}, "at most 128 types"),
        (WAR, {"counts": {"A": 2}, "players": 3}, "3 players need a card each"),
        (WAR, {"counts": {"a\x1b[2J": 2}}, "control character"),
        (WAR, {"counts": {" ": 2}}, "needs a name"),
        (WAR, {"players": 7}, "design.players: must be at most 6"),
        (WAR, {"seconds_per_turn": 0}, "must be more than 0"),
        (WAR, {"dealt": [{"A": 1}]}, "each of the 2 seats"),
        (WAR, {"dealt": [{"A": 3}, {"A": 2}]}, "deals 5 A, but the deck has 4"),
        (WAR, {"dealt": [{}, {"Ace": 1}]}, 'design.dealt.2.Ace: unknown type "Ace"'),
        (WAR, {"counts": {"A": 3}, "dealt": [{}, {"A": 2}]}, "seat 2, whose share is 1"),
        (WAR, {"counts": {"A": 3}, "deal": "even", "dealt": [{"A": 2}, {}]}, "share is 1"),
        (ELEMENTAL, {"ranks": 3}, 'unknown key "ranks"'),
        (ELEMENTAL, {"counts": {"Fire": 2, "Ice": 2}}, "needs a beats table"),
        (ELEMENTAL, {"beats": {"Fire": "Grass"}}, "design.beats.Fire: must be a list"),
    ],
)
def test_a_design_that_cannot_be_played_is_refused(game, table, message):
    with pytest.raises(InputError) as caught:
        game.parse(table)
    assert message in str(caught.value)


def test_setting_ranks_keeps_each_count():
    assert counts_after(WAR, {"ranks": 2}, {"counts": {"Q": 1, "K": 2, "A": 3}}) == {"K": 2, "A": 3}
    assert counts_after(WAR, {"ranks": 2}, {"ranks": 1, "copies": 5}) == {"K": 5, "A": 5}


def test_whole_entries_are_set_before_single_types():
    assert counts_after(WAR, {"counts.A": 1, "copies": 6, "ranks": 2}) == {"K": 6, "A": 1}


def test_setting_counts_drops_the_matchups_of_types_that_go():
    design = amended(ELEMENTAL, ELEMENTAL.parse({}), {"counts": {"Fire": 2, "Grass": 2}})
    assert design.beats == {(0, 1)}


def test_a_type_that_only_ties_gets_a_warning():
    design = ELEMENTAL.parse({"counts": {"Fire": 2, "Grass": 2, "Lightning": 2, "Water": 0}})
    assert [warning.split()[0] for warning in ELEMENTAL.warnings(design)] == ["Lightning"]


NAMES = st.sampled_from(["Fire", "Grass", "A", "K", ""])
VALUES = st.recursive(
    st.integers(-1, 5) | st.floats() | st.booleans() | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)
KEYS = st.sampled_from(
    ["counts", "beats", "dealt", "ranks", "copies", "pickup", "counts.A", "beats.Fire", "deal.x"]
)


@settings(deadline=None, max_examples=300, derandomize=True)
@given(st.sampled_from([WAR, ELEMENTAL]), st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_settings_give_a_sound_design_or_a_message(game, changes):
    try:
        design = amended(game, game.parse({}), changes)
    except InputError as error:
        assert error.key.startswith("design")
    else:
        assert game.parse(game.dump(design)) == design
