"""Reading a sheet of cards: a header row, then a row for each card."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from balance.base.errors import InputError, unknown
from balance.base.validation import check_name, shown
from balance.base.words import listed, some_of
from balance.sheets.card_sheet import CardSheet, Stat
from balance.sheets.cells import HEADING_ROWS, LONGEST_NAME, Cell, Row, Sheet, folded, tidy
from balance.sheets.files import placing, sheets_in
from balance.sheets.roles import NAME_HEADINGS, QUANTITY_HEADINGS

MOST_CARDS = 2_000
MOST_CELLS_NAMED = 3

_NUMBER = re.compile(
    r"[-+]?(?:\d{0,15}([.,])\d{1,20}|\d{1,15}|"
    r"[1-9]\d?\d?([., '’])\d{3}(?:\2\d{3}){0,3}(?:(?!\2)([.,])\d{1,20})?)(?:e[-+]\d\d)?"
)
_THOUSAND_OR_ONE = re.compile(r"[-+]?[1-9]\d?\d?[.,]\d{3}")
_PLAIN = str.maketrans("−－＋．，", "--+.,")  # noqa: RUF001
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}


def attribute_of(heading: str) -> str:
    """`Hit Points` is `hit_points`, `#` is `number_sign`, and Python's own `class` is `class_`."""
    plain = unicodedata.normalize("NFKC", heading).lower()
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain).split()
    if not any(map(str.isalnum, plain)):
        words = re.findall(r"\w+", unicodedata.name(plain[:1] or " ", "column").lower())
    attribute = "_".join(words)
    return f"{attribute}_" if keyword.iskeyword(attribute) else attribute


def read_card_sheet(
    data: bytes,
    file: str,
    *,
    name_column: str | None,
    tab: str | None,
    tuned: Sequence[str],
    usual_tab: str = "cards",
) -> CardSheet:
    """`usual_tab` settles which is meant, where several of a workbook's have the columns."""
    wanted = {attribute_of(each): each for each in filter(None, [name_column, *tuned])}
    sheet = _chosen(sheets_in(data, file, tab, join_alike=True), wanted, usual_tab, file)
    with placing(sheet):
        header = _header(sheet, wanted)
        columns = _columns(header, wanted)
        named = columns.pop(attribute_of(name_column or _names_heading(sheet, header).text))
        if "name" in columns:  # which every row has already
            columns = {"name_" if key == "name" else key: cell for key, cell in columns.items()}
        cards = _cards(sheet, header, named.column)
        mark, attributes = _decimal_mark(sheet), list(map(attribute_of, tuned))
        quantity = next((each for each in QUANTITY_HEADINGS if each in columns), None)
        rows = {
            name: {
                key: _stat(row[at.column], mark, key in attributes) for key, at in columns.items()
            }
            for name, row in cards.items()
        }
        for attribute in attributes:
            if not any(_is_number(stats.get(attribute)) for stats in rows.values()):
                heading = columns.get(attribute, named)
                texts = [row[heading.column] for row in cards.values() if row[heading.column]]
                only = f", only text: {_named(texts)}" if texts else ""
                raise heading.error(
                    f"the column {shown(heading.text)} has no numbers to tune{only}."
                )
    for attribute, heading in columns.items():
        stats = {row[heading.column]: rows[name][attribute] for name, row in cards.items()}
        is_tuned, is_quantity = attribute in attributes, attribute == quantity
        sheet.notes += _column_notes(heading, stats, is_tuned, is_quantity, any_tuned=bool(tuned))
    counts = {name: stats.get(quantity or "") for name, stats in rows.items()}
    return CardSheet(
        file=file,
        data=data,
        headings={attribute: cell.text for attribute, cell in columns.items()},
        rows=rows,
        quantities={name: n for name, n in counts.items() if type(n) is int and n >= 0},
        quantity_attribute=quantity,
        notes=(*sheet.hidden, *sheet.notes),
        name_heading=named.text,
        tab=sheet.name,
        row_numbers={name: row.number for name, row in cards.items()},
        column_numbers={attribute: cell.column for attribute, cell in columns.items()},
        typed={
            (name, attribute): cell.text
            for name, row in cards.items()
            for attribute, stat in rows[name].items()
            if isinstance(stat, int | float)
            and isinstance((cell := row[columns[attribute].column]).stored, str)
            and cell.text != str(stat)
        },
        decimal_mark=mark or ("," if sheet.separator == ";" else "."),
    )


def grid_of(cards: CardSheet) -> Sheet:
    return sheets_in(cards.data, cards.file, cards.tab, join_alike=True)[0]


def _decimal_mark(sheet: Sheet) -> str:
    """The one that its numbers show, if any does."""
    cells = (c for row in sheet.rows for c in row.filled if isinstance(c.stored, str))
    numbers = (_digits(c) for c in cells if not _THOUSAND_OR_ONE.fullmatch(c.text))
    marks = Counter(mark for found in numbers if found and (mark := found[1] or found[3]))
    return max(marks, key=marks.__getitem__, default="")


def _chosen(sheets: Sequence[Sheet], wanted: Mapping[str, str], usual: str, file: str) -> Sheet:
    def fit(sheet: Sheet) -> tuple[int, bool, bool]:
        found = max(_matches(row, wanted) for row in sheet.rows[:HEADING_ROWS])
        is_table = sum(len(row.filled) > 1 for row in sheet.rows) > 1
        return found, is_table, folded(sheet.name) == folded(usual)

    best = max(map(fit, sheets))
    first, *others = [sheet for sheet in sheets if fit(sheet) == best]
    if others and best[0] == len(wanted):
        names = listed([shown(sheet.name) for sheet in (first, *others)])
        raise InputError(
            f"the sheets {names} could each hold the cards. Name one after the file's name, as in "
            f"{shown(f'{file}#{first.name}')}."
        )
    return first


def _matches(row: Row, wanted: Mapping[str, str]) -> int:
    return len(wanted.keys() & {attribute_of(cell.text) for cell in row.filled})


def _header(sheet: Sheet, wanted: Mapping[str, str]) -> Row:
    """The first row that has the wanted columns, or else is wide and has no numbers."""
    tops = sheet.rows[:HEADING_ROWS]
    widest = max(len(row.filled) for row in tops)

    def fit(row: Row) -> tuple[int, bool, bool, bool]:
        is_wide = 2 * len(row.filled) > widest
        is_worded = not any(_digits(cell) for cell in row.filled)
        is_named = bool(row.headed(NAME_HEADINGS)) and (is_worded or row is tops[0])
        return _matches(row, wanted), is_wide and is_named, is_wide, is_worded

    header = max(tops, key=fit)
    above = [row for row in tops if row.number < header.number]
    if not any(fit(header)[:2]) and (not fit(header)[3] or any(fit(row)[2] for row in above)):
        raise tops[0].filled[0].error("found no header row. Add one, such as name,cost,attack.")
    for row in above:
        if len(row.filled) > 1:
            sheet.skip(row)
    return header


def _columns(header: Row, wanted: Mapping[str, str]) -> dict[str, Cell]:
    columns: dict[str, Cell] = {}
    for cell in header.filled:
        if (first := columns.setdefault(attribute_of(cell.text), cell)) is not cell:
            raise cell.error(f"{shown(first.text)} heads {first.place} too. Rename one.")
    for attribute, heading in wanted.items():
        if attribute not in columns:
            headings = [cell.text for cell in header.filled]
            raise unknown("column", heading, headings, f"row {header.number + 1}")
    return columns


def _names_heading(sheet: Sheet, header: Row) -> Cell:
    """One with a name's heading, or else the first; in each case, of words rather than numbers."""
    body = [row for row in sheet.rows if row.number > header.number]

    def has_words(heading: Cell) -> bool:
        cells = [row[heading.column] for row in body]
        return 2 * sum(bool(c) and not _digits(c) for c in cells) > len(cells)

    return max(header.headed(NAME_HEADINGS) or header.filled, key=has_words)


def _cards(sheet: Sheet, header: Row, names: int) -> dict[str, Row]:
    body = [row for row in sheet.rows if row.number > header.number]
    cards: dict[str, Row] = {}
    for before, row in zip([header, *body], body, strict=False):
        name = row[names]
        if not _is_card(row, before, header, names):
            sheet.skip(row)
            continue
        row.check_width(len(header.cells))
        if not name or name.fault or len(name.text) > LONGEST_NAME:
            raise name.is_not(f"a card's name, of 1 to {LONGEST_NAME} letters")
        check_name(name.text, "card", name.place)
        if (first := cards.setdefault(name.key, row)) is not row:
            raise name.error(
                f"{shown(name.text)} is in {first[names].place} too. Rename one, or keep one row "
                'and count its copies in a column headed "qty".'
            )
    if not 0 < len(cards) <= MOST_CARDS:
        raise InputError(f"a sheet has 1 to {MOST_CARDS:,} cards, not {len(cards):,}")
    if strays := [c for row in cards.values() for c in row.filled if not header[c.column]]:
        sheet.notes.append(f"Left out what has no heading: {_named(strays)}.")
    return {row[names].text: row for row in cards.values()}


def _is_card(row: Row, before: Row, header: Row, names: int) -> bool:
    """Totals, remarks, repeated headers and formulas that were filled down too far are not."""
    typed = [cell for cell in row.filled if header[cell.column] and not cell.is_formula]
    if not (typed or row[names]) or row.repeats(header):
        return False
    first, is_alone = row.filled[0], len(row.filled) == 1 and len(header.filled) > 1
    if first.is_total and (first is row[names] or not row[names]):
        return any(not _digits(cell) for cell in typed if cell is not first)
    is_apart = row.number > before.number + 1 or before.filled[0].is_total
    return not (is_alone and (is_apart or first.text.startswith(("#", "//"))))


def _stat(cell: Cell, mark: str, is_tuned: bool) -> Stat:
    if is_tuned and (cell.is_formula or re.match(r"=\S", cell.text)):
        raise cell.error("a formula cannot be tuned. Type a number here, or tune another column.")
    if is_tuned and cell.is_merged:
        raise cell.error("merged cells cannot be tuned. Give each card a cell of its own.")
    if cell.fault or not cell:
        return None
    if isinstance(cell.stored, int | float):
        return _whole(cell.stored) if isinstance(cell.stored, float) else cell.stored
    found, is_code = _digits(cell), re.match(r"0\d", cell.text) and not is_tuned  # 007
    if is_code or not found:
        return _FLAGS.get(cell.key, "\n".join(map(tidy, cell.stored.splitlines())).strip())
    digits = found[0].replace(found[2] or " ", "")
    if _THOUSAND_OR_ONE.fullmatch(digits) and mark != digits[-4]:
        whole, fraction = digits[:-4], digits[-3:]
        if not mark:
            raise cell.error(
                f"{digits} could be about {whole}, or {whole} thousand. "
                f"Write {digits}0, or {whole}{fraction}."
            )
        digits = whole + fraction
    return _whole(float(digits.replace(",", ".")))


def _digits(cell: Cell) -> re.Match[str] | None:
    return _NUMBER.fullmatch(cell.text.translate(_PLAIN).lower())


def _whole(number: float) -> int | float:
    return int(number) if number.is_integer() else number


def _is_number(stat: Stat) -> bool:
    return type(stat) in (int, float)


def _column_notes(
    heading: Cell, stats: Mapping[Cell, Stat], is_tuned: bool, is_quantity: bool, any_tuned: bool
) -> Iterator[str]:
    under = f"Under {shown(heading.text)},"
    sound = {cell: stat for cell, stat in stats.items() if cell and not cell.fault}
    if faulty := [cell for cell in stats if cell.fault]:
        places = some_of([cell.place for cell in faulty], MOST_CELLS_NAMED)
        yield f"{under} read as blank: {places}. In {faulty[0].place}, {faulty[0].fault}"
    if is_tuned and (texts := [cell for cell, stat in sound.items() if not _is_number(stat)]):
        yield f"{under} text is not tuned, and stays as it is: {_named(texts)}."
    odd = [cell for cell, stat in sound.items() if not (isinstance(stat, int) and stat >= 0)]
    if is_quantity and odd:
        yield f"{under} what is no number of cards counts as 1: {_named(odd)}."
    if any_tuned and any(cell.is_formula for cell in sound):
        yield f"{under} formulas keep their stored results while other cells are tuned."


def _named(cells: Sequence[Cell]) -> str:
    return some_of([f"{shown(c.text)} in {c.place}" for c in cells], MOST_CELLS_NAMED)
