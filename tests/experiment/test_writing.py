import tomllib

from hypothesis import example, given, settings
from hypothesis import strategies as st

from balance.experiment.loading import load_experiment, parse_experiment
from balance.experiment.writing import experiment_toml

LETTERS = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"])
NAMES = st.text(LETTERS, min_size=1, max_size=6).filter(str.strip)


@settings(deadline=None, max_examples=40, derandomize=True)
@given(st.lists(NAMES, min_size=2, max_size=4, unique=True))
@example(["Mr. Mime", "=SUM(A1)", 'say "hi" \\', "火", "min"])
def test_any_type_names_load_back_equal(names):
    first, second, *_ = names
    changes = {
        "counts": dict.fromkeys(names, 4),
        "beats": {first: [second]},
        "dealt": [{second: 1}, {}],
        f"counts.{first}": 5,
        "seconds_per_turn": 2.5,
    }
    experiment = load_experiment("elemental", changes, {f"holder_win_rate.{first}": "..0.6"})
    assert parse_experiment(experiment_toml(experiment), "copy") == experiment


def test_nothing_is_left_to_a_default():
    written = tomllib.loads(experiment_toml(load_experiment("war")))
    assert list(written) == ["format", "game", "design", "search", "targets", "change_cost"]
    assert (written["format"], written["design"]["max_turns"]) == (1, 10_000)
    assert written["change_cost"]["counts"] == 1


def test_empty_tables_stay_empty():
    experiment = parse_experiment('game = "war"\n[search]\n[targets]', "file")
    copy = parse_experiment(experiment_toml(experiment), "copy")
    assert (copy.space.tables.limits, copy.targets) == ({}, ())
