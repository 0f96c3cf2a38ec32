"""What a search may say: of few policies, of unplayable designs, and of a failure."""

import html
import json
import shlex
from dataclasses import replace
from random import Random

import pytest

import balance
from balance.base.errors import ClusterError, RunError, TimeUp, UnplayableError
from balance.report import advice
from balance.runs.stored import record_of
from balance.search import tuning
from balance.search.goals import Goal
from balance.search.outcome import Direction, SearchOptions
from balance.search.tradeoff import trade_off
from balance.simulation.batches import Simulator
from balance.stats.streams import Purpose
from balance.workers.scripts import _kind_of
from benchmarks.suite.exact_game import ExactGame, exact_experiment, number

EMPTY_DECK = """
SETTINGS = {"hand": {"default": 10, "min": 10, "max": 11},
            "bonus": {"default": 40, "min": 39, "max": 40}}
TARGETS = {"seat_gap": {"max": "3%"}}
GAMES = 200
def play(settings, rng):
    deck = rng.sample(range(1, 21), 20)
    a, b = (sum(deck.pop() for _ in range(settings.hand)) for _ in "ab")
    return {"winner": 1 if a + settings.bonus > b else 2, "turns": 1}
"""


def tuned(experiment, trials, seed=0, journal=None, simulator=None):
    simulator = simulator or Simulator(experiment.game, 1)
    return tuning.tune(experiment, SearchOptions(trials, seed), simulator, journal)


def game_of(targets, play=ExactGame.play, top=3):
    """`a` raises the rate by five points a step, and `b` by one."""

    def formula(at):
        return {"x_rate": 0.2 + 0.05 * at["a"] + 0.01 * at["b"]}

    settings = {"a": number(0, 0, top, 1), "b": number(0, 0, top, 1)}
    plain = exact_experiment("Slope", settings, formula, targets, 2_000)
    kind, game = type("Odd", (ExactGame,), {"play": play}), plain.game
    return replace(plain, game=kind(game.script, game.declaration, formula=game.formula))


def unlucky_at(a, b):
    """The search's own games of one design are far off, as two odd policies would be."""

    def play(game, design, stream, games):
        if stream.purpose is Purpose.SEARCH and (design["a"], design["b"]) == (a, b):
            game = replace(
                game, formula=lambda at, f=game.formula: {"x_rate": f(at)["x_rate"] - 0.1}
            )
        return ExactGame.play(game, design, stream, games)

    return play


def raising(when, error=UnplayableError):
    def play(game, design, stream, games):
        if when(design, stream):
            raise error("mine.py, line 3, in play: IndexError")
        return ExactGame.play(game, design, stream, games)

    return play


@pytest.fixture
def learners(monkeypatch):
    monkeypatch.setattr("balance.search.problem.Problem.has_few_policies", lambda *_: True)


@pytest.mark.usefixtures("learners")
@pytest.mark.parametrize(("a", "b", "least"), [(0, 0, 0.17), (1, 1, 0.253)])
def test_a_design_that_two_policies_ruled_out_gets_its_final(a, b, least):
    outcome = tuned(game_of({"x_rate": {"min": least}}, unlucky_at(a, b), top=1), 4)
    assert (outcome.failure, outcome.best.cost) == (None, a + b)


@pytest.mark.usefixtures("learners")
def test_a_proof_with_learners_rests_on_fresh_games_of_every_design():
    fresh = set()

    def play(game, design, stream, games):
        fresh.update([design] if stream.purpose is Purpose.CONFIRMATION else [])
        return ExactGame.play(game, design, stream, games)

    outcome = tuned(game_of({"x_rate": {"min": 0.8}}, play, top=2), 9)
    assert outcome.failure.kind == "proved impossible"
    assert sum(max(each["a"], each["b"]) <= 2 for each in fresh) == 9


def test_the_search_learns_to_avoid_errors_and_resumes_alike(tmp_path):
    experiment = game_of({"x_rate": {"min": 0.5}}, raising(lambda at, _: at["a"] > 4), top=15)
    outcome = tuned(experiment, 50)
    assert (outcome.failure, outcome.best.measurement.design["a"]) == (None, 4)
    assert 0 < len(outcome.unplayable) < 20  # two designs in three are
    tuned(experiment, 25, journal=tmp_path / "journal")
    assert repr(tuned(experiment, 50, journal=tmp_path / "journal")) == repr(outcome)


@pytest.mark.parametrize("seed", range(4))
def test_errors_scattered_among_the_designs_never_stop_the_search(seed):
    def is_broken(design, _):
        return design["a"] + design["b"] and Random(f"{seed}{design.entries}").random() < 0.4

    outcome = tuned(game_of({"x_rate": {"min": 0.5}}, raising(is_broken), top=7), 30, seed)
    assert outcome.unplayable
    assert not is_broken(outcome.best.measurement.design, None)


def only_in_a_final(design, stream):
    return design["a"] == 2 and stream.purpose is Purpose.CONFIRMATION


def test_a_design_that_fails_only_in_its_final_is_never_offered():
    experiment = game_of({"x_rate": {"min": 0.29}}, raising(only_in_a_final))
    outcome = tuned(experiment, 16)
    assert [each.measurement.design["a"] for each in (outcome.best, *outcome.others)] == [3]
    assert outcome.unplayable[0].changes == ("Change a from 0 to 2",)
    assert outcome.reasons[0].broken


@pytest.mark.parametrize("when", [only_in_a_final, lambda design, _: design["a"] == 2])
def test_a_tradeoff_leaves_out_what_is_unplayable(when):
    experiment = game_of({"seat_gap": {"max": 0.1}}, raising(when))
    game = experiment.game
    metrics = [each for each in game.metrics(experiment.design) if each.name == "x_rate"]
    goal = Goal(Direction.HIGH, metrics, [])
    outcome = trade_off(experiment, goal, SearchOptions(16), Simulator(game, 1))
    offered = {each.measurement.design["a"] for each in (outcome.best, *outcome.others)}
    assert (offered, bool(outcome.unplayable)) == ({0, 1, 3}, True)


@pytest.mark.parametrize(("error", "at"), [(UnplayableError, 0), (ClusterError, 1), (RunError, 1)])
def test_other_errors_and_the_starting_designs_end_the_run(error, at):
    with pytest.raises(error):
        tuned(game_of({"x_rate": {"min": 0.29}}, raising(lambda d, _: d["a"] == at, error)), 16)


@pytest.mark.parametrize("error", [RunError("changed"), TimeUp(), MemoryError(), ImportError()])
def test_a_design_is_not_blamed_for_what_is_not_its_fault(error):
    assert not issubclass(_kind_of(error), UnplayableError)


def test_an_unplayable_design_is_named_everywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deck.py").write_text(EMPTY_DECK)
    run = balance.tune("deck.py", 4, jobs=1, out="run")
    first, *_ = json.loads((run.path / "summary.json").read_text())["unplayable"]
    assert "Change hand from 10 to 11" in first["changes"]
    assert "deck.py, line 8" in first["error"]
    assert "hand=11" in shlex.split(first["error"].partition("again: ")[2].removesuffix(")"))
    assert first["error"] in html.unescape((run.path / "report.html").read_text())
    assert (run.met, list(run.changes)) == (False, [])
    cells = balance.sweep("deck.py", {"hand": [10, 11]}, 20, jobs=1).to_json()["cells"]
    assert ["line 8" in each.get("unplayable", "") for each in cells] == [False, True]

    record = record_of(run)
    (target,) = record.summary.targets
    wide = target.model_copy(update={"max": 0.9, "verdict": type(target.verdict).UNDECIDED})
    for doubts, cause in ({}, "not confirmed"), ({"seat_gap": "a habit wins"}, "a habit wins"):
        best = record.details.best.model_copy(update={"doubts": doubts})
        summary = record.summary.model_copy(update={"targets": (wide,)})
        details = record.details.model_copy(update={"best": best})
        (line,) = advice.leading_targets(replace(record, summary=summary, details=details))
        assert line.endswith(f"{cause}.")


class Hurried(Simulator):
    def each_batch(self, work, design, stream, games, task, size=None):
        if task and task.startswith(("Confirming", "Screening")):
            raise TimeUp
        return super().each_batch(work, design, stream, games, task, size)


@pytest.mark.parametrize("simulator", [Simulator, Hurried])
@pytest.mark.parametrize("changes", [0, 1])
def test_changes_that_are_not_shown_to_be_better_are_not_offered(simulator, changes):
    def play(game, design, stream, games):
        lucky = stream.purpose is Purpose.SEARCH and design["b"]
        rate = 0.5 + 0.1 * Random(design["b"]).random() if lucky else 0.3
        game = replace(game, formula=lambda _: {"x_rate": rate})
        return ExactGame.play(game, design, stream, games)

    experiment = game_of({"x_rate": {"min": 0.8}}, play)
    space = experiment.space.with_tables(
        limits={"a": {"min": changes, "max": 3}, "b": {"min": 0, "max": 3}}
    )
    outcome = tuned(replace(experiment, space=space), 12, simulator=simulator(experiment.game, 1))
    assert len(outcome.best.changes) == changes
    assert "No design was shown to be better than the original" in outcome.failure.text


def test_a_tradeoff_with_no_point_blames_no_timeout():
    experiment = game_of({"seat_gap": {"max": 0.1}, "mean_turns": {"max": 5}})
    game = experiment.game
    metrics = [each for each in game.metrics(experiment.design) if each.name == "x_rate"]
    goal = Goal(Direction.HIGH, metrics, [])
    nearest = trade_off(experiment, goal, SearchOptions(8), Simulator(game, 1)).best
    verdicts = {each.metric: nearest.measurement.verdict(each) for each in experiment.targets}
    assert (verdicts, nearest.changes) == ({"seat_gap": "met", "mean_turns": "missed"}, ())


def test_a_step_that_breaks_an_exact_target_is_not_idle():
    targets = {"matchup_gap": {"max": 0.01}, "seat_gap": {"max": 0.2}}
    experiment = balance.load("elemental", targets=targets)
    outcome = tuned(experiment, 30)
    assert not [each for each in outcome.effects.idle if each.startswith("counts")]
    assert any(each.metric == "matchup_gap" for each in outcome.effects.moves)
