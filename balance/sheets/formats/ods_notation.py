"""OpenDocument's formulas and number formats, in Excel's notation."""

import re
from collections.abc import Mapping
from typing import Any

from balance.sheets.formats.number_formats import GENERAL
from balance.sheets.formats.ods_xml import attribute, local_name

_QUOTED = r"'(?:[^']|'')*'"
_PIECE = re.compile(
    rf'"(?:[^"]|"")*"|\[(?:{_QUOTED}|[^\]\'])*\]|\{{(?:"[^"]*"|[^}}"])*\}}|;|COM\.MICROSOFT\.|LEGACY\.'
)
_CORNER = re.compile(rf"\$?({_QUOTED}|[^.:']*)\.([^:]+)")
_SEPARATORS = {";": ",", "|": ";"}
_DATE_PARTS = {  # short, and long
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}


def excel_formula(formula: str) -> str:
    """`of:=SUM([.A1:.A9];[$Pets.B2])` is `=SUM(A1:A9,'Pets'!B2)`."""

    def translated(found: re.Match[str]) -> str:
        piece = found[0]
        if piece.startswith("["):
            return excel_reference(piece[1:-1])
        if piece.startswith("{"):
            return re.sub(r'"[^"]*"|[;|]', lambda m: _SEPARATORS.get(m[0], m[0]), piece)
        return piece if piece.startswith('"') else _SEPARATORS.get(piece, "")

    return "=" + _PIECE.sub(translated, re.sub(r"^(\w+:(?==))?=?", "", formula))


def excel_reference(address: str) -> str:
    if re.match(f"{_QUOTED}#", address):
        return "[1]Elsewhere!A1"  # as Excel stores any other file's cells
    corners = _CORNER.findall(address)
    if not corners or "#REF!" in address:
        return "#REF!"
    tabs = dict.fromkeys(tab[1:-1] if tab[0] == "'" else tab for tab, _ in corners if tab)
    return (f"'{':'.join(tabs)}'!" if tabs else "") + ":".join(cell for _, cell in corners)


def format_code(name: str, styles: Mapping[str, Any]) -> str:
    """The code of the data style with this name, with a section for each of its conditions."""
    if name not in styles:
        return GENERAL
    sections = [
        f"[{attribute(each, 'style:condition').removeprefix('value()').replace('!=', '<>')}]"
        + _section(styles.get(attribute(each, "style:apply-style-name"), ()))
        for each in styles[name].iterfind("{*}map")
    ]
    code = ";".join([*sections, _section(styles[name])])
    # These conditions are what Excel's sections mean by themselves.
    return re.sub(r"^\[>=0\]([^;]*;[^;]*)$|^\[>0\]([^;]*;)\[<0\]", r"\1\2", code) or GENERAL


def _section(style: Any) -> str:
    return "".join(_part(each, local_name(style) == "percentage-style") for each in style)


def _part(part: Any, is_percentage: bool) -> str:
    def number(name: str, default: int = 0) -> int:
        return min(int(attribute(part, f"number:{name}") or default), 30)

    kind = local_name(part)
    if kind in ("text", "currency-symbol"):
        return "".join(c if c == "%" and is_percentage else f"\\{c}" for c in part.text or "")
    if kind in _DATE_PARTS:
        forms = ("mmm", "mmmm") if attribute(part, "number:textual") == "true" else None
        return (forms or _DATE_PARTS[kind])[attribute(part, "number:style") == "long"]
    if kind == "fraction":
        below = attribute(part, "number:denominator-value")
        whole = "# " if attribute(part, "number:min-integer-digits") else ""
        return f"{whole}?/{below or '?' * len(str(number('max-denominator-value', 9)))}"
    if kind not in ("number", "scientific-number"):
        return "@" if kind == "text-content" else ""
    is_grouped = attribute(part, "number:grouping") == "true"
    if not (attribute(part, "number:decimal-places") or is_grouped):
        return GENERAL
    whole = ("0" * number("min-integer-digits")).rjust(4 if is_grouped else 1, "#")
    places = number("decimal-places")
    decimals = ("0" * number("min-decimal-places", places)).ljust(places, "#")
    return (
        (f"{whole[:-3]},{whole[-3:]}" if is_grouped else whole)
        + (f".{decimals}" if decimals else "")
        + ("E+00" if kind == "scientific-number" else "")
    )
