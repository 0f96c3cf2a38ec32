"""Reading and changing Pit's `[design]` and `[search]`."""

import pytest

from balance.base.errors import InputError
from balance.games.pit.game import PIT
from balance.space.limits import SearchTables

DEFAULT = PIT.parse({})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"lineup": ["basic"] * 2}, "design.lineup: must list at least 3, not 2"),
        ({"lineup": ["basic"] * 9}, "at most 8, not 9"),
        ({"lineup": ["basic", "sharc", "basic"]}, 'lineup.2: unknown player .* mean "shark"'),
        ({"lineup": ["basic", 1, "basic"]}, "lineup.2: must be text"),
        ({"lineup": ["mine.py"] * 3}, "name a file and a class"),
        ({"lineup": ["mine.py:2"] * 3}, "name a file and a class"),
        ({"lineup": ["absent.py:Mine"] * 3}, "there is no file absent.py"),
        ({"trade_duration": 0}, "design.trade_duration: must be at least 1"),
        ({"offer_lifetime": 1.5}, "must be a whole number"),
        ({"offer_durations": 1}, 'Did you mean "offer_duration"'),
        ({"bull_bear": "yes"}, "true or false"),
        ({"max_cycles": 10**30}, "must be at most 100,000"),
        ({"seconds_per_cycle": 0}, "must be more than 0"),
        ({"seconds_per_round": -1}, "design.seconds_per_round: must be at least 0"),
        ({"penalty": -20}, "design.penalty: must be at least 0"),
        ({"values": {"A": 1}}, "6 players need a commodity each, but this lists 1"),
        ({"values": {"A": 0}}, "design.values.A: must be at least 1"),
        ({"values": {"Bull": 5}}, "the Bull is not a commodity"),
        ({"values": {" ": 5}}, "a commodity needs a name"),
        ({"values": {"a\nb": 5}}, "control character"),
    ],
)
def test_a_bad_design_is_explained(table, message):
    with pytest.raises(InputError, match=message):
        PIT.parse(table)


def test_one_seat_one_value_or_the_lineup_can_be_set():
    def amended(key, value):
        return PIT.parse(PIT.amend(PIT.dump(DEFAULT), key, value))

    assert amended("lineup.2", "shark").lineup[:3] == ("caller", "shark", "caller")
    assert amended("lineup", "basic, shark,basic").lineup == ("basic", "shark", "basic")
    assert amended("values.Wheat", 5).commodities[-1] == ("Wheat", 5)
    for key in ("lineup.7", "values.Rye", "counts.Wheat"):
        with pytest.raises(InputError, match=f"design.{key}: unknown"):
            amended(key, 1)


def test_players_from_files_keep_their_paths_and_get_names_of_their_own(folder):
    for name in ("a.py", "b.py"):
        (folder / name).write_text("")
    lineup = ["a.py:Mine", "b.py:Mine", "a.py:Mine", "a.py:basic", "basic"]
    design = PIT.parse({"lineup": lineup})
    assert design.styles == ("Mine", "Mine-2", "Mine", "basic-2", "basic")
    assert PIT.dump(design)["lineup"] == lineup
    assert [script.name for script in PIT.scripts(design)] == ["a.py", "b.py"]
    assert PIT.workload(design).runs_users_python
    moved = PIT.relocated({"lineup": ["a.py:Mine", "basic", 3]}, "up/{}".format)
    assert moved == {"lineup": ["up/a.py:Mine", "basic", 3]}


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"lineup": True}, "search.lineup: unknown key"),
        ({"trade_duration": {"min": 7}}, "the limits allow no design"),
        ({"trade_duration": {"min": 0, "max": 3}}, "min: must be from 1 to 1,000"),
        ({"trade_duration": {"min": 5, "max": "current"}}, "the limits allow no design"),
        ({"bull_bear": [1]}, "must be true or false, not 1"),
    ],
)
def test_bad_limits_are_explained(limits, message):
    with pytest.raises(InputError, match=message):
        PIT.space(DEFAULT, SearchTables(limits, {}, ())).check_feasible()


def test_changes_are_priced_by_the_step_and_told_in_words():
    limits = {
        "offer_duration": {"max": 6},
        "trade_duration": {"max": 6},
        "winning_score": {"min": 200, "max": 600, "step": 100},
        "bull_bear": True,
    }
    space = PIT.space(DEFAULT, SearchTables(limits, {"bull_bear": 5}, ["offer_duration"]))
    assert space.cost((1, 0, 1)) == 4 + 6 + 5
    assert [change.text for change in space.changes(space.design((1, 0, 1)))] == [
        "Change the trade duration from 4 to 2",
        "Change the winning score from 500 to 200",
        "Take out the Bull and the Bear",
    ]
    (durations_only,) = space.fix_kinds()
    assert durations_only.free == [0]


@pytest.mark.parametrize("score", [1, 333, 5_000])
def test_looser_limits_are_valid_and_leave_fixed_keys_alone(score):
    design = PIT.parse({"winning_score": score})
    looser = PIT.space(design, SearchTables({}, {}, ["trade_duration"])).looser_limits()
    entries = {key: entry for limit in looser for key, entry in limit.entries.items()}
    assert entries.keys() == {"offer_duration", "response_duration", "winning_score"}
    space = PIT.space(design, SearchTables(entries, {}, ()))
    assert space.design(tuple(knob.home for knob in space.knobs)) == design
