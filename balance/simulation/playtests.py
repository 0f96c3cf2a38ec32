"""Real games beside simulated ones: the pace that they show, and whether the two agree."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from balance.stats.intervals import ALPHA, Estimate
from balance.stats.metrics import MetricName

RESAMPLES = 20_000
FEWEST_ALIKE = 100  # simulated games with the same factions in the same seats


class RealGame(NamedTuple):
    players: int
    winners: tuple[int, ...] | None  # None is not noted, here and below
    minutes: float | None
    steps: int | None
    factions: tuple[str, ...] | None


@dataclass(frozen=True)
class Simulated:
    """The finished games of one player count."""

    steps: NDArray[Any]  # turns, or whatever the pace is given for
    other_seconds: float  # of a game, that do not go with its steps
    won: NDArray[np.bool_]  # a row a game, and a column a seat
    factions: NDArray[Any] | None  # likewise


@dataclass(frozen=True)
class Comparison:
    metric: str
    games: int
    observed: float
    simulated: float
    low: float  # the least and the most that would have agreed
    high: float

    @property
    def agrees(self) -> bool:
        return self.low <= self.observed <= self.high


Test = Callable[[float], Comparison]  # from its chance of a false alarm


def pace(games: Sequence[RealGame], simulated: Mapping[int, Simulated]) -> Estimate | None:
    """Seconds a step: all the time over all the steps, noted or else expected.

    Lengths are skewed, so the interval is on the log scale. A few games may happen to be alike, so
    it is never narrower than the simulated spread of the unnoted lengths implies.
    """
    timed = [(each, each.minutes, simulated[each.players]) for each in games if each.minutes]
    seconds = np.array([60 * minutes - own.other_seconds for _, minutes, own in timed])
    steps = np.array([each.steps or own.steps.mean() for each, _, own in timed])
    if not timed or min(seconds.sum(), steps.min()) <= 0:
        return None
    value, count = float(seconds.sum() / steps.sum()), len(timed)
    if count < 2:
        return Estimate(value, math.nan, math.nan)
    shares = steps / steps.sum()
    # By the jackknife, with Kish's effective number of games, since a few long ones weigh most.
    left_out = (seconds - value * steps) / (1 - shares) / seconds.sum()
    seen, degrees = math.sqrt((count - 1) * left_out.var()), max(1 / (shares**2).sum() - 1, 1)
    known = (
        math.sqrt(sum(own.steps.var() for each, _, own in timed if not each.steps)) / steps.sum()
    )
    level = 1 - ALPHA / 2
    reach = max(scipy.special.stdtrit(degrees, level) * seen, scipy.special.ndtri(level) * known)
    return Estimate(value, value * math.exp(-reach), value * math.exp(reach))


def comparisons(
    games: Sequence[RealGame], simulated: Mapping[int, Simulated], *, cooperative: bool
) -> list[Comparison]:
    """Exact tests, which share the 5% equally (Bonferroni)."""
    tests = [*_of_wins(games, simulated, cooperative), *_of_turns(games, simulated)]
    return [test(ALPHA / len(tests)) for test in tests]


def _of_wins(
    games: Sequence[RealGame], simulated: Mapping[int, Simulated], cooperative: bool
) -> Iterator[Test]:
    """Among rivals, only games with a winner count, as for the metrics of the same names."""
    trials: dict[str, list[tuple[bool, float]]] = {}
    for game in games:
        if game.winners is None or not (game.winners or cooperative):
            continue
        own = simulated[game.players]
        usual = alike = own.won.any(axis=1) | cooperative
        if game.factions and own.factions is not None:
            same = usual & (own.factions == game.factions).all(axis=1)
            alike = same if same.sum() >= FEWEST_ALIKE else usual
        for at in range(game.players):
            has_won, wins = at + 1 in game.winners, own.won[alike, at]
            if not (cooperative and at):
                name = "won_rate" if cooperative else MetricName.of("seat_win_rate", at + 1)
                trials.setdefault(name, []).append((has_won, _chance(wins)))
            if game.factions and own.factions is not None:
                if alike is usual:
                    wins = own.won[usual & (own.factions[:, at] == game.factions[at]), at]
                name = MetricName.of("faction_win_rate", game.factions[at])
                trials.setdefault(name, []).append((has_won, _chance(wins)))
    for name in sorted(trials, key=lambda name: (name.startswith("faction"), name)):
        yield lambda alpha, name=name: _wins_compared(name, trials[name], alpha)  # type: ignore[misc]


def _chance(wins: NDArray[np.bool_]) -> float:
    """Never quite 0 or 1, since the simulation may have missed something rare."""
    return float(wins.sum() + 0.5) / (len(wins) + 1)


def _wins_compared(name: str, trials: Sequence[tuple[bool, float]], alpha: float) -> Comparison:
    odds, games = np.ones(1), len(trials)  # of each number of wins
    for _, chance in trials:
        odds = np.convolve(odds, [1 - chance, chance])
    plausible = np.flatnonzero(np.minimum(odds.cumsum(), odds[::-1].cumsum()[::-1]) > alpha / 2)
    observed, expected = map(sum, zip(*trials, strict=True))
    figures = (float(each / games) for each in (observed, expected, plausible[0], plausible[-1]))
    return Comparison(name, games, *figures)


def _of_turns(games: Sequence[RealGame], simulated: Mapping[int, Simulated]) -> Iterator[Test]:
    counted = [(each.steps, simulated[each.players].steps) for each in games if each.steps]

    def test(alpha: float) -> Comparison:
        rng, count = np.random.default_rng(0), len(counted)
        totals = np.zeros(RESAMPLES)
        for _, steps in counted:
            totals += rng.choice(steps, RESAMPLES)
        low, high = np.quantile(totals, [alpha / 2, 1 - alpha / 2], method="inverted_cdf")
        noted, expected = sum(e for e, _ in counted), sum(e.mean() for _, e in counted)
        return Comparison(
            "mean_turns", count, *(float(e / count) for e in (noted, expected, low, high))
        )

    if counted:
        yield test
