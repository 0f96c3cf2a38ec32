"""The designs of a game with rules. It may have hundreds of cells, so it speaks of columns."""

from collections.abc import Sequence
from functools import cached_property

from balance.base.tables import Table
from balance.base.words import counted
from balance.games.custom.sheets import cell_of
from balance.games.custom.space import CustomSpace, allowed_in_words
from balance.games.rules.factions import PAIRINGS
from balance.space.knobs import Knob
from balance.space.space import Bearing, LooserLimit

MOST_CELLS_LISTED = 8  # of one column
MOST_OTHER_CELLS = 16  # that are thought to move one row's figure


class RulesSpace(CustomSpace):
    def limits(self) -> Sequence[str]:
        lines, columns = [], dict[str, list[Knob]]()
        for knob, line in zip(self.knobs, super().limits(), strict=True):
            if column := self._column(knob.name):
                columns.setdefault(column, []).append(knob)
            else:
                lines.append(line)
        for column, knobs in columns.items():
            sheet, _, attribute = cell_of(column)
            ranges = {cell_of(knob.name)[1]: allowed_in_words(knob) for knob in knobs}
            rows = (
                ", ".join(ranges)
                if len(ranges) <= MOST_CELLS_LISTED
                else counted(len(ranges), "row")
            )
            if len(set(ranges.values())) == 1:
                allowed = allowed_in_words(knobs[0])
            elif len(ranges) <= MOST_CELLS_LISTED:
                allowed = "; ".join(f"{row} {words}" for row, words in ranges.items())
                rows = sheet
            else:
                allowed = "each in a range of its own"
            lines.append(f"{attribute.replace('_', ' ')} of {rows}: {allowed}")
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
            sheet, _, attribute = cell_of(column)
            text = f"Allow each {attribute.replace('_', ' ')} in {sheet} its declared range"
            looser.append(LooserLimit(column, text, entries))
        return looser

    def bearing_on(self, family: str, member: str) -> Bearing | None:
        """A row's figure rests mostly on its own cells, and a duel on no other faction's."""
        knobs = self._knobs_by_row
        splits = ((member[:at], member[at + 1 :]) for at, dot in enumerate(member) if dot == ".")
        pairs = (pair for pair in splits if family == PAIRINGS and knobs.keys() & pair)
        rows = max(pairs, key=lambda pair: len(knobs.keys() & pair), default=(member,))
        if not knobs.keys() & rows:
            return None
        own = [which for row in (None, *rows) for which in knobs.get(row, ())]
        is_duel = len(rows) == 2 and list(self.allowed("players")) == [2]
        return Bearing(tuple(own), 0 if is_duel and self._has_one_sheet else MOST_OTHER_CELLS)

    @cached_property
    def _knobs_by_row(self) -> dict[str | None, list[int]]:
        """Under None are the settings that are no cell."""
        found: dict[str | None, list[int]] = {}
        for which, knob in enumerate(self.knobs):
            row = cell_of(knob.name)[1] if self._column(knob.name) else None
            found.setdefault(row, []).append(which)
        return found

    @cached_property
    def _has_one_sheet(self) -> bool:
        return len({cell_of(knob.name)[0] for knob in self.knobs if self._column(knob.name)}) == 1

    def _column(self, key: str) -> str | None:
        groups = self.settings[key].groups
        return groups[1] if len(groups) > 1 else None

    def _change_in_words(self, key: str, old: str, new: str) -> str:
        """As patch notes have it: "Silver: cost 3 → 2"."""
        group, _, member = key.partition(".")
        if self._column(key):
            _, member, group = cell_of(key)
        if not member:
            return super()._change_in_words(key, old, new)
        return f"{member}: {group.replace('_', ' ')} {old} → {new}"

    def _read_prices(self, table: Table) -> dict[str, float]:
        """A column has one price, and only a cell that differs has its own."""
        prices: dict[str, float] = {}
        for key, price in super()._read_prices(table).items():
            column = self._column(key)
            if not column or prices.setdefault(column, price) != price:
                prices[key] = price
        return prices
