import pytest

from balance.base.errors import InputError
from balance.experiment.loading import load_experiment, parse_experiment
from balance.search.parameters import point_of, settings
from balance.space.moves import first_allowed, home


def space_of(text, game="elemental"):
    return parse_experiment(f'game = "{game}"\n{text}', "test").space


def point_with(space, changed):
    return point_of(space.knobs, settings(space.knobs, home(space.knobs)) | changed)


def values(space, name):
    return list(next(knob.values for knob in space.knobs if knob.name == name))


def test_seven_of_each_costs_twenty():
    space = space_of("")
    point = point_with(space, {f"counts.{name}": 7 for name in space.start.types})
    assert (space.cost(point), space.breaches(point)) == (20, 0)
    assert "Take out 6 Fire" in [change.text for change in space.changes(space.design(point))]


@pytest.mark.parametrize(
    ("changed", "cost", "text"),
    [
        ({"counts.Metal": 9}, 2, "Put in 2 Metal"),
        ({"war_size": 2}, 4, "Change the war size from 0 to 2"),
        ({"beats.Fire vs Grass": "tie"}, 3, "Fire no longer beats Grass: they tie"),
        ({"beats.Water vs Metal": "Metal wins"}, 3, "Metal now beats Water instead of tying"),
    ],
)
def test_each_change_has_its_price_and_its_words(changed, cost, text):
    space = space_of("")
    point = point_with(space, changed)
    assert space.cost(point) == cost
    assert [change.text for change in space.changes(space.design(point))] == [text]


def test_prices_can_be_overridden():
    space = space_of('[change_cost]\ncounts = 0.1\n"counts.Fire" = 5')
    assert space.cost(point_with(space, {"counts.Fire": 12, "counts.Water": 9})) == 5.3


def test_ranks_and_copies_cost_the_cards_that_they_move():
    space = space_of("[search]\nranks = { min = 6, max = 13 }\ncopies = { max = 6 }", "war")
    point = point_with(space, {"ranks": 8, "copies": 5})
    assert space.design(point).types == ("7", "8", "9", "10", "J", "Q", "K", "A")
    assert space.cost(point) == 5 * 4 + 8


def test_a_narrower_limit_keeps_the_rest_of_the_general_one():
    space = space_of('[search]\ncounts = { min = 4, max = 16 }\n"counts.Fire" = { max = 13 }')
    assert values(space, "counts.Fire") == list(range(4, 14))
    assert values(space, "counts.Water") == list(range(4, 17))


def test_a_max_of_current_only_takes_cards_out():
    space = space_of('[search]\ncounts = { min = 4, max = "current", step = 2 }')
    assert values(space, "counts.Fire") == [5, 7, 9, 11, 13]


def test_reversals_are_open_only_when_listed_and_locked_pairs_never():
    assert values(space_of(""), "beats.Fire vs Grass") == ["Fire wins", "tie"]
    space = space_of('[search]\nbeats = { allow = ["reverse"], locked = [["Water", "Fire"]] }')
    assert values(space, "beats.Fire vs Grass") == ["Fire wins", "Grass wins"]
    assert len(space.knobs) == len(space.start.beats) - 1


def test_only_and_never_list_new_matchups_winner_first():
    only = space_of('[search]\nbeats = { only = [["Metal", "Water"], ["Fire", "Grass"]] }')
    assert values(only, "beats.Water vs Metal") == ["tie", "Metal wins"]
    assert len(only.knobs) == 1
    never = space_of('[search]\nbeats = { never = [["Metal", "Water"]] }')
    assert values(never, "beats.Water vs Metal") == ["tie", "Water wins"]
    assert len(never.knobs) == len(space_of("").pairs)


def test_only_leaves_other_matchups_alone_unless_allow_opens_them():
    lists = '[search.beats]\nonly = [["Metal", "Water"]]\n'
    space = space_of(lists + 'allow = ["add", "remove"]')
    assert values(space, "beats.Fire vs Grass") == ["Fire wins", "tie"]
    (unlisted,) = (each for each in space_of(lists).looser_limits() if each.key == "beats.only")
    assert unlisted.entries["beats"]["allow"] == ["add"]


def test_a_reversal_must_be_both_approved_and_allowed():
    lists = '[search.beats]\nonly = [["Grass", "Fire"]]\n'
    closed = space_of(lists)
    assert not closed.knobs
    assert any('"reverse": Grass beats Fire' in line for line in closed.limits())
    space = space_of(lists + 'allow = ["reverse"]')
    assert [knob.values for knob in space.knobs] == [["Fire wins", "Grass wins"]]


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ('only = [["Metl", "Water"]]', 'only: unknown type "Metl". Did you mean "Metal"'),
        ('never = [["Metal", "Ice"]]', 'never: unknown type "Ice"'),
        ('only = [["Metal", "Water"]], never = [["Metal", "Water"]]', "never forbids it"),
        ('only = [["Metal", "Water"]], locked = [["Water", "Metal"]]', "pair is locked"),
        ('only = [["Metal", "Water"]], allow = ["remove"]', 'neither "add" nor "reverse"'),
    ],
)
def test_lists_that_make_no_sense_are_refused(lists, cause):
    with pytest.raises(InputError, match=cause):
        space_of(f"[search]\nbeats = {{ {lists} }}")


def test_a_type_that_beats_nothing_breaches_the_limits():
    space = space_of("")
    assert space.breaches(point_with(space, {"beats.Psychic vs Metal": "tie"})) == 1


def test_a_setting_is_left_fixed():
    space = load_experiment("elemental", ["war_size=2", "counts.Fire=9"]).space
    names = {knob.name for knob in space.knobs}
    assert "counts.Water" in names
    assert not names & {"war_size", "counts.Fire"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[search]\ncounts = { min = 4, max = 16 }\ndeck_size = { min = 200 }", "deck_size"),
        ('[search]\ncounts = { min = 10, max = "current" }', "counts.Fighting"),
        ('design.beats = { Fire = ["Grass"] }\n[search]\nbeats = { max_edits = 2 }', "beats"),
        ('design.beats = { Fire = ["Grass"] }\n[search]\nbeats = { only = [] }', "beats"),
    ],
)
def test_limits_that_allow_no_design_name_their_cause(text, cause):
    with pytest.raises(InputError, match=f"search.{cause}.*allow no design"):
        space_of(text).check_feasible()


def test_a_type_may_leave_the_deck_to_keep_the_limits():
    space = space_of("""
        design.counts = { A = 4, B = 4, C = 4, D = 4 }
        design.beats = { A = ["B"], B = ["C"], C = ["A"] }
        [search]
        counts = { min = 0, max = 8 }
        deck_size = { min = 16, max = 16 }
        beats = { max_edits = 1 }
    """)
    space.check_feasible()
    assert space.design(first_allowed(space)).counts[-1] == 0
