"""A number as a spreadsheet shows it."""

import re
from dataclasses import dataclass

GENERAL = "General"

_LANGUAGE = re.compile(r"\[\$-[\w-]+\]")  # which xlfmt would show as a dollar sign


@dataclass(frozen=True)
class NumberFormat:
    code: str = GENERAL  # in Excel's notation, such as 0.0%
    has_decimal_comma: bool = False
    example: tuple[float, str] | None = None  # a number, and how the file itself says that it shows

    def shown(self, number: int | float) -> str:
        from xlfmt import format_value

        if self.example and self.example[0] == number:
            return self.example[1]
        try:
            text = " ".join(format_value(number, _LANGUAGE.sub("", self.code)).split())
        except (ValueError, OverflowError):  # where a spreadsheet shows ###
            text = f"{number:.15g}"
        return with_decimal_comma(text) if self.has_decimal_comma else text


def with_decimal_comma(text: str) -> str:
    return re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: "," if mark[0] == "." else ".", text)
