"""Where a card's text repeats one of its stats, as "Deal 2 damage." repeats a damage of 2.

A mention is any place in the row's text where the stat's value stands. It follows the stat if the
column's heading is beside it, or if other rows have the same wording around other values of their
own. It does not where the other rows show that to be chance: where half of those with that wording,
or most of many with a number beside that heading, have some other number there.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from balance.sheets.cards.sheet import CardSheet, CellKey, Mention, Stat, is_number, is_picture
from balance.sheets.cards.text import Numeral, numerals

LONGEST_STAT = 20  # letters, of one that is text, such as 2d6+1
REACH = 80  # how far from a number its heading or its wording may start
AGREEING_FOR_EACH_OTHER = 3  # rows, where the wording is the only evidence
FEW_ROWS = 3  # too few to outweigh a heading

_WIDE = "\u2e80-\ud7ff"  # scripts without spaces between their words
_LETTER = rf"[^\W\d_{_WIDE}]"
_GAP = r"[ :：=*_+\-\u2212%$€£{}\[\]<>]*"  # noqa: RUF001
_WORD = rf"(?<![^\W_{_WIDE}]){_LETTER}{{2,}}(?![^\W_{_WIDE}])|[{_WIDE}]{{1,2}}"  # not the d of 2d6
_WORD_BEFORE = re.compile(rf"({_WORD})(?:[^\w.,;!?\n]+|(?<=[{_WIDE}]))\Z")
_WORD_AFTER = re.compile(rf"([^\w.,;!?\n]*)({_WORD})")
_COMPARED = re.compile(r"\W* (less|more|fewer)\b")  # "Spells cost 2 less" gives no cost
_CODE = re.compile(r"[A-Za-z\d]+(_[A-Za-z\d]+)+|[A-Za-z-]*0\d+|https?://\S+")

_Wording = tuple[str, ...]  # a column of text, then the words around a number, or a heading by it


@dataclass(frozen=True)
class _Candidate:
    row: str
    stat: str
    text: str  # the attributes of both cells
    places: range
    scale: int
    wording: _Wording | None
    nearness: int  # 2 where the number comes after the stat's heading, 1 before it, or else 0
    is_claimed: bool  # by another stat's heading, as the 4 of "4 Wood" is for a column of steel


def mentions_in(sheet: CardSheet) -> dict[CellKey, list[Mention]]:
    """Each stat's mentions. Text that cards share, or that is in their names, never follows."""
    headings, candidates = _Headings(sheet.headings), list[_Candidate]()
    rows_with = defaultdict[_Wording | None, set[str]](set)
    for row, stats in sheet.rows.items():
        for attribute, text in stats.items():
            if isinstance(text, str) and not (is_picture(text) or _CODE.fullmatch(text)):
                found = numerals(text, sheet.decimal_mark)
                beside = list(headings.beside(text, found))
                for each, sides in zip(found, beside, strict=True):
                    rows_with[_wording(attribute, text, each, each)].add(row)
                    for heading in filter(None, sides):
                        rows_with[attribute, heading].add(row)
                if found and (row, attribute) not in sheet.formulas:
                    candidates += _candidates(sheet, (row, attribute), found, beside)
    agreeing = defaultdict[tuple[_Wording | None, str], set[str]](set)
    for one in candidates:
        agreeing[one.wording, one.stat].add(one.row)
        if one.nearness:
            agreeing[(one.text, one.stat), one.stat].add(one.row)
    support = {
        (wording, stat): _support(sheet, stat, rows, rows_with[wording]) if wording else (1, 0, 1)
        for (wording, stat), rows in agreeing.items()
    }

    def strength(one: _Candidate) -> tuple[int, ...]:
        agree, differ, values = support[one.wording, one.stat]
        own, other, _ = support.get(((one.text, one.stat), one.stat), (0, 0, 0))
        is_headed = one.nearness and agree > differ and other <= max(own, FEW_ROWS)
        is_usual = values > 1 + one.is_claimed and agree >= AGREEING_FOR_EACH_OTHER * differ
        return (len(one.places), one.nearness, agree - differ) if is_headed or is_usual else ()

    rivals = defaultdict[tuple[str, str, int], list[_Candidate]](list)
    for one in candidates:
        for place in one.places:
            rivals[one.row, one.text, place].append(one)
    mentions = defaultdict[CellKey, list[Mention]](list)
    for one in candidates:
        others = (c for at in one.places for c in rivals[one.row, one.text, at] if c is not one)
        follows = strength(one) > max(map(strength, others), default=())
        follows &= (one.row, one.text) not in sheet.merged and one.text not in sheet.in_names
        mentions[one.row, one.stat].append(Mention(one.text, one.places, follows, one.scale))
    return dict(mentions)


def _support(
    sheet: CardSheet, stat: str, agreeing: set[str], worded: set[str]
) -> tuple[int, int, int]:
    """The rows with their own value in a wording, those with another, and how many values agree."""
    differing = sum(sheet.rows[row][stat] is not None for row in worded - agreeing)
    return len(agreeing), differing, len({sheet.rows[row][stat] for row in agreeing})


class _Headings:
    """Finds the columns' headings, singular or plural, on either side of numbers."""

    def __init__(self, headings: Mapping[str, str]) -> None:
        stems = {_stem(heading): attribute for attribute, heading in headings.items()}
        self._attributes = {s: a for s, a in stems.items() if not re.fullmatch(r"[a-z\d]?", s)}
        words = map(re.escape, sorted(self._attributes, key=len, reverse=True))
        heading = rf"(?<!{_LETTER})((?:{'|'.join(words) or '(?!)'})s?)(?!{_LETTER})"
        self._before = re.compile(rf"{heading}{_GAP}\Z", re.IGNORECASE)
        self._after = re.compile(_GAP + heading, re.IGNORECASE)

    def beside(self, text: str, found: list[Numeral]) -> Iterator[tuple[str | None, ...]]:
        """A heading serves one number, so the second 2 of "2 damage 2 times" has none."""
        free = 0
        for each in found:
            before = self._before.search(text, max(free, each.start - REACH), each.start)
            before = None if _COMPARED.match(text, each.end) else before
            after = self._after.match(text, each.end)
            free = after.end() if after and not before else free
            yield tuple(self._attributes.get(_stem(m[1])) if m else None for m in (before, after))


def _candidates(
    sheet: CardSheet, key: CellKey, found: list[Numeral], beside: list[tuple[str | None, ...]]
) -> Iterator[_Candidate]:
    row, attribute = key
    text = str(sheet.rows[row][attribute])
    for stat, value in sheet.rows[row].items():
        spans = _spans(value, text, found, sheet.decimal_mark) if stat != attribute else ()
        for first, last, scale in spans:
            nearness = 2 if beside[first][0] == stat else int(beside[last][1] == stat)
            wording = _wording(attribute, text, found[first], found[last])
            others = (sheet.rows[row][each] for each in (beside[first][0], beside[last][1]) if each)
            is_claimed = not nearness and not all(isinstance(each, str) for each in others)
            places = range(first + 1, last + 2)
            yield _Candidate(row, stat, attribute, places, scale, wording, nearness, is_claimed)


def _spans(
    stat: Stat, text: str, found: list[Numeral], mark: str
) -> Iterator[tuple[int, int, int]]:
    """The first and the last number of each mention, and what the stat is multiplied by there."""
    if is_number(stat):
        for at, each in enumerate(found):
            sign = -1 if stat < 0 and each.is_negative else 1
            scales = (sign, 100 * sign) if re.match(" ?%", text[each.end :]) else (sign,)
            fitting = [scale for scale in scales if round(stat * scale, 9) == each.value]
            yield from ((at, at, scale) for scale in fitting[:1])
    elif isinstance(stat, str) and len(stat) <= LONGEST_STAT and stat in text:
        own = numerals(stat, mark)
        for at in range(len(found) - len(own) + 1) if own else ():
            is_alike = [each.value for each in own] == [n.value for n in found[at : at + len(own)]]
            if is_alike and text.startswith(stat, found[at].start - own[0].start):
                yield at, at + len(own) - 1, 1


def _wording(attribute: str, text: str, first: Numeral, last: Numeral) -> _Wording | None:
    """The column and the words around a number, or None if no word is beside it."""
    before = _WORD_BEFORE.search(text, max(0, first.start - REACH), first.start)
    after = _WORD_AFTER.match(text, last.end)
    sides = (_stem(each[0]) if each else "" for each in (before, after))
    return (attribute, *sides) if before or after else None


def _stem(words: str) -> str:
    return words.lower().replace("_", " ").removesuffix("s")
