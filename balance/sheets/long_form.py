"""Charts with a row for each pair: attacker, defender, factor."""

from collections.abc import Sequence

from balance.sheets.cells import HEADING_ROWS, TOTALS, Names, Row, Sheet
from balance.sheets.entries import Entry, is_entry, multipliers
from balance.sheets.matchups import TypeChart
from balance.sheets.roles import attacks

FACTOR_WORDS = ("factor", "mult", "effect", "damage", "modifier", "result", "outcome", "value")
FEWEST_BARE_ROWS = 4  # three rows of three could be a matrix


def read_long_form(sheet: Sheet) -> TypeChart | None:
    for top, header in enumerate(sheet.rows[:HEADING_ROWS]):
        sides = {attacks(cell): cell.column for cell in reversed(header.filled)}
        others = [cell for cell in header.filled if attacks(cell) is None]
        factors = [cell for cell in others if any(word in cell.key for word in FACTOR_WORDS)]
        if True in sides and False in sides and others:
            if len(factors or others) > 1:
                raise (factors or others)[1].error(
                    'which column holds the factors? Keep one, and head it "factor".'
                )
            columns = sides[True], sides[False], (factors or others)[0].column
            return _chart(sheet, sheet.rows[top + 1 :], columns, len(header.cells))
    return None


def read_bare_long_form(sheet: Sheet) -> TypeChart | None:
    """Three columns with no headings that say which is which."""
    triples = [row for row in sheet.rows if len(row.filled) == 3 and is_entry(row.filled[2])]
    if not triples or 2 * len(triples) <= len(sheet.rows):
        return None
    first, second, factor = (cell.column for cell in triples[0].filled)
    shared = {row[first].key for row in triples} & {row[second].key for row in triples}
    if not shared or (len(triples) < FEWEST_BARE_ROWS and is_entry(triples[0][first])):
        return None
    body = [
        row
        for row in sheet.rows
        if row.number >= triples[0].number or shared & {row[first].key, row[second].key}
    ]
    sheet.notes.append("Took the columns to be attacker, defender and factor.")
    return _chart(sheet, body, (first, second, factor), factor + 1)


def _chart(
    sheet: Sheet, body: Sequence[Row], columns: tuple[int, int, int], width: int
) -> TypeChart:
    attacker, defender, factor = columns
    names, pairs = Names(), []
    for row in body:
        if row.filled[0].heading in TOTALS:
            continue
        if len(row.filled) == 1 and row.filled[0].text not in names:
            sheet.skip(row)
            continue
        for cell in row.after(width - 1):
            raise cell.one_too_many()
        pairs.append((names.add(row[attacker]), row))
    attackers = len(names.all)
    entries = [Entry(name, names.add(row[defender]), row[factor]) for name, row in pairs]
    defenders = {entry.defender for entry in entries}
    for at, name in enumerate(names.all):
        if at >= attackers or name not in defenders:
            sheet.notes.append(f"{name} is on one side only. Is it spelt right?")
    return TypeChart(names.all, multipliers(entries, sheet.notes))
