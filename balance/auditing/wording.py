"""An audit in sentences, tables and views, the same on its own and in a run's report."""

import math
from collections.abc import Iterator, Sequence

from balance.auditing.challenge import TEAM_LEAD, clearly_above
from balance.auditing.course import decided_early, ways_to_win
from balance.auditing.records import AuditRecord, Exemption, Fault, Probed, Suspicion
from balance.auditing.suspicions import best_plan
from balance.base.words import capitalised, counted, printable, some_of
from balance.games.own.restricted import Probe
from balance.model.figures import show
from balance.model.players import LEARNER, RANDOM, Habit
from balance.model.views import Categories, Figure, NamedPoint, NamedPoints, Topic, View
from balance.stats.metrics import MetricName, Unit

MOST_NAMED, MOST_ROWS = 8, 15
MANY_MISFITS = 0.05
CARRY_ON = "Run it again with more time: the learners that were trained are kept."
SETTLE_IT = "An audit with more --games may settle it."

_EXCUSES = {
    Exemption.NEEDED: "A seat needs {}, which is no fault: the skill is in when to choose {it}.",
    Exemption.CLOGS: "A ban leaves {} stuck in the hand, which is costly, but other cards matter "
    "as much.",
    Exemption.DEAREST: "{} decides games, but is taken when nothing dearer is on offer, as a "
    "costly card should be. That may be what you meant.",
    Exemption.USE: "A card is judged where it is taken, so these uses of one are not: {}.",
    Exemption.FALLBACK: "Seldom taken, but only a way to do nothing: {}.",
    Exemption.KEPT: "Seldom chosen, but good to hold: {}.",
    Exemption.NICHE: "Seldom taken, except when little else is offered: {}.",
}


class AuditReport:
    def __init__(self, record: AuditRecord) -> None:
        self._record, self._outline = record, record.outline
        self._failed = record.challenge if record.challenge and not record.challenge.held else None
        self._probed = {each.probe: each for each in record.probed}
        costs = self._family("ban_cost")
        self._options = sorted(costs, key=lambda name: -(costs[name].value or 0))

    @property
    def findings(self) -> list[str]:
        """What is shown to be wrong. A leak comes first, since it spoils every other figure."""
        if self._failed:
            return [*self._leaks(), *filter(None, [self._failed.weakness])]
        return list(map(self._finding, self._record.confirmed))

    @property
    def leaks(self) -> Sequence[str]:
        return self._failed.leaks if self._failed else ()

    @property
    def headline(self) -> str:
        if self._failed:
            return f"{self._failed.claim}, so the audit judges no card."
        if work := self._record.cut_short:
            return f"The time was up before the audit’s {work} ended, so nothing is shown."
        faults = list(map(self._claim, self._record.confirmed))
        if len(faults) > 1:
            return f"{faults[0]}, and there {_more(len(faults) - 1)}."
        return f"{faults[0]}." if faults else "The audit found no fault."

    @property
    def answers(self) -> dict[str, list[str]]:
        """The answers by question. One that does not apply is left out, and `skipped` says why."""
        found = {
            "Does skill matter?": self._skill(),
            "Is any option too strong?": self._strong_options(),
            "Is any option never worth taking?": self._weak_options(),
            "Is any faction too strong or too weak?": self._factions(),
            "Does one simple habit win?": self._habits(),
            "What is the strongest plan?": self._plan(),
            "Is it decided early?": decided_early(self._record.metrics, self._outline.seats),
            "Is there more than one way to win?": ways_to_win(self._record.metrics),
            "Can the learner be trusted?": self._trust(),
            "Does a view leak?": self._leak_answer(),
            "What was skipped?": iter(self.skipped),
        }
        return {question: told for question, lines in found.items() if (told := list(lines))}

    @property
    def skipped(self) -> list[str]:
        if not self._outline.has_choices:
            return ["Skill, options, habits and leaks: no seat ever has more than one option."]
        if self._failed:
            return ["Skill, options, factions and habits: their figures would rest on that play."]
        if self._record.cut_short == "screening":
            return [f"Everything but the challenge, which held. {CARRY_ON}"]
        skipped = [f"Checking the suspicions. {CARRY_ON}"] if self._record.cut_short else []
        if not self._options:
            skipped.append(
                "Pick rates and bans: no option is text or a row of a sheet. Offer names, such as "
                '"hold", to have them measured.'
            )
        if (runaway := self._record.metrics.get("runaway_rate")) and runaway.value is None:
            skipped.append("Whether it is decided early: no won game had a sole half-time leader.")
        if not (self._family("score_share") or self._outline.cooperative):
            skipped.append(
                "Ways to win: no score is given by source, as in {1: {'boats': 4, 'goods': 9}}."
                if runaway
                else "The course of the game: the rules never call table.standings(…)."
            )
        if not self._record.searches:
            skipped.append(
                "Search: this game is too long for so small an audit. More --games would seat it."
            )
        return skipped

    @property
    def ladder(self) -> list[Probed]:
        """The probes of skill, from the weakest opponents to the strongest."""
        rungs = [
            each
            for each in self._record.probed
            if not each.probe.habit and each.probe.player != RANDOM
        ]
        return sorted(
            rungs, key=lambda each: (each.probe.among != RANDOM, each.probe.among == LEARNER)
        )

    @property
    def plan_result(self) -> Probed | None:
        return self._probed.get(best_plan(self._outline))

    @property
    def options(self) -> list[NamedPoint]:
        """Pick rates and ban costs, the costliest first."""
        picks, costs = self._family("pick_rate"), self._family("ban_cost")
        faults = self._faulty_options()
        return [NamedPoint(n, picks[n], costs[n], faults.get(n, "")) for n in self._options]

    @property
    def method(self) -> str:
        checks = self._record.checks
        checked = (
            f" What looked wrong ({counted(checks, 'suspicion')}) was checked on fresh games with "
            "fresh learners, and those intervals hold all at once."
        )
        games = counted(self._record.games, "game")
        if self._failed:
            return "Intervals hold at 95%, and include the luck of training."
        if not self._outline.has_choices:
            checked = checked.replace(" with fresh learners", "")
            return (
                f"Figures rest on up to {games} each, and hold at 95%.{checked if checks else ''}"
            )
        return (
            f"Figures rest on {counted(self._outline.seats, 'learner')} at the table, and on up to "
            f"{games} each. "
            f"Intervals hold at 95%, and include the luck of training.{checked if checks else ''}"
        )

    def option_rows(self) -> list[list[str]]:
        """The costliest bans, and whatever else was found at fault."""
        faults = self._faulty_options()
        names = [n for at, n in enumerate(self._options) if at < MOST_ROWS or n in faults]
        return [
            [
                printable(name),
                *(str(self._rate(family, name)) for family in ("pick_rate", "ban_cost")),
                faults.get(name, ""),
            ]
            for name in names[: 2 * MOST_ROWS]
        ]

    def views(self) -> list[View]:
        rates = list(self._family("faction_win_rate").items())
        caption = "Among learners." if self._outline.has_choices else "Of its games that were won."
        chart = self._rates("factions", "Win rate by faction", "Faction", rates, caption)
        return [
            *self.choice_views(),
            *filter(None, [chart if rates else None, self._record.lead_chart]),
        ]

    def choice_views(self) -> list[View]:
        """The charts of choices that a run's report does not have already."""
        options = NamedPoints(
            key="options",
            topic=Topic.AUDIT,
            title="Each option’s pick rate and ban cost",
            caption="An option at the top right is always taken, and decides games. One at the far "
            "left is never taken.",
            axis="Win rate lost without it",
            across="Offers taken",
            unit=Unit.RATE,
            category="Option",
            points=tuple(self.options),
        )
        rungs = [(self._rung_label(each.probe), each.win_rate) for each in self.ladder]
        habits = [(_habit_label(each.probe), each.win_rate) for each in self._best_habits()]
        rates = (
            self._rates("ladder", "The ladder of skill", "Player", rungs, "The first one’s wins."),
            self._rates("habits", "Simple habits", "Habit", habits, "One seat among learners."),
        )
        charts: list[View] = [each for each in rates if each.figures]
        return [options, *charts] if options.points else charts

    def _skill(self) -> Iterator[str]:
        rungs = [each for each in self.ladder if each.probe.among == RANDOM]
        if not rungs:
            return
        if told := list(self._told(Fault.NO_SKILL)):
            yield from told
            rungs = rungs[1:]
        elif any(_is_ahead(each.lead) for each in self.ladder):
            yield "Yes."
        elif self._outline.has_secret_choices:
            yield "Not against random players, whom nobody can outguess. It may against people."
        else:
            yield "These games cannot tell."
        for each in rungs:
            yield f"{self._played(each)}, against {self._random_win_rate(each)} for random play."

    def _strong_options(self) -> Iterator[str]:
        if not self._options:
            return
        told, first = list(self._told(Fault.TOO_STRONG)), self._options[0]
        costliest = f"The costliest to ban is {first}, at {self._rate('ban_cost', first)}."
        yield from told or [f"None is shown to be. {costliest}"]
        yield from self._excuses(
            Exemption.NEEDED, Exemption.CLOGS, Exemption.DEAREST, Exemption.USE
        )

    def _weak_options(self) -> Iterator[str]:
        if not self._options:
            return
        picks = self._family("pick_rate")
        last = min(self._options, key=lambda name: picks[name].value or 0)
        least = f"The least taken is {last}, in {self._rate('pick_rate', last)} of its offers."
        yield from _at_most(list(self._told(Fault.NEVER_TAKEN))) or [
            f"None is shown to be. {least}"
        ]
        yield from self._excuses(Exemption.FALLBACK, Exemption.KEPT, Exemption.NICHE)

    def _factions(self) -> Iterator[str]:
        rates = self._family("faction_win_rate")
        if not rates:
            return
        ranked = sorted(rates, key=lambda name: rates[name].value or 0)
        worst, best = ranked[0], ranked[-1]
        ends = (f"{self._rate('faction_win_rate', name)} for {name}" for name in (worst, best))
        told = _at_most(list(self._told(Fault.STRONG_FACTION, Fault.WEAK_FACTION)))
        if told:
            yield from told
        elif (rates[worst].high or 1) < (rates[best].low or 0):
            yield "None is shown to be. Win rates run from {} to {}.".format(*ends)
        else:
            yield "None is shown to be, and these games cannot tell which is the best."

    def _habits(self) -> Iterator[str]:
        if told := list(self._told(Fault.HABIT_WINS, Fault.HABIT_SUFFICES)):
            yield from told
        elif habits := [each for each in self._best_habits() if each.probe.player == RANDOM]:
            best, habit = habits[0], habits[0].probe.in_words
            yield f"None is shown to. The best is {habit}, which {self._among_learners(best)}."

    def _plan(self) -> Iterator[str]:
        if not (played := self.plan_result):
            return
        main, *others = self._record.plan
        yield f"Take the first of these that you can: {main}."
        yield from (f"In another kind of choice: {each}." for each in others)
        yield (
            f"With all else left to the learner, that {self._among_learners(played)}. A number is "
            "the most to take in a game."
        )

    def _trust(self) -> Iterator[str]:
        rivals = [each for each in self.ladder if each.probe.among != RANDOM]
        suspects = {each.probe for each in self._suspicions(Fault.WEAK_LEARNER)}
        if self._failed:
            yield self._failed.weakness or "Not while it is told what it has not seen."
        elif suspects:
            yield from self._told(Fault.WEAK_LEARNER)
        elif any(each.fault is Fault.HABIT_WINS for each in self._record.confirmed):
            yield "Not fully, since a simple habit beats it."
        elif not all(map(self._is_no_better, rivals)):
            yield f"Undecided: another player may be clearly better. {SETTLE_IT}"
        elif rivals:
            yield "Yes, as far as these games show: no other player here is clearly better."
        elif self._outline.has_choices and not self._record.cut_short:
            yield "There is nobody to compare it with. Add a strategy of your own to STRATEGIES."
        yield from (f"{self._played(each)}." for each in rivals if each.probe not in suspects)
        if misfits := self._record.misfits:
            searches = self._record.searches
            is_many = misfits > MANY_MISFITS * searches
            weaker = " It then chose at random, so it is weaker than it might be."
            yield (
                f"Search found no hidden cards that fit for {misfits:,} of its "
                f"{counted(searches, 'choice')}.{weaker if is_many else ''}"
            )

    def _is_no_better(self, rung: Probed) -> bool:
        """Whether the interval rules out that the learner's rival would pass a challenge's mark."""
        lead = rung.lead.high if rung.probe.among == LEARNER else rung.lead.low and -rung.lead.low
        fair = self._record.usual_win_rate
        mark = TEAM_LEAD if self._outline.cooperative else clearly_above(fair) - fair
        return lead is not None and lead <= mark

    def _leak_answer(self) -> Iterator[str]:
        if self._outline.has_choices:
            yield from self._leaks() or ["No leak was found, in any view or list of options."]

    def _leaks(self) -> list[str]:
        return [f"A leak at {printable(leak)}" for leak in self.leaks]

    def _suspicions(self, *faults: Fault) -> list[Suspicion]:
        every = *self._record.confirmed, *self._record.undecided
        return [each for each in every if each.fault in faults]

    def _told(self, *faults: Fault) -> Iterator[str]:
        for each in self._suspicions(*faults):
            if each in self._record.confirmed:
                yield self._finding(each)
            else:
                yield f"Undecided: “{self._claim(each)}”. {self._evidence(each)} {SETTLE_IT}"

    def _finding(self, suspicion: Suspicion) -> str:
        return f"{self._claim(suspicion)}. {self._evidence(suspicion)}{self._remedy(suspicion)}"

    def _claim(self, suspicion: Suspicion) -> str:
        name = suspicion.name
        return {
            Fault.TOO_STRONG: f"{name} is too strong",
            Fault.STRONG_FACTION: f"The faction {name} is too strong",
            Fault.WEAK_FACTION: f"The faction {name} is too weak",
            Fault.NEVER_TAKEN: f"{name} is never worth taking",
            Fault.HABIT_WINS: "A simple habit beats the learner",
            Fault.HABIT_SUFFICES: "A simple habit does as well as the learner",
            Fault.NO_SKILL: "Skill hardly matters",
            Fault.WEAK_LEARNER: "The learner is too weak to trust",
        }[suspicion.fault]

    def _evidence(self, suspicion: Suspicion) -> str:
        name, probe = suspicion.name, suspicion.probe
        if probe:
            probed = self._probed[probe]
            if suspicion.fault is Fault.NO_SKILL:
                aimless = self._random_win_rate(probed)
                return f"{self._played(probed)}, against {aimless} for random play."
            if suspicion.fault is Fault.WEAK_LEARNER:
                return f"{self._played(probed)}."
            return f"{capitalised(probe.in_words)} {self._among_learners(probed)}."
        if suspicion.fault in (Fault.STRONG_FACTION, Fault.WEAK_FACTION):
            rate = self._rate("faction_win_rate", name)
            usual = _percent(self._record.usual_win_rate)
            return f"{name} wins {rate} of its games, where the average is {usual}."
        taken = f"The learner takes {name} in {self._rate('pick_rate', name)} of its offers"
        if suspicion.fault is Fault.NEVER_TAKEN:
            return f"{taken}."
        cost = self._rate("ban_cost", name).replace("%", "")
        return f"{taken}, and a seat that is denied it loses {cost} points of win rate."

    def _remedy(self, suspicion: Suspicion) -> str:
        if suspicion.fault is Fault.TOO_STRONG:
            main = "".join(self._record.plan[:1])
            in_it = [each for each in self._suspicions(Fault.TOO_STRONG) if each.name in main]
            plan = f" The strongest plan is “{main}”." if in_it[:1] == [suspicion] else ""
            return (
                f"{plan} To tune it, set a target on {MetricName.of('ban_cost', suspicion.name)}."
            )
        if suspicion.fault is Fault.WEAK_LEARNER:
            return " Put more of what matters in the view, or raise learner_training."
        return ""

    def _excuses(self, *excuses: Exemption) -> Iterator[str]:
        for excuse in excuses:
            names = [name for name in self._options if self._record.excused.get(name) is excuse]
            for some in [[name] for name in names] if excuse is Exemption.DEAREST else [names]:
                if some:
                    it = "each" if some[1:] else "it"
                    yield _EXCUSES[excuse].format(some_of(some, MOST_NAMED), it=it)

    def _played(self, probed: Probed) -> str:
        probe, rate = probed.probe, show(probed.win_rate, Unit.RATE)
        wins = f"wins {rate} of {counted(probed.games, 'game')}"
        playouts = probe.player.partition(":")[2]
        player = f"Search with {playouts} playouts" if playouts else "The learner"
        if probe.whole_team:
            return f"{player} in every seat {wins}"
        if self._outline.seats > 1:
            others = {LEARNER: "learners", RANDOM: "random players"}
            wins += f" among {others.get(probe.among, f'{probe.among} players')}"
        if probe.among == RANDOM or (self._outline.seats > 1 and not self._outline.cooperative):
            return f"{player} {wins}"
        rival = "the learner" if probe.among == LEARNER else probe.among
        return f"{player} {wins}, against {self._random_win_rate(probed)} for {rival}"

    def _among_learners(self, probed: Probed) -> str:
        rate, usual = show(probed.win_rate, Unit.RATE), _percent(self._record.usual_win_rate)
        return f"wins {rate}, where a learner wins {usual}"

    def _random_win_rate(self, probed: Probed) -> str:
        """The win rate of another seat in the probe's place. Other players share other wins."""
        usual = self._record.usual_win_rate
        if not self._outline.cooperative and math.isclose(usual * self._outline.seats, 1):
            return _percent(usual)
        return _percent((probed.win_rate.value or 0) - (probed.lead.value or 0))

    def _best_habits(self) -> list[Probed]:
        """The habits with no thought in them, and any other that was suspected, the best first."""
        suspects = {each.probe for each in self._suspicions(Fault.HABIT_WINS)}
        habits = [
            each
            for probe, each in self._probed.items()
            if probe in suspects or (probe.player == RANDOM and probe.habit)
        ]
        return sorted(habits, key=lambda each: -(each.lead.value or 0))

    def _rung_label(self, probe: Probe) -> str:
        player = probe.player.partition(":")[0]
        if probe.whole_team or (self._outline.seats == 1 and probe.among == RANDOM):
            return player
        return f"{player} {'with' if self._outline.cooperative else 'v'} {probe.among}"

    def _rates(
        self, key: str, title: str, category: str, rows: Sequence[tuple[str, Figure]], caption: str
    ) -> Categories:
        return Categories(
            key=key,
            topic=Topic.AUDIT,
            title=title,
            caption=caption,
            axis="Games won",
            unit=Unit.RATE,
            category=category,
            figures=tuple(rows),
            reference=self._record.usual_win_rate,
        )

    def _faulty_options(self) -> dict[str, str]:
        kinds = Fault.TOO_STRONG, Fault.NEVER_TAKEN
        return {
            each.name: each.fault.value for each in self._record.confirmed if each.fault in kinds
        }

    def _family(self, family: str) -> dict[str, Figure]:
        names = map(MetricName, self._record.metrics)
        return {name.member: self._record.metrics[name] for name in names if name.family == family}

    def _rate(self, family: str, name: str) -> str:
        return str(show(self._record.metrics[MetricName.of(family, name)], Unit.RATE))


def _habit_label(probe: Probe) -> str:
    if probe.habit is not Habit.ALWAYS:
        return f"{probe.habit} option"
    return f"{probe.option} + learner" if probe.player == LEARNER else probe.option


def _is_ahead(lead: Figure) -> bool:
    return lead.low is not None and lead.low > 0


def _at_most(lines: list[str]) -> list[str]:
    rest = f"There {_more(len(lines) - MOST_NAMED)} like these, which --json lists."
    return lines if len(lines) <= MOST_NAMED + 1 else [*lines[:MOST_NAMED], rest]


def _more(count: int) -> str:
    return f"{'is' if count == 1 else 'are'} {counted(count, 'more finding')}"


def _percent(rate: float) -> str:
    return f"{rate:.0%}"
