"""Reading a sheet of decks: a row for each card of each deck, or a grid of cards by decks."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from balance.base.errors import InputError, unknown
from balance.base.validation import check_name, shown
from balance.base.words import listed
from balance.sheets.cards.cells import stat_of
from balance.sheets.formats.cells import HEADING_ROWS, Cell, Sheet, SheetRow, folded
from balance.sheets.formats.files import placing, sheets_in
from balance.sheets.formats.roles import QUANTITY_HEADINGS, is_stat

DECK_HEADINGS = ("deck", "deckname", "decks", "decklist", "faction", "list")
CARD_HEADINGS = ("card", "cardname", "cards", "name", "title")
NONE = {"-", "–", "—"}

_QUANTITY = re.compile(r"[x×]?\d+([.,]0+)?[x×]?")


@dataclass(frozen=True)
class DeckList:
    copies: Mapping[str, int]  # by the card's name in the pool
    place: str  # where the deck is first named
    places: Mapping[str, str]  # of each card's quantity


@dataclass(frozen=True)
class DeckLists:
    decks: Mapping[str, DeckList]
    layout: Sequence[tuple[str, str]]  # each heading, and its role: deck, card, qty or nothing
    notes: Sequence[str]

    def rows_for(self, name: str, copies: Mapping[str, int]) -> list[list[object]]:
        """One more deck, with a header, in the columns of this sheet."""
        rows = [{"deck": name, "card": card, "qty": count} for card, count in copies.items()]
        header: list[object] = [heading or name for heading, _ in self.layout]
        return [header, *([row.get(role, "") for _, role in self.layout] for row in rows)]


Entry = tuple[Cell, Cell, Cell | None]  # a deck's name, a card's, and how many


def read_deck_lists(
    data: bytes, file: str, tab: str | None, usual_tab: str, pool: Collection[str]
) -> DeckLists:
    """`usual_tab` settles which tab, where several could hold decks."""
    sheet = _chosen(sheets_in(data, file, tab, join_alike=True), usual_tab, file)
    with placing(sheet):
        tops = sheet.rows[:HEADING_ROWS]
        header = next((row for row in tops if _is_long(row)), None)
        entries, layout = _long(sheet, header) if header else _grid(sheet, pool)
        return DeckLists(_decks(list(entries), pool), layout, [*sheet.hidden, *sheet.notes])


def _chosen(sheets: Sequence[Sheet], usual: str, file: str) -> Sheet:
    def fit(sheet: Sheet) -> tuple[bool, bool]:
        return folded(sheet.name) == folded(usual), any(map(_is_long, sheet.rows[:HEADING_ROWS]))

    first, *others = [sheet for sheet in sheets if fit(sheet) == max(map(fit, sheets))]
    if others:
        names = listed([shown(sheet.name) for sheet in (first, *others)])
        example = shown(f"{file}#{first.name}")
        raise InputError(
            f"the sheets {names} could each hold the decks. Name one, as in {example}."
        )
    return first


def _is_long(row: SheetRow) -> bool:
    return bool(row.headed(DECK_HEADINGS) and row.headed(CARD_HEADINGS))


def _long(sheet: Sheet, header: SheetRow) -> tuple[Iterator[Entry], list[tuple[str, str]]]:
    deck, card = header.headed(DECK_HEADINGS)[0], header.headed(CARD_HEADINGS)[0]
    counts = header.headed(QUANTITY_HEADINGS) or [e for e in header.filled if e.key in ("#", "n")]
    rows = sheet.below(header)
    for other in () if counts else header.filled:
        if not is_stat(other) and all(row[other.column].text.isdecimal() for row in rows):
            raise other.error(f'if {shown(other.text)} holds the quantities, head it "Qty".')
    roles = {deck.column: "deck", card.column: "card"} | {e.column: "qty" for e in counts[:1]}

    def entries() -> Iterator[Entry]:
        name = None
        for row in rows:
            row.check_width(header.filled[-1].column + 1)
            # A deck is often named only in its first row.
            name, count = row[deck.column] or name, row[counts[0].column] if counts else None
            if row[card.column].is_total or not (row[card.column] or count):
                continue
            if not name or not row[card.column]:
                raise row[card.column if name else deck.column].is_not("a name")
            yield name, row[card.column], count

    return entries(), [(each.text or " ", roles.get(each.column, "")) for each in header.cells]


def _grid(sheet: Sheet, pool: Collection[str]) -> tuple[Iterator[Entry], list[tuple[str, str]]]:
    names = set(map(folded, pool))
    cards = [cell for row in sheet.rows for cell in row.filled if cell.key in names]
    counts = Counter(each.column for each in cards)
    column = max(counts, key=counts.__getitem__, default=0)
    first = next((cell.row for cell in cards if cell.column == column), 0)
    above = [row for row in sheet.rows if row.number < first and len(row.after(column)) > 1]
    if not above:
        raise InputError(
            "found no decks. Give them the columns Deck, Card and Qty, or a row for each card of "
            "the pool and a column for each deck."
        )
    named = [row for row in above if _could_name_decks(row.after(column))]
    header = (named or [row for row in above if row[column].heading in CARD_HEADINGS] or above)[-1]
    rows = [row for row in sheet.below(header) if row.after(column) and not row[column].is_total]
    units = [row for row in rows if row.number < first and not row[column]]
    sheet.skip(*units)
    rows = [row for row in rows if row not in units]
    decks: list[Cell] = []
    for heading in header.after(column):
        cells = [row[heading.column] for row in rows if row[heading.column]]
        is_text = not any(re.search(r"^\W*x?\d", each.key) or each.key == "x" for each in cells)
        if heading.is_total or (is_stat(heading) and heading.heading != "gold") or is_text:
            sheet.notes.append(f"The column {shown(heading.text)} is not read as a deck.")
        elif any(heading.key == each.key for each in decks):
            raise heading.error(f"{shown(heading.text)} heads two columns.")
        else:
            decks.append(heading)
    for row in rows:
        row.check_width(header.filled[-1].column + 1)
    entries = (
        (deck, row[column], row[deck.column]) for deck in decks for row in rows if row[deck.column]
    )
    return entries, [(header[column].text or "Card", "card"), ("", "qty")]


def _could_name_decks(cells: Sequence[Cell]) -> bool:
    """Whether the cells are neither all quantities, nor one unit under each heading."""
    keys = {cell.key for cell in cells} - NONE
    return len(keys) > 1 and not all(map(_QUANTITY.fullmatch, keys))


def _decks(entries: Sequence[Entry], pool: Collection[str]) -> dict[str, DeckList]:
    cards, firsts = {folded(name): name for name in pool}, dict[str, Cell]()
    copies, places = dict[str, Counter[str]](), dict[str, dict[str, str]]()
    for deck, card, count in entries:
        if card.key not in cards:
            raise (
                card.is_not("a card")
                if card.fault or not card
                else card.error(unknown("card", card.text, pool).problem)
            )
        name = firsts.setdefault(deck.key, deck).text
        check_name(name, "deck", deck.place)
        copies.setdefault(name, Counter())[cards[card.key]] += (
            1 if count is None else _copies(count)
        )
        places.setdefault(name, {})[cards[card.key]] = (count or card).place
    names = ((each.text, each.place) for each in firsts.values())
    return {name: DeckList(dict(+copies[name]), place, places[name]) for name, place in names}


def _copies(cell: Cell) -> int:
    if found := re.fullmatch(r"[x×](\d{1,6})|(\d{1,6})[x×]", cell.key):
        return int(found[1] or found[2])
    count = 0 if cell.text in NONE else stat_of(cell, "", is_tuned=False)
    if type(count) is not int or count < 0:
        raise cell.is_not("a number of copies")
    return count
