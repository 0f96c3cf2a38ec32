"""The challenge: no verdict rests on learners whom a simple player plainly beats, or on a leak.

Every challenger plays a few deals, and those that could be above the mark go on to more. The best
few are then tested on fresh deals, so the luck that chose them cannot also confirm them.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from balance.auditing import probing
from balance.auditing.probes import Prober
from balance.auditing.records import Outline
from balance.base.words import capitalised, printable
from balance.games.own.game import OwnGame
from balance.games.own.restricted import BEST_PLAN, Probe
from balance.model.challenge import Challenge
from balance.model.players import LEARNER, RANDOM, Habit
from balance.model.views import Figure
from balance.simulation.batches import Simulator
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.streams import Stream

CLEARLY_BETTER = 1.2  # times a seat's fair share of wins
TEAM_LEAD = 0.1  # in a co-operative game, over the learners' win rate
SCREENS, LOOKS = (20, 60, 140), (100, 400, 1_600)  # deals in all, after each
FEWEST_KEPT, SHARE_KEPT, FINALISTS = 6, 1 / 4, 3
SCREENING_ALPHA = 0.05
FEW_OPTIONS = 12  # among more, one habit leaves a random player much as it was
GAMES_A_LEAK_SEARCH, LEAK_SEARCHES, LEAK_SEARCHES_WITH_FACTIONS = 20, 2, 8
TASK = "Challenging the learner"


def clearly_above(fair: float) -> float:
    """The win rate that beats a fair share. Where nearly all seats win, it halves the losses."""
    return min(CLEARLY_BETTER * fair, (1 + fair) / 2)


def strategies(outline: Outline) -> Iterable[Probe]:
    return map(Probe, outline.strategies)


def habits(outline: Outline) -> Iterable[Probe]:
    yield from (Probe(RANDOM, habit=habit) for habit in (None, Habit.FIRST, Habit.LAST))
    for player in (LEARNER, RANDOM) if len(outline.options) <= FEW_OPTIONS else (LEARNER,):
        yield from (Probe(player, habit=Habit.ALWAYS, option=each) for each in outline.options)


def plans(outline: Outline) -> Iterable[Probe]:
    return [BEST_PLAN] if outline.options else []


CHALLENGERS: list[Callable[[Outline], Iterable[Probe]]] = [strategies, habits, plans]


@dataclass(frozen=True)
class _Standing:
    """How far a challenger is above the mark that it must pass, with the ends of its interval."""

    probe: Probe
    value: float
    low: float
    high: float
    by_standings: bool = False


def challenged(simulator: Simulator, design: Any, stream: Stream) -> tuple[Challenge, float]:
    """The result for the simulator's game, and how far its best challenger is above the mark."""
    assert isinstance(simulator.game, OwnGame)
    game = simulator.game
    outline = probing.outline_of(game, design, simulator.deadline)
    leaks = _leaks(simulator, game, design, stream, outline)
    whole_team = outline.cooperative and outline.seats > 1
    probes = [replace(p, whole_team=whole_team) for kind in CHALLENGERS for p in kind(outline)]
    finalists = _screened(Prober(simulator, game, design, stream, outline), probes)
    final = Prober(simulator, game, design, stream, outline, first=SCREENS[-1])
    alpha = ALPHA / (len(finalists) * len(LOOKS))
    best = _tested(final, finalists, alpha)
    win_rate = Figure.of(final.score(best.probe, alpha))
    weakness = _beaten(final, best, win_rate) if best.low > 0 else ""
    held = not leaks and not weakness
    return Challenge(held, best.probe.name, win_rate, leaks, weakness), best.value


def _leaks(
    simulator: Simulator, game: OwnGame, design: Any, stream: Stream, outline: Outline
) -> tuple[str, ...]:
    searches = LEAK_SEARCHES_WITH_FACTIONS if outline.has_factions else LEAK_SEARCHES
    games, size = range(searches * GAMES_A_LEAK_SEARCH), GAMES_A_LEAK_SEARCH
    batches = simulator.each_batch(
        partial(probing.leaks, game), design, stream, games, "Seeking leaks", size
    )
    return tuple(sorted({leak for batch in batches for leak in batch}))


def _screened(prober: Prober, probes: Sequence[Probe]) -> Sequence[Probe]:
    """The finalists, by their leads, in which the luck of the deal cancels."""
    for deals in SCREENS:
        prober.play_up_to(dict.fromkeys(probes, deals), TASK)
        best, *rest = sorted(probes, key=partial(_promise, prober), reverse=True)
        hopeful = [each for each in rest if _standing(prober, each, SCREENING_ALPHA).high > 0]
        probes = [best, *hopeful][: max(FEWEST_KEPT, math.ceil(SHARE_KEPT * len(probes)))]
    return probes[:FINALISTS]


def _tested(prober: Prober, probes: Sequence[Probe], alpha: float) -> _Standing:
    """The challenger that passed the mark, or else the one that came nearest."""
    playing = probes
    for deals in LOOKS:
        prober.play_up_to(dict.fromkeys(playing, deals), TASK)
        standings = [_standing(prober, each, alpha) for each in probes]
        # One that is well under the mark would need more deals than there are to end above it.
        reach = 1 - 2 * math.sqrt(deals / LOOKS[-1])
        playing = [e.probe for e in standings if e.value + max(reach, 0) * (e.high - e.value) > 0]
        if any(each.low > 0 for each in standings):
            break
    return max(standings, key=lambda each: (each.low > 0, each.value))


def _promise(prober: Prober, probe: Probe) -> float:
    if prober.outline.cooperative:  # where nobody wins, only the standings tell players apart
        return _standing(prober, probe, SCREENING_ALPHA).value
    return prober.mean_lead(probe)


def _standing(prober: Prober, probe: Probe, alpha: float) -> _Standing:
    def above(figure: Estimate, mark: float, by_standings: bool = False) -> _Standing:
        ends = (each - mark for each in (figure.value, figure.low, figure.high))
        return _Standing(probe, next(ends), next(ends), next(ends), by_standings)

    if not prober.outline.cooperative:
        return above(prober.score(probe, alpha), clearly_above(prober.par(probe)))
    by_wins = above(prober.lead(probe, alpha / 2), TEAM_LEAD)
    by_score = above(prober.outscores(probe, alpha / 2), CLEARLY_BETTER / 2, by_standings=True)
    return max(by_wins, by_score, key=lambda each: (each.low > 0, each.value))


def _beaten(prober: Prober, best: _Standing, win_rate: Figure) -> str:
    player = capitalised(printable(best.probe.in_words))
    if best.probe.habit is Habit.PLAN:
        player += printable(f", “{'; '.join(prober.best_plan().in_words)}”,")
    if best.by_standings:
        share = f"{best.value + CLEARLY_BETTER / 2:.0%}"
        return f"The learner is too weak to trust. {player} outscores it in {share} of deals."
    rate = f"{win_rate.value:.0%} ({100 * (win_rate.low or 0):.0f} to {win_rate.high:.0%})"
    if prober.outline.cooperative:
        against = f"where the learner wins {(win_rate.value or 0) - best.value - TEAM_LEAD:z.0%}"
    else:
        against = f"among learners, where a fair share is {prober.par(best.probe):.0%}"
    return f"The learner is too weak to trust. {player} wins {rate} of its games {against}."
