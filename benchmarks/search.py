"""How quick the search is, and how good its fixes are."""

import json
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import optuna
from joblib import Parallel, delayed

import balance
from balance.search import parameters
from balance.search.outcome import SamplerName, SearchOptions
from benchmarks.decks import random_deck
from benchmarks.suite.searching import confirmed_fix, own_trials, problem_of
from benchmarks.timing import best_times, run_python, show
from benchmarks.worked_games import EXPERIMENTS

TRIALS, FAR_MORE_TRIALS = 500, 5_000
DECKS, DECKS_FOR_SAMPLERS = 20, 8
FAMILY_DECK = EXPERIMENTS / "elemental-family.toml"
WORKED_GAMES = ("pig.toml", "last_ferry.py", "siege_market.py", "five_fighters.py")


def run_speed() -> None:
    def main_job(trials: int, seed: int = 0) -> None:
        run_python(_main_job(trials, seed))

    main_job(TRIALS)  # compiles
    jobs = [lambda seed=seed: main_job(TRIALS, seed) for seed in range(5)]
    tpe, *times = best_times(_empty_tpe, *jobs, rounds=2)
    for name, seconds in (("seed 0", times[0]), ("slowest of 5 seeds", max(times))):
        detail = f"{seconds:.1f} s against {tpe:.1f} s"
        show(f"Main job, {name} ÷ TPE's proposals", f"{seconds / tpe:.2f}×", "at most 0.75", detail)
    (longer,) = best_times(lambda: main_job(FAR_MORE_TRIALS), rounds=1)
    show("5,000 trials ÷ 500", f"{longer / times[0]:.1f}×", "at most 15", f"{longer:.0f} s")


def run_first() -> None:
    def without_kernels() -> None:
        with TemporaryDirectory() as tree:
            unwanted = shutil.ignore_patterns("*.kernel")
            shutil.copytree(Path(balance.__file__).parent, Path(tree, "balance"), ignore=unwanted)
            run_python(_main_job(), os.environ | {"PYTHONPATH": tree})

    run_python(_main_job())  # compiles
    warm, first = best_times(lambda: run_python(_main_job()), without_kernels, rounds=3)
    detail = f"{first:.1f} s against {warm:.1f} s"
    show("Main job, compiling ÷ warm", f"{first / warm:.2f}×", "", detail)


def run_worked_games() -> None:
    for game in WORKED_GAMES:
        started = time.perf_counter()
        found = json.loads(run_python(["-m", "balance", "tune", str(EXPERIMENTS / game), "--json"]))
        minutes = f"{(time.perf_counter() - started) / 60:.1f} min"
        show(f"Tuning {game}", minutes, "under 10", "; ".join(found["changes"]))


def run_across() -> None:
    def job(*options: str) -> Callable[[], object]:
        return lambda: run_python(["-m", "balance", "tune", str(FAMILY_DECK), *options])

    job()()  # compiles
    separate = [job(f"--set=players={players}") for players in (2, 3, 4)]
    together, *apart = best_times(job(), *separate, rounds=2)
    detail = f"{together:.1f} s against {sum(apart):.1f} s"
    show("2, 3 and 4 players at once ÷ apart", f"{together / sum(apart):.2f}×", "at most 1", detail)


def run_tradeoff() -> None:
    def job(*words: str) -> Callable[[], object]:
        return lambda: run_python(["-m", "balance", *words])

    job("tune", "elemental")()  # compiles
    jobs = job("tradeoff", "elemental", "matchup_gap"), job("tune", "elemental")
    traded, tuned = best_times(*jobs, rounds=3)
    detail = f"{traded:.1f} s against {tuned:.1f} s"
    show("Trade-off of matchup_gap ÷ main job", f"{traded / tuned:.2f}×", "at most 3", detail)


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


def _main_job(trials: int = TRIALS, seed: int = 0) -> list[str]:
    return ["-m", "balance", "tune", "elemental", f"--trials={trials}", f"--seed={seed}"]


def _fixed(costs: list[float | None]) -> str:
    return f"{sum(cost is not None for cost in costs)} of {len(costs)}"


def _costs(decks: int, trials: int, sampler: SamplerName, seed: int = 0) -> list[float | None]:
    options = SearchOptions(trials, seed, sampler)
    return list(Parallel(-1)(delayed(_cost)(deck, options) for deck in range(decks)))


def _cost(deck: int, options: SearchOptions) -> float | None:
    problem = problem_of(random_deck(deck), options.seed)
    fix = confirmed_fix(problem, own_trials(problem, options))
    return fix.cost if fix else None


def _empty_tpe() -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space, rng = parameters.distributions(balance.load("elemental").space.knobs), Random(0)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    for _ in range(TRIALS):
        study.tell(study.ask(space), rng.random())
