"""What a heading means: the words that are understood, and `--column` for all the rest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from balance.base.errors import InputError, unknown
from balance.base.shell import command_line
from balance.base.validation import shown
from balance.base.words import listed
from balance.sheets.formats.cells import Cell, Sheet, folded, tidy

ROLES = ("name", "qty", "beats", "loses_to", "ignore")
NAME_HEADINGS = ("name", "cardname", "card", "title")
TYPE_HEADINGS = ("type", "cardtype", "element", "kind", "suit", "types", "typename")
QUANTITY_HEADINGS = ("qty", "quantity", "copies", "duplication", "count", "counts", "amount", "num")

_STATS = re.compile(
    r"(card)?id|\w*(cost|price|points?|value)|mana|hp|health|life|power|toughness|attack|atk|"
    r"defen[cs]e|def|damage|armou?r|strength|speed|range|level|rank|tier|vp|gold|coins?|energy"
)
_ATTACK = r"attack(?:ers?|ing|s)?|atk|att|offen[cs]e|offensive|you"
_DEFENCE = r"defend(?:ers?|ing|s)?|def|defen[cs]e|defensive|target|opponent"
_KIND = r"types?|elements?|cards?|pok[eé]mon"
_ROLE = re.compile(f"(?:({_ATTACK}|damage(?=type)|move|source)|{_DEFENCE})(?:{_KIND})?(?:id|name)?")
_SIDE = re.compile(rf"\b(?:({_ATTACK})|{_DEFENCE})\b")
_DIRECTION = re.compile(r"([→⇒►▶>]|\bcol)|[↓⇓▼]|\brows?\b")
_LABEL = re.compile(
    rf"{_ATTACK}|{_DEFENCE}|{_KIND}|names?|id|kind|suit|class|faction|chart|table|matchups?|"
    r"vs?|versus|x|rows?|col(umn)?s?|unnamed"
)


class ColumnAnswers:
    """The roles that `--column HEADING=ROLE` gives."""

    def __init__(self, options: Iterable[str] = (), roles: Sequence[str] = ROLES) -> None:
        self.roles: dict[str, str] = {}
        self.unused: dict[str, str] = {}
        for option in options:
            heading, _, role = option.rpartition("=")
            if not (key := folded(tidy(heading))):
                example = "Prey=beats" if roles is ROLES else f"Won={roles[1]}"
                raise InputError(
                    f"{shown(option)} is not HEADING=ROLE, as in {example}", "--column"
                )
            if role not in roles:
                raise unknown("role", role, roles, "--column")
            if self.roles.setdefault(key, role) != role:
                raise InputError(f"{shown(heading)} has two roles. Give it one.", "--column")
            self.unused[key] = heading

    def given(self, sheet: Sheet) -> Sheet:
        def marked(cell: Cell) -> Cell:
            self.unused.pop(cell.key, None)
            return replace(cell, role=self.roles[cell.key]) if cell.key in self.roles else cell

        return sheet.with_cells(marked)

    def check_all_used(self) -> None:
        if self.unused:
            heading = next(iter(self.unused.values()))
            raise InputError(f"no file has the heading {shown(heading)}.", "--column")


def without_ignored(sheet: Sheet) -> Sheet:
    tops = {c.column: c.row for r in sheet.rows[::-1] for c in r.filled if c.role == "ignore"}

    def blanked(cell: Cell) -> Cell:
        is_below = cell.column in tops and cell.row > tops[cell.column]
        return Cell("", cell.row, cell.column) if is_below else cell

    return sheet.with_cells(blanked)


def option(heading: Cell, role: str) -> str:
    return command_line(["--column", f"{heading.text}={role}"])


def which_column(headings: Sequence[Cell], role: str, more: str = "") -> InputError:
    options = listed([option(each, role) for each in headings if each], "or")
    wanted = "quantities" if role == "qty" else "types' names"
    remedy = f"Add {options}{more}" if options else f'Head it "{role}".'
    return headings[0].error(f"which column holds the {wanted}? {remedy}")


def which_way(heading: Cell, pair: tuple[str, str], more: str = "") -> InputError:
    """`pair` is a winner and a loser, if the heading means `beats`."""
    return heading.error(
        f"{shown(heading.text)} is ambiguous: it may say who beats whom. Add "
        f"{option(heading, 'beats')} if {pair[0]} beats {pair[1]}, or "
        f"{option(heading, 'loses_to')} if {pair[1]} beats {pair[0]}.{more}"
    )


def is_stat(heading: Cell) -> bool:
    """Whether its numbers are plainly neither quantities nor multipliers."""
    return bool(_STATS.fullmatch(heading.heading))


def is_stat_or_quantity(heading: Cell) -> bool:
    return is_stat(heading) or heading.heading in QUANTITY_HEADINGS


def attacks(cell: Cell) -> bool | None:
    """Whether a heading or a banner stands for the attackers. None if it names neither side."""
    found = _ROLE.fullmatch(cell.heading)
    return bool(found[1]) if found else None


def rows_attack_by(label: Cell) -> bool | None:
    r"""In `Attacker \ Defender` the rows come first, unless `Defender → Attacker ↓` has arrows."""
    text = label.text.casefold().replace("_", " ")
    if not (side := _SIDE.search(text)):
        return attacks(label)
    direction = _DIRECTION.search(text)
    is_across = direction[1] if direction else re.search(r"[\\/]|\bvs\b", text[: side.start()])
    return bool(side[1]) != bool(is_across)


def is_understood(label: Cell) -> bool:
    """Not `Attack → Defence`, whose one arrow may mean "across" or "against"."""
    text = label.text.casefold().replace("_", " ")
    if len(_SIDE.findall(text)) > 1 and re.fullmatch(r"[\w ]+(-?>|[→⇒►▶])[\w ]+", text):
        return False
    is_known = all(map(_LABEL.fullmatch, re.findall(r"[^\W\d]+", text)))
    return is_known or attacks(label) is not None
