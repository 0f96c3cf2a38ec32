"""Games and trials as rows, in CSV that a spreadsheet opens without running any of it."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from balance.model.game import Columns
from balance.search.outcome import TrialRow

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(rows: Iterable[Iterable[object]], *, guard: bool = True) -> str:
    """Rows as CSV. None is an empty cell, and text like a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(_guarded, row) if guard else row for row in rows
    )
    return text.getvalue()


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


def write_games_csv(file: BinaryIO, batches: Iterable[Columns]) -> None:
    """A batch at a time, so that memory does not grow with the number of games."""
    for number, batch in enumerate(batches):
        if number == 0:
            file.write(csv_text([batch]).encode())
        rows = zip(*(column.tolist() for column in batch.values()), strict=True)
        file.write(csv_text(rows).encode())


def games_frame(batches: Iterable[Columns]) -> "pd.DataFrame":
    """A masked value is one that the game lacks."""
    import pandas as pd

    def nullable(column: NDArray[Any]) -> Any:
        """Left to itself, pandas turns whole numbers with gaps into floats."""
        if not np.ma.isMaskedArray(column):
            return column
        return pd.Series(pd.array(np.ma.getdata(column))).mask(np.ma.getmaskarray(column))

    frames = (
        pd.DataFrame({name: nullable(column) for name, column in batch.items()})
        for batch in batches
    )
    return pd.concat(frames, ignore_index=True)


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
        return f"'{cell}"
    return cell


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None
