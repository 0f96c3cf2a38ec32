"""A workbook's tab, of either format, as the sheet that its designer sees."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from balance.base.validation import shown
from balance.base.words import plural, some_of
from balance.sheets.formats.cells import FORMULA_ERROR, Cell, Sheet, column_letter, sheet_of, tidy
from balance.sheets.formats.entries import is_entry

MOST_HIDDEN_NAMED = 12
NO_RESULT = (
    "this formula has no stored result. Open the workbook in a spreadsheet, recalculate it and "
    "save it again."
)


@dataclass
class Tab:
    name: str
    is_hidden: bool
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[range, range]] = field(default_factory=list)  # rows and columns

    def put(self, row: int, column: int, value: object, is_formula: bool, is_error: bool) -> None:
        """A formula whose value is None has never been worked out."""
        text = "" if value is None else tidy(str(value))
        stored = value if isinstance(value, str | int | float) else text
        fault = FORMULA_ERROR.format(text) if is_error else ""
        if is_formula and value is None:
            text, fault = "=…", NO_RESULT
        if text:
            self.cells[row, column] = Cell(
                text, row, column, fault=fault, stored=stored, is_formula=is_formula
            )

    def sheet(self) -> Sheet:
        cells, used = dict(self.cells), {row for row, _ in self.cells}
        for rows, columns in self.merged:
            if first := self.cells.get((rows[0], columns[0])):
                # An entry holds for every cell that it covers; a title or a name, for every row.
                for row in used.intersection(rows):
                    for at in columns if is_entry(first) else columns[:1]:
                        cells[row, at] = replace(first, row=row, column=at, is_merged=True)
        no_rows = _among(used, self.hidden_rows)
        no_columns = _among({column for _, column in cells}, self.hidden_columns)
        seen = {at: c for at, c in cells.items() if not (at[0] in no_rows or at[1] in no_columns)}
        width = range(1 + max((column for _, column in seen), default=0))
        sheet = sheet_of(
            [seen.get((row, column), Cell("", row, column)) for column in width]
            for row in sorted({row for row, _ in seen})
        )
        tops = {column: cell for (_, column), cell in sorted(cells.items(), reverse=True)}
        headed = [f"{column_letter(at)} ({shown(tops[at].text)})" for at in sorted(no_columns)]
        hidden = left_out("row", [str(at + 1) for at in sorted(no_rows)])
        return replace(sheet, name=self.name, hidden=hidden + left_out("column", headed))


def left_out(noun: str, names: Sequence[str]) -> list[str]:
    named = some_of(names, MOST_HIDDEN_NAMED)
    return [f"Left out the hidden {plural(noun, len(names))} {named}."] if names else []


def _among(used: set[int], spans: Sequence[range]) -> set[int]:
    return {at for span in spans for at in (span if len(span) == 1 else used) if at in span} & used
