"""What a card's cell holds: a number, a flag, text or nothing."""

import re
from collections import Counter
from collections.abc import Sequence

from balance.base.validation import shown
from balance.base.words import some_of
from balance.sheets.cards.sheet import Stat
from balance.sheets.formats.book import whole_if_so
from balance.sheets.formats.cells import Cell, Sheet, tidy

MOST_NAMED = 3

_NUMBER = re.compile(
    r"[-+]?(?:\d{0,15}([.,])\d{1,20}|\d{1,15}|"
    r"[1-9]\d?\d?([., '’])\d{3}(?:\2\d{3}){0,3}(?:(?!\2)([.,])\d{1,20})?)(?:e[-+]\d\d)?"
)
_THOUSAND_OR_ONE = re.compile(r"[-+]?[1-9]\d?\d?[.,]\d{3}")
_PLAIN = str.maketrans("−－＋．，", "--+.,")  # noqa: RUF001
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}


def decimal_mark_of(sheet: Sheet) -> str:
    """The decimal mark that a sheet's numbers show, if any does."""
    cells = (c for row in sheet.rows for c in row.filled if isinstance(c.stored, str))
    numbers = (digits(c) for c in cells if not _THOUSAND_OR_ONE.fullmatch(c.text))
    marks = Counter(mark for found in numbers if found and (mark := found[1] or found[3]))
    return max(marks, key=marks.__getitem__, default="")


def stat_of(cell: Cell, mark: str, is_tuned: bool) -> Stat:
    if is_tuned and (cell.is_formula or re.match(r"=\S", cell.text)):
        raise cell.error("a formula cannot be tuned. Type a number here, or tune another column.")
    if is_tuned and cell.is_merged:
        raise cell.error("merged cells cannot be tuned. Give each card a cell of its own.")
    if cell.fault or not cell:
        return None
    if isinstance(cell.stored, int | float):
        return whole_if_so(cell.stored) if isinstance(cell.stored, float) else cell.stored
    found, is_code = digits(cell), re.match(r"0\d", cell.text) and not is_tuned  # 007
    if is_code or not found:
        return _FLAGS.get(cell.key, "\n".join(map(tidy, cell.stored.splitlines())).strip())
    typed = found[0].replace(found[2] or " ", "")
    if _THOUSAND_OR_ONE.fullmatch(typed) and mark != typed[-4]:
        whole, fraction = typed[:-4], typed[-3:]
        if not mark:
            raise cell.error(
                f"{typed} could be about {whole}, or {whole} thousand. "
                f"Write {typed}0, or {whole}{fraction}."
            )
        typed = whole + fraction
    return whole_if_so(float(typed.replace(",", ".")))


def digits(cell: Cell) -> re.Match[str] | None:
    return _NUMBER.fullmatch(cell.text.translate(_PLAIN).lower())


def named(cells: Sequence[Cell]) -> str:
    return some_of([f"{shown(c.text)} in {c.place}" for c in cells], MOST_NAMED)
