"""The games that `init custom` writes, for a designer to replace with their own."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.resources import files
from itertools import chain, count
from pathlib import PurePosixPath
from string import Template

from balance.games.own.file.settings import BUILT_IN_SETTINGS, RULES_SETTINGS
from balance.games.own.file.starter_columns import COSTS, starter_column
from balance.games.own.file.starter_sheets import StarterSheet
from balance.sheets.cards.header import attribute_of

_literal = partial(json.dumps, ensure_ascii=False)  # JSON's strings are Python's too


def duel_starter() -> str:
    return (files(__package__) / "duel_starter.py").read_text("utf-8")


def sheet_starter(sheets: Sequence[StarterSheet]) -> str:
    """A game that plays any sheets. The designer's text goes in only as literals."""
    named = _named(sheets)
    return Template((files(__package__) / "sheet_starter.txt").read_text("utf-8")).substitute(
        title=_literal(PurePosixPath(sheets[0].sheet.file).stem),
        sheets="".join(_declared(*each) for each in named.items()),
        attributes="\n".join(_attributes(*each) for each in named.items()),
        box="\n    box += ".join(_box(*each) for each in named.items()),
        worth=_worth(sheets),
    )


def _named(sheets: Sequence[StarterSheet]) -> Mapping[str, StarterSheet]:
    """One sheet is `cards`. Several are called after their tabs or their files."""
    named: dict[str, StarterSheet] = {}
    for each in sheets:
        is_alone = sum(other.sheet.file == each.sheet.file for other in sheets) == 1
        name = attribute_of(PurePosixPath(each.sheet.file).stem if is_alone else each.sheet.tab)
        name = name if sheets[1:] and name.isidentifier() else "cards"
        taken = {*named, *BUILT_IN_SETTINGS, *RULES_SETTINGS, "rounds"}
        spellings = chain([name], (f"{name}_{number}" for number in count(2)))
        named[next(one for one in spellings if one not in taken)] = each
    return named


def _declared(name: str, found: StarterSheet) -> str:
    sheet = found.sheet
    lines = [f'"file": {_literal(sheet.file)},']
    lines += [f'"tab": {_literal(sheet.tab)},'] if sheet.tab else []
    lines += [f'"name": {_literal(sheet.name_heading)},']
    lines += [] if found.qty is None else [f'"qty": {found.qty and _literal(found.qty)},']
    entries = ((_literal(c.attribute), repr(c.entry).replace("'", '"')) for c in found.tuned)
    lines += ['"tune": {', *(f"    {key}: {entry}," for key, entry in entries), "},"]
    body = "".join(f"\n        {line}" for line in lines)
    return f"\n    {_literal(name)}: {{{body}\n    }},"


def _attributes(name: str, found: StarterSheet) -> str:
    text = f"settings.{name} maps each name to its row. A row has `name`, and these attributes:"
    columns = textwrap.fill(", ".join(found.sheet.headings) or "none", 90)
    return textwrap.indent(f"{text}\n{columns}", "    # ")


def _box(name: str, found: StarterSheet) -> str:
    if quantity := found.sheet.quantity_attribute:
        return f"[card for card in settings.{name}.values() for _ in copies({_read(quantity)})]"
    return f"list(settings.{name}.values())"


def _worth(sheets: Sequence[StarterSheet]) -> str:
    """Each stat counts in its own steps, so that a price of 60,000 does not drown the die."""
    terms = {}
    for found in sheets:
        for stat in found.stats:
            is_on_all = all(stat in each.sheet.headings for each in sheets)
            cell = _read(stat) if is_on_all else f"getattr(card, {_literal(stat)}, None)"
            step = starter_column(found.sheet, stat).step
            sign, unit = "-" if stat in COSTS else "+", f" / {step}" if step != 1 else ""
            terms[stat] = f"{sign} number({cell}){unit}"
    if len(line := " ".join(terms.values()).removeprefix("+ ")) <= 88:
        return line or "0"
    lines = "\n        ".join(terms.values()).removeprefix("+ ")
    return f"(\n        {lines}\n    )"


def _read(attribute: str) -> str:
    return (
        f"card.{attribute}" if attribute.isidentifier() else f"getattr(card, {_literal(attribute)})"
    )
