"""The names of types, as cells spell them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from balance.base.errors import InputError, unknown
from balance.base.validation import check_name
from balance.sheets.formats.cells import LONGEST_NAME, Cell, Sheet, folded

MOST_NAMES = 250

_EMOJI = "(?::[a-z_]{1,30}:|[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]{1,9})"
_ADORNED = re.compile(
    rf"{_EMOJI} ?(\w[^;,]{{0,99}})|(?:^|(?<=[;,] )|(?<=[;,]))(\w[^;,]{{0,99}}) {_EMOJI}"
)


class Names:
    """Types in the order of their first mention, spelt as they were then."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.spellings = {folded(name): name for name in names}

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Names":
        names = cls()
        for cell in cells:
            names.add(cell)
        return names

    def has(self, keys: Iterable[str]) -> bool:
        return not self.spellings.keys().isdisjoint(keys)

    def __contains__(self, name: str) -> bool:
        return folded(name) in self.spellings

    @property
    def all(self) -> list[str]:
        return list(self.spellings.values())

    def add(self, cell: Cell) -> str:
        if cell.key not in self.spellings:
            if cell.fault or not cell or len(cell.text) > LONGEST_NAME:
                raise cell.is_not(f"a type's name, of 1 to {LONGEST_NAME} letters")
            check_name(cell.text, "type", cell.place)
            if len(self.spellings) == MOST_NAMES:
                raise cell.error(f"more than {MOST_NAMES} different names, too many for a deck")
        return self.spellings.setdefault(cell.key, cell.text)

    def find(self, cell: Cell) -> str:
        if cell.key not in self.spellings:
            raise stranger(cell, self.all)
        return self.spellings[cell.key]


def stranger(cell: Cell, names: Collection[str], context: str = "") -> InputError:
    """The error for a name that should have been one of `names`."""
    if cell.fault or not cell:
        return cell.is_not("a type's name")
    return cell.error(context + unknown("type", cell.text[:LONGEST_NAME], names).problem)


def without_emoji(sheet: Sheet, known: Iterable[str] = ()) -> Sheet:
    """`🔥 Ember` is Ember, if that is mentioned elsewhere and no other name would become it."""
    cells = [cell for row in sheet.rows for cell in row.filled]
    found = [(c, each) for c in cells for each in _ADORNED.finditer(c.text)]
    plain = {folded(each) for cell in cells for each in re.split("[;,]", cell.text) if found}
    plain.update(map(folded, known))
    forms = defaultdict[str, set[str]](set)
    whole = {(cell.column, cell.key) for cell in cells if found}
    for cell, each in found:
        bare = folded(each[1] or each[2])
        forms[bare].add(folded(each[0]))
        if each[0] == cell.text and (cell.column, bare) in whole:  # its column has it plain too
            forms[bare].add(bare)

    def stripped(each: re.Match[str]) -> str:
        bare = each[1] or each[2]
        return bare if folded(bare) in plain and len(forms[folded(bare)]) == 1 else each[0]

    def cleaned(cell: Cell) -> Cell:
        items = cell.items and tuple(_ADORNED.sub(stripped, each) for each in cell.items)
        return replace(cell, text=_ADORNED.sub(stripped, cell.text), items=items)

    return sheet.with_cells(cleaned) if found else sheet
