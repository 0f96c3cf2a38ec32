"""The designs of a game with rules. It may have hundreds of cells, so it speaks of columns."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

from balance.base.tables import TomlTable
from balance.base.words import counted
from balance.games.own.file.cell_settings import SheetNumber, number_at
from balance.games.own.file.declaration import PAIRINGS
from balance.games.own.file.design import OwnDesign, Settings
from balance.games.own.file.space import OwnSpace, allowed_in_words
from balance.sheets.cards.changes import left_behind, numbers_in
from balance.sheets.cards.sheet import CardSheet
from balance.sheets.cards.text import numerals, passage, with_numbers
from balance.space.limits import SearchTables
from balance.space.space import Influence, LooserLimit
from balance.stats.metrics import MetricName

MOST_CELLS_LISTED = 8  # of one column
MOST_OTHER_CELLS = 16  # that are thought to move one row's figure


class SheetSpace(OwnSpace):
    def __init__(
        self,
        start: OwnDesign,
        declared: Settings,
        tables: SearchTables,
        sheets: Mapping[str, CardSheet],
    ) -> None:
        self.sheets = sheets
        super().__init__(start, declared, tables)

    def under(self, tables: SearchTables) -> Self:
        return type(self)(self.start, self.settings, tables, self.sheets)

    def limits(self) -> Sequence[str]:
        lines, columns = [], dict[SheetNumber, dict[str, str]]()
        for knob, line in zip(self.knobs, super().limits(), strict=True):
            if at := self._numbers.get(knob.name):
                columns.setdefault(at._replace(row="*"), {})[at.row] = allowed_in_words(knob)
            else:
                lines.append(line)
        for (sheet, _, attribute, place), ranges in columns.items():
            rows = (
                ", ".join(ranges)
                if len(ranges) <= MOST_CELLS_LISTED
                else counted(len(ranges), "row")
            )
            if len(set(ranges.values())) == 1:
                allowed = next(iter(ranges.values()))
            elif len(ranges) <= MOST_CELLS_LISTED:
                allowed = "; ".join(f"{row} {words}" for row, words in ranges.items())
                rows = sheet
            else:
                allowed = "each in a range of its own"
            number = f"number {place} in the " if place else ""
            lines.append(f"{number}{attribute.replace('_', ' ')} of {rows}: {allowed}")
        return lines

    def looser_limits(self) -> Sequence[LooserLimit]:
        """A column's cells are loosened together."""
        looser, columns = [], dict[str, dict[str, object]]()
        for limit in super().looser_limits():
            if column := self._column(limit.key):
                columns.setdefault(column, {}).update(limit.entries)
            else:
                looser.append(limit)
        for column, entries in columns.items():
            sheet, _, attribute = column.split(".")
            text = f"Allow each {attribute.replace('_', ' ')} in {sheet} its declared range"
            looser.append(LooserLimit(column, text, entries))
        return looser

    def influence_on(self, metric: MetricName) -> Influence | None:
        """A row's figure rests mostly on its own cells, and a duel on no other faction's."""
        knobs, family, member = self._knobs_by_row, metric.family, metric.member
        splits = ((member[:at], member[at + 1 :]) for at, dot in enumerate(member) if dot == ".")
        pairs = (pair for pair in splits if family == PAIRINGS and knobs.keys() & pair)
        rows = max(pairs, key=lambda pair: len(knobs.keys() & pair), default=(member,))
        if not knobs.keys() & rows:
            return None
        own = [which for row in (None, *rows) for which in knobs.get(row, ())]
        is_duel = len(rows) == 2 and list(self.allowed("players")) == [2]
        return Influence(tuple(own), 0 if is_duel and self._has_one_sheet else MOST_OTHER_CELLS)

    @cached_property
    def _knobs_by_row(self) -> dict[str | None, list[int]]:
        """Under None are the settings that are no cell."""
        found: dict[str | None, list[int]] = {}
        for which, knob in enumerate(self.knobs):
            at = self._numbers.get(knob.name)
            found.setdefault(at.row if at else None, []).append(which)
        return found

    @cached_property
    def _has_one_sheet(self) -> bool:
        return len({at.sheet for knob in self.knobs if (at := self._numbers.get(knob.name))}) == 1

    @cached_property
    def _numbers(self) -> dict[str, SheetNumber]:
        return {key: at for key in self.settings if (at := number_at(key, self.sheets))}

    def _column(self, key: str) -> str | None:
        groups = self.settings[key].groups
        return groups[1] if len(groups) > 1 else None

    def _change_in_words(self, key: str, old: str, new: str) -> str:
        """As patch notes have it: "Silver: cost 3 → 2"."""
        if at := self._numbers.get(key):
            if at.place:
                old, new = (self._text_with(at, float(number)) for number in (old, new))
            left = left_behind(self.sheets[at.sheet], at.in_sheet)
            return (
                f"{at.row}: {at.attribute.replace('_', ' ')} {old} → {new}{left and f' ({left})'}"
            )
        group, _, member = key.partition(".")
        if not member:
            return super()._change_in_words(key, old, new)
        return f"{member}: {group.replace('_', ' ')} {old} → {new}"

    def _text_with(self, at: SheetNumber, number: float) -> str:
        """The starting text with this one number in it, since each change can be undone alone."""
        sheet = self.sheets[at.sheet]
        text, mark = str(sheet.rows[at.row][at.attribute]), sheet.decimal_mark
        keys = {n: at._replace(place=n).key for n in numbers_in(sheet, (at.row, at.attribute))}
        start = {place: self.start[key] for place, key in keys.items() if key in self.settings}
        text = with_numbers(text, {**start, at.place: number}, mark)
        return passage(text, numerals(text, mark)[at.place - 1])

    def _read_prices(self, table: TomlTable) -> dict[str, float]:
        """A column has one price, and only a cell that differs has its own."""
        prices: dict[str, float] = {}
        for key, price in super()._read_prices(table).items():
            column = self._column(key)
            if not column or prices.setdefault(column, price) != price:
                prices[key] = price
        return prices
