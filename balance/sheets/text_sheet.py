"""CSV with any separator, Markdown tables and plain lines, as a sheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.base.errors import InputError
from balance.sheets.cells import Cell, Sheet, check_size, sheet_of, tidy

SEPARATORS = "\t,;|"
SPARE_COLUMNS = 20

_EXCEL_HINT = re.compile(r'"?sep=([\t,;|])"?[\t,;| ]*', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\n\t,;| ])"(?:[^"]++|"")*+"')
_RULE = re.compile(r"[ \t|:-]+")
_EMPHASIS = re.compile(r"(\*\*|__|\*|`)(.+)\1")


def text_sheet(text: str) -> Sheet:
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
        [
            Cell(tidy(entry), number, column, stored=entry)
            for column, entry in enumerate(row[:width])
        ]
        for number, row in enumerate(rows)
        if any(row)
    )
    return replace(sheet, separator=separator)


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
    if "|" not in line or _RULE.fullmatch(line):
        return []
    entries = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    plain = (
        found[2] if (found := _EMPHASIS.fullmatch(each)) else each
        for each in map(str.strip, entries)
    )
    return [re.sub(r"\\([^\w\s])", r"\1", entry) for entry in plain]
