"""Charts that list, for each type, the types that it beats or loses to."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.sheets.formats.cells import HEADING_ROWS, Cell, Sheet, SheetRow, check_size, tidy
from balance.sheets.formats.entries import (
    IMMUNE,
    STRONG,
    WEAK,
    Entry,
    Multipliers,
    are_factors,
    is_blank,
    is_entry,
    record,
)
from balance.sheets.formats.roles import (
    NAME_HEADINGS,
    TYPE_HEADINGS,
    is_stat_or_quantity,
    option,
    which_column,
    which_way,
)
from balance.sheets.type_charts.matchups import TypeChart, matchups
from balance.sheets.type_charts.names import Names
from balance.sheets.type_charts.readings import ChartReading, ListSide

Meaning = tuple[ListSide, Fraction]  # the side that the list's owner is on, and the multiplier

BEATS: Meaning = (ListSide.ATTACKING, STRONG)
MOST_PARTS = 4  # of a name that has separators in it
TYPO_LIKENESS = 0.75

CLEAR = {
    heading: (side, factor)
    for headings, side, factor in [
        ("beats defeats winsagainst winsover loser strongagainst doubledamageto", *BEATS),
        ("effectiveagainst supereffectiveagainst", *BEATS),
        ("losesto losesagainst defeatedby beatenby", ListSide.DEFENDING, STRONG),
        ("weakto vulnerableto doubledamagefrom", ListSide.DEFENDING, STRONG),
        ("halfdamageto resistedby", ListSide.ATTACKING, WEAK),
        ("halfdamagefrom resists resistantto", ListSide.DEFENDING, WEAK),
        ("nodamageto", ListSide.ATTACKING, IMMUNE),
        ("nodamagefrom immuneto", ListSide.DEFENDING, IMMUNE),
    ]
    for heading in headings.split()
}
# What each means of a type that attacks, and of one that defends.
AMBIGUOUS = {
    heading: {ListSide.ATTACKING: attacking, ListSide.DEFENDING: defending}
    for headings, attacking, defending in [
        ("effective supereffective", STRONG, STRONG),
        ("ineffective noteffective notveryeffective resist resistance resistances", WEAK, WEAK),
        ("strong strength strengths", STRONG, WEAK),
        ("weak weakness weaknesses weakagainst", WEAK, STRONG),
        ("immune immunes immunity immunities noeffect", IMMUNE, IMMUNE),
    ]
    for heading in headings.split()
}
LIST_HEADINGS = (*CLEAR, *AMBIGUOUS)
OWNER_HEADINGS = (*NAME_HEADINGS, *TYPE_HEADINGS, "winner", "attacker")

_NO_TYPE = re.compile(
    r"none|no(thing|body|one|ne|types?)?|nil|null|na|empty|kein\w{0,2}|nichts|aucune?|rien|"
    r"ningun[oa]|nada|nenhuma?|nessuno|niente|geen|ingen|brak|нет|なし|无|無"
)
_NO_NAME = re.compile(
    r"all|any|every(thing|one)|(all|the|every\w*)(others?|else|rest)|tb[ad]|x|neutral|ties?|draws?|(it)?self"
)


def read_lists(sheet: Sheet, side: ListSide | None, reading: ChartReading) -> TypeChart | None:
    for header in sheet.rows[:HEADING_ROWS]:
        lists = header.headed(LIST_HEADINGS)
        if lists and (header.headed(OWNER_HEADINGS) or lists[0].role or not header[0]):
            return _headed(sheet, header, side, reading)
    return None


def read_bare_lists(sheet: Sheet, side: ListSide | None, reading: ChartReading) -> TypeChart | None:
    """Rows such as `Fire,Grass;Metal`, with no header or with an unfamiliar one."""
    rows = sheet.below(None)
    words = [
        set().union(*map(_words, row.filled)) if row.filled[1:] else {row.filled[0].key}
        for row in rows
    ]
    rows_with = Counter(key for keys in words for key in keys)
    # A title or a header shares no name with the rest.
    start = next((at for at, keys in enumerate(words) if any(rows_with[k] > 1 for k in keys)), 0)
    if above := [row for row in rows[:start] if row.after(0)]:
        header = max(above, key=lambda row: (bool(row.headed(LIST_HEADINGS)), len(row.filled)))
        return _headed(sheet, header, side, reading)
    body = rows[start:]
    lists = [row for row in body if len(row.filled) > 1]
    if not lists or any(is_entry(cell) for row in lists for cell in row.filled[1:]):
        return None
    owner = lists[-1].filled[0].column
    names = Names.of(row[owner] for row in body if row[owner])
    is_one_list = len(rows) == 1 and len(rows[0].cells) == 2
    if not (is_one_list or any(names.has(_words(c)) for row in lists for c in row.after(owner))):
        return None
    for row in lists:
        if names.has(_words(row[owner]) - {row[owner].key}) and re.search("[;,|]", row[owner].text):
            raise row[owner].is_not("one type: each row must start with the winner")
    sheet.skip(*rows[:start])
    sheet.notes.append("Took each row to be a type, then the types that it beats.")
    meanings = dict.fromkeys(range(owner + 1, max(len(row.cells) for row in body)), BEATS)
    return _chart(sheet.notes, _without_remarks(sheet, body), owner, meanings)


def _headed(
    sheet: Sheet, header: SheetRow, side: ListSide | None, reading: ChartReading
) -> TypeChart | None:
    body = _without_remarks(sheet, sheet.below(header))
    lists = {cell.column: cell for cell in header.headed(LIST_HEADINGS)}
    width = max((len(row.cells) for row in body), default=0)
    words = [{key for row in body for key in _words(row[at])} for at in range(width)]
    if (owner := _owner(header, body, lists, words)) is None:
        return None
    for column in range(owner + 1, width):
        if not header[column] and column - 1 in lists:  # a list that runs on
            lists[column] = lists[column - 1]
    types = words[owner].union(*(words[at] for at in lists if at < width))
    for heading in (header[at] for at in range(width) if at not in (owner, *lists)):
        _check_unread(heading, body, owner, types, has_answers=any(c.role for c in header.filled))
    if not lists:
        return None

    def read(side: ListSide, notes: list[str]) -> TypeChart:
        meanings = {
            at: CLEAR.get(cell.heading) or (side, AMBIGUOUS[cell.heading][side])
            for at, cell in lists.items()
        }
        return _chart(notes, body, owner, meanings)

    unclear = [
        c for c in lists.values() if c.heading in AMBIGUOUS and any(r[c.column] for r in body)
    ]
    if unclear and side is None:
        readings = []
        for each in ListSide:
            with suppress(InputError):
                readings.append(matchups(read(each, []), reading).beats)
        if readings and readings[1:] != readings[:1]:
            raise _ambiguity(unclear[0], body, owner)
    return read(side or ListSide.DEFENDING, sheet.notes)


def _owner(
    header: SheetRow, body: Sequence[SheetRow], lists: Mapping[int, Cell], words: Sequence[set[str]]
) -> int | None:
    """The column of the types whose lists these are: by its heading, or else by what it holds."""

    def is_mentioned(heading: Cell) -> bool:
        others = (at for at in lists or range(len(words)) if heading.column != at < len(words))
        return any(words[heading.column] & words[at] for at in others)

    def is_one_a_row(heading: Cell) -> bool:
        return all(len(list(_items(row[heading.column], Names()))) == 1 for row in body)

    named = [cell for cell in header.headed(OWNER_HEADINGS) if cell.column < len(words)]
    worded = [header[at] for at, found in enumerate(words) if found and at not in lists]
    typed = list(filter(is_mentioned, worded))
    if named and (named[0].role or not typed or set(named) & set(typed)):
        return max(named, key=lambda cell: (bool(cell.role), cell in typed)).column
    if not (typed or (lists and any(words))):
        return None
    likely = list(filter(is_one_a_row, typed)) or typed or worded
    # Of just two columns, either will do: the next question shows what it would mean.
    if len(likely) != 1 and (lists or len(typed) > 2):
        raise which_column(likely or header.filled, "name")
    return likely[0].column


def _check_unread(
    heading: Cell, body: Sequence[SheetRow], owner: int, types: set[str], has_answers: bool
) -> None:
    for row in body:
        cell = row[heading.column]
        if found := sorted((_words(cell) & types) - _words(row[owner])):
            if not heading:
                raise cell.error(f"{shown(cell.text)} names a type, and has no heading above it.")
            if cell.fault:
                raise cell.error(f"{cell.fault} To leave it out, add {option(heading, 'ignore')}")
            other = next((i.text for i in _items(cell, Names()) if i.key in found), cell.text)
            ignoring = f" If neither, add {option(heading, 'ignore')}"
            raise which_way(heading, (row[owner].text, other), ignoring)
    is_known = is_stat_or_quantity(heading)
    if has_answers and heading and not is_known and are_factors([r[heading.column] for r in body]):
        raise heading.error(
            f"if {shown(heading.text)} holds multipliers, ignore all columns but it and the two of "
            f"types. If not, add {option(heading, 'ignore')}"
        )


def _ambiguity(heading: Cell, body: Sequence[SheetRow], owner: int) -> InputError:
    pairs = ((row[owner], each) for row in body for each in _items(row[heading.column], Names()))
    pair = next(((a.text, b.text) for a, b in pairs if a.key != b.key), ("a type", "those listed"))
    effect = {STRONG: "is strong against", WEAK: "is weak against", IMMUNE: "cannot hurt"}
    choices = (
        f"--lists {side} if an attack by {attacker} {effect[factor]} {defender}"
        for (side, factor), (attacker, defender) in zip(
            AMBIGUOUS[heading.heading].items(), (pair, pair[::-1]), strict=True
        )
    )
    return which_way(heading, pair, f" To settle all lists at once, add {', or '.join(choices)}.")


def _without_remarks(sheet: Sheet, body: Sequence[SheetRow]) -> Sequence[SheetRow]:
    """Lone cells below the table's one gap, which no list mentions, are not types."""
    gaps = [at for at in range(1, len(body)) if body[at].number > body[at - 1].number + 1]
    if len(gaps) != 1 or any(len(row.filled) > 1 for row in body[gaps[0] :]):
        return body
    words = {key for row in body[: gaps[0]] for cell in row.filled for key in _words(cell)}
    remarks = [row for row in body[gaps[0] :] if row.filled[0].key not in words]
    sheet.skip(*remarks)
    return [row for row in body if row not in remarks]


def _words(cell: Cell) -> set[str]:
    """Whatever in it could be a type's name."""
    items = [each for each in _items(cell, Names()) if not is_entry(each)]
    parts = (part for each in items for part in re.split(r"[/+&()]|\band\b", each.text))
    return {c.key for c in (*items, *(replace(cell, text=part) for part in parts)) if c.key}


def _items(cell: Cell, names: Names) -> Iterator[Cell]:
    texts = _split(cell.text, names) if cell.items is None else cell.items
    check_size(columns=len(texts))
    for text in texts:
        item = replace(cell, text=tidy(text), role="")
        is_mark = re.fullmatch(r"[(\[<].*[)\]>]|[-–—~./_?∅❌✗✘]*", item.key)
        is_nothing = is_blank(item) or is_mark or _NO_TYPE.fullmatch(item.heading)
        if item.text in names or not is_nothing:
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
    notes: list[str], body: Sequence[SheetRow], owner: int, meanings: Mapping[int, Meaning]
) -> TypeChart:
    names = Names.of(row[owner] for row in body)
    owners = dict(names.spellings)
    table: Multipliers = {}
    for row in body:
        own = names.find(row[owner])
        for cell in (cell for cell in row.filled if cell.column in meanings):
            if cell.fault:
                raise cell.error(cell.fault)
            side, factor = meanings[cell.column]
            for item in _items(cell, names):
                if item.text not in names:
                    _check_newcomer(item, owners)
                    notes.append(f"{item.text} has no list of its own. Is it spelt right?")
                other = names.add(item)
                pair = (own, other) if side is ListSide.ATTACKING else (other, own)
                record(table, Entry(*pair, cell), factor)
    return TypeChart(names.all, table)


def _check_newcomer(item: Cell, owners: Mapping[str, str]) -> None:
    parts = re.split(r"[ /+&]+", item.text.casefold())
    if len(parts) > 1 and all(part in owners or part == "and" for part in parts):
        raise item.error(f"put a semicolon between the types in {shown(item.text)}.")
    nearest = get_close_matches(item.key, owners, n=1, cutoff=TYPO_LIKENESS)
    nearest += [key for key in owners if key.partition("(")[0] == item.key.partition("(")[0]]
    is_odd = item.text.islower() and not any(map(str.islower, owners.values()))
    is_odd |= is_entry(item) and not any(is_entry(replace(item, text=key)) for key in owners)
    if nearest or is_odd or _NO_NAME.fullmatch(item.heading):
        hint = f'Did you mean "{owners[nearest[0]]}"?' if nearest else "List types, or nothing."
        raise item.error(
            f"unknown type {shown(item.text)}. {hint} "
            "If it is another type, give it a list of its own, even an empty one."
        )
