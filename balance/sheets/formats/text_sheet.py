"""CSV with any separator, Markdown tables and plain lines, as sheets: one for each table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from balance.base.errors import InputError
from balance.sheets.formats.cells import (
    FORMULA_ERROR,
    HEADING_ROWS,
    Cell,
    Sheet,
    SheetRow,
    check_size,
    sheet_of,
    tidy,
)
from balance.sheets.formats.entries import is_entry
from balance.sheets.formats.roles import QUANTITY_HEADINGS, rows_attack_by
from balance.sheets.formats.ticks import is_mark

SEPARATORS = "\t,;|"
SPARE_COLUMNS = 20

_EXCEL_HINT = re.compile(r'"?sep=([\t,;|])"?[\t,;| ]*', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\n\t,;| ])"(?:[^"]++|"")*+"')
_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|REF|VALUE|NUM)!)")
_RULE = re.compile(r"[ \t|:-]+")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*\*|__|\*|`)(.{1,200}?)\1(?!\w)")


def text_sheets(text: str, join_alike: bool) -> list[Sheet]:
    """With `join_alike`, a table goes on where its own header is repeated."""
    lines = re.split(r"\r\n|\r|\n", text.removesuffix("\x1a"))
    check_size(rows=len(lines))
    separator = ""
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        rows = list(_delimited(["", *lines[1:]], separator := hint[1]))
    elif any(map(_is_rule, lines)) or lines[0].startswith("|"):
        rows = list(map(_markdown_row, lines))
    else:
        rows = list(_delimited(lines, separator := _separator(lines)))
    # A spreadsheet saves every column that was ever coloured.
    width = SPARE_COLUMNS + max((at for row in rows for at, x in enumerate(row) if x), default=0)
    sheet = sheet_of(
        [_cell(entry, number, column) for column, entry in enumerate(row[:width])]
        for number, row in enumerate(rows)
        if any(row)
    )
    tops = {at - 1 for at, line in enumerate(lines) if _is_rule(line) and not separator}
    tables: list[list[SheetRow]] = [[]]
    for at, row in enumerate(sheet.rows):
        is_apart = row.number in tops or _starts_a_table(sheet.rows, at)
        if is_apart and join_alike:
            is_apart = not any(map(row.repeats, tables[-1][:HEADING_ROWS]))
        if is_apart and sum(len(each.filled) > 1 for each in tables[-1]) > 1:
            before, last = tables[-1][-2:]
            has_title = len(last.filled) == 1 and last.number > before.number + 1
            tables.append([tables[-1].pop()] if has_title else [])
        tables[-1].append(row)
    return [
        Sheet(table, str(number) if tables[1:] else "", separator=separator)
        for number, table in enumerate(tables, 1)
    ]


def _cell(entry: str, row: int, column: int) -> Cell:
    fault = FORMULA_ERROR.format(entry) if _ERROR.fullmatch(entry) else ""
    return Cell(tidy(entry), row, column, fault=fault, stored=entry)


def _starts_a_table(rows: Sequence[SheetRow], at: int) -> bool:
    """After a gap and perhaps a title: a deck list's header, a chart's, or a matrix's own names."""
    row, before = rows[at], rows[max(0, at - 1)]
    if row.number <= before.number + 1 and len(before.filled) > 1:
        return False
    names = {each.filled[0].key for each in rows[at + 1 : at + len(row.cells)]}
    is_matrix = len(names) > 1 and names == {c.key for c in row.after(0)}
    is_matrix = is_matrix and any(is_entry(c) or is_mark(c) for c in rows[at + 1].filled)
    is_headed = len(row.filled) > 1 and row.headed([*QUANTITY_HEADINGS, "beats", "losesto"])
    return bool(is_matrix or is_headed) and not any(map(is_entry, row.filled))


def _separator(lines: Sequence[str]) -> str:
    """The one on most lines. Coming first counts too: `Fire,Grass;Metal`, but `Fire;0,5`."""
    votes = Counter(dict.fromkeys(SEPARATORS, 0))
    for line in _QUOTED.sub("", "\n".join(lines)).split("\n"):
        found = re.findall(f"[{SEPARATORS}]", line)
        votes.update([*set(found), *found[:1]])
    return votes.most_common(1)[0][0]


def _delimited(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    # Strict, because a quote that is never closed would swallow the rest of the file.
    text = re.sub(f'" +(?=[{separator}\n])', '"', "\n".join(lines) + "\n")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error as error:
        problem = f"a quotation mark is out of place, or a cell is too long ({error})"
        raise InputError(problem, f"line {start}") from None


def _is_rule(line: str) -> bool:
    return "|" in line and "--" in line and bool(_RULE.fullmatch(line))


def _markdown_row(line: str) -> list[str]:
    if "|" not in line:  # prose, which matters only if it says that a matrix is turned round
        says_so = re.search(r"\b(row|column)s?\b", line, re.IGNORECASE)
        return [line] if says_so and rows_attack_by(Cell(line, 0, 0)) is False else []
    if _RULE.fullmatch(line):
        return []
    entries = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    plain = (_EMPHASIS.sub(r"\2", re.sub("<br ?/?>", "; ", each.strip())) for each in entries)
    return [re.sub(r"\\([^\w\s])", r"\1", entry) for entry in plain]
