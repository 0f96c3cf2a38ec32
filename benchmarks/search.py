"""How quick the search is, and how good its fixes are."""

from random import Random

import optuna
from joblib import Parallel, delayed

import balance
from balance.search import parameters
from balance.search.confirmation import Confirmation
from balance.search.evidence import FreshGames
from balance.search.outcome import SamplerName, SearchOptions
from balance.search.problem import Problem
from balance.search.study import run_trials
from balance.search.tuning import BUDGET
from balance.simulation.batches import Simulator
from balance.space.knobs import FixKind
from benchmarks.decks import random_deck
from benchmarks.timing import best_times, run_python, show

TRIALS, FAR_MORE_TRIALS = 500, 5_000
DECKS, DECKS_FOR_SAMPLERS = 20, 8


def run_speed() -> None:
    def main_job(trials: int, seed: int = 0) -> None:
        run_python(["-m", "balance", "tune", "elemental", f"--trials={trials}", f"--seed={seed}"])

    main_job(2)  # compiles
    seeds = range(5)
    jobs = [lambda seed=seed: main_job(TRIALS, seed) for seed in seeds]
    tpe, longer, *times = best_times(_empty_tpe, lambda: main_job(FAR_MORE_TRIALS), *jobs, rounds=1)
    detail = f"{min(times):.1f} to {max(times):.1f} s against {tpe:.1f} s"
    show(
        "Main job, slowest of 5 seeds ÷ TPE's proposals",
        f"{max(times) / tpe:.2f}×",
        "at most 1.5",
        detail,
    )
    show("5,000 trials ÷ 500", f"{longer / times[0]:.1f}×", "at most 15", f"{longer:.0f} s")


def run_samplers() -> None:
    costs = {name: _costs(DECKS_FOR_SAMPLERS, TRIALS, name) for name in SamplerName}
    for name, found in costs.items():
        detail = "costs " + " ".join("–" if cost is None else f"{cost:g}" for cost in found)
        show(f"Decks fixed by {name}, in {TRIALS} trials", _fixed(found), "", detail)


def run_quality() -> None:
    usual = _costs(DECKS, TRIALS, SamplerName.GUIDED)
    longer = _costs(DECKS, FAR_MORE_TRIALS, SamplerName.GUIDED, seed=1)
    pairs = [(a, min(a, b or a)) for a, b in zip(usual, longer, strict=True) if a is not None]
    ours, best = map(sum, zip(*pairs, strict=True))
    show("Random decks fixed", _fixed(usual), "at least 19")
    show(
        "Their cost ÷ the best in 5,000 more trials",
        f"{ours / best:.3f}×",
        "at most 1.15",
        f"{ours:g} against {best:g}",
    )


def _fixed(costs: list[float | None]) -> str:
    return f"{sum(cost is not None for cost in costs)} of {len(costs)}"


def _costs(decks: int, trials: int, sampler: SamplerName, seed: int = 0) -> list[float | None]:
    options = SearchOptions(trials, seed, sampler)
    return list(Parallel(-1)(delayed(_cost)(deck, options) for deck in range(decks)))


def _cost(deck: int, options: SearchOptions) -> float | None:
    """The trials and the finals of `tune`, without its menu or its diagnosis."""
    experiment = random_deck(deck)
    game, space = experiment.game, experiment.space
    workload = game.workload(experiment.design)
    problem = Problem(space, experiment.targets, Simulator(game, 1), options.seed, workload)
    cheapest = FixKind.cheapest(space.knobs)
    standings, _ = run_trials(problem, [cheapest, *space.fix_kinds()], options, None, "")
    found = Confirmation(problem, FreshGames(options.seed)).winner(
        cheapest, standings.trials, BUDGET
    )
    return found[0].cost if found else None


def _empty_tpe() -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space, rng = parameters.distributions(balance.load("elemental").space.knobs), Random(0)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    for _ in range(TRIALS):
        study.tell(study.ask(space), rng.random())
