"""Which rows of a sheet are cards, and what each is called."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from balance.base.errors import InputError
from balance.base.validation import check_name, shown
from balance.base.words import plural, some_of
from balance.sheets.cards.cells import MOST_NAMED, digits, named
from balance.sheets.cards.sheet import is_picture
from balance.sheets.formats.cells import LONGEST_NAME, Cell, Sheet, SheetRow, folded
from balance.sheets.formats.roles import NAME_HEADINGS, is_stat

MOST_CARDS = 2_000
MOST_ROWS_NAMED = 12
MOST_LABELS = 3  # in one name
LONGEST_VARIANT = 20  # letters, of what tells two rows of one name apart

# Not a code such as AA01 or iron_ore, and not a sentence.
_WORDS = re.compile(r"(?!\S*[\d_]\S*\Z)(?=.*[^\W\d]).{0,39}[^.:]")
_VARIANT = re.compile(
    r"level|lvl?|tier|rank|stage|age|era|colou?r|suit|faction|element|side|variant|version|rarity"
)


def names_heading(sheet: Sheet, header: SheetRow) -> Cell:
    """The column of names: one headed so, or else the first; of words rather than numbers."""
    body = [row for row in sheet.rows if row.number > header.number]

    def has_words(heading: Cell) -> bool:
        cells = [row[heading.column] for row in body]
        return 2 * sum(bool(c) and not digits(c) for c in cells) > len(cells)

    return max(header.headed(NAME_HEADINGS) or header.filled, key=has_words)


def likely_names(sheet: Sheet, header: SheetRow, headings: Sequence[Cell]) -> Cell:
    """For `init` to propose: of the `headings`, the first over brief words that seldom repeat."""
    body = [row for row in sheet.rows if row.number > header.number]
    usual = names_heading(sheet, header)

    def fit(heading: Cell) -> tuple[bool, ...]:
        texts = [cell.text for row in body if (cell := row[heading.column])]
        words = [text for text in texts if _WORDS.fullmatch(text) and not is_picture(text)]
        is_worded = 2 * len(words) > len(texts)
        is_headed = heading.heading in NAME_HEADINGS or heading.heading.endswith("name")
        is_varied = 2 * len(set(words)) >= len(body)
        is_key = heading is header.filled[0] and len(set(texts)) == len(body)
        is_usual = heading is usual
        is_name = is_usual and (
            heading.heading in ("name", "cardname") or (is_headed and is_worded)
        )
        return is_name, is_headed and is_varied, is_worded and is_varied, is_key, is_usual

    return max(headings, key=fit)


def card_rows(sheet: Sheet, header: SheetRow, names: int) -> list[SheetRow]:
    body = [row for row in sheet.rows if row.number > header.number]
    cards, spare = [], []
    for before, row in zip([header, *body], body, strict=False):
        name = row[names]
        if not _is_card(row, before, header, names):
            sheet.skip(row)
        elif not name:
            spare.append(str(row.number + 1))
        else:
            row.check_width(len(header.cells))
            if name.fault or len(name.text) > LONGEST_NAME:
                raise name.is_not(f"a card's name, of 1 to {LONGEST_NAME} letters")
            check_name(name.text, "card", name.place)
            cards.append(row)
    if spare and not cards:
        raise header[names].error(f"no row has a name under {shown(header[names].text)}.")
    if not 0 < len(cards) <= MOST_CARDS:
        raise InputError(f"a sheet has 1 to {MOST_CARDS:,} cards, not {len(cards):,}")
    if spare:
        rows = f"{plural('row', len(spare))} {some_of(spare, MOST_ROWS_NAMED)}"
        sheet.notes.append(f"Left out {rows}, with no name under {shown(header[names].text)}.")
    if strays := [c for row in cards for c in row.filled if not header[c.column]]:
        sheet.notes.append(f"Left out what has no heading: {named(strays)}.")
    return cards


def by_name(
    sheet: Sheet, rows: Sequence[SheetRow], names: int, labels: Collection[Cell]
) -> tuple[dict[str, SheetRow], list[Cell]]:
    """The rows, and those of the `labels`' columns that tell apart the rows of one name."""
    groups = defaultdict[str, list[SheetRow]](list)
    for row in rows:
        groups[row[names].key].append(row)
    shared = [group for group in groups.values() if group[1:]]
    fit = [each for each in labels if _is_label(each, shared)]
    fit.sort(key=lambda heading: not _VARIANT.fullmatch(heading.heading))
    called, used = {row.number: row[names].text for row in rows}, []
    for group in shared:
        _refuse_copies(group, names)
        headings = _telling_apart(group, fit)
        used += headings
        for row in group:
            words = [_label(each, row[each.column]) for each in headings if row[each.column]]
            if label := ", ".join(words) if headings else f"row {row.number + 1}":
                called[row.number] += f" ({label})"
    firsts: dict[str, SheetRow] = {}
    for row in rows:
        name = called[row.number]
        check_name(name, "card", row[names].place)
        if (first := firsts.setdefault(folded(name), row)) is not row:
            raise row[names].error(f"{shown(name)} is in {first[names].place} too. Rename one.")
    if shared:
        told = [shown(called[row.number]) for group in shared for row in group]
        sheet.notes.append(f"Told apart rows of one name: {some_of(told, MOST_NAMED)}.")
    return {called[row.number]: row for row in rows}, used


def _is_card(row: SheetRow, before: SheetRow, header: SheetRow, names: int) -> bool:
    """Whether a row is a card, and not a total, a remark or a repeated header."""
    if row.repeats(header):
        return False
    typed = [cell for cell in row.filled if header[cell.column] and not cell.is_formula]
    first, is_alone = row.filled[0], len(row.filled) == 1 and len(header.filled) > 1
    if first.is_total and (first is row[names] or not row[names]):
        return any(not digits(cell) for cell in typed if cell is not first)
    is_apart = row.number > before.number + 1 or before.filled[0].is_total
    return not (is_alone and row[names] and (is_apart or first.text.startswith(("#", "//"))))


def _is_label(heading: Cell, groups: Sequence[Sequence[SheetRow]]) -> bool:
    """Whether a column can tell rows apart. Tuning may change numbers, so only levels count."""
    columns = [[row[heading.column] for row in group] for group in groups]
    cells = [cell for column in columns for cell in column]
    if any(len(cell.text) > LONGEST_VARIANT or is_picture(cell.text) for cell in cells):
        return False
    if _VARIANT.fullmatch(heading.heading) or heading.heading in ("id", "cardid", "code"):
        return True
    if is_stat(heading) or any(cell.is_formula or cell.fault for cell in cells):
        return False
    are_levels = all(c.text == str(n) for column in columns for n, c in enumerate(column, 1))
    return are_levels or not any(re.search(r"\d", cell.text) for cell in cells)


def _refuse_copies(group: Sequence[SheetRow], names: int) -> None:
    seen: dict[tuple[tuple[int, str], ...], SheetRow] = {}
    for row in group:
        first = seen.setdefault(tuple((cell.column, cell.key) for cell in row.filled), row)
        if first is not row:
            raise row[names].error(
                f"{shown(row[names].text)} is in {first[names].place} too, and the rows are alike. "
                'Keep one, and count its copies in a column headed "qty".'
            )


def _telling_apart(group: Sequence[SheetRow], headings: Sequence[Cell]) -> list[Cell]:
    """The first of the columns that together give each row a name, with none to spare."""

    def suffice(some: Sequence[Cell]) -> bool:
        return len({tuple(row[each.column].key for each in some) for row in group}) == len(group)

    chosen = list(headings) if suffice(headings) else []
    for heading in chosen[::-1]:
        if suffice(rest := [each for each in chosen if each is not heading]):
            chosen = rest
    return chosen if len(chosen) <= MOST_LABELS else []


def _label(heading: Cell, cell: Cell) -> str:
    """A word speaks for itself, as "Red" does, and a number or a yes needs its heading."""
    is_word = not digits(cell) and cell.key not in ("yes", "no", "true", "false")
    return cell.text if is_word else f"{heading.text} {cell.text}"
