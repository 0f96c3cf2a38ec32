"""Checking a simulation against notes of real games."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from balance.api.arguments import Source, checked, experiment_of, loaded, several, warn_about
from balance.api.playtest_findings import Playtests, rounded_pace
from balance.auditing.judging import judge_design
from balance.base.errors import InputError, RunError, UnplayableError, blaming
from balance.base.progress import Progress, silent
from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.experiment.overrides import amended
from balance.games.own.game import OwnGame
from balance.games.own.lineup import seating
from balance.sheets.notes import Note, read_notes
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.measurement import Measurement, measure
from balance.simulation.playtests import RealGame, Simulated, comparisons, pace
from balance.stats.intervals import Estimate
from balance.stats.streams import Stream


def playtests(
    source: Experiment | Source,
    notes: Source,
    games: int | None = None,
    *,
    columns: Iterable[str] = (),
    seed: int = 0,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Playtests:
    """Find the real pace from a sheet of notes, and test the simulation against them.

    `games` are simulated for each player count. `columns` are as in `["Took=minutes"]`.
    """
    given = checked(games=games, seed=seed, timeout=timeout, jobs=jobs)
    deadline, experiment, notes = given.deadline_from_now(), loaded(source), os.fspath(notes)
    own = experiment.game if isinstance(experiment.game, OwnGame) else None
    factions = own.declaration.faction_names if own else []
    noted, remarks = read_notes(notes, factions, several(columns))
    if not noted:
        raise InputError("there are no games in it.", source=notes)
    whole, experiment = experiment, experiment_of(experiment.alone(), deadline=deadline)
    warn_about(experiment)
    game, design, stream = experiment.game, experiment.design, Stream(given.seed)
    has_turns = game.info.pace == "seconds_per_turn"
    if not has_turns and any(each.turns for each in noted):
        remarks.append(f"{game.info.title} has no turns, so those are ignored.")
    cooperative = isinstance(game, OwnGame) and game.subject(design).cooperative
    with blaming(notes), connected(scheduler) as cluster:
        real = [_real(each, _players(experiment), has_turns, cooperative) for each in noted]
        firsts = {at.players: note for at, note in reversed(list(zip(real, noted, strict=True)))}
        designs = {count: _for(whole, count, firsts[count]) for count in sorted(firsts)}
        simulator = Simulator(game, given.jobs, progress, cluster, deadline)
        simulated = {
            count: _simulated(simulator, each, stream, given.games, count, factions)
            for count, each in designs.items()
        }
        found = pace(real, simulated)
        measured = _at_pace(simulator, experiment, stream, given.games, found)
    compared = comparisons(real, simulated, cooperative=cooperative)
    return Playtests(experiment, given.seed, found, real, simulated, compared, measured, remarks)


def _players(experiment: Experiment) -> int:
    design = experiment.design
    return int(design["players"] if isinstance(experiment.game, OwnGame) else design.players)


def _real(note: Note, usual: int, has_turns: bool, cooperative: bool) -> RealGame:
    players, winners = note.players or len(note.factions or ()) or usual, note.winners
    if note.factions and len({*note.factions}) != players:
        seats = counted(players, "seat")
        raise note.cells["factions"].error(f"needs a different faction for each of the {seats}.")
    if winners and max(winners) > players:
        raise note.cells["winner"].error(f"a game for {players} has no seat {max(winners)}.")
    if (
        not cooperative
        and note.cells.get("winner")
        and re.match("wi|wo|los", note.cells["winner"].key)
    ):
        raise note.cells["winner"].is_not("a seat, and the seats of this game are rivals")
    if cooperative and (note.is_won_by_all or winners):
        winners = tuple(range(1, players + 1))
    return RealGame(
        players, winners, note.minutes, note.turns if has_turns else None, note.factions
    )


def _for(experiment: Experiment, players: int, note: Note) -> Any:
    """The design for that many players."""
    game, across, design = experiment.game, experiment.across, experiment.design
    if players == _players(experiment):
        return across.as_played(game, design)
    try:
        changed = across.as_played(game, amended(game, design, {"players": players}))
        if isinstance(game, OwnGame):
            game.check_players(changed)
    except (InputError, UnplayableError) as error:
        cause = error.problem if isinstance(error, InputError) else str(error)
        cell = note.cells.get("players") or note.cells["factions"]
        raise cell.error(
            f"{game.info.title} is not for {counted(players, 'player')}: {cause}"
        ) from None
    return changed


def _simulated(
    simulator: Simulator,
    design: Any,
    stream: Stream,
    games: int | None,
    players: int,
    factions: Sequence[str],
) -> Simulated:
    game, task = simulator.game, f"Playing with {players}"
    batches = list(
        simulator.rows(design, stream, range(games or game.workload(design).default_games), task)
    )
    masked: Any = np.ma
    rows = {name: masked.concatenate([each[name] for each in batches]) for name in batches[0]}
    finished = np.isin(np.asarray(rows["outcome"]), ["win", "draw", "loss"])
    if not finished.any():
        raise RunError(f"no simulated game for {players} finished, so there is nothing to compare.")
    rows = {name: column[finished] for name, column in rows.items()}
    winners = [str(each).split() for each in rows["winner"].filled(0)]
    won = np.array([[str(seat + 1) in each for seat in range(players)] for each in winners])
    seated = (
        np.array([seating(factions, players, at) for at in rows["index"].tolist()])
        if factions
        else None
    )
    steps, other_seconds = game.lengths(design, rows)
    return Simulated(np.asarray(steps), other_seconds, won, seated)


def _at_pace(
    simulator: Simulator,
    experiment: Experiment,
    stream: Stream,
    games: int | None,
    found: Estimate | None,
) -> Measurement | None:
    """The figures in minutes, with the doubt about the pace in their intervals."""
    if not found or not any(each.metric.endswith("_minutes") for each in experiment.targets):
        return None
    game = experiment.game
    paced = amended(game, experiment.design, {game.info.pace: rounded_pace(found.value)})
    games = games or game.workload(paced).default_games
    if game.info.has_rules:  # the pace changes no game, so the same learners will serve
        wider, judged = judge_design(simulator, experiment, stream, games)
        measured = replace(measure(wider.game, paced, judged.tally), challenge=judged.challenge)
    else:
        measured = measure(game, paced, simulator.tally(paced, stream, range(games), "Playing"))
    least, most = found.low / found.value, found.high / found.value
    widened = {
        name: Estimate(each.value, each.low * least, each.high * most)
        for name, each in measured.estimates.items()
        if name.endswith("_minutes")
    }
    return replace(measured, estimates={**measured.estimates, **widened})
