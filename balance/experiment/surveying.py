"""Matching an experiment's targets with the metrics that only playing can tell."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from balance.base.errors import InputError, blaming, unknown
from balance.experiment.model import Experiment
from balance.experiment.set_ups import set_ups_of, with_set_ups
from balance.experiment.targets import extremes
from balance.experiment.varying import tables_under, varied_keys
from balance.model.game import Game
from balance.stats.tally import Tally


def surveyed(
    experiment: Experiment, deadline: float | None = None, also: Sequence[str] = ()
) -> Experiment:
    """Ready to play. Loading runs no user's Python, so it took some metrics' names on trust.

    `also` names metrics to measure though they have no band.
    """
    experiment = _with_whole_set_ups(experiment)
    if not experiment.game.info.has_rules:
        return experiment
    across, space = experiment.across, experiment.space
    asked = [*asked_of(experiment), *also]

    def survey(game: Game[Any], design: Any, *others: Any) -> Game[Any]:
        return game.asked_for(asked).surveyed(design, deadline, *others)

    games = [survey(*each) for each in across.variants(experiment.game, experiment.design)]
    found = _with_games(experiment, survey(experiment.game, experiment.design), games)
    if _lacking(found) and not games:  # another design of the search may have it
        game = survey(found.game, found.design, *map(space.design, extremes(space)))
        found = _with_games(experiment, game, games)
    return found


def _with_whole_set_ups(experiment: Experiment) -> Experiment:
    """Each condition's set-up lists every varied setting that it reads, which gives it a knob."""
    game, across, tables = experiment.game, experiment.across, experiment.space.tables
    if not tables.vary:
        return experiment
    designs, set_ups = across.designs(game, experiment.design), dict(set_ups_of(experiment.design))
    spaces = [game.space(each, tables_under("", tables)) for each in designs]
    keys = varied_keys(experiment.space, tables.vary)
    for at, space, unread in zip(
        across.conditions, spaces, game.unread(designs, keys), strict=True
    ):
        read = (key for key in keys if key in space.settings and key not in unread)
        own = {key: space.value_in(space.start, key) for key in read}
        set_ups[at.label] = {**own, **set_ups.get(at.label, {})}
    in_order = {each.label: set_ups[each.label] for each in across.conditions}
    return experiment.with_design(with_set_ups(experiment.design, in_order))


def asked_of(experiment: Experiment) -> list[str]:
    """The metrics and families on which the designer has put a band."""
    tables = experiment.bands, *experiment.across.bands.values()
    live = (name for each in tables for name in each if each[name])
    return [name for name in live if name not in experiment.unwritten]


def informed(experiment: Experiment, played: Iterable[tuple[Any, Tally]]) -> Experiment | None:
    """The experiment with what some games showed beyond the survey, or None if that is nothing."""
    game, across = experiment.game, experiment.across
    if not game.info.has_rules:
        return None
    known = list(across.games or [game])
    games = known
    for design, tally in played:
        tallies = [tally.parts.get(each.label, Tally()) for each in across.conditions] or [tally]
        triples = zip(games, across.designs(experiment.game, design), tallies, strict=True)
        games = [each.informed(variant, own) for each, variant, own in triples]
    if all(new is old for new, old in zip(games, known, strict=True)):
        return None
    if across.games:
        return _with_games(experiment, experiment.game, games)
    return _with_games(experiment, games[0], ())


def check_targets(experiment: Experiment) -> None:
    """Refuse a designer's target that no design could be judged by, which is never just dropped."""
    with blaming(experiment.source):
        for name in _lacking(experiment):
            known = (each.name for each in experiment.catalogue.present.values() if each.targetable)
            problem = unknown("metric", name, known).problem
            remedy = f'If this design is not meant to have it, add --target "{name}=off".'
            raise InputError(f"{problem} {remedy}", f"targets.{name}")


def _lacking(experiment: Experiment) -> list[str]:
    catalogue, across = experiment.catalogue, experiment.across
    if across.conditions:  # each condition is judged by what its own design has
        catalogue = replace(catalogue, space=None)
    return [name for name in asked_of(experiment) if not catalogue.meant_by(name)]


def _with_games(experiment: Experiment, game: Game[Any], games: Sequence[Game[Any]]) -> Experiment:
    """A default band on a metric that the game turns out to lack is dropped."""
    across = replace(experiment.across, games=tuple(games))
    experiment = replace(experiment, game=game, across=across)
    catalogue = experiment.catalogue
    bands = {
        name: band
        for name, band in experiment.bands.items()
        if name not in experiment.unwritten or name in catalogue.present
    }
    return replace(experiment, bands=bands, targets=across.targets(bands, catalogue))
