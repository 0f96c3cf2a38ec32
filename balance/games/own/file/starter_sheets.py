"""What `init custom --deck` makes of a designer's files, and what it says of that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from balance.base.errors import InputError, blaming, unknown
from balance.base.shell import command_line
from balance.base.validation import shown
from balance.base.words import counted, listed, some_of
from balance.games.own.file.sheets import MOST_TUNED_CELLS
from balance.games.own.file.starter_columns import (
    StarterColumn,
    rules_texts_of,
    starter_column,
    stats_of,
)
from balance.sheets.cards.cells import MOST_NAMED
from balance.sheets.cards.changes import numbers_in
from balance.sheets.cards.formulas import with_live_formulas
from balance.sheets.cards.header import attribute_of, header_of
from balance.sheets.cards.names import likely_names
from balance.sheets.cards.reading import COPIES_HEADINGS, cards_in
from balance.sheets.cards.sheet import CardSheet
from balance.sheets.formats.cells import Sheet
from balance.sheets.formats.files import placing, sheets_in
from balance.sheets.formats.roles import NAME_HEADINGS

ROLES = ("name", "qty", "tune", "ignore")
MOST_TUNED_COLUMNS = 6  # that nobody asked for


@dataclass(frozen=True)
class DeckFile:
    path: str  # as it was given
    name: str  # as the game names it
    data: bytes
    tab: str | None


@dataclass(frozen=True)
class StarterSheet:
    sheet: CardSheet
    qty: str | Literal[False] | None  # as SHEETS has it
    tuned: Sequence[StarterColumn]
    stats: Sequence[str]  # that make a card's worth
    untuned: dict[str, list[str]]  # columns with numbers, by the reason

    def understood(self) -> Iterator[str]:
        sheet, headings = self.sheet, self.sheet.headings
        tab = f", sheet {shown(sheet.tab)}" if sheet.tab else ""
        yield f"Read {counted(len(sheet.rows), 'card')} from {sheet.file}{tab}."
        yield f"  Names: {sheet.name_heading} ({some_of(list(sheet.rows), MOST_NAMED)})."
        if sheet.quantity_attribute:
            total = sum(sheet.quantities.get(name, 1) for name in sheet.rows)
            yield f"  Copies: {headings[sheet.quantity_attribute]}, {total:,} in all."
        else:
            yield "  Copies: one of each."
        for each in self.tuned:
            which = "the numbers in its text, " if each.numbers else ""
            which += "but not the dice's faces, " * isinstance(each.numbers, list)
            steps = f"by up to {each.entry['within']:,.15g} in steps of {each.step:,}"
            yield f"  Tuned: {headings[each.attribute]}, {which}{steps}{self._followed(each)}."
        if not self.tuned:
            yield "  Tuned: nothing."
        for reason, attributes in self.untuned.items():
            yield f"  Not tuned, {reason}: {listed([headings[each] for each in attributes])}."
        yield from (f"  {note}" for note in sheet.notes)

    def _followed(self, column: StarterColumn) -> str:
        mentions = (self.sheet.mentions.get((row, column.attribute), ()) for row in self.sheet.rows)
        cards = sum(any(each.follows for each in own) for own in mentions)
        return f". Text follows it on {counted(cards, 'card')}" if cards else ""


def starter_sheets(
    files: Sequence[DeckFile], options: Iterable[str]
) -> tuple[list[StarterSheet], list[str]]:
    """The sheets, and what was understood. A file with no tab named gives all that hold cards."""
    roles, room = _Roles(options), MOST_TUNED_CELLS
    found: dict[tuple[str, str], StarterSheet] = {}
    left_out = []
    for file in files:
        with blaming(file.path):
            tabs = sheets_in(file.data, file.name, file.tab, join_alike=True)
            read, faults = dict[str, StarterSheet](), dict[str, InputError]()
            for tab in tabs:
                try:
                    read[tab.name] = one = _starter_sheet(tab, file, roles, room)
                    room -= sum(each.settings for each in one.tuned)
                except InputError as error:
                    faults[tab.name] = error
            cards = {name: each for name, each in read.items() if _has_cards(each)}
            if faults and not cards:
                raise next(iter(faults.values()))
        cards = _with_formulas(cards or read)
        found |= {(file.name, name): each for name, each in cards.items()}
        for name in (tab.name for tab in tabs if tab.name not in cards):
            fault = faults.get(name)
            why = (
                fault.problem if fault else "it has no card names, and no stats or mostly formulas."
            )
            place = fault.key.rpartition(", ")[2] if fault and fault.key else ""
            at = f", at {place}" if place.startswith(("cell", "row")) else ""
            left_out.append(f"Left out the sheet {shown(name)} of {file.name}{at}: {why}")
    roles.check_all_used()
    understood = [line for each in found.values() for line in each.understood()]
    correct = f"To correct this, add --force and --column HEADING=ROLE: {listed(ROLES, 'or')}."
    return list(found.values()), [*understood, *left_out, correct]


class _Roles:
    """What `--column HEADING=ROLE` says."""

    def __init__(self, options: Iterable[str]) -> None:
        self.given: dict[str, tuple[str, str]] = {}  # a heading and its role, by attribute
        self.seen: dict[str, str] = {}  # the sheets' own headings
        for option in options:
            heading, _, role = option.rpartition("=")
            if not heading.strip():
                problem = f"{shown(option)} is not HEADING=ROLE, as in Amount=qty"
                raise InputError(problem, "--column")
            if role not in ROLES:
                raise unknown("role", role, ROLES, "--column")
            if self.given.setdefault(attribute_of(heading), (heading, role))[1] != role:
                raise InputError(f"{shown(heading)} has two roles. Give it one.", "--column")

    def on(self, tab: Sheet) -> dict[str, list[str]]:
        """The tab's headings in each role, with its likeliest names unless others are given."""
        header = header_of(replace(tab, notes=[]), {})
        headings = {attribute_of(cell.text): cell.text for cell in header.filled}
        self.seen |= headings
        roles: dict[str, list[str]] = {role: [] for role in ROLES}
        for attribute in (each for each in self.given if each in headings):
            roles[self.given[attribute][1]].append(headings[attribute])
        for role in ("name", "qty"):
            if roles[role][1:]:
                both = listed([command_line(["--column", f"{h}={role}"]) for h in roles[role]])
                raise InputError(f"{both} cannot both hold. Give one.")
        free = [cell for cell in header.filled if attribute_of(cell.text) not in self.given]
        roles["name"] = roles["name"] or [likely_names(tab, header, free or header.filled).text]
        return roles

    def check_all_used(self) -> None:
        for attribute, (heading, _) in self.given.items():
            if attribute not in self.seen:
                raise unknown("column", heading, self.seen.values(), "--column")


def _has_cards(found: StarterSheet) -> bool:
    """A tab of notes has no stats, and a tab of sums has mostly formulas. Card names settle it."""
    sheet = found.sheet
    if attribute_of(sheet.name_heading).endswith(NAME_HEADINGS):
        return bool(sheet.headings)
    cells = [(row, stat) for row in sheet.rows for stat in found.stats]
    filled = [(row, stat) for row, stat in cells if sheet.rows[row][stat] is not None]
    return 2 * sum(each not in sheet.formulas for each in filled) > len(filled)


def _with_formulas(tabs: Mapping[str, StarterSheet]) -> dict[str, StarterSheet]:
    """One workbook's tabs, with no stat whose formulas cannot follow the tuned cells."""
    tuned = [
        (name, (row, column.attribute))
        for name, each in tabs.items()
        for column in each.tuned
        for row in each.sheet.rows
        if numbers_in(each.sheet, (row, column.attribute))
    ]
    live = with_live_formulas({name: each.sheet for name, each in tabs.items()}, tuned)
    found = {}
    for name, each in tabs.items():
        stuck = {attribute for _, attribute in live[name].unworkable}
        stats = [stat for stat in each.stats if stat not in stuck]
        found[name] = replace(each, sheet=live[name], stats=stats)
    return found


def _starter_sheet(tab: Sheet, file: DeckFile, roles: _Roles, room: int) -> StarterSheet:
    """`room` is how many more numbers the game may tune."""
    with placing(tab):
        given = roles.on(tab)
    asked, ignored = ([attribute_of(each) for each in given[role]] for role in ("tune", "ignore"))
    qty: str | Literal[False] | None = next(iter(given["qty"]), None)
    if qty is None and set(ignored) & set(COPIES_HEADINGS):
        others = (each for each in COPIES_HEADINGS if each not in ignored)
        headings = {attribute_of(c.text) for c in header_of(replace(tab, notes=[]), {}).filled}
        qty = next((each for each in others if each in headings), False)

    def read(tuned: Sequence[str], in_text: Sequence[str]) -> CardSheet:
        name = given["name"][0]
        return cards_in(
            tab, file.data, file.name, name, qty_column=qty, tuned=tuned, in_text=in_text
        )

    sheet = read(asked, asked)
    stats, texts = stats_of(sheet), rules_texts_of(sheet)
    tuned, untuned = list[StarterColumn](), dict[str, list[str]]()
    for attribute in dict.fromkeys([*asked, *stats, *texts]):
        column, cells = starter_column(sheet, attribute), [(row, attribute) for row in sheet.rows]
        if attribute in asked:
            reason = ""
        elif attribute in ignored:
            reason = "as you asked"
        elif any(each in sheet.formulas or each in sheet.merged for each in cells):
            reason = "for formulas or merged cells"
        elif attribute in texts and (tuned or column.settings > room):
            reason = "though there are numbers in the text"
        else:
            is_full = len(tuned) >= MOST_TUNED_COLUMNS + len(asked) or column.settings > room
            reason = "to keep the search small" if is_full else ""
        if reason:
            untuned.setdefault(reason, []).append(attribute)
        else:
            tuned.append(column)
            room -= column.settings
    chosen = [each.attribute for each in tuned]
    labels = [
        a for a in sheet.headings if a not in (*chosen, *stats, *texts, sheet.quantity_attribute)
    ]
    untuned |= {"having words or labels": labels} if labels else {}
    sheet = read(chosen, [each.attribute for each in tuned if each.numbers])
    worth = (
        a for a in dict.fromkeys([*stats, *chosen]) if a not in (*ignored, sheet.quantity_attribute)
    )
    return StarterSheet(sheet, qty, tuned, list(worth), untuned)
