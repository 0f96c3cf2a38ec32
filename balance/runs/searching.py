"""What a run keeps of its trials for the report: their course, and which settings they changed."""

import math
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from balance.base.tables import written
from balance.model.views import Trials
from balance.runs.schema import SearchNotes, SettingNote
from balance.search.outcome import TrialRow
from balance.space.knobs import Knob, Value
from balance.stats.metrics import Unit

MOST_DOTS = 300  # of each kind
NEAREST_SHARE = 0.1
SLIGHTEST_MISS = 0.01


def search_notes(
    knobs: Sequence[Knob], trials: Sequence[TrialRow], rejected: Container[int] = ()
) -> SearchNotes:
    trials = [
        replace(each, miss=each.miss or SLIGHTEST_MISS) if each.number in rejected else each
        for each in trials
    ]
    misses = sorted(trial.miss for trial in trials)
    on_target = misses.count(0)
    furthest = 0 if on_target or not misses else misses[math.ceil(NEAREST_SHARE * len(misses)) - 1]
    nearest = [trial for trial in trials if trial.miss <= furthest]
    others = [trial for trial in trials if trial.miss > furthest]
    return SearchNotes(
        progress=_progress(trials),
        on_target=on_target,
        nearest=len(nearest),
        settings=_settings(knobs, nearest, others) if others else (),
    )


def _progress(trials: Sequence[TrialRow]) -> Trials:
    """The search seeks the least cost once it is on target, and until then the least miss."""
    on_target = [(trial.number, trial.cost) for trial in trials if not trial.miss]
    off_target = [
        (trial.number, trial.cost if on_target else round(trial.miss, 2))
        for trial in trials
        if trial.miss and math.isfinite(trial.miss)
    ]
    records: list[tuple[int, float]] = []
    for number, value in on_target or off_target:
        if not records or value < records[-1][1]:
            records.append((number, value))
    if on_target:
        caption = (
            "Each dot is a design. It is on target if nothing ruled it out. Most play only a "
            "few games; the cheapest play on until they are confirmed or ruled out."
        )
    else:
        caption = (
            "Each dot is a design, and every one missed a target. The miss is 0 inside every "
            "band, and grows with the distance outside."
        )
    if max(len(on_target), len(off_target)) > MOST_DOTS:
        caption += " The dots are a sample; the line counts every trial."
    return Trials(
        key="search",
        title="The search’s progress",
        caption=caption,
        axis="Change cost" if on_target else "Miss",
        unit=Unit.NUMBER,
        count=len(trials),
        on_target=_thinned(on_target),
        off_target=_thinned(off_target),
        records=tuple(records),
    )


def _thinned(points: Sequence[tuple[int, float]]) -> tuple[tuple[int, float], ...]:
    return tuple(points[:: math.ceil(len(points) / MOST_DOTS) or 1])


def _settings(
    knobs: Sequence[Knob], nearest: Sequence[TrialRow], others: Sequence[TrialRow]
) -> tuple[SettingNote, ...]:
    """The settings that the nearest trials changed, by how much more often than the others.

    Optuna's importances would explain the objective, and that is the cost, which is known.
    """
    notes = [
        SettingNote(
            name=knob.name,
            among_nearest=values.total() / len(nearest),
            among_others=_new_values(knob, others).total() / len(others),
            usual=written(values.most_common(1)[0][0]),
        )
        for knob in knobs
        if (values := _new_values(knob, nearest))
    ]

    def place(note: SettingNote) -> tuple[bool, float]:
        # One that they all changed leads, even if the others changed it too.
        return note.among_nearest < 1, note.among_others - note.among_nearest

    return tuple(sorted(notes, key=place))


def _new_values(knob: Knob, trials: Sequence[TrialRow]) -> Counter[Value]:
    values = Counter(trial.settings[knob.name] for trial in trials)
    if not knob.costs[knob.home]:  # else the limits exclude the starting value
        del values[knob.values[knob.home]]
    return values
