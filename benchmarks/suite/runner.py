"""Runs samplers on families of games, and sets each confirmed cost beside the least."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from statistics import fmean

from joblib import Parallel, delayed

from balance.search.outcome import SamplerName, SearchOptions
from benchmarks.suite.choices import choices
from benchmarks.suite.duels import duels
from benchmarks.suite.economies import economies
from benchmarks.suite.idle import idle
from benchmarks.suite.interacting import interacting
from benchmarks.suite.peers import PEERS, missing_packages, peer_trials
from benchmarks.suite.puzzle import Puzzle
from benchmarks.suite.searching import confirmed_fix, own_trials, problem_of
from benchmarks.timing import show

FAMILIES = {each.__name__: each for each in (duels, economies, idle, interacting, choices)}
SAMPLERS = [*(name.value for name in SamplerName), *PEERS]
GAMES, TRIALS = 20, 250


@dataclass(frozen=True)
class Attempt:
    """One search of one game."""

    title: str
    least_cost: float
    cost: float | None  # of the confirmed fix
    valid: bool  # the fix's true figures meet the targets
    seconds: float  # of processor time


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("suite")
    group.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    group.add_argument("--samplers", nargs="+", choices=SAMPLERS, default=["guided"])
    group.add_argument(
        "--games", nargs="+", type=seeds, default=[range(GAMES)], help="their seeds: 3, or 0..19"
    )
    group.add_argument("--trials", type=int, default=TRIALS)
    group.add_argument("--seed", type=int, default=0, help="of the search")
    group.add_argument("--jobs", type=int, default=1, help="searches at once")


def seeds(text: str) -> range:
    first, _, last = text.partition("..")
    if not (found := range(int(first), int(last or first) + 1)):
        raise ValueError(text)
    return found


def run(options: Namespace) -> None:
    if missing := missing_packages(options.samplers):
        raise SystemExit(f"These samplers need more packages: pip install {' '.join(missing)}")
    games = [game for some in options.games for game in some]
    for family, sampler in product(options.families, options.samplers):
        calls = (
            delayed(attempt)(family, game, sampler, options.trials, options.seed) for game in games
        )
        attempts = []
        for game, each in zip(
            games, Parallel(options.jobs, return_as="generator")(calls), strict=True
        ):
            _show_attempt(f"  {family} {game} ({each.title}), {sampler}", each)
            attempts.append(each)
        _show_family(f"{family} fixed by {sampler} in {options.trials} trials", attempts)


@cache
def puzzle_of(family: str, game: int) -> Puzzle:
    return FAMILIES[family](game)


def attempt(family: str, game: int, sampler: str, trials: int, seed: int) -> Attempt:
    puzzle = puzzle_of(family, game)
    problem, started = problem_of(puzzle.experiment, seed), time.process_time()
    if sampler in PEERS:
        played = peer_trials(problem, sampler, trials)
    else:
        played = own_trials(problem, SearchOptions(trials, seed, SamplerName(sampler)))
    fix = confirmed_fix(problem, played)
    return Attempt(
        puzzle.experiment.source,
        puzzle.least_cost,
        fix.cost if fix else None,
        fix is not None and puzzle.truly_meets(problem.space.design(fix.point)),
        time.process_time() - started,
    )


def _show_attempt(what: str, found: Attempt) -> None:
    cost = "–" if found.cost is None else f"{found.cost:g}"
    verdict = "not found" if found.cost is None else "valid" if found.valid else "NOT VALID"
    show(what, cost, f"least {found.least_cost:g}", f"{verdict}, {found.seconds:.1f} s")


def _show_family(what: str, attempts: Sequence[Attempt]) -> None:
    """Only valid fixes count. One that is inside its bands by less than the margin can beat 1."""
    ratios = [each.cost / each.least_cost for each in attempts if each.valid]
    detail = f"cost ÷ least: mean {fmean(ratios):.3f}, worst {max(ratios):.2f}" if ratios else ""
    invalid = sum(each.cost is not None and not each.valid for each in attempts)
    show(what, f"{len(ratios)} of {len(attempts)}", f"{invalid} not valid", detail)
