"""The designer's sheets as a report shows them: text, with what the search changed."""

from collections.abc import Iterator
from typing import Any

from balance.model.game import Game
from balance.runs.schema import StoredRow, StoredSheet
from balance.sheets.cards.sheet import TunedSheet


def stored_sheets(game: Game[Any], before: Any, after: Any) -> tuple[StoredSheet, ...]:
    old = game.sheets(before)
    return tuple(
        StoredSheet(
            name=name,
            file=new.sheet.file,
            headings=tuple(new.sheet.headings.values()),
            rows=tuple(_rows(old[name], new)),
        )
        for name, new in game.sheets(after).items()
    )


def _rows(old: TunedSheet, new: TunedSheet) -> Iterator[StoredRow]:
    for name in new.sheet.rows:
        was, now = ([each.text(name, at) for at in new.sheet.headings] for each in (old, new))
        changed = {at: text for at, text in enumerate(was) if text != now[at]}
        yield StoredRow(name=name, cells=tuple(now), was=changed)
