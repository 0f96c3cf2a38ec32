"""Charts with a row and a column for each type."""

import re
from collections.abc import Collection, Sequence

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.formats.cells import HEADING_ROWS, Cell, Sheet, SheetRow
from balance.sheets.formats.entries import Entry, is_blank, is_entry, number
from balance.sheets.formats.roles import (
    attacks,
    is_stat_or_quantity,
    is_understood,
    option,
    rows_attack_by,
    which_way,
)
from balance.sheets.formats.ticks import are_ticked, is_mark
from balance.sheets.type_charts.matchups import TypeChart
from balance.sheets.type_charts.names import Names, stranger

LABEL_COLUMNS = 8  # how far to the right the rows' names are looked for

_ASIDE = re.compile(
    r"ignore|average|avg|notes|comments?|(off|def|atk|att)\w*(total|score)|"
    r"(total|average|avg)((off|def|atk|att|damage)\w*|score|wins|losses)"
)
_LOSING = re.compile(r"\b(weak|los[est]|beaten|defeated|resist|immun|vulnerab|no effect)")


def read_matrix(sheet: Sheet) -> TypeChart | None:
    corner = _corner(sheet.rows)
    if corner is None:
        return None
    top, left = corner
    header, body = sheet.rows[top], sheet.rows[top + 1 :]
    names, columns, asides = Names(), {}, set()
    is_ticked = _is_ticked(header, body, left)
    for cell in header.after(left):
        is_remarks = _holds_remarks(cell, body, left, is_ticked=is_ticked)
        if _is_aside(cell) or is_remarks or _holds_sums(cell, body, left):
            sheet.notes.append(f"Left out the column {shown(cell.text)}.")
            asides.add(cell.key)
        elif cell.text in names:
            raise cell.error(f"{shown(cell.text)} heads two columns.")
        else:
            columns[cell.column] = names.add(cell)
    kept = [row for row in body if row[left].key not in asides]
    rows = _type_rows(sheet, kept, left, names, is_ticked=is_ticked)
    for column, name in columns.items():
        if name not in rows:
            raise _unpaired(header[column], rows, "this column has no row")
    for row in rows.values():
        for cell in row.after(left):
            if not header[cell.column]:
                raise cell.one_too_many()
    others = [row for row in sheet.rows if row is not header and row not in rows.values()]
    others = [row for row in others if not any(map(is_entry, row.filled))]  # which are tallies
    legends = [cell for row in others for cell in row.filled] if is_ticked else []
    chart = _chart(sheet, rows, columns)
    return _turned(sheet, chart, sheet.rows[:top], header, body, left, legends)


def read_bare_matrix(sheet: Sheet) -> TypeChart | None:
    """With no header row, or one of abbreviations, the columns are in the order of the rows."""
    body = [row for row in sheet.rows if not _is_aside(row.filled[0])]
    scored = [row for row in body if any(map(is_entry, row.filled[1:]))]
    if len(scored) < 2 or 2 * len(scored) < len(body) or max(len(r.cells) for r in scored) < 3:
        return None
    left = scored[0].filled[0].column
    above = [row for row in body if row.number < scored[0].number]
    body = body[len(above) :]
    if is_entry(scored[0][left]):
        return _with_unnamed_rows(sheet, above, body)
    names = Names.of(row[left] for row in body)
    for cell in scored[0].after(left):
        if cell.text in names and not is_entry(cell):
            raise cell.error(
                "this row has names and factors side by side. Give each pair a row of its own, "
                "under the headings attacker,defender,factor: Fire,Grass,2."
            )
    rows = _type_rows(sheet, body, left, names)
    columns = dict(enumerate(rows, left + 1))
    for row in body:
        if len(row.cells) <= max(columns) or row.after(max(columns)):
            raise row[left].error(
                f"with no header row that names the types, each of the {len(rows)} rows needs "
                f"{len(rows)} entries, and this one has more or fewer."
            )
    header = above.pop() if above and len(above[-1].after(left)) > 1 else None
    if header is None:
        has_blanks = not any(number(cell) == 1 for row in body for cell in row.filled)
        for row in above:
            if has_blanks and row[left] and len(row.cells) > max(columns) + 1:
                raise row[left].error("is this a title, or a type? Add a header row of the types.")
            sheet.skip(row)
    else:
        for column, name in columns.items():
            cell = header[column]
            if not cell or not rows[name][left].key.startswith(cell.key.rstrip(".")):
                raise cell.is_not(f"{name}, the type in that place among the rows")
    sheet.notes.append("Took the columns to be in the order of the rows.")
    header = header or SheetRow([Cell("", 0, 0)])
    return _turned(sheet, _chart(sheet, rows, columns), above, header, body, left)


def _with_unnamed_rows(
    sheet: Sheet, above: Sequence[SheetRow], body: Sequence[SheetRow]
) -> TypeChart:
    """A square under a header row of the types has its rows in their order."""
    header = above[-1].filled if above else []
    columns = {cell.column: cell.text for cell in header}
    strays = [cell for row in body for cell in row.filled if cell.column not in columns]
    if strays or len(body) != len(Names.of(header).all) or any(map(is_stat_or_quantity, header)):
        raise body[0].filled[0].error("each row must start with the name of its type.")
    sheet.notes.append("Took the rows to be in the order of the columns.")
    chart = _chart(sheet, dict(zip(columns.values(), body, strict=True)), columns)
    return _turned(sheet, chart, above[:-1], SheetRow([Cell("", 0, 0)]), [], 0)


def _corner(rows: Sequence[SheetRow]) -> tuple[int, int] | None:
    """The row and the column that share the most names, with entries rather than names between."""
    best, most = None, 2
    for left in range(LABEL_COLUMNS):
        last_row = {row[left].key: at for at, row in enumerate(rows) if row[left]}
        for top, row in enumerate(rows[:HEADING_ROWS]):
            headings = [cell for cell in row.after(left) if not _is_aside(cell)]
            shared = {cell.key for cell in headings if last_row.get(cell.key, -1) > top}
            if len(shared) < most or 2 * len(shared) < len(headings):
                continue
            body = rows[top + 1 : top + 1 + len(headings)]
            if all(is_entry(cell) or is_blank(cell) for cell in headings):
                # Types that go by number: only a perfect match tells them from entries.
                in_order = [cell.key for cell in headings] == [each[left].key for each in body]
                found = in_order and not left and not is_entry(row[left])
            else:
                inside = [cell for each in body for cell in each.after(left)]
                lists = sum(re.split("[;,]", cell.key)[0] in last_row for cell in inside)
                is_scored = not lists or any(map(is_entry, inside))
                found = is_scored and 2 * lists < len(inside) and not row[left].path
                # A type may be named X, and then its ticks would pass for lists.
                found |= are_ticked(inside) and is_understood(row[left]) and not row[left].path
            if found:
                best, most = (top, left), len(shared)
    return best


def _is_aside(cell: Cell) -> bool:
    return cell.is_total or bool(_ASIDE.fullmatch(cell.heading))


def _unpaired(cell: Cell, names: Collection[str], problem: str) -> InputError:
    error = stranger(cell, names, f"{problem} of the same name: ")
    if cell:
        error.problem += f" If it is no type, add {option(cell, 'ignore')}"
    return error


def _holds_sums(heading: Cell, body: Sequence[SheetRow], left: int) -> bool:
    """Totals, in whatever language."""

    def ends_in_its_sum(row: SheetRow) -> bool:
        terms = list(filter(None, map(number, row.cells[left + 1 : heading.column])))
        is_sum = len(terms) > 1 and number(row[heading.column]) == sum(terms)
        return is_sum and not row.after(heading.column)

    rows = [row for row in body[:HEADING_ROWS] if number(row[heading.column])]
    return len(rows) > 2 and all(map(ends_in_its_sum, rows))


def _is_ticked(header: SheetRow, body: Sequence[SheetRow], left: int) -> bool:
    """Whether the cells between two types hold ticks. Totals and remarks have no say."""
    types = {cell.key for cell in header.after(left) if not _is_aside(cell)}
    rows = {row[left].key: row for row in body if row[left].key in types}
    return are_ticked(
        cell
        for own, row in rows.items()
        for cell in row.after(left)
        if (other := header[cell.column].key) in rows and other != own
    )


def _holds_remarks(heading: Cell, body: Sequence[SheetRow], left: int, *, is_ticked: bool) -> bool:
    below = [row[heading.column] for row in body]
    has_row = any(row[left].key == heading.key for row in body)
    return not has_row and any(below) and not any(map(is_mark if is_ticked else is_entry, below))


def _type_rows(
    sheet: Sheet, body: Sequence[SheetRow], left: int, names: Names, *, is_ticked: bool = False
) -> dict[str, SheetRow]:
    rows: dict[str, SheetRow] = {}

    def is_scored(row: SheetRow) -> bool:
        if is_ticked:  # a legend has words beside its tick
            cells = [cell for cell in row.after(left) if not (is_blank(cell) or is_entry(cell))]
            return bool(cells) and all(map(is_mark, cells))
        return sum(map(is_entry, row.after(left))) > (len(rows) == len(names.all))

    for row in body:
        label = row[left]
        if label.text in names:
            if rows.setdefault(names.find(label), row) is not row:
                raise label.error(f"{shown(label.text)} has two rows.")
        elif any(map(_is_aside, row.cells[: left + 1])):
            continue
        elif is_scored(row):
            raise _unpaired(label, names.all, "this row has no column")
        elif attacks(row.filled[0]) is None:
            sheet.skip(row)
    return rows


def _turned(
    sheet: Sheet,
    chart: TypeChart,
    above: Sequence[SheetRow],
    header: SheetRow,
    body: Sequence[SheetRow],
    left: int,
    legends: Sequence[Cell] = (),
) -> TypeChart:
    """The way round that its corner and its banners say. `legends` may explain its ticks."""
    corner, titles = header[left], [cell for row in above for cell in row.filled]
    beside = [cell for row in [header, *body] for cell in row.cells[:left] if cell]
    votes = [(cell, attacks(cell)) for cell in beside]
    votes.append((corner, rows_attack_by(corner) if is_understood(corner) else None))
    for row in above:
        banners = [(cell, side) for cell in row.filled if (side := attacks(cell)) is not None]
        # A banner on its own spans the columns, wherever it starts.
        votes += [
            (cell, side if cell.column <= left and len(banners) > 1 else not side)
            for cell, side in banners
        ]
    answers = [c for c in (corner, *beside, *titles, *legends) if c.role in ("beats", "loses_to")]
    losing = [c for c in legends if _LOSING.search(c.text.casefold()) and not c.role]
    if losing and not answers and (pair := chart.example()):
        raise which_way(losing[0], pair)
    votes = [(cell, cell.role == "beats") for cell in answers] or votes
    said = {vote: cell for cell, vote in votes if vote is not None}
    if len(said) > 1:
        raise InputError(
            f"the banners disagree: by {shown(said[True].text)} in {said[True].place} the rows "
            f"attack, and by {shown(said[False].text)} in {said[False].place} the columns do."
        )
    labels = [corner, *(above[-1].after(left) if above else [])]
    labels += [c for c in beside if all(o.key == c.key for o in beside if o.column == c.column)]
    unclear = [
        cell for cell in labels if not is_understood(cell) or rows_attack_by(cell) is not None
    ]
    unclear += [cell for cell in titles if rows_attack_by(cell) is False]
    unclear = [cell for cell in unclear if not cell.role]
    if unclear and not said and (pair := chart.example()):
        raise which_way(unclear[0], pair)
    by_row = False not in said
    sheet.notes.append("Rows attack columns." if by_row else "Columns attack rows, by its banner.")
    return chart if by_row else chart.transposed()


def _chart(sheet: Sheet, rows: dict[str, SheetRow], columns: dict[int, str]) -> TypeChart:
    entries = [
        Entry(own, other, row[column])
        for own, row in rows.items()
        for column, other in columns.items()
    ]
    # A short row is harmless only where blanks are the custom. Elsewhere a cell has gone missing.
    if any(number(entry.cell) in (1, 100) for entry in entries):
        for name, row in rows.items():
            if any(column >= len(row.cells) for column in columns if columns[column] != name):
                raise row[len(row.cells)].error(f"the row of {name} ends early: a cell is missing.")
    return TypeChart.of(list(rows), entries, sheet.notes)
