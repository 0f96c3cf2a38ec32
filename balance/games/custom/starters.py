"""The games that `init custom` writes, for a designer to replace with their own."""

import json
import textwrap
from functools import partial
from importlib.resources import files
from itertools import islice
from pathlib import PurePosixPath
from string import Template

from balance.base.errors import InputError
from balance.games.custom.sheets import MOST_TUNED_CELLS
from balance.sheets.card_reading import read_card_sheet
from balance.sheets.card_sheet import CardSheet

COSTS = ("cost", "price")
LABELS = ("id", "no", "number", "index", "page", "year", "set", "version")  # numbers, but no stats
MOST_TUNED_COLUMNS = 3

_literal = partial(json.dumps, ensure_ascii=False)  # JSON's strings are Python's too


def duel_starter() -> str:
    return (files(__package__) / "duel_starter.py").read_text("utf-8")


def sheet_starter(sheet: CardSheet) -> str:
    """A game that plays any sheet. The designer's text goes in only as literals."""
    stats, quantity = _stats(sheet), sheet.quantity_attribute
    most = min(MOST_TUNED_COLUMNS, MOST_TUNED_CELLS // len(sheet.rows))
    tuned = islice((each for each in stats if _can_be_tuned(sheet, each)), most)
    terms = (f"{'-' if each in COSTS else '+'} number({_read(each)})" for each in stats)
    each_copy = f"for _ in range(number({_read(quantity or '')}, otherwise=1))"
    attributes = textwrap.fill(", ".join(sheet.headings) or "none", 90)
    return Template((files(__package__) / "sheet_starter.txt").read_text("utf-8")).substitute(
        title=_literal(PurePosixPath(sheet.file).stem),
        file=_literal(f"{sheet.file}#{sheet.tab}" if sheet.tab else sheet.file),
        name=_literal(sheet.name_heading),
        tune="".join(
            f'\n{" " * 12}{_literal(each)}: {{"within": 2, "price": 1}},' for each in tuned
        ),
        attributes=textwrap.indent(attributes, "    # "),
        box=f"[card for card in settings.cards.values() {each_copy}]"
        if quantity
        else "list(settings.cards.values())",
        worth=" ".join(terms).removeprefix("+ ") or "0",
    )


def _stats(sheet: CardSheet) -> list[str]:
    """The columns that mostly hold numbers, with a cost first."""

    def is_numeric(attribute: str) -> bool:
        cells = [row[attribute] for row in sheet.rows.values() if row[attribute] is not None]
        return 2 * sum(type(each) in (int, float) for each in cells) > len(cells)

    columns = (each for each in sheet.headings if each not in (sheet.quantity_attribute, *LABELS))
    return sorted(filter(is_numeric, columns), key=lambda each: each not in COSTS)


def _can_be_tuned(sheet: CardSheet, attribute: str) -> bool:
    """A column of formulas, for one, cannot."""
    try:
        read_card_sheet(sheet.data, sheet.file, name_column=None, tab=sheet.tab, tuned=[attribute])
    except InputError:
        return False
    return True


def _read(attribute: str) -> str:
    return (
        f"card.{attribute}" if attribute.isidentifier() else f"getattr(card, {_literal(attribute)})"
    )
