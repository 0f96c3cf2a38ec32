"""Charts that list, for each type, the types that it beats or loses to."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.cells import (
    HEADING_ROWS,
    NAME_HEADINGS,
    TOTALS,
    TYPE_HEADINGS,
    Cell,
    Names,
    Row,
    Sheet,
    check_size,
    tidy,
)
from balance.sheets.entries import (
    IMMUNE,
    STRONG,
    WEAK,
    Entry,
    Multipliers,
    is_blank,
    is_entry,
    record,
)
from balance.sheets.matchups import TypeChart
from balance.sheets.readings import ListSide

Meaning = tuple[ListSide, Fraction]  # the side that the list's owner is on, and the multiplier

BEATS: Meaning = (ListSide.ATTACKING, STRONG)
MOST_PARTS = 4  # of a name that has separators in it
TYPO_LIKENESS = 0.75


def _each(headings: str, meaning: Meaning) -> dict[str, Meaning]:
    return dict.fromkeys(headings.split(), meaning)


CLEAR = {
    **_each("beats defeats winsagainst winsover loser strongagainst doubledamageto", BEATS),
    **_each("effectiveagainst supereffectiveagainst", BEATS),
    **_each("losesto losesagainst defeatedby beatenby", (ListSide.DEFENDING, STRONG)),
    **_each("weakto vulnerableto doubledamagefrom", (ListSide.DEFENDING, STRONG)),
    **_each("halfdamageto resistedby", (ListSide.ATTACKING, WEAK)),
    **_each("halfdamagefrom resists resistantto", (ListSide.DEFENDING, WEAK)),
    **_each("nodamageto", (ListSide.ATTACKING, IMMUNE)),
    **_each("nodamagefrom immuneto", (ListSide.DEFENDING, IMMUNE)),
}
# What each means of a type that attacks, and of one that defends.
AMBIGUOUS = {
    heading: {ListSide.ATTACKING: attacking, ListSide.DEFENDING: defending}
    for headings, attacking, defending in [
        ("effective supereffective", STRONG, STRONG),
        ("ineffective noteffective notveryeffective resistance resistances", WEAK, WEAK),
        ("strong strength strengths", STRONG, WEAK),
        ("weak weakness weaknesses weakagainst", WEAK, STRONG),
        ("immune immunes immunity immunities noeffect", IMMUNE, IMMUNE),
    ]
    for heading in headings.split()
}


def read_lists(sheet: Sheet, side: ListSide | None) -> TypeChart | None:
    for top, header in enumerate(sheet.rows[:HEADING_ROWS]):
        lists = header.headed([*CLEAR, *AMBIGUOUS])
        owners = header.headed([*NAME_HEADINGS, *TYPE_HEADINGS, "winner", "attacker"])
        body = [row for row in sheet.rows[top + 1 :] if row.filled[0].heading not in TOTALS]
        if not (lists and body and (owners or (lists[0].column and not header[0].text))):
            continue
        owner = owners[0].column if owners else 0
        names = _owners(body, owner)
        for cell in lists:
            if cell.heading in AMBIGUOUS and side is None:
                raise _ambiguity(cell, body, owner, names)
        meanings = {cell.column: _meaning(cell, side or ListSide.ATTACKING) for cell in lists}
        for column in range(owner + 1, max(len(row.cells) for row in body)):
            if not header[column] and column - 1 in meanings:  # a list that runs on
                meanings[column] = meanings[column - 1]
        for cell in header.filled:
            unread = cell.column not in meanings and cell.column != owner
            if unread and any(_mentions(row[cell.column], names) for row in body):
                sheet.notes.append(f"Ignored {shown(cell.text)}, although it names types.")
        return _chart(sheet, body, owner, meanings, names)
    return None


def read_bare_lists(sheet: Sheet) -> TypeChart | None:
    """Rows such as `Fire,Grass;Metal`, with no header."""
    body = [row for row in sheet.rows if row.filled[0].heading not in TOTALS]
    lists = [row for row in body if len(row.filled) > 1]
    if not lists or any(is_entry(cell) for row in lists for cell in row.filled[1:]):
        return None
    owner = lists[-1].filled[0].column
    names = _owners([row for row in body if row[owner]], owner)
    is_one_list = len(body) == 1 and len(body[0].cells) == 2
    if not (is_one_list or any(_mentions(c, names) for row in lists for c in row.after(owner))):
        return None
    for row in lists:
        if any(each.text in names and each != row[owner] for each in _items(row[owner], Names())):
            raise row[owner].is_not("one type: each row must start with the winner")
    mentioned = [{each.key for cell in row.filled for each in _items(cell, names)} for row in body]
    rows_with = Counter(key for keys in mentioned for key in keys)
    linked = [at for at, keys in enumerate(mentioned) if any(rows_with[key] > 1 for key in keys)]
    start = min(linked, default=0)
    for row in body[:start]:  # a title or a header shares no name with the rest
        sheet.skip(row)
    sheet.notes.append("Took each row to be a type, then the types that it beats.")
    meanings = dict.fromkeys(range(owner + 1, max(len(row.cells) for row in body)), BEATS)
    return _chart(sheet, body[start:], owner, meanings, _owners(body[start:], owner))


def _owners(body: Sequence[Row], owner: int) -> Names:
    names = Names()
    for row in body:
        names.add(row[owner])
    return names


def _meaning(heading: Cell, side: ListSide) -> Meaning:
    return CLEAR.get(heading.heading) or (side, AMBIGUOUS[heading.heading][side])


def _ambiguity(heading: Cell, body: Sequence[Row], owner: int, names: Names) -> InputError:
    pairs = (
        (row[owner].text, each.text)
        for row in body
        for each in _items(row[heading.column], names)
        if each.key != row[owner].key
    )
    own, other = next(pairs, ("a type", "those that it lists"))
    choices = []
    for side, factor in AMBIGUOUS[heading.heading].items():
        attacker, defender = (own, other) if side is ListSide.ATTACKING else (other, own)
        effect = {STRONG: "is strong against", WEAK: "is weak against", IMMUNE: "cannot hurt"}
        choices.append(f"--lists {side} if an attack by {attacker} {effect[factor]} {defender}")
    return heading.error(
        f"{shown(heading.text)} is ambiguous: it means opposite things in different files. "
        f"Add {', or '.join(choices)}."
    )


def _mentions(cell: Cell, names: Names) -> bool:
    return any(each.text in names and not is_entry(each) for each in _items(cell, names))


def _items(cell: Cell, names: Names) -> Iterator[Cell]:
    texts = _split(cell.text, names) if cell.items is None else cell.items
    check_size(columns=len(texts))
    for text in texts:
        item = replace(cell, text=tidy(text))
        if item.text in names or not (is_blank(item) or item.key in ("none", "nothing")):
            yield item


def _split(text: str, names: Names) -> list[str]:
    """A separator within a known name is part of the name."""
    pieces, start, found = re.split(r"([;,|])", text), 0, []
    while start < len(pieces):
        ends = range(start + 2 * MOST_PARTS - 1, start, -2)
        end = next((end for end in ends if "".join(pieces[start:end]) in names), start + 1)
        found.append("".join(pieces[start:end]))
        start = end + 1
    return found


def _chart(
    sheet: Sheet, body: Sequence[Row], owner: int, meanings: Mapping[int, Meaning], names: Names
) -> TypeChart:
    owners = dict(names.spellings)
    table: Multipliers = {}
    for row in body:
        own = names.find(row[owner])
        for cell in (cell for cell in row.filled if cell.column in meanings):
            side, factor = meanings[cell.column]
            for item in _items(cell, names):
                if item.text not in names:
                    _check_newcomer(item, owners)
                    sheet.notes.append(f"{item.text} has no list of its own. Is it spelt right?")
                other = names.add(item)
                pair = (own, other) if side is ListSide.ATTACKING else (other, own)
                record(table, Entry(*pair, cell), factor)
    return TypeChart(names.all, table)


def _check_newcomer(item: Cell, owners: Mapping[str, str]) -> None:
    parts = re.split(r"[ /+&]+", item.text.casefold())
    if len(parts) > 1 and all(part in owners or part == "and" for part in parts):
        raise item.error(f"put a semicolon between the types in {shown(item.text)}.")
    for nearest in get_close_matches(item.key, owners, n=1, cutoff=TYPO_LIKENESS):
        raise item.error(
            f'unknown type {shown(item.text)}. Did you mean "{owners[nearest]}"? '
            "If it is another type, give it a list of its own, even an empty one."
        )
