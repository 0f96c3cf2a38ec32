"""Making a design's changes in a file that has been edited since it was read."""

from collections.abc import Iterable, Mapping, Sequence

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.base.words import some_of
from balance.sheets.cards.cells import MOST_NAMED
from balance.sheets.cards.reading import read_card_sheet
from balance.sheets.cards.sheet import CardSheet, CellKey, Stat, TunedSheet
from balance.sheets.formats.files import sheets_in

_REMEDY = "Nothing was written. Tune the edited sheet, or export to another file."


def read_again(cards: CardSheet, data: bytes, file: str, tab: str | None) -> CardSheet:
    """The same sheet, from another version of its file."""
    return read_card_sheet(data, file, name_column=cards.name_heading, tab=tab, tuned=())


def resembles(cards: CardSheet, data: bytes, file: str) -> bool:
    """Whether a file, which may no longer read as cards, still has most of their names."""
    try:
        sheets = sheets_in(data, file, None)
    except InputError:
        return False
    texts = {cell.text for sheet in sheets for row in sheet.rows for cell in row.filled}
    return 2 * len(texts & cards.rows.keys()) > len(cards.rows)


def merged(tuned: TunedSheet, edited: CardSheet, others: Iterable[TunedSheet]) -> TunedSheet:
    """The design's changes to the edited sheet, by card and column.

    If the file holds one of the `others`, that design's changes were no edits, and go.
    """
    held = [each for each in others if each.changed and _holds(edited, each.changed)]
    earlier = {
        key: value
        for each in held
        for key, value in each.changed.items()
        if _stat(tuned.sheet, key) is not None
    }
    changes = {}
    for key in {**earlier, **tuned.changed}:
        old = _stat(tuned.sheet, key)
        new, now = tuned.changed.get(key, old), _stat(edited, key)
        card = f"{key[0]}'s {tuned.sheet.headings[key[1]]}"
        if key[1] not in edited.rows.get(key[0], ()):
            raise InputError(f"{card} is to change, but is no longer there. {_REMEDY}")
        if now == new or new is None:
            continue
        if now != earlier.get(key, old) or key in edited.formulas or key in edited.merged:
            raise InputError(
                f"{card} was edited since the run, which changes it from {shown(old)} to "
                f"{shown(new)}. {_REMEDY}",
                str(edited.place(key)),
            )
        changes[key] = new
    result, untouched = TunedSheet(edited, changes), TunedSheet(edited, {})
    is_an_export = any(not edited_cards(each, untouched) for each in held)
    if is_an_export and (names := edited_cards(tuned, result)):
        raise InputError(
            "this is the export of a run on another version of the sheet, which differs in "
            f"{some_of(names, MOST_NAMED)}. Nothing was written. Export to another file."
        )
    return result


def edited_cards(tuned: TunedSheet, result: TunedSheet) -> Sequence[str]:
    """The cards that were added or taken out, or whose typed cells are not the design's."""

    def typed(sheet: TunedSheet, name: str) -> dict[str, Stat] | None:
        stats = sheet.row(name) if name in sheet.sheet.rows else None
        return stats and {k: s for k, s in stats.items() if (name, k) not in tuned.sheet.formulas}

    names = {**tuned.sheet.rows, **result.sheet.rows}
    return [name for name in names if typed(tuned, name) != typed(result, name)]


def _holds(cards: CardSheet, changed: Mapping[CellKey, Stat]) -> bool:
    return all(_stat(cards, key) == value for key, value in changed.items())


def _stat(cards: CardSheet, key: CellKey) -> Stat:
    return cards.rows.get(key[0], {}).get(key[1])
