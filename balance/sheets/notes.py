"""A sheet of playtest notes: a row a game, as people keep them."""

import csv
import io
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.base.errors import InputError, blaming, unknown
from balance.base.files import read_bytes, write_whole
from balance.base.text import Decoded, decoded
from balance.base.validation import shown
from balance.base.words import listed
from balance.sheets.formats.cells import HEADING_ROWS, Cell, Sheet, SheetRow, folded
from balance.sheets.formats.files import ZIP_START, read_file, sheets_in
from balance.sheets.formats.roles import ColumnAnswers, option

HEADINGS = {
    "players": ("players", "playercount", "numplayers", "numberofplayers", "noofplayers", "seats"),
    "winner": ("winner", "winners", "winningseat", "winnerseat", "wonby", "result", "outcome"),
    "minutes": ("minutes", "mins", "min", "duration", "playtime", "length", "time"),
    "turns": ("turns", "turncount", "numberofturns", "totalturns"),
    "factions": ("factions", "decks"),
}
ROLES = (*HEADINGS, "ignore")
MOST_HOURS = 5  # with more, 12:30 may well be minutes and seconds, or the time of day
MOST_TURNS = 10**7

_BLANK = re.compile(r"[-–—?]*|n/?a|unknown")
_NO_WINNER = re.compile(r"draw|drawn|tied?|none|nobody|noone|loss|lost|lose")
_UNFINISHED = re.compile(r"unfinished|abandoned|aborted|dnf")
_SEAT = re.compile(r"(?:p|player|seat|s|#)?(\d{1,3})(?:st|nd|rd|th)?(?:player|seat)?")
_NUMBER = r"(\d{1,6}(?:[.,]\d{1,2}|\.\d{4,})?)"
_SPAN = re.compile(
    rf"(?:{_NUMBER}h(?:ours?|rs?)?)?(?:{_NUMBER}(?:m|mins?|minutes?|')?)??(?:(?<!\d){_NUMBER}(?:s|secs?|seconds?))?\.?"
)
_ABOUT = re.compile(r"^(~|≈|about|approx\.?|ca?\.)")
_BETWEEN = r"(?:[\s,;/|&+]|\b(?:vs?\.?|and)(?!\w))"


@dataclass(frozen=True)
class Note:
    """One real game. None is what was left blank."""

    players: int | None
    winners: tuple[int, ...] | None  # none in a draw or a loss
    is_won_by_all: bool
    minutes: float | None
    turns: int | None
    factions: tuple[str, ...] | None
    cells: Mapping[str, Cell] = field(compare=False)  # by role


def read_notes(
    source: str, factions: Collection[str], columns: Sequence[str] = ()
) -> tuple[list[Note], list[str]]:
    """The games, and remarks on what was assumed or left out."""

    def read(sheet: Sheet) -> list[Note] | None:
        if not (header := _header_of(sheet)):
            return None
        roles = _roles_in(header)
        if ignored := [shown(each.text) for each in header.filled if each not in roles.values()]:
            sheet.notes.append(f"Ignored: {listed(ignored)}.")
        notes = []
        for row in sheet.below(header):
            row.check_width(header.filled[-1].column + 1)
            cells = {role: row[heading.column] for role, heading in roles.items()}
            cells = {
                role: at for role, at in cells.items() if at.fault or not _BLANK.fullmatch(at.key)
            }
            is_summary = re.fullmatch(r"average|avg|mean|median", row.filled[0].heading)
            if is_summary or ("winner" in cells and _UNFINISHED.fullmatch(cells["winner"].key)):
                sheet.skip(row)
            elif cells:
                notes.append(_note(cells, factions))
        if any(":" in each.cells["minutes"].text for each in notes if each.minutes):
            sheet.notes.append("A time such as 1:15 is read as hours and minutes.")
        return notes

    answers = ColumnAnswers(columns, ROLES)
    wanted = f"playtest notes. Head their columns {listed(list(HEADINGS), 'or')}, or use --column."
    found = read_file(source, [read], wanted, answers)
    answers.check_all_used()
    return found


def _header_of(sheet: Sheet) -> SheetRow | None:
    def fit(row: SheetRow) -> int:
        return len({role for cell in row.filled if (role := _role_of(cell))})

    header = max(sheet.rows[:HEADING_ROWS], key=fit)
    return header if fit(header) else None


def _role_of(heading: Cell) -> str | None:
    if heading.role:
        return heading.role if heading.role in HEADINGS else None
    plain = re.sub(
        r"(?<=\w)[(\[](?:mins?|minutes|seat|h+:mm)[)\]]|[\W_]|(?<=\w)(?:in)?min(?:ute)?s$",
        "",
        heading.key,
    )
    return next((role for role, names in HEADINGS.items() if plain in names), None)


def _roles_in(header: SheetRow) -> dict[str, Cell]:
    roles: dict[str, Cell] = {}
    for role in HEADINGS:
        found = [cell for cell in header.filled if _role_of(cell) == role]
        found = [cell for cell in found if cell.role] or found
        if found[1:]:
            choices = listed([option(each, role) for each in found], "or")
            raise found[1].error(f"which column holds the {role}? Add {choices}")
        if found:
            roles[role] = found[0]
    return roles


def _note(cells: Mapping[str, Cell], factions: Collection[str]) -> Note:
    def read(role: str, reader: Any) -> Any:
        return reader(cells[role]) if role in cells else None

    is_won = "winner" in cells and cells["winner"].key in ("win", "won", "all")
    return Note(
        read("players", lambda cell: _count(cell, "players?|p", "a number of players")),
        () if is_won else read("winner", _winners),
        is_won,
        read("minutes", _minutes),
        read("turns", lambda cell: _count(cell, "turns?", "a number of turns")),
        read("factions", lambda cell: _factions(cell, factions)),
        cells,
    )


def _count(cell: Cell, unit: str, wanted: str) -> int:
    found = re.fullmatch(
        rf"(\d{{1,3}}(?:,\d{{3}})+|\d{{1,9}})(?:[.,]0{{1,2}})?(?:{unit})?", _ABOUT.sub("", cell.key)
    )
    if not found or not 0 < (count := int(found[1].replace(",", ""))) <= MOST_TURNS:
        raise cell.is_not(wanted)
    return count


def _winners(cell: Cell) -> tuple[int, ...]:
    if _NO_WINNER.fullmatch(cell.heading):
        return ()
    joined = re.sub(
        r"(?<=[a-z#])\s+(?=\d)|\s+(?=(player|seat)$)|[.,]0+$",
        "",
        re.sub(r"\band\b", "&", cell.text.casefold()),
    )
    seats = [_SEAT.fullmatch(each) for each in re.split(r"[\s,;/&+]+", joined)]
    if not all(each and int(each[1]) for each in seats):
        raise cell.is_not('a seat. Give the winner by turn order, as 2 or P2, or write "draw"')
    return tuple(sorted({int(each[1]) for each in seats if each}))


def _minutes(cell: Cell) -> float:
    text, wanted = _ABOUT.sub("", cell.key), "a length of time, such as 45, 45 min or 1:15"
    clock = re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?h?", text)
    if clock and int(clock[1]) > MOST_HOURS:
        raise cell.error(
            f"{shown(cell.text)} could be hours, minutes or the time of day. Write it in "
            "minutes, or leave its column out with --column HEADING=ignore."
        )
    found = clock or _SPAN.fullmatch(text)
    hours, minutes, seconds = (
        (float((e or "0").replace(",", ".")) for e in found.groups()) if found else (0, 0, 0)
    )
    if not (length := 60 * hours + minutes + seconds / 60):
        raise cell.is_not(wanted)
    return length


def _factions(cell: Cell, known: Collection[str]) -> tuple[str, ...]:
    """A name may itself hold a comma or a space, so the known names are sought first."""
    if not known:
        raise cell.error(
            "this game has no factions. Leave the column out with --column HEADING=ignore."
        )
    names, text, found = {folded(name): name for name in known}, cell.text, []
    spellings = (r"\s*".join(map(re.escape, key)) for key in sorted(names, key=len, reverse=True))
    pattern = re.compile(rf"({'|'.join(spellings)})(?:{_BETWEEN}+|$)", re.IGNORECASE)
    while text:
        if not (first := pattern.match(text)) or folded(first[1]) not in names:
            stranger = re.split(r"\s*[,;/|&+]|\s+vs?\.?\s", text)[0]
            raise cell.error(unknown("faction", stranger, known).problem)
        found.append(names[folded(first[1])])
        text = text[first.end() :]
    return tuple(found)


@dataclass(frozen=True)
class NoteBook:
    """A CSV file of notes, to which a game can be added under the headings that it has."""

    path: Path

    @classmethod
    def at(cls, path: Path) -> "NoteBook":
        """A file that will not do is refused now, and not after the game."""
        book = cls(path)
        book._contents()
        return book

    def add(
        self,
        players: int,
        facts: Mapping[str, Any],
        minutes: float | None,
        factions: Sequence[str],
        seed: int,
    ) -> None:
        winners = facts["winner"] if isinstance(facts["winner"], list) else [facts["winner"]]
        values = {
            "players": players,
            "winner": " & ".join(f"P{each}" for each in winners)
            if winners[0]
            else facts["outcome"],
            "minutes": "" if minutes is None else max(round(minutes), 1),
            "turns": facts["turns"] or "",
            "factions": re.sub(r"^(?=[=+\-@])", "'", " / ".join(factions)),
            "seed": seed,
        }
        data, roles, separator = self._contents()
        old = decoded(data) or Decoded("", "utf-8")
        newline, text = "\r\n" if "\r\n" in old.text else "\n", io.StringIO()
        text.write(newline * (bool(old.text) and not old.text.endswith(("\n", "\r"))))
        rows = [roles] * (not old.text.strip()) + [[values.get(role, "") for role in roles]]
        csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
        writable = text.getvalue().encode(old.encoding, "replace").decode(old.encoding)
        write_whole(self.path, old.encoded(old.text + writable, data), force=True)

    def _contents(self) -> tuple[bytes, list[Any], str]:
        """The file, the role of each of its columns, and what lies between them."""
        with blaming(str(self.path)):
            data = read_bytes(self.path, "notes") if self.path.exists() else b""
            if self.path.suffix.lower() not in (".csv", ".tsv", ".txt") or data.startswith(
                ZIP_START
            ):
                raise InputError("games are added only to a CSV file. Name one, such as notes.csv.")
            if not data.strip():
                return b"", [*HEADINGS, "seed"], "\t" if self.path.suffix.lower() == ".tsv" else ","
            sheet = sheets_in(data, self.path.name, None)[0]
            if not (header := _header_of(sheet)):
                raise InputError("this is no sheet of playtest notes. Name one, or a new file.")
            roles = {cell.column: role for role, cell in _roles_in(header).items()}
            return (
                data,
                [roles.get(e.column, e.heading == "seed" and "seed") for e in header.cells],
                sheet.separator or ",",
            )
