"""trials.csv: a row for each trial."""

import math
from collections.abc import Sequence

from balance.runs.spreadsheet import csv_text
from balance.search.outcome import TrialRow


def trials_csv(trials: Sequence[TrialRow]) -> str:
    settings = list(dict.fromkeys(name for trial in trials for name in trial.settings))
    metrics = list(dict.fromkeys(name for trial in trials for name in trial.figures))
    header = ["trial", "change_cost", "miss", "games", *settings, *metrics]
    rows = (
        [
            trial.number,
            trial.cost,
            _finite(trial.miss),
            trial.games,
            *(trial.settings.get(name) for name in settings),
            *(_finite(trial.figures.get(name, math.nan)) for name in metrics),
        ]
        for trial in trials
    )
    return csv_text([header, *rows])


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None
