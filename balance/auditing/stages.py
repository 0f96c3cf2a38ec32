"""An audit: screen everything, then check what looks wrong.

The check has fresh deals and freshly trained learners, so the luck that raised a suspicion cannot
confirm it. Its suspicions share one 5% chance of a false finding (Bonferroni).
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from balance.auditing import probing
from balance.auditing.judging import challenge
from balance.auditing.offers import Offers
from balance.auditing.probes import PILOT, Prober, batch_size, calls_in, playouts_of
from balance.auditing.records import AuditRecord, Exemption, Fault, NamedChoice, Probed, Suspicion
from balance.auditing.suspicions import (
    RANDOM_AMONG_LEARNERS,
    Evidence,
    Standards,
    against_random,
    always,
    ban,
    best_plan,
)
from balance.base.errors import TimeUp
from balance.games.own.game import OwnGame
from balance.games.own.measures.measure import OF_A_TEAM, OF_RIVALS, too_many
from balance.games.own.restricted import Probe
from balance.games.own.survey import MOST_NAMES, Survey
from balance.model.players import LEARNER, RANDOM, SEARCH, Habit
from balance.model.views import Figure, View
from balance.players.plans.plan import Plan
from balance.simulation.batches import Simulator
from balance.simulation.measurement import measure
from balance.stats.intervals import ALPHA, UNDEFINED, Estimate
from balance.stats.metrics import MetricName
from balance.stats.streams import Purpose, Stream
from balance.stats.tally import Tally
from balance.table.names import EVERY

FEWEST_BY_DEFAULT, MOST_BY_DEFAULT = 500, 2_000  # games
# Calls of the table that each step may spend, for each of the audit's games.
CALLS_TO_WATCH, CALLS_FOR_OPTIONS, CALLS_FOR_PLAYERS, CALLS_FOR_SEARCH = 400, 1_500, 1_000, 6_000
CALLS_TO_CHECK = 2_000
MORE_GAMES_TO_CHECK = 2  # times as many
FINALISTS, KEPT_EACH_ROUND = 12, 1 / 4  # of the options, where there are many
HABITS_WITH_NO_THOUGHT = 3  # the options with the costliest bans are each tried as one
PLAYOUTS = (128, 64, 32, 16)
FEWEST_SEARCH_GAMES, GAMES_A_SEARCH_GAME = 20, 8


def audit(simulator: Simulator, design: Any, seed: int, games: int | None = None) -> AuditRecord:
    """Audit a game that is written as rules, with learners in every seat."""
    game, design = simulator.game, design.changed({"lineup": LEARNER})
    assert isinstance(game, OwnGame)
    simulator.check_time()
    asked = [name for name in game.asked if MetricName(name).family in OF_RIVALS | OF_A_TEAM]
    game = game.surveyed(design, simulator.deadline).asked_for(asked)
    usual = min(max(game.workload(design).default_games, FEWEST_BY_DEFAULT), MOST_BY_DEFAULT)
    simulator = replace(simulator, game=game)
    outline = probing.outline_of(game, design, simulator.deadline)
    opening = AuditRecord(
        design, outline, games or usual, challenge(simulator, design, Stream(seed))
    )
    if opening.challenge and not opening.challenge.held:
        return opening
    try:
        return _Audit(simulator, opening, seed).record()
    except TimeUp:
        return replace(opening, cut_short="screening")


class _Stage:
    """The games of one stream."""

    def __init__(self, audit: "_Audit", purpose: Purpose, games: int) -> None:
        stream = Stream(audit.seed, purpose)
        self.prober = Prober(audit.simulator, audit.game, audit.design, stream, audit.outline)
        self.games = games
        self.metrics: Mapping[str, Estimate] = {}
        self.views: Sequence[View] = ()

    def measure(self, alpha: float, task: str) -> None:
        """Learners play each other, for the game's own metrics."""
        prober = self.prober
        simulator, games = prober.simulator, range(self.games)
        tallies = simulator.each_batch(
            simulator.game.play, prober.design, prober.stream, games, task, batch_size(games)
        )
        tally = sum(tallies, Tally())
        self.metrics = measure(simulator.game, prober.design, tally, alpha).estimates
        self.views = simulator.game.views(prober.design, tally, self.metrics, prober.stream)

    def figures(self) -> Evidence:
        """The evidence so far, without its intervals."""
        return Evidence(
            lambda name: _bare(self.metrics.get(name, UNDEFINED).value),
            lambda probe: _bare(self.prober.mean_lead(probe)),
        )

    def intervals(self, alpha: float) -> Evidence:
        return Evidence(
            lambda name: self.metrics.get(name, UNDEFINED),
            lambda probe: self.prober.lead(probe, alpha),
        )


class _Audit:
    def __init__(self, simulator: Simulator, opening: AuditRecord, seed: int) -> None:
        self.simulator, self._opening, self.seed = simulator, opening, seed
        self.design, self.outline, self.games = opening.design, opening.outline, opening.games
        games = self.games
        self._calls_a_game = calls_in(self.outline, self.outline.choices_a_game)
        self._watched = min(games, max(PILOT, int(games * CALLS_TO_WATCH / self._calls_a_game)))
        self.offers = self._offers()
        survey = self.game.subject(self.design).known + Survey(tuple(self.offers.names))
        if len(survey.options) > MOST_NAMES:
            raise too_many("options")
        self.simulator = replace(simulator, game=replace(self.game, survey=survey, bans=(EVERY,)))

    @property
    def game(self) -> OwnGame:
        assert isinstance(self.simulator.game, OwnGame)
        return self.simulator.game

    def record(self) -> AuditRecord:
        screening = _Stage(self, Purpose.SIMULATION, self._watched)
        screening.measure(ALPHA, "Playing")
        factions = _members(screening.metrics, "faction_win_rate")
        if self.outline.has_choices:
            self._screen_options(screening.prober)
            self._screen_players(screening.prober)
        plan = screening.prober.best_plan() if self.offers.names else Plan()
        if plan.lists:
            calls = self.games * CALLS_FOR_PLAYERS / 4
            screening.prober.play([best_plan(self.outline)], self.games, calls, "Trying the plan")
        standards = Standards(self.outline, self.offers, self._usual_win_rate(screening.metrics))
        figures = screening.figures()
        excuses = {name: standards.excuse(name, figures) for name in self.offers.names}
        excused = {name: excuse for name, excuse in excuses.items() if excuse}
        candidates = standards.candidates(list(screening.prober.deals), factions)
        suspicions = _suspicions(candidates, standards, figures, excused)

        alpha = ALPHA / max(1, len(suspicions))
        try:
            check = self._check(suspicions, standards, alpha)
            confirmed = _plainest_first(suspicions, standards, check.intervals(alpha))
        except TimeUp:
            check, confirmed, alpha = screening, [], ALPHA
        likely = _plainest_first(suspicions, standards, check.figures())
        told = _without_echoes(confirmed + likely)

        probed = {probe: screening.prober.probed(probe, ALPHA) for probe in screening.prober.deals}
        probed |= {probe: check.prober.probed(probe, alpha) for probe in check.prober.deals}
        suspects = {each.name for each in suspicions if not each.probe}
        again = {k: v for k, v in check.metrics.items() if MetricName(k).member in suspects}
        metrics = {name: Figure.of(each) for name, each in {**screening.metrics, **again}.items()}
        deals = [
            deal
            for stage in {screening, check}
            for deals in stage.prober.deals.values()
            for deal in deals
        ]
        return replace(
            self._opening,
            usual_win_rate=standards.usual_win_rate,
            metrics=metrics | dict(filter(None, map(_as_a_metric, probed.values()))),
            probed=tuple(probed.values()),
            confirmed=tuple(each for each in told if each in confirmed),
            undecided=tuple(each for each in told if each not in confirmed),
            excused=excused,
            checks=0 if check is screening else len(suspicions),
            cut_short="check" if check is screening else "",
            plan=plan.in_words,
            lead_chart=next((each for each in screening.views if each.key == "lead"), None),
            searches=sum(each.searches for each in deals),
            misfits=sum(each.misfits for each in deals),
        )

    def _offers(self) -> Offers:
        """Learners reach options that random players never do."""
        if not self.outline.has_choices:
            return Offers(Counter(), 0)
        games = range(max(1, self._watched // 2))
        size, stream = batch_size(games), Stream(self.seed)
        batches = self.simulator.each_batch(
            partial(probing.offers, self.game),
            self.design,
            stream,
            games,
            "Watching the learner",
            size,
        )
        found = Counter[NamedChoice]()
        for batch in batches:
            found.update(batch)
        return Offers(found, len(games) * self.outline.seats)

    def _screen_options(self, prober: Prober) -> None:
        """Screen options by successive halving: those that matter most go on to more games."""
        bans, habits = (list(map(kind, self.offers.names)) for kind in (ban, always))
        rounds = 1 + math.ceil(math.log(max(len(bans) / FINALISTS, 1), 1 / KEPT_EACH_ROUND))
        calls = self.games * CALLS_FOR_OPTIONS * (1 if rounds == 1 else 2 / rounds)
        for _ in range(rounds):
            prober.play(bans + habits, self.games, calls, "Trying the options")
            kept = max(FINALISTS, math.ceil(len(bans) * KEPT_EACH_ROUND))
            bans = sorted(bans, key=prober.mean_lead)[:kept]
            habits = sorted(habits, key=prober.mean_lead, reverse=True)[:kept]

    def _screen_players(self, prober: Prober) -> None:
        costliest = sorted(self.offers.names, key=lambda name: prober.mean_lead(ban(name)))
        probes = [
            against_random(LEARNER, self.outline),
            *(Probe(LEARNER, name) for name in self.outline.strategies),
            RANDOM_AMONG_LEARNERS,
            *(Probe(RANDOM, habit=habit) for habit in (Habit.FIRST, Habit.LAST)),
            *(always(name, RANDOM) for name in costliest[:HABITS_WITH_NO_THOUGHT]),
        ]
        prober.play(probes, self.games, self.games * CALLS_FOR_PLAYERS, "Trying players and habits")
        if search := self._affordable_search():
            self._play_search(prober, [Probe(search), against_random(search, self.outline)], 1)

    def _affordable_search(self) -> str | None:
        """The strongest that can play its games, or else the weakest, if it can play a few."""
        searches = max(1.0, self.outline.choices_a_game / self.outline.seats)
        playouts = self.games * CALLS_FOR_SEARCH / (2 * searches * self._calls_a_game)
        most = next((each for each in PLAYOUTS if playouts / each >= self._search_games / 2), None)
        if not most and playouts / PLAYOUTS[-1] < FEWEST_SEARCH_GAMES:
            return None
        return f"{SEARCH}:{most or PLAYOUTS[-1]}"

    @property
    def _search_games(self) -> int:
        return max(FEWEST_SEARCH_GAMES, self.games // GAMES_A_SEARCH_GAME)

    def _play_search(self, prober: Prober, probes: Sequence[Probe], times: int) -> None:
        calls = self.games * CALLS_FOR_SEARCH
        prober.play(probes, times * self._search_games, calls, "Playing search")

    def _check(self, suspicions: Sequence[Suspicion], standards: Standards, alpha: float) -> _Stage:
        bans = tuple(each.name for each in suspicions if each.fault is Fault.TOO_STRONG)
        self.simulator = replace(self.simulator, game=replace(self.game, bans=bans))
        check = _Stage(self, Purpose.CONFIRMATION, MORE_GAMES_TO_CHECK * self._watched)
        if not all(each.probe for each in suspicions):
            check.measure(alpha, "Checking")
        probes = dict.fromkeys(probe for each in suspicions for probe in standards.probes_for(each))
        quick = [probe for probe in probes if not playouts_of(probe)]
        games, calls = MORE_GAMES_TO_CHECK * self.games, self.games * CALLS_TO_CHECK
        check.prober.play(quick, games, calls, "Checking")
        # These matter most, and would get few games beside many options that are never taken.
        check.prober.play([each for each in quick if each.option in bans], games, calls, "Checking")
        self._play_search(check.prober, list(filter(playouts_of, probes)), MORE_GAMES_TO_CHECK)
        return check

    def _usual_win_rate(self, metrics: Mapping[str, Estimate]) -> float:
        if self.outline.cooperative:
            return metrics["won_rate"].value
        seats = range(1, self.outline.seats + 1)
        rates = [metrics[MetricName.of("seat_win_rate", seat)].value for seat in seats]
        return sum(rates) / len(rates) if all(map(math.isfinite, rates)) else 1 / len(rates)


def _suspicions(
    candidates: Iterable[Suspicion],
    standards: Standards,
    figures: Evidence,
    excused: Mapping[str, Exemption],
) -> list[Suspicion]:
    of_options = (Fault.TOO_STRONG, Fault.NEVER_TAKEN)
    open_ = [each for each in candidates if not (each.fault in of_options and each.name in excused)]
    return _plainest_first(open_, standards, figures)


def _plainest_first(
    suspicions: Iterable[Suspicion], standards: Standards, evidence: Evidence
) -> list[Suspicion]:
    """The suspicions that the evidence bears out, in the order of their faults."""
    shown = {each: standards.shown(each, evidence) for each in suspicions}
    order = list(Fault)
    found = [each for each in shown if shown[each] > 0]
    return sorted(found, key=lambda each: (order.index(each.fault), -shown[each]))


def _without_echoes(suspicions: Sequence[Suspicion]) -> list[Suspicion]:
    """A habit or a weak learner is told once. And if anything beats the learner, choices matter."""
    beaten = any(each.fault in (Fault.HABIT_WINS, Fault.WEAK_LEARNER) for each in suspicions)
    first: dict[object, Suspicion] = {}
    for each in suspicions:
        is_habit = each.fault in (Fault.HABIT_WINS, Fault.HABIT_SUFFICES)
        if each.fault is Fault.WEAK_LEARNER:
            first.setdefault(each.fault, each)
        elif not (beaten and each.fault is Fault.NO_SKILL):
            first.setdefault((each.name or each.probe) if is_habit else each, each)
    return list(first.values())


def _as_a_metric(probed: Probed) -> tuple[str, Figure] | None:
    probe, lead = probed.probe, probed.lead
    if probe.habit is Habit.NEVER:
        value, low, high = (each and -each for each in (lead.value, lead.high, lead.low))
        return MetricName.of("ban_cost", probe.option), Figure(value, low, high)
    if probe.player != LEARNER or probe.habit or probe.whole_team:
        return None
    if probe.among == RANDOM:
        return "skill_win_rate", probed.win_rate
    return MetricName.of("learner_win_rate", probe.among), probed.win_rate


def _members(names: Iterable[str], family: str) -> list[str]:
    return [name.member for name in map(MetricName, names) if name.family == family]


def _bare(value: float) -> Estimate:
    return Estimate(value, value, value)
