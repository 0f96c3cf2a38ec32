"""The words by which a chart says who attacks and who defends."""

import re

from balance.sheets.cells import Cell

_ATTACK = r"attack(?:ers?|ing)?|atk|att|offen[cs]e|offensive"
_DEFENCE = r"defend(?:ers?|ing)?|def|defen[cs]e|defensive|target"
_KIND = r"(?:types?|elements?|cards?|pok[eé]mon)?(?:id|name)?"
_ROLE = re.compile(f"(?:({_ATTACK}|damage(?=type)|move|source)|{_DEFENCE}){_KIND}")
_WORD = re.compile(rf"\b(?:({_ATTACK})|{_DEFENCE})\b")


def attacks(cell: Cell) -> bool | None:
    """Whether a heading or a banner stands for the attackers. None if it names neither side."""
    found = _ROLE.fullmatch(cell.heading)
    return bool(found[1]) if found else None


def corner_rows_attack(corner: Cell) -> bool | None:
    r"""In `Attacker \ Defender` the rows come first, unless `Defender → Attacker ↓` has arrows."""
    text = corner.text.casefold().replace("_", " ")
    sides = [bool(found[1]) for found in _WORD.finditer(text)]
    if not sides:
        return attacks(corner)
    direction = re.search(r"([→⇒►▶]|->|\bcol)|[↓⇓▼]|\brows?\b", text)
    return sides[0] != bool(direction and direction[1])
