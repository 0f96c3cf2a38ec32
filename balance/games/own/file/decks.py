"""A sheet of decks in a designer's file, and the limits that make a deck legal."""

from collections.abc import Mapping
from dataclasses import dataclass

from balance.base.errors import InputError, blaming, unknown
from balance.base.validation import shown
from balance.base.words import counted
from balance.games.own.file.literals import binds
from balance.games.own.file.sheets import DeclaredSheet
from balance.sheets.cards.deck_lists import DeckLists, read_deck_lists
from balance.sheets.cards.sheet import CardSheet
from balance.sheets.formats.files import file_and_tab
from balance.workers.scripts import Script

MOST_CARDS, LARGEST_DECK = 1_000, 200
FEWEST_SETS = 4  # in a deck, however many copies are allowed


@dataclass(frozen=True)
class Constructed:
    """Decks that players build from a pool."""

    sheet: str
    file: str
    pool: str  # the name of its sheet
    cards: tuple[str, ...]  # in it
    lists: DeckLists
    size: int
    copies: int
    has_legal: bool  # the file has a function of that name

    @property
    def full_set(self) -> int:
        """The copies of each card in a random deck."""
        return max(min(self.copies, self.size // FEWEST_SETS), -(-self.size // len(self.cards)))


def read_decks(
    script: Script, declared: Mapping[str, DeclaredSheet], sheets: Mapping[str, CardSheet]
) -> tuple[Script, Constructed | None]:
    """The script comes back with the decks' file."""
    for name, each in declared.items():
        for key in {"name", "qty", "tune"} if each.decks_of else {"size", "copies"}:
            if key in each.model_fields_set:
                kind = "cards, not of decks" if each.decks_of else 'decks, which has "decks_of"'
                raise InputError(f"is for a sheet of {kind}", f"SHEETS.{name}.{key}")
    found = [(name, each, each.decks_of) for name, each in declared.items() if each.decks_of]
    if not found:
        return script, None
    (name, given, pool), *others = found
    if others:
        raise InputError("a game has one sheet of decks", f"SHEETS.{others[0][0]}")
    if pool not in sheets:
        raise unknown("sheet of cards", pool, sheets, f"SHEETS.{name}.decks_of")
    cards, (file, tab) = tuple(sheets[pool].rows), file_and_tab(given.file)
    if len(cards) > MOST_CARDS:
        problem = f"a pool has at most {MOST_CARDS:,} cards, not {len(cards):,}"
        raise InputError(problem, f"SHEETS.{pool}")
    script = script.with_file(file, f"SHEETS.{name}.file")
    with blaming(file):
        lists = read_deck_lists(script.file(file), file, given.tab or tab, name, cards)
    size = given.size or next((sum(each.copies.values()) for each in lists.decks.values()), 1)
    has_legal = binds(script.source, "legal", at_top=True)
    decks = Constructed(name, file, pool, cards, lists, size, given.copies or size, has_legal)
    _check(decks)
    return script, decks


def _check(decks: Constructed) -> None:
    size, copies, key = decks.size, decks.copies, f"SHEETS.{decks.sheet}"
    if size > LARGEST_DECK:
        raise InputError(f"a deck has at most {LARGEST_DECK} cards, not {size:,}", f"{key}.size")
    if (most := copies * len(decks.cards)) < size:
        pool = f"{copies} of each of the pool's {counted(len(decks.cards), 'card')}"
        raise InputError(
            f"no deck can be legal: it needs {size} cards, and {pool} make {most}", key
        )
    for name, deck in decks.lists.decks.items():
        for card, count in deck.copies.items():
            if count > copies:
                problem = f"{shown(name)} has {count:,} of {shown(card)}, and {copies} is the most"
                raise InputError(problem, deck.places[card], decks.file)
        if (count := sum(deck.copies.values())) != size:
            problem = f"{shown(name)} has {counted(count, 'card')}, and a deck has {size}"
            raise InputError(problem, deck.place, decks.file)
