"""Turning what was measured into what is stored and printed as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from balance.base.shell import command_line
from balance.experiment.judge import estimates_under, variants_of
from balance.experiment.model import Experiment
from balance.experiment.paths import portable_design
from balance.experiment.targets import Catalogue
from balance.model.game import Game
from balance.model.views import Figure, View
from balance.runs import layout
from balance.runs.schema import (
    FORMAT,
    DesignNotes,
    Details,
    Judged,
    JudgedFix,
    Measured,
    MetricNote,
    StoredAudit,
    StoredEffects,
    StoredFix,
    StoredReason,
    StoredRelaxation,
    Summary,
    UnderCondition,
)
from balance.runs.searching import search_notes
from balance.runs.sheets import stored_sheets
from balance.search.outcome import (
    Direction,
    Fix,
    Reason,
    SearchOptions,
    SearchOutcome,
    SettingEffects,
)
from balance.simulation.measurement import Measurement, omissions_of
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName
from balance.stats.tally import Tally
from balance.stats.targets import severity


def summary(
    path: Path,
    experiment: Experiment,
    outcome: SearchOutcome,
    caveats: Sequence[str],
    audit: StoredAudit | None,
) -> Summary:
    best = outcome.best
    met = best.measurement.meets(experiment.targets) and not outcome.failure
    return Summary(
        format=FORMAT,
        game=experiment.game.info.name,
        run=str(path),
        trials=len(outcome.trials),
        met=met,
        change_cost=_cost(best),
        changes=tuple(change.text for change in best.changes),
        baseline=measured_under(experiment, outcome.baseline),
        best=measured_under(experiment, best.measurement),
        targets=worst(judged(experiment, best.measurement)),
        fixes=tuple(_fix(experiment, each) for each in (best, *outcome.others) if met),
        kinds_not_found=outcome.kinds_not_found,
        reasons=tuple(map(_reason, outcome.reasons)),
        obstacles=outcome.obstacles,
        relaxations=tuple(
            StoredRelaxation(
                key=each.key,
                text=each.text,
                fix=_fix(experiment, each.fix) if each.fix else None,
                failure=each.failure,
                note=each.note,
            )
            for each in outcome.relaxations
        ),
        failure=outcome.failure,
        settled=outcome.settled,
        tradeoff=outcome.tradeoff,
        by_changes=tuple(
            JudgedFix(
                **dict(_fix(experiment, each)), targets=worst(judged(experiment, each.measurement))
            )
            for each in outcome.by_changes
        ),
        unfinished=outcome.unfinished,
        unplayable=outcome.unplayable,
        caveats=(*best.measurement.caveats(experiment.targets), *caveats),
        with_the_learner=outcome.with_the_learner,
        audit=audit,
    )


def details(
    experiment: Experiment,
    options: SearchOptions,
    outcome: SearchOutcome,
    views: Sequence[Sequence[View]],
) -> Details:
    baseline, best, space = outcome.baseline, outcome.best.measurement, experiment.space
    return Details(
        title=experiment.game.info.title,
        finished=datetime.now(UTC),
        exhausted=outcome.exhausted,
        limits=tuple(space.every_limit()),
        prices=dict(space.prices),
        changes=outcome.best.changes,
        forced=_forced(experiment, outcome),
        search=search_notes(space.knobs, outcome.trials, outcome.rejected),
        effects=_effects(outcome.effects) if outcome.effects else None,
        sheets=stored_sheets(experiment.game, baseline.design, best.design),
        command=_command(experiment, options, outcome),
        metrics=metric_notes(experiment.judge, [baseline.design, best.design])
        | member_notes(experiment),
        baseline=_design_notes(experiment, baseline, views[0]),
        best=_design_notes(experiment, best, views[1]),
    )


def measured(game: Game[Any], measurement: Measurement) -> Measured:
    return Measured(
        design=dict(portable_design(game, measurement.design)),
        games=measurement.games,
        metrics={name: Figure.of(each) for name, each in measurement.estimates.items()},
        challenge=measurement.challenge,
    )


def measured_under(experiment: Experiment, measurement: Measurement) -> Measured:
    """The stored form of a measurement by the experiment's judge, with each condition."""
    game, targets, across = experiment.game, judged(experiment, measurement), []
    designs = {label: at for label, _, at in variants_of(experiment.judge, measurement.design)}
    for condition in experiment.across.conditions:
        own_design = designs.get(condition.label)
        estimates = estimates_under(condition.label, measurement.estimates)
        own = (each for each in targets if MetricName(each.metric).condition == condition.label)
        across.append(
            UnderCondition(
                label=condition.label,
                settings=dict(game.portable(condition.settings)),
                design=dict(portable_design(game, own_design)) if own_design else {},
                games=measurement.tally.parts.get(condition.label, Tally()).games,
                metrics={name: Figure.of(each) for name, each in estimates.items()},
                targets=worst(own),
            )
        )
    headline = replace(measurement, estimates=headline_estimates(experiment, measurement))
    return measured(game, headline).model_copy(update={"across": tuple(across)})


def headline_estimates(experiment: Experiment, measurement: Measurement) -> Mapping[str, Estimate]:
    """The estimates under the condition that the design is written with, or else the first."""
    across, design = experiment.across, experiment.design
    if not across.conditions:
        return measurement.estimates
    own = across.condition_of(experiment.game, design) or across.conditions[0]
    return estimates_under(own.label, measurement.estimates)


def worst(targets: Iterable[Judged]) -> tuple[Judged, ...]:
    """Each metric's band and verdict under its worst condition, by its plain name."""
    found: dict[str, Judged] = {}
    for each in targets:
        name = str(MetricName(each.metric).under(""))
        if name not in found or severity(each.verdict) > severity(found[name].verdict):
            found[name] = each.model_copy(update={"metric": name})
    return tuple(found.values())


def judged(experiment: Experiment, measurement: Measurement) -> tuple[Judged, ...]:
    return tuple(
        Judged(metric=each.metric, min=each.min, max=each.max, verdict=measurement.verdict(each))
        for each in experiment.targets
        if each.applies(measurement.estimates)
    )


def member_notes(experiment: Experiment) -> dict[str, MetricNote]:
    """Notes on the members of each family with a band, which not every design need have."""
    catalogue = Catalogue(experiment.judge, experiment.design, experiment.space)
    names = (each.metric for each in experiment.targets if each.family)
    members = (catalogue.reachable[name] for name in names if name in catalogue.reachable)
    return {member.name: _note(member) for member in members}


def _note(metric: Metric) -> MetricNote:
    return MetricNote(unit=metric.unit, meaning=metric.meaning, exact=metric.exact)


def metric_notes(game: Game[Any], designs: Iterable[Any]) -> dict[str, MetricNote]:
    return {metric.name: _note(metric) for design in designs for metric in game.metrics(design)}


def _forced(experiment: Experiment, outcome: SearchOutcome) -> tuple[str, ...]:
    keys = {knob.name for knob in experiment.space.knobs if knob.forced}
    changes = (change for fix in (outcome.best, *outcome.others) for change in fix.changes)
    return tuple(dict.fromkeys(each.text for each in changes if each.key in keys))


def _cost(fix: Fix) -> int | float:
    return int(fix.cost) if fix.cost == int(fix.cost) else fix.cost


def _fix(experiment: Experiment, fix: Fix) -> StoredFix:
    return StoredFix(
        **dict(measured_under(experiment, fix.measurement)),
        kinds=fix.kinds,
        change_cost=_cost(fix),
        changes=tuple(change.text for change in fix.changes),
    )


def _effects(effects: SettingEffects) -> StoredEffects:
    moves = (vars(each) | {"change": Figure.of(each.change)} for each in effects.moves)
    return StoredEffects.model_validate(vars(effects) | {"moves": tuple(moves)})


def _reason(reason: Reason) -> StoredReason:
    breaks = {name: Figure.of(estimate) for name, estimate in reason.broken.items()}
    return StoredReason(
        change=reason.change,
        needed_by_limits=reason.needed_by_limits,
        breaks=breaks,
        unplayable=reason.unplayable,
    )


def _design_notes(
    experiment: Experiment, measurement: Measurement, views: Sequence[View]
) -> DesignNotes:
    game, design = experiment.game, measurement.design
    designs = experiment.across.designs(game, design)
    cards = [card for each in designs for card in game.cards(each)]
    return DesignNotes(
        verdicts={target.metric: measurement.verdict(target) for target in experiment.targets},
        doubts={t.metric: why for t in experiment.targets if (why := measurement.doubt_about(t))},
        assumptions=(
            *experiment.judge.assumptions(design),
            *omissions_of(experiment.judge, measurement),
        ),
        warnings=tuple(experiment.judge.warnings(design)),
        cards={card.name: max(c.qty for c in cards if c.name == card.name) for card in cards},
        views=tuple(views),
    )


def _command(experiment: Experiment, options: SearchOptions, outcome: SearchOutcome) -> str:
    """The command that repeats the run from inside its folder, even if a timeout cut it short."""
    if notes := outcome.tradeoff:
        words = ["balance", "tradeoff", layout.EXPERIMENT, notes.metric]
        words += [] if notes.goal is Direction.BAND else ["--goal", notes.goal]
        return command_line([*words, "--trials", options.trials, "--seed", options.seed])
    trials = max(len(outcome.trials), options.trials if outcome.exhausted else 1)
    words = ["balance", "tune", layout.EXPERIMENT]
    words += ["--trials", str(trials), "--seed", str(options.seed), "--sampler", options.sampler]
    return command_line(words)
