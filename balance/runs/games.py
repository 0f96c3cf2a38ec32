"""One row a game, as CSV or as a pandas table. A masked value is one that the game lacks."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from balance.model.game import Columns
from balance.runs.spreadsheet import csv_text

if TYPE_CHECKING:
    import pandas as pd


def write_games_csv(file: BinaryIO, batches: Iterable[Columns]) -> None:
    """A batch at a time, so that memory does not grow with the number of games."""
    for number, batch in enumerate(batches):
        if number == 0:
            file.write(csv_text([batch]).encode())
        rows = zip(*(column.tolist() for column in batch.values()), strict=True)
        file.write(csv_text(rows).encode())


def games_frame(batches: Iterable[Columns]) -> "pd.DataFrame":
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
