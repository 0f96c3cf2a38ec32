"""Which columns of a sheet a starter tunes, and in what steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

from balance.sheets.cards.changes import numbers_in
from balance.sheets.cards.sheet import CardSheet, Stat, is_number, is_picture
from balance.sheets.cards.text import numerals

COSTS = ("cost", "price")
LONGEST_STAT = 12  # letters, of one that is text. Longer text is rules
STEPS_EACH_WAY = 2
FINEST_STEP = Fraction(1, 20)  # of a column's usual value

_LABEL = re.compile(r"(\w+_)?(id|index|code)|no|nr|number|number_sign|page|year|set|version")
_CODE = re.compile(r"(?![dDxX]\d)[#A-Za-z_][\w-]*\d|0\d|\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class StarterColumn:
    attribute: str
    step: int | float
    numbers: bool | list[int]  # as "tune" has it
    has_dice: bool
    settings: int

    @property
    def entry(self) -> dict[str, object]:
        """Under "tune"."""
        return {
            "within": STEPS_EACH_WAY * self.step,
            **({"step": self.step} if self.step != 1 else {}),
            **({"min": 1} if self.has_dice else {}),
            **({"numbers": self.numbers} if self.numbers else {}),
            "price": 1,
        }


def stats_of(sheet: CardSheet) -> list[str]:
    """The columns that mostly hold numbers, or brief text such as 2d6, with a cost first."""

    def is_stat(attribute: str) -> bool:
        cells = [row[attribute] for row in sheet.rows.values() if row[attribute] is not None]
        is_serial = attribute == "num" and len(set(cells)) == len(cells)
        if is_serial or _LABEL.fullmatch(attribute):
            return False
        return 2 * sum(map(_is_quantity, cells)) > len(cells)

    others = (sheet.quantity_attribute, *sheet.in_names)
    stats = (each for each in sheet.headings if each not in others and is_stat(each))
    return sorted(stats, key=lambda each: each not in COSTS)


def rules_texts_of(sheet: CardSheet) -> list[str]:
    """The other columns that have numbers among words."""

    def is_rules(stat: Stat) -> bool:
        words = stat.split() if isinstance(stat, str) and not is_picture(stat) else []
        return bool(words[1:]) and any(map(_is_quantity, words))

    others = (*stats_of(sheet), sheet.quantity_attribute, *sheet.in_names)
    columns = (each for each in sheet.headings if each not in others)
    return [each for each in columns if any(is_rules(row[each]) for row in sheet.rows.values())]


def starter_column(sheet: CardSheet, attribute: str) -> StarterColumn:
    """The faces of a die are left alone, since nobody owns a d7."""
    numbers = [pair for row in sheet.rows for pair in numbers_in(sheet, (row, attribute)).items()]
    faces = {
        place
        for row in sheet.rows.values()
        if isinstance(text := row[attribute], str)
        for place, each in enumerate(numerals(text, sheet.decimal_mark), 1)
        if re.search(r"(?<![^\W\d])[dD]\Z", text[: each.start])
    }
    others = sorted({max(place, 1) for place, _ in numbers} - faces)
    places: bool | list[int] = others if faces and others else any(at for at, _ in numbers)
    values = [value for place, value in numbers if max(place, 1) in (others or faces)]
    return StarterColumn(attribute, round_step(values), places, bool(faces), len(values))


def round_step(values: Sequence[float]) -> int | float:
    """The largest of 1, 5, 10, 50 and so on that is as round as the values, and not too coarse.

    Where the values are not round, it is about a twentieth of a usual one.
    """
    sizes = [abs(Fraction(f"{each:.12g}")) for each in values if each] or [Fraction(1)]
    usual, is_whole = median(sizes), all(each.denominator == 1 for each in sizes)
    steps = [
        n * Fraction(10) ** power for power in range(0 if is_whole else -9, 15) for n in (1, 5)
    ]
    fitting = (
        step
        for step in steps
        if step <= usual * FINEST_STEP or (step <= usual / 3 and not any(n % step for n in sizes))
    )
    step = max(fitting, default=steps[0])
    return int(step) if step.denominator == 1 else float(step)


def _is_quantity(stat: Stat) -> bool:
    if not isinstance(stat, str):
        return is_number(stat)
    is_brief = len(stat) <= LONGEST_STAT and not is_picture(stat)
    return is_brief and not _CODE.match(stat) and bool(numerals(stat, "."))
