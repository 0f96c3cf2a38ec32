"""Optuna's own samplers, set up as a careful user would for the cheapest fix.

Each starts from the starting design, and minimises the cost plus a penalty on the distance from
the bands. Every trial plays as many games as the last stage of `guided`.
"""

import warnings
from collections.abc import Iterable
from importlib.util import find_spec

import optuna
from optuna.samplers import BaseSampler, CmaEsSampler, GPSampler, TPESampler

from balance.search import parameters
from balance.search.misses import distance
from balance.search.problem import Problem
from balance.search.racing import Trial, stage_sizes

PEERS = ("optuna-tpe", "optuna-gp", "optuna-cmaes")
PACKAGES = {"optuna-gp": "torch", "optuna-cmaes": "cmaes"}
PENALTY = 100  # in change cost, for each unit of distance from a band
FIRST_SPREAD = 0.1  # of CMA-ES, as a share of each range, since cheap fixes lie near the start


def missing_packages(samplers: Iterable[str]) -> list[str]:
    return [
        PACKAGES[each] for each in samplers if each in PACKAGES and not find_spec(PACKAGES[each])
    ]


def peer_trials(problem: Problem, peer: str, trials: int) -> list[Trial]:
    """Each design is listed once. One that is proposed again uses up a trial."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    knobs, games = problem.space.knobs, stage_sizes(problem.workload)[-1]
    distributions, played = parameters.distributions(knobs), {}
    start = parameters.settings(knobs, tuple(knob.home for knob in knobs))
    study = optuna.create_study(sampler=_sampler(peer, start, problem.seed))
    study.enqueue_trial(start)
    for number in range(trials):
        asked = study.ask(distributions)
        point = parameters.point_of(knobs, asked.params)
        *_, observed = problem.race(point, [games])
        trial = played.setdefault(point, Trial(number, point, problem.space.cost(point), observed))
        outside = sum(distance(t, observed.estimates[t.metric].value) for t in problem.targets)
        study.tell(asked, trial.cost + PENALTY * outside)
    return list(played.values())


def _sampler(peer: str, start: dict[str, object], seed: int) -> BaseSampler:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Optuna calls some of these options experimental
        if peer == "optuna-tpe":
            return TPESampler(seed=seed, multivariate=True, constant_liar=False)
        if peer == "optuna-gp":
            return GPSampler(seed=seed)
        return CmaEsSampler(
            x0={name: value for name, value in start.items() if not isinstance(value, str)},
            sigma0=FIRST_SPREAD,
            with_margin=True,  # keeps whole numbers from freezing
            independent_sampler=TPESampler(seed=seed),  # for unordered choices
            warn_independent_sampling=False,
            seed=seed,
        )
