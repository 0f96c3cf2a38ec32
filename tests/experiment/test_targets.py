import tomllib

import pytest

import balance
from balance.base.errors import InputError
from balance.experiment.loading import load_experiment, parse_experiment
from balance.experiment.writing import experiment_toml

SEATS = """
GAMES = 400
SETTINGS = {"players": {"default": %d, "min": 2, "max": 3}}
TARGETS = {"seat_win_rate.*": %s}

def play(settings, rng):
    return {"winner": rng.randint(1, settings.players), "turns": 5}
"""


def bands(experiment):
    return {each.metric: (each.min, each.max) for each in experiment.targets}


def war(targets):
    return parse_experiment(f'game = "war"\n[design]\nplayers = 3\n[targets]\n{targets}', "file")


def test_a_percentage_is_the_decimal_that_was_written():
    assert bands(war('seat_gap = { min = "0.07 %", max = "1.1%" }')) == {
        "seat_gap": (0.0007, 0.011)
    }
    given = load_experiment("war", targets=["tie_rate=45%..55%", "seat_gap=..1%"])
    assert (bands(given)["tie_rate"], bands(given)["seat_gap"]) == ((0.45, 0.55), (None, 0.01))


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("median_turns=..5%", "not a rate"),
        ("seat_gap=..101%", 'up to "100%"'),
        ("seat_gap=..1,5%", "must be a percentage"),
        ("seat_gap=..nan%", "must be a percentage"),
        ("tie_rate=45..55%", "upside down"),
        ("seat_win_rat.*=..1%", 'Did you mean "seat_win_rate.*"'),
        ("seat_win_rate=..1%", 'write "seat_win_rate.*"'),
    ],
)
def test_a_bad_percentage_or_family_is_explained(target, message):
    with pytest.raises(InputError) as caught:
        load_experiment("war", targets=[target])
    assert message in str(caught.value)


def test_a_member_overrides_its_family_and_both_are_stored_as_written():
    experiment = war(
        'seat_win_rate.2 = { min = 0.1 }\n"seat_win_rate.*" = { max = "40%" }\n'
        'seat_win_rate.3 = "off"'
    )
    assert bands(experiment) == {"seat_win_rate.1": (None, 0.4), "seat_win_rate.2": (0.1, None)}
    text = experiment_toml(experiment)
    assert tomllib.loads(text)["targets"]["seat_win_rate.*"] == {"max": 0.4}
    assert parse_experiment(text, "copy") == experiment


def test_a_family_that_is_off_takes_its_members_with_it(tmp_path):
    path = tmp_path / "seats.toml"
    path.write_text(
        experiment_toml(war('"seat_win_rate.*" = { max = 0.4 }\nseat_win_rate.2.min = 0.1'))
    )
    changes = ["seat_win_rate.1=..50%", "seat_win_rate.*=off"]
    assert bands(load_experiment(path, targets=changes)) == {"seat_win_rate.1": (None, 0.5)}


@pytest.mark.parametrize(
    ("before", "band", "after"), [(2, {"max": "45%"}, 3), (3, {"min": "40%"}, 2)]
)
def test_a_family_is_the_members_that_the_best_design_has(tmp_path, before, band, after):
    path = tmp_path / "seats.py"
    path.write_text(SEATS % (before, band))
    assert len(balance.simulate(path, 100).verdicts) == before
    run = balance.tune(path, 4, out=tmp_path / "run")
    assert run.met
    seats = [f"seat_win_rate.{seat + 1}" for seat in range(after)]
    assert [each["metric"] for each in run.summary["targets"]] == seats
    assert list(balance.simulate(tmp_path / "run", 100).verdicts) == seats


@pytest.mark.parametrize(
    ("target", "idle"),
    [
        ("matchup_gap=..0.5", True),
        ("matchup_gap=..0.49", False),
        ("seat_gap=..0.5", True),
        ("tie_rate=0..100%", True),
        ("tie_rate=1%..100%", False),
        ("median_minutes=0..", True),
        ("holder_win_rate.*=..1", True),
    ],
)
def test_a_band_that_cannot_be_missed_gets_one_warning(caplog, target, idle):
    balance.simulate(balance.load("elemental", targets=[target]), 10, check=True)
    assert caplog.text.count("no design can miss") == idle
