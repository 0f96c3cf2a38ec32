"""Verdicts on games whose truth is known: rare huge games, failures, and time."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest

from balance.base.errors import TimeUp
from balance.search import tuning
from balance.search.evidence import FreshGames, unconfirmed
from balance.search.outcome import SearchOptions
from balance.search.racing import Observation
from balance.search.study import Problem
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import confirm
from balance.simulation.measurement import measure
from balance.stats.intervals import Estimate
from balance.stats.streams import Stream
from balance.stats.tally import Ratio
from balance.stats.targets import Target
from benchmarks.suite.choices import choices
from benchmarks.suite.duels import duels
from benchmarks.suite.economies import economies
from benchmarks.suite.exact_game import ExactGame, exact_experiment, number
from benchmarks.suite.interacting import interacting

SEEDS, MOST_FALSE = 40, 2
FAMILIES = (choices, duels, economies, interacting)


def tuned(experiment, trials, seed=0, simulator=None, journal=None, **options):
    simulator = simulator or Simulator(experiment.game, 1)
    return tuning.tune(experiment, SearchOptions(trials, seed, **options), simulator, journal)


def jackpot(odds, size, games):
    """Its true mean is `base` + size ÷ odds."""

    class Jackpot(ExactGame):
        def play(self, design, stream, games):
            tally = super().play(design, stream, games)
            rng = np.random.default_rng([stream.key, games.start])
            turns = design["base"] + size * (rng.random(len(games)) < 1 / odds)
            return replace(tally, parts={**tally.parts, "mean_turns": Ratio.of(turns)})

    settings, targets = {"base": number(10, 7, 11, 1)}, {"mean_turns": {"max": 12}}
    plain = exact_experiment("Jackpot", settings, lambda _: {}, targets, games)
    game = plain.game
    return replace(plain, game=Jackpot(game.script, game.declaration, formula=game.formula))


def slope(top, targets):
    """`a` raises both rates, and `b` only the second."""

    def formula(at):
        return {"x_rate": 0.2 + 0.05 * at["a"], "y_rate": 0.2 + 0.05 * at["a"] + 0.01 * at["b"]}

    settings = {"a": number(0, 0, top, 1), "b": number(0, 0, top, 1)}
    return exact_experiment("Slope", settings, formula, targets, 2_000)


@pytest.mark.parametrize("variant", [(2_000, 20_000, 2_000), (5_000, 40_000, 100)])
def test_a_rare_huge_game_is_seldom_missed(variant):
    experiment = jackpot(*variant)
    game, design, targets = experiment.game, experiment.design, experiment.targets
    simulator, streams = Simulator(game, 1), [Stream(seed) for seed in range(SEEDS)]
    checks = [confirm(simulator, design, targets, each) for each in streams]
    short = [measure(game, design, game.play(design, each, range(2_000))) for each in streams]
    searches = [tuned(experiment, 5, seed) for seed in range(SEEDS)]
    for measurements in (checks, short, [each.best.measurement for each in searches]):
        assert sum(each.meets(targets) for each in measurements) <= MOST_FALSE


def test_a_steady_mean_is_met_and_says_what_it_cannot_rule_out():
    experiment = jackpot(math.inf, 0, 2_000)
    outcome = tuned(experiment, 5)
    checked = confirm(
        Simulator(experiment.game, 1), experiment.design, experiment.targets, Stream(0)
    )
    assert outcome.baseline == outcome.best.measurement
    assert outcome.baseline.meets(experiment.targets)
    assert (checked.games, checked.meets(experiment.targets)) == (20_000, True)
    (caveat,) = checked.caveats(experiment.targets)
    assert "One in 6,700" in caveat
    assert "about 13,000" in caveat


def test_other_games_that_missed_take_back_a_met():
    experiment = slope(3, {"x_rate": {"max": 0.5}})
    design, targets, fresh = experiment.design, experiment.targets, FreshGames(0)
    workload = experiment.game.workload(design)
    problem = Problem(experiment.space, targets, Simulator(experiment.game, 1), 0, workload)
    assert next(fresh.looks(problem, design)).meets(targets)
    fresh.note(problem, design, Observation(500, {"x_rate": Estimate(0.7, 0.6, 0.8)}, {}))
    assert fresh.measurement(design).verdict(targets[0]) == "undecided"


@pytest.mark.parametrize(
    ("top", "least", "kind"),
    [(3, 0.8, "proved impossible"), (10, 0.95, "not found"), (3, 0.35, "too close to call")],
)
def test_a_failure_is_one_of_three_kinds(top, least, kind):
    assert tuned(slope(top, {"x_rate": {"min": least}}), 40).failure.kind == kind


def test_a_success_names_the_trial_that_last_lowered_the_cost():
    outcome = tuned(slope(3, {"x_rate": {"min": 0.27}}), 16)
    assert outcome.trials[outcome.settled.trial].settings == {"a": 2, "b": 0}
    assert not outcome.settled.more_trials_may_help


@dataclass(frozen=True)
class Stopping(Simulator):
    """Time is up for work that has a deadline, once it is asked for games of a given task."""

    at: str = ""

    def each_batch(self, work, design, stream, games, task, size=None):
        if task and task.startswith(self.at):
            raise TimeUp
        return super().each_batch(work, design, stream, games, task, size)


def test_resuming_finishes_a_confirmation_that_was_cut_short(tmp_path):
    experiment, journal = slope(3, {"x_rate": {"min": 0.27}}), tmp_path / "journal"
    stopping = Stopping(experiment.game, 1, at="Confirming")
    cut = tuned(experiment, 16, simulator=stopping, journal=journal)
    assert (cut.unfinished[0], cut.settled) == ("confirmation", None)
    assert repr(tuned(experiment, 16, journal=journal)) == repr(tuned(experiment, 16))


def test_a_design_without_a_final_is_not_met():
    experiment = slope(3, {"x_rate": {"max": 0.5}})
    survey = FreshGames(0).survey(Simulator(experiment.game, 1), experiment.design, "")
    assert survey.meets(experiment.targets)
    assert not unconfirmed(survey).meets(experiment.targets)


def test_with_no_time_for_a_baseline_there_is_no_result():
    experiment = slope(3, {"x_rate": {"min": 0.27}})
    with pytest.raises(TimeUp):
        tuned(experiment, 2, simulator=Stopping(experiment.game, 1, at="Measuring"))


def variants(puzzle):
    """As it is; with a band that ends at the truth of its fix; and with one out of reach."""
    experiment = puzzle.experiment
    truth = experiment.game.true_figures(dict(puzzle.cheapest.entries))
    last = next(each for each in experiment.targets if each.metric in truth)
    rest = [each for each in experiment.targets if each != last]
    figure = float(truth[last.metric])
    for band in (last, Target(last.metric, figure, figure * 1.002), Target(last.metric, None, -1)):
        yield replace(experiment, targets=(*rest, band))


def test_no_diagnosis_contradicts_a_trial_or_a_table():
    dropped = 0
    for experiment in (each for family in FAMILIES for each in variants(family(0))):
        outcome, targets = tuned(experiment, 40), experiment.targets
        nearest = outcome.best.measurement
        assert (outcome.failure is None) == nearest.meets(targets) == (outcome.settled is not None)
        fixes = [outcome.best, *outcome.others, *(e.fix for e in outcome.relaxations if e.fix)]
        shown = [outcome.baseline, *(each.measurement for each in fixes)]
        assert len({(each.design, each.games) for each in shown}) == len({e.design for e in shown})
        if not outcome.failure:
            continue
        if outcome.failure.kind == "proved impossible":
            assert all(each.miss or each.number in outcome.rejected for each in outcome.trials)
        if not nearest.misses(targets):
            assert outcome.failure.kind != "proved impossible"
        for answer in outcome.relaxations:
            rest = [each for each in targets if answer.key != f"targets.{each.metric}"]
            if len(rest) == len(targets):
                continue
            dropped += 1
            if nearest.meets(rest):
                assert answer.fix.cost <= outcome.best.cost
            if answer.fix:
                assert answer.fix.measurement.meets(rest)
            elif answer.failure == "not found" and not answer.note:
                assert nearest.misses(rest)
                for row in outcome.trials:
                    assert not all(e.bottom <= row.figures[e.metric] <= e.top for e in rest)
    assert dropped


def test_a_diagnosis_plays_fewer_games_than_the_trials(monkeypatch):
    experiment = slope(12, {"x_rate": {"min": 0.55}, "y_rate": {"max": 0.45}})
    played, play, diagnose = [], ExactGame.play, tuning._diagnosed
    monkeypatch.setattr("balance.search.diagnosis.FEWEST_SIMULATIONS", 0)
    monkeypatch.setattr(ExactGame, "play", lambda *given: played.append(given[-1]) or play(*given))
    monkeypatch.setattr(tuning, "_diagnosed", lambda *given: played.clear() or diagnose(*given))
    outcome = tuned(experiment, 90)
    assert 0 < sum(map(len, played)) <= sum(each.games for each in outcome.trials)
