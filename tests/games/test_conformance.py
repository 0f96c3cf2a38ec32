"""What every game must do, a designer's own included. Its registry line enrols a new game."""

import json
import math
import pickle
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from balance.base.errors import InputError
from balance.experiment.loading import load_experiment, parse_experiment
from balance.experiment.writing import experiment_toml
from balance.games.registry import GAMES
from balance.simulation.measurement import measure
from balance.space.limits import SearchTables
from balance.stats.streams import Purpose, Stream
from balance.stats.tally import Tally

STARTER = str(files("balance.games.own.file") / "duel_starter.py")
OWN_GAMES = {"rules": STARTER, "play": str(Path(__file__).parent / "own/examples/duel.py")}


@pytest.fixture(params=[*GAMES, *OWN_GAMES.values()], ids=[*GAMES, *OWN_GAMES])
def experiment(request):
    return load_experiment(request.param)


@pytest.fixture
def game(experiment):
    return experiment.game


@pytest.fixture
def design(experiment):
    design = experiment.design
    if experiment.source == STARTER:
        return design.changed({"learner_training": 20})
    return design


def same_rows(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


def test_it_is_registered_under_its_own_name(experiment):
    assert experiment.game.info.name == Path(experiment.source).name


def test_the_preset_writes_out_the_defaults(experiment):
    assert parse_experiment(experiment.game.preset(), "preset") == experiment
    assert experiment.targets
    assert experiment.space.tables.limits


def test_the_experiment_survives_being_written(experiment):
    assert parse_experiment(experiment_toml(experiment), "copy") == experiment


def test_a_design_survives_json_and_pickle(game, design):
    assert game.parse(json.loads(json.dumps(game.dump(design)))) == design
    assert pickle.loads(pickle.dumps((game, design))) == (game, design)
    assert hash(game.parse(game.dump(design))) == hash(design)


def test_setting_an_entry_to_itself_changes_nothing(game, design):
    table = game.dump(design)
    for key, value in table.items():
        assert game.parse(game.amend(table, key, value)) == design


def test_an_unknown_key_is_refused_in_every_table(game, design):
    for attempt in (
        lambda: game.parse({"nonsense": 1}),
        lambda: game.parse(game.amend(game.dump(design), "nonsense", 1)),
        lambda: game.space(design, SearchTables({"nonsense": 1}, {}, ())),
        lambda: game.space(design, SearchTables({}, {"nonsense": 1}, ())),
    ):
        with pytest.raises(InputError, match="nonsense"):
            attempt()


def test_a_game_depends_only_on_its_stream_and_index(game, design):
    whole = game.rows(design, Stream(1), range(60))
    tail = game.rows(design, Stream(1), range(25, 60))
    assert {len(column) for column in whole.values()} == {60}
    assert same_rows({name: column[25:] for name, column in whole.items()}, tail)
    for other in (Stream(2), Stream(1, Purpose.SEARCH)):
        assert not same_rows(whole, game.rows(design, other, range(60)))


def test_tallies_add_up(game, design):
    parts = (game.play(design, Stream(1), games) for games in (range(25), range(25, 60)))
    assert sum(parts, Tally()) == game.play(design, Stream(1), range(60))


@pytest.mark.parametrize("games", [1, 300])
def test_every_figure_lies_in_its_interval(game, design, games):
    metrics = game.metrics(design)
    estimates = measure(game, design, game.play(design, Stream(0), range(games))).estimates
    assert len(estimates) == len(metrics)
    assert {"seat_gap", "unfinished_rate", "median_minutes"} <= estimates.keys()
    for metric in metrics:
        estimate = estimates[metric.name]
        assert metric.meaning
        if metric.targetable and not math.isnan(estimate.value):
            assert estimate.low <= estimate.value <= estimate.high, metric.name


def test_the_search_starts_from_the_design_at_no_cost(experiment):
    space = experiment.space
    space.check_feasible()
    start = tuple(knob.home for knob in space.knobs)
    assert (space.design(start), space.cost(start)) == (experiment.design, 0)
    assert not space.changes(experiment.design)
    assert space.limits()


def test_one_step_of_any_knob_is_a_valid_design_with_a_cost_and_a_name(experiment, game):
    space = experiment.space
    start = [knob.home for knob in space.knobs]
    for at, knob in enumerate(space.knobs):
        point = (*start[:at], (knob.home + 1) % len(knob.values), *start[at + 1 :])
        changed = space.design(point)
        assert game.parse(game.dump(changed)) == changed
        assert space.cost(point) > 0
        assert space.changes(changed)


def test_it_states_its_assumptions_and_the_preset_needs_no_warning(game, design):
    assert game.assumptions(design)
    assert not game.warnings(design)
