import pytest

from balance.base.errors import InputError
from balance.experiment.loading import load_experiment
from balance.experiment.overrides import read_settings
from balance.stats.targets import Target


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("war_size=2", "war_size", 2),
        (" pickup = table-order ", "pickup", "table-order"),
        ('pickup="shuffled"', "pickup", "shuffled"),
        ("dealt=[{A=2},{}]", "dealt", [{"A": 2}, {}]),
        ("counts.Mr. Mime=3", "counts.Mr. Mime", 3),
        ('counts."Mr. Mime"=3', "counts.Mr. Mime", 3),
        ("counts.=SUM(A1)=3", "counts.=SUM(A1)", 3),
        ('beats.Fire=["=SUM(A1)"]', "beats.Fire", ["=SUM(A1)"]),
        ("counts={A=2", "counts", "{A=2"),
        ("pickup=a=2", "pickup", "a=2"),
    ],
)
def test_a_setting_is_a_toml_value_or_a_bare_word(text, key, value):
    assert read_settings([text]) == {key: value}


def test_what_is_set_stays_out_of_the_search():
    experiment = load_experiment("elemental", ["war_size=2", "counts.Fire=9"])
    assert (experiment.design.war_size, experiment.design.counts[1]) == (2, 9)
    knobs = {knob.name for knob in experiment.space.knobs}
    assert "counts.Water" in knobs
    assert not knobs & {"war_size", "counts.Fire"}


def targets_after(*bands):
    return {each.metric: each for each in load_experiment("elemental", targets=bands).targets}


@pytest.mark.parametrize(
    ("band", "low", "high"),
    [("0.1..0.2", 0.1, 0.2), ("..0.01", None, 0.01), (".5..", 0.5, None), ("0..1e-3", 0, 0.001)],
)
def test_a_band_may_be_open_at_either_end(band, low, high):
    assert targets_after(f"seat_gap={band}")["seat_gap"] == Target("seat_gap", low, high)


def test_off_removes_only_that_target():
    assert targets_after().keys() - targets_after("holder_gap=off").keys() == {"holder_gap"}


def test_a_length_in_turns_replaces_the_same_length_in_minutes():
    targets = targets_after("median_turns=120..180", "mean_battles=..99", "mean_minutes=..20")
    assert targets_after().keys() - targets.keys() == {"median_minutes"}
    assert {"median_turns", "mean_battles", "mean_minutes"} <= targets.keys()


def test_a_target_may_rest_on_a_setting():
    experiment = load_experiment("war", {"players": 3}, {"seat_win_rate.3": {"min": 0.3}})
    assert experiment.targets[-1] == Target("seat_win_rate.3", 0.3)


@pytest.mark.parametrize(
    ("band", "message"),
    [
        ("seat_gap", "expected METRIC=LOW..HIGH"),
        ("seat_gap=0.01", "expected LOW..HIGH"),
        ("seat_gap=0...5", "expected LOW..HIGH"),
        ("seat_gap=..", "needs a min, a max or both"),
        ("seat_gap=..nan", "must be a finite number"),
        ("seat_gap=..5", "write 0.05 for 5%"),
        ("seat_gp=off", 'Did you mean "seat_gap"?'),
        ("longest_turns=..5", "cannot be a target"),
    ],
)
def test_a_bad_target_blames_the_option(band, message):
    with pytest.raises(InputError) as caught:
        targets_after(band)
    assert caught.value.source == "--target"
    assert message in str(caught.value)
