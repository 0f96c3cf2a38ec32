"""Working out the formulas that rest on some cells, with IronCalc.

Only those formulas reach the engine, and the rest stand in it as their stored results. A stored
result that the engine does not give is taken to be out of date, unless the engine gives an error.
"""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from threading import Lock

import ironcalc

from balance.base.errors import InputError
from balance.sheets.formats.book import Area, Book, ErrorValue, Place, Value, whole_if_so
from balance.sheets.formats.references import (
    UNREADABLE,
    ParsedFormula,
    engine_name,
    parsed_formulas,
)

# The engine's own errors, which no spreadsheet would show.
_FAILURES = {"#CIRC!": "is circular", "#ERROR!": UNREADABLE, "#N/IMPL!": UNREADABLE}
_TOO_MANY_DIGITS = re.compile(r"\d+\.\d{15,}")


class Calculator:
    """A workbook in which the cells of `inputs` can take other values."""

    def __init__(self, book: Book, inputs: Collection[Place]) -> None:
        self._book, self._parsed, self._lock = book, parsed_formulas(book), Lock()
        fed = self._resting_on(inputs)
        # A formula that has no stored result to stand in for it has to be worked out as well.
        needed = fed.keys() | {at for at in book.formulas if book.result(at) is None}
        causes = {at: why for at in sorted(needed) if (why := _obstacle(self._parsed[at]))}
        self._engine = _Engine(book, {at: self._parsed[at] for at in sorted(needed - set(causes))})
        cells = {place: at for at in fed for place in book.formulas[at].fills.places()}
        untouched = {place: self._engine.value(place) for place in cells}
        for place, at in cells.items():
            if why := _failure(self._parsed[at], untouched[place], book.result(place)):
                causes.setdefault(at, why)
        blocked = self._resting_on(causes) | {at: at for at in causes}
        # Why each cell that rests on the inputs cannot follow them.
        self.obstacles = {
            place: _explained(place, blocked[at], causes[blocked[at]])
            for place, at in cells.items()
            if at in blocked
        }
        self._untouched = {p: value for p, value in untouched.items() if p not in self.obstacles}
        # The results that the file lacks, or holds out of date.
        self.renewed = {
            place: value
            for place, value in self._untouched.items()
            if not _agree(value, book.result(place))
        }

    def follows(self, place: Place) -> bool:
        return place in self._untouched

    def obstacles_to(self, changed: Iterable[Place]) -> dict[Place, str]:
        """The obstacles of those formulas alone that rest on these cells."""
        fills = (self._book.formulas[at].fills for at in self._resting_on(changed))
        cells = (place for area in fills for place in area.places())
        return {place: self.obstacles[place] for place in cells if place in self.obstacles}

    def results(self, changes: Mapping[Place, Value]) -> dict[Place, Value]:
        """The results that these changes to the inputs alter."""
        if not (changes and self._untouched):
            return {}
        with self._lock:
            self._engine.evaluate_with(changes)
            found = {
                place: value
                for place, old in self._untouched.items()
                if (value := self._engine.value(place)) != old
            }
        for place, value in found.items():
            if isinstance(value, ErrorValue) and value.text in _FAILURES:
                problem = f"with the tuned values, this formula {_FAILURES[value.text]}."
                raise InputError(problem, str(place))
        return found

    def _resting_on(self, sources: Iterable[Place]) -> dict[Place, Place]:
        """Each formula that reads a source, however indirectly, and that source."""
        readers: dict[Area, list[Place]] = defaultdict(list)
        for at, formula in self._parsed.items():
            for area in formula.areas:
                readers[area].append(at)
        # An area is filed under its rows or its columns, whichever are fewer.
        by_line: dict[tuple[str, bool, int], list[Area]] = defaultdict(list)
        for area in readers:
            is_tall = len(area.rows) > len(area.columns)
            for line in area.columns if is_tall else area.rows:
                by_line[area.tab, is_tall, line].append(area)
        waiting = [(source, source) for source in sorted(sources)]
        anywhere = [at for at, each in self._parsed.items() if each.reads_anywhere]
        found = dict.fromkeys(anywhere, waiting[0][1]) if waiting else {}
        waiting += found.items()
        for at, source in waiting:
            own = self._book.formulas.get(at)
            for tab, row, column in own.fills.places() if own else [at]:
                for area in (*by_line[tab, True, column], *by_line[tab, False, row]):
                    if row in area.rows and column in area.columns:
                        new = {each: source for each in readers.pop(area, ()) if each not in found}
                        found |= new
                        waiting += new.items()
        return found


def _agree(value: Value, stored: Value | None) -> bool:
    """Whether two results are the same, but for their last digits or an error's name."""
    if isinstance(value, int | float) and isinstance(stored, int | float):
        return math.isclose(value, stored, rel_tol=1e-12, abs_tol=1e-12)
    are_errors = isinstance(value, ErrorValue) and isinstance(stored, ErrorValue)
    return value == stored or are_errors or (value, stored) == (0, "")


class _Engine:
    def __init__(self, book: Book, formulas: Mapping[Place, ParsedFormula]) -> None:
        self._book, self._model = book, ironcalc.create("book")
        self._tabs = {name: number for number, name in enumerate(book.tabs)}
        self._changed: Collection[Place] = ()
        model = self._model
        for name, number in self._tabs.items():
            if number:
                model.add_sheet(engine_name(book, name))
            else:
                model.rename_sheet(0, engine_name(book, name))
        worked_out = {place for at in formulas for place in book.formulas[at].fills.places()}
        for place, value in book.values.items() if formulas else ():
            if place not in worked_out:
                self._put(place, value)
        if any({"SUBTOTAL", "AGGREGATE"} & {*each.functions} for each in formulas.values()):
            for tab, row in {place[:2] for place in book.values}:
                if any(row in span for span in book.tabs[tab].hidden_rows):
                    model.set_row_hidden(self._tabs[tab], row + 1, True)
        for at, parsed in formulas.items():
            _, rows, columns = book.formulas[at].fills
            if book.formulas[at].is_array:
                model.set_user_array_formula(*self._at(at), len(columns), len(rows), parsed.text)
            else:
                model.update_cell_with_formula(*self._at(at), parsed.text)
        model.evaluate()

    def evaluate_with(self, changes: Mapping[Place, Value]) -> None:
        for place in {*self._changed, *changes}:
            self._put(place, changes[place] if place in changes else self._book.values[place])
        self._changed = list(changes)
        self._model.evaluate()

    def value(self, place: Place) -> Value:
        """A cell's value, to the 15 digits that a spreadsheet keeps."""
        at = self._at(place)
        value = self._model.get_cell_value(*at)
        if isinstance(value, float):
            return int(value) if value.is_integer() else whole_if_so(float(f"{value:.15g}"))
        if not isinstance(value, str):
            return 0 if value is None else value
        if self._model.get_cell_type(*at) == ironcalc.CellType.ErrorValue:
            return ErrorValue(value)
        return _TOO_MANY_DIGITS.sub(lambda number: f"{float(number[0]):.15g}", value)

    def _put(self, place: Place, value: Value) -> None:
        at = self._at(place)
        if isinstance(value, ErrorValue):
            is_usual = re.fullmatch(r"#[A-Z/0]+[!?]?", value.text)
            self._model.set_user_input(*at, value.text if is_usual else "#VALUE!")
        elif isinstance(value, str):
            self._model.update_cell_with_text(*at, value)
        elif isinstance(value, bool):
            self._model.update_cell_with_bool(*at, value)
        else:
            self._model.update_cell_with_number(*at, value)

    def _at(self, place: Place) -> tuple[int, int, int]:
        return self._tabs[place.tab], place.row + 1, place.column + 1


def _obstacle(formula: ParsedFormula) -> str:
    unknown = (f"uses the unknown function {f}" for f in formula.functions if not _is_known(f))
    return formula.obstacle or next(unknown, "")


@cache
def _is_known(function: str) -> bool:
    """Whether the engine has a function. It is asked alone, as IFERROR would hide the answer."""
    model = ironcalc.create("probe")
    model.update_cell_with_formula(0, 1, 1, f"={function}()")
    model.evaluate()
    return model.get_cell_value(0, 1, 1) != "#NAME?"


def _failure(formula: ParsedFormula, value: Value, stored: Value | None) -> str:
    if isinstance(value, ErrorValue) and value.text in _FAILURES:
        return _FAILURES[value.text]
    # The engine's TEXT lacks many formats, so there the file is the better judge.
    is_doubtful = isinstance(value, ErrorValue) or "TEXT" in formula.functions
    return UNREADABLE if is_doubtful and stored is not None and not _agree(value, stored) else ""


def _explained(place: Place, cause: Place, why: str) -> str:
    return f"this formula {why}" if place == cause else f"this needs {cause}, whose formula {why}"
