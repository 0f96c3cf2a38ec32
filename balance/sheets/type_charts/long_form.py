"""Charts with a row for each pair: attacker, defender, factor."""

from collections.abc import Sequence

from balance.base.validation import shown
from balance.base.words import listed
from balance.sheets.formats.cells import HEADING_ROWS, Cell, Sheet, SheetRow
from balance.sheets.formats.entries import Entry, are_factors, is_entry
from balance.sheets.formats.roles import attacks, is_stat_or_quantity, option, which_way
from balance.sheets.formats.ticks import are_ticked
from balance.sheets.type_charts.lists import LIST_HEADINGS
from balance.sheets.type_charts.matchups import TypeChart
from balance.sheets.type_charts.names import Names

FACTOR_WORDS = ("factor", "mult", "effect", "damage", "modifier", "result", "outcome", "value")
WIN_HEADINGS = ("beats", "win", "wins")
FEWEST_BARE_ROWS = 4  # three rows of three could be a matrix

_ATTACKS_BY_ROLE = {"loses_to": True, "beats": False}


def read_long_form(sheet: Sheet) -> TypeChart | None:
    for header in sheet.rows[:HEADING_ROWS]:
        sides = {attacks(cell): cell.column for cell in reversed(header.filled)}
        others = [c for c in header.filled if attacks(c) is None and c.role != "ignore"]
        factors = list(filter(_heads_factors, others)) or others
        if True in sides and False in sides and factors:
            if factors[1:]:
                options = listed([option(each, "ignore") for each in factors], "or")
                raise factors[1].error(f"which column holds the factors? Leave one, with {options}")
            columns = sides[True], sides[False], factors[0].column
            body = sheet.below(header)
            chart = _chart(sheet, body, columns, len(header.cells))
            is_ticked = are_ticked(row[factors[0].column] for row in body)
            return _as_ticked(chart, factors[0]) if is_ticked else chart
    return None


def read_bare_long_form(sheet: Sheet, *, needs_header: bool) -> TypeChart | None:
    """Two columns that share their names and one of factors, under any headings or none."""
    triples = [row for row in sheet.rows if len(row.filled) == 3 and any(map(is_entry, row.filled))]
    if not triples or 2 * len(triples) < len(sheet.rows):
        return None
    keys = {c.column: {row[c.column].key for row in triples} for c in triples[0].filled}
    a, b, c = keys
    orders = [each for each in [(a, b, c), (a, c, b), (b, c, a)] if is_entry(triples[0][each[2]])]
    first, second, factor = max(orders, key=lambda each: len(keys[each[0]] & keys[each[1]]))
    shared = keys[first] & keys[second]
    if not shared or (len(triples) < FEWEST_BARE_ROWS and is_entry(triples[0][first])):
        return None
    start = next(r for r in sheet.rows if r is triples[0] or shared & {r[first].key, r[second].key})
    body = [row for row in sheet.below(None) if row.number >= start.number]
    above = [row for row in sheet.rows if row.number < start.number and row[first] and row[second]]
    columns, width = (first, second, factor), max(len(row.cells) for row in above or triples[:1])
    if not above:
        if needs_header:
            return None
        sheet.notes.append("Took the columns to be attacker, defender and factor.")
        return _chart(sheet, body, columns, max(columns) + 1)
    own, other, entries = (above[-1][at] for at in columns)
    lists = above[-1].headed(LIST_HEADINGS)
    has_lists = any(not each.role and each is not entries for each in lists)
    is_known = is_stat_or_quantity(entries)
    is_likely = len(keys[first]) < len(triples) or are_factors([row[factor] for row in triples])
    holds_factors = _heads_factors(entries) or (is_likely and not is_known)
    if entries.heading != "multiplier" and (has_lists or not holds_factors):
        return None
    chart = _chart(sheet, body, columns, width)
    sheet.notes.append(f"The factors are under {shown(entries.text)}.")
    said = [_ATTACKS_BY_ROLE.get(each.role, attacks(each)) for each in (own, other)]
    if said == [None, None] and "name" in (own.role, other.role):
        said[0] = own.role == "name"
    if said[0] == said[1] and (pair := chart.example()):
        ignoring = f" If the table has no factors, add {option(entries, 'ignore')}"
        raise which_way(other, pair, ignoring if entries else "")
    return chart.transposed() if said[0] is False or said[1] else chart


def _as_ticked(chart: TypeChart, heading: Cell) -> TypeChart:
    """The way round that the heading of the ticks says, since it could be `immune`."""
    if heading.heading not in (*WIN_HEADINGS, "losesto") and (pair := chart.example()):
        raise which_way(heading, pair)
    return chart.transposed() if heading.heading == "losesto" else chart


def _heads_factors(heading: Cell) -> bool:
    return any(word in heading.key for word in FACTOR_WORDS)


def _chart(
    sheet: Sheet, body: Sequence[SheetRow], columns: tuple[int, int, int], width: int
) -> TypeChart:
    attacker, defender, factor = columns
    names, pairs = Names(), []
    for row in body:
        if len(row.filled) == 1 and row.filled[0].text not in names:
            sheet.skip(row)
            continue
        row.check_width(width)
        pairs.append((names.add(row[attacker]), row))
    attackers = len(names.all)
    entries = [Entry(name, names.add(row[defender]), row[factor]) for name, row in pairs]
    defenders = {entry.defender for entry in entries}
    for at, name in enumerate(names.all):
        if at >= attackers or name not in defenders:
            sheet.notes.append(f"{name} is on one side only. Is it spelt right?")
    return TypeChart.of(names.all, entries, sheet.notes)
