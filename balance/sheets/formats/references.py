"""What a formula reads, and whether anything in its text keeps it from being worked out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import range_boundaries

from balance.sheets.formats.book import Area, Book, NamedTable, Place
from balance.sheets.formats.cells import column_letter

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
MOST_NAMES = 200  # looked up for one formula, since a name may be defined by itself

UNREADABLE = "is written in a way that cannot be worked out here"
_OTHER_FILE = "needs another file"
_OBSTACLES = {
    name: why
    for why, names in {
        "uses {}, which gives another result each time": "RAND RANDBETWEEN RANDARRAY NOW TODAY",
        "uses {}, which needs another file, another program or the network": (
            "WEBSERVICE DDE RTD CALL INFO STOCKHISTORY GOOGLEFINANCE GOOGLETRANSLATE IMPORTRANGE "
            "IMPORTDATA IMPORTXML IMPORTHTML IMPORTFEED"
        ),
    }.items()
    for name in names.split()
}
_READ_ANYWHERE = {"INDIRECT", "OFFSET", "TABLE", "MULTIPLE.OPERATIONS"}
_HALVES_UP = "(1+1E-13)"  # the engine's TEXT would round 12.5 to 12, where spreadsheets give 13
_RESIZING = {"FILTER", "UNIQUE", "SEQUENCE"}
# Google Sheets saves each of its own functions as text inside this one.
_GOOGLE_ONLY = re.compile(r'DUMMYFUNCTION\(((?:"(?:[^"]|"")*"&?)+)\)')
_GOOGLE_SPILL = '"COMPUTED_VALUE"'
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?[1-9]\d{0,6}"
_ADDRESS = re.compile(
    rf"{_COLUMN}{_ROW}(:{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}", re.IGNORECASE
)


@dataclass
class ParsedFormula:
    text: str = ""  # with names and tables written out as addresses
    areas: list[Area] = field(default_factory=list)
    reads_anywhere: bool = False  # it makes up addresses as it goes
    functions: list[str] = field(default_factory=list)
    obstacle: str = ""  # the end of a sentence that starts "this formula"


def parsed_formulas(book: Book) -> dict[Place, ParsedFormula]:
    used = (*book.values, *book.formulas)
    last = max((p.row for p in used), default=0), max((p.column for p in used), default=0)
    found = {place: _Parser(book, place, last).parsed() for place in book.formulas}
    # The cells that one of Google's own functions spills into do not say which it is.
    google = [at for at, each in book.formulas.items() if _GOOGLE_ONLY.search(each.text)]
    spilled = {at for at in google if _GOOGLE_SPILL in book.formulas[at].text}
    sources = [at for at in google if at not in spilled]
    for at in spilled:
        found[at].areas += [
            Area.at(each)
            for each in sources
            if each.tab == at.tab and each.row <= at.row and each.column <= at.column
        ]
    return found


def engine_name(book: Book, tab: str) -> str:
    """A tab's own name, unless it is one that only Excel's rivals allow."""
    is_usable = re.fullmatch(r"[^][\\/*?:]{1,31}", tab)
    return tab if is_usable else f"(tab {list(book.tabs).index(tab)})"


class _Parser:
    def __init__(self, book: Book, place: Place, last: tuple[int, int]) -> None:
        self._last_row, self._last_column = last
        self._book, self._place, self._formula = book, place, book.formulas[place]
        self._found = ParsedFormula()
        self._depth = self._names = 0  # of calls, and how many names were looked up

    def parsed(self) -> ParsedFormula:
        found, text = self._found, self._formula.text
        try:
            for inner in _GOOGLE_ONLY.findall(text):
                self._written_out(inner[1:-1].replace('"&"', "").replace('""', '"'))
                found.obstacle = found.obstacle or "uses a function that only Google Sheets has"
            found.text = "=" + self._written_out(text.removeprefix("="))
        except (TokenizerError, ValueError, LookupError):
            found.reads_anywhere, found.obstacle = True, found.obstacle or UNREADABLE
        return found

    def _written_out(self, text: str, *, is_name: bool = False) -> str:
        pieces, is_in_text = [], [False]  # for each open call, whether at TEXT's first argument
        for token in Tokenizer(f"={text}").items:
            piece = token.value
            if token.type == Token.FUNC and token.subtype == Token.OPEN:
                self._depth += 1
                self._call(piece)
                is_in_text.append(self._found.functions[-1] == "TEXT")
                piece += "(" * is_in_text[-1]
            elif token.type == Token.FUNC:
                self._depth -= 1
                is_in_text.pop()
            elif token.type == Token.SEP and is_in_text[-1]:
                piece, is_in_text[-1] = f")*{_HALVES_UP}{piece}", False
            elif token.type == Token.OPERAND and token.subtype == Token.RANGE:
                piece = self._reference(piece, is_name)
            pieces.append(piece)
        return "".join(pieces)

    def _call(self, opening: str) -> None:
        found = self._found
        start, _, name = opening.removesuffix("(").upper().rpartition(":")  # as in A1:INDEX(
        name = re.sub(r"^@?(_XL\w+\.)*", "", name)
        found.functions.append(name)
        found.reads_anywhere |= bool(start) or name in _READ_ANYWHERE
        if name in _OBSTACLES:
            found.obstacle = _OBSTACLES[name].format(name)
        elif name in _RESIZING and self._formula.fills.size > 1:
            found.obstacle = f"uses {name}, so that its range may grow or shrink"

    def _reference(self, text: str, is_name: bool) -> str:
        prefix, _, rest = text.rpartition("!") if not text.endswith("]") else ("", "", text)
        tabs = prefix[1:-1].replace("''", "'") if prefix.startswith("'") else prefix
        if "[" in tabs or re.match(r"\[\d+\]!", text):
            self._found.obstacle = _OTHER_FILE
            return text
        if _ADDRESS.fullmatch(rest):
            if is_name and rest.count("$") < len(re.findall(r"[A-Za-z]+|\d+", rest)):
                raise ValueError("a name that means other cells from each place")
            return ",".join(self._address(_area(tab, rest)) for tab in self._tabs(tabs))
        name, _, selector = rest.lower().partition("[")
        scopes = [(scope, name) for scope in (*self._tabs(tabs), "")]
        if meaning := next(filter(None, map(self._book.names.get, scopes)), None):
            self._names += 1
            if self._names > MOST_NAMES:
                raise ValueError("a name that is defined by itself")
            written = self._written_out(meaning, is_name=True)
            return written if len(Tokenizer(f"={meaning}").items) == 1 else f"({written})"
        if selector or name in self._book.tables:
            return self._address(_part_of(self._book.tables[name], selector, self._place.row))
        # A variable of LET, or else something that only the engine can judge.
        self._found.reads_anywhere |= "LET" not in self._found.functions or ":" in text
        return text

    def _tabs(self, named: str) -> Iterator[str]:
        """One tab, or all from one to another, as in `Spring:Winter!A1`."""
        tabs = list(self._book.tabs)
        lower = [tab.lower() for tab in tabs]
        ends = [lower.index(each) for each in (named or self._place.tab).lower().split(":")]
        yield from tabs[min(ends) : max(ends) + 1]

    def _address(self, area: Area) -> str:
        tab, rows, columns = area
        own = self._place
        if not (self._depth or self._formula.is_array):
            # Where one value is wanted, a column stands for its cell in the formula's own row.
            rows = range(own.row, own.row + 1) if own.row in rows else rows
            columns = range(own.column, own.column + 1) if own.column in columns else columns
        self._found.areas.append(Area(tab, rows, columns))
        # The engine would visit each of a whole column's million cells.
        if rows.stop == LAST_ROW:
            rows = range(rows.start, max(rows.start, self._last_row) + 1)
        if columns.stop == LAST_COLUMN:
            columns = range(columns.start, max(columns.start, self._last_column) + 1)
        tab = engine_name(self._book, tab)
        corners = (f"{column_letter(columns[end])}{rows[end] + 1}" for end in (0, -1))
        return "'{}'!{}".format(tab.replace("'", "''"), ":".join(dict.fromkeys(corners)))


def _area(tab: str, address: str) -> Area:
    left, top, right, bottom = range_boundaries(address.upper())
    top, bottom = sorted((top or 1, bottom or LAST_ROW))
    left, right = sorted((left or 1, right or LAST_COLUMN))
    return Area(tab, range(top - 1, bottom), range(left - 1, right))


def _part_of(table: NamedTable, selector: str, own_row: int) -> Area:
    """The cells that a selector such as `[[#This Row],[Cost]]` picks."""
    tab, rows, columns = table.area
    body = rows[table.header_rows : len(rows) - table.total_rows]
    bands = {
        "#all": rows,
        "#data": body,
        "#headers": rows[: table.header_rows],
        "#totals": rows[len(rows) - table.total_rows :],
        "#this row": range(own_row, own_row + 1),
    }
    items = re.findall(r"\[((?:'.|[^][])+)\]", "[" + re.sub("^@", "[#this row],[", selector))
    down = [bands[item] for item in items if item in bands] or [body]
    headings = [re.sub("'(.)", r"\1", item) for item in items if item not in bands]
    across = [columns[table.headings.index(heading)] for heading in headings] or columns
    return Area(tab, range(down[0][0], down[-1][-1] + 1), range(min(across), max(across) + 1))
