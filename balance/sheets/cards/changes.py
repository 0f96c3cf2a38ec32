"""From the numbers that a design gives to the cells of a sheet, with the text that follows them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from balance.base.words import some_of
from balance.sheets.cards.cells import MOST_NAMED
from balance.sheets.cards.sheet import CardSheet, CellKey, is_number
from balance.sheets.cards.text import numerals, passage, with_numbers

# A row, an attribute, and a place among the numbers of the text. A plain number has the place 0.
NumberKey: TypeAlias = tuple[str, str, int]


def numbers_in(sheet: CardSheet, key: CellKey) -> dict[int, int | float]:
    """A cell's numbers, by place."""
    stat = sheet.rows[key[0]][key[1]]
    if isinstance(stat, str):
        return {at: each.value for at, each in enumerate(numerals(stat, sheet.decimal_mark), 1)}
    return {0: stat} if is_number(stat) else {}


def followers(sheet: CardSheet, key: NumberKey) -> Iterator[tuple[NumberKey, int]]:
    """The numbers in the row's text that follow this one, and what it is multiplied by there."""
    row, attribute, place = key
    for mention in sheet.mentions.get((row, attribute), ()):
        if mention.follows:
            yield (row, mention.attribute, mention.places[max(0, place - 1)]), mention.scale


def changed_cells(
    sheet: CardSheet, numbers: Mapping[NumberKey, int | float]
) -> dict[CellKey, int | float | str]:
    """The cells to write, given the numbers that differ from the file's."""
    following = {
        follower: number * scale
        for key, number in numbers.items()
        for follower, scale in followers(sheet, key)
    }
    places = defaultdict[CellKey, dict[int, int | float]](dict)
    for (row, attribute, place), number in (following | dict(numbers)).items():
        places[row, attribute][place] = number
    return {
        (row, attribute): new[0]
        if 0 in new
        else with_numbers(str(sheet.rows[row][attribute]), new, sheet.decimal_mark)
        for (row, attribute), new in places.items()
    }


def left_behind(sheet: CardSheet, key: NumberKey) -> str:
    """Where else the row has this number, which a change to it leaves alone. It may be empty."""
    row, attribute, place = key
    places = []
    for mention in sheet.mentions.get((row, attribute), ()):
        if not mention.follows:
            text = str(sheet.rows[row][mention.attribute])
            numeral = numerals(text, sheet.decimal_mark)[mention.places[0] - 1]
            places.append(f'{sheet.headings[mention.attribute]} "{passage(text, numeral)}"')
    for stat, heading in sheet.headings.items() if place else ():
        own = (each for each in sheet.mentions.get((row, stat), ()) if each.attribute == attribute)
        if any(each.follows and place in each.places for each in own):
            places.append(f"{heading} {sheet.rows[row][stat]}")
    named = some_of(list(dict.fromkeys(places)), MOST_NAMED)
    return named and f"the old number stays in {named}"
