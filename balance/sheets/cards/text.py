"""The numbers inside a cell's text, such as those of "2d6+1", and the same text with others."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

# By the sheet's decimal mark. A run of marks, as in 1,2,3, is a list of whole numbers.
_NUMBERS = {
    mark: re.compile(
        rf"(?P<whole>(?<!\d[{marks}])[1-9]\d?\d?(?P<group>[{groups}])\d\d\d(?:(?P=group)\d\d\d)*"
        rf"(?!\d)|(?<!\d[{marks}])\d+)(?:(?P<mark>[{marks}])(?P<fraction>\d++)(?![{marks}]\d))?|\d+"
    )
    for mark, marks, groups in ((".", ".", ", \u00a0\u202f"), (",", ".,", ". \u00a0\u202f"))
}
_SIGN = re.compile(r"(?:\+|(?<!\w)[-\u2212\u2013])\Z")  # not the dash of 2-3
MOST_DIGITS = 15  # more are a code, and no quantity


@dataclass(frozen=True)
class Numeral:
    """A number as it stands in a text. A sign before it is no part of it."""

    start: int
    end: int
    whole: str
    group: str  # between thousands
    mark: str
    fraction: str
    sign: str

    @property
    def value(self) -> int | float:
        whole = int(self.whole.replace(self.group, ""))
        return float(f"{whole}.{self.fraction}") if int(self.fraction or 0) else whole

    @property
    def is_negative(self) -> bool:
        return self.sign not in ("", "+")

    def written(self, number: float) -> str:
        """Another number's digits, with this one's marks, padding and script."""
        exact, places = _exactly(abs(number), len(self.fraction))
        whole, _, fraction = f"{exact:,.{places}f}".partition(".")
        whole = whole.replace(",", self.group)
        if not int(self.whole[0]):
            whole = whole.zfill(len(self.whole))
        zero = ord(self.whole[0]) - int(self.whole[0])
        script = {ord("0") + digit: zero + digit for digit in range(10)}
        return f"{whole}{self.mark if fraction else ''}{fraction}".translate(script)


def numerals(text: str, decimal_mark: str) -> list[Numeral]:
    found = []
    for match in _NUMBERS[decimal_mark].finditer(text):
        if sum(map(str.isdecimal, match[0])) <= MOST_DIGITS:
            sign = _SIGN.search(text, max(0, match.start() - 1), match.start())
            parts = match["whole"] or match[0], match["group"] or "", match["mark"] or decimal_mark
            found.append(
                Numeral(*match.span(), *parts, match["fraction"] or "", sign[0] if sign else "")
            )
    return found


def with_numbers(text: str, numbers: Mapping[int, float], decimal_mark: str) -> str:
    """With other numbers in some places, counted from 1. A negative one turns the sign round."""
    for place, old in reversed(list(enumerate(numerals(text, decimal_mark), 1))):
        if place in numbers:
            sign = old.sign if numbers[place] >= 0 else "+" if old.is_negative else "-"
            new = sign + old.written(numbers[place])
            text = text[: old.start - len(old.sign)] + new + text[old.end :]
    return text


def typed_like(old: str, number: float, mark: str) -> str:
    """A number with the old one's plus sign, and at least as many decimal places."""
    exact, places = _exactly(number, len(re.split(r"\D", old.partition(mark)[2])[0]))
    places += places == 3 and mark not in old  # 1.125 could pass for a thousand
    sign = "+" if old.startswith("+") else "-"
    return f"{exact:{sign}.{places}f}".replace(".", mark)


def _exactly(number: float, fewest_places: int) -> tuple[Decimal, int]:
    exact = Decimal(f"{number:.15g}")
    return exact, max(fewest_places, len(f"{exact:f}".partition(".")[2]))


def passage(text: str, numeral: Numeral, reach: int = 30) -> str:
    """The words around a number, on one line."""
    start, end = numeral.start - reach, numeral.end + reach
    before, after = text[max(0, start) : numeral.start], text[numeral.end : end]
    if start > 0:
        before = "…" + re.sub(r"^\S*\s", "", before)
    if end < len(text):
        after = re.sub(r"\s\S*\Z", "", after) + "…"
    return " ".join(f"{before}{text[numeral.start : numeral.end]}{after}".split())
