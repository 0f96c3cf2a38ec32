"""A designer's sheet on a page: the part that changed, and the room that a table of it needs."""

from rich.cells import cell_len

from balance.runs.schema import StoredRow, StoredSheet

LONGEST_VALUE = 16  # a longer cell is prose, which wraps
LETTER, PADDING = 0.55, 0.6  # in rem


def changed_part(sheet: StoredSheet) -> StoredSheet:
    """Only the rows and columns that have a changed cell."""
    columns = sorted({at for row in sheet.rows for at in row.was})
    rows = tuple(
        StoredRow(
            name=row.name,
            cells=tuple(row.cells[at] for at in columns),
            was={columns.index(at): text for at, text in row.was.items()},
        )
        for row in sheet.rows
        if row.was
    )
    headings = tuple(sheet.headings[at] for at in columns)
    return sheet.model_copy(update={"headings": headings, "rows": rows})


def table_width(sheet: StoredSheet) -> float:
    """Roughly how many rem the table takes, with no word or value broken."""

    def letters(heading: str, cells: list[str]) -> int:
        words = (word for text in (heading, *cells) for word in text.split())
        values = (min(cell_len(text), LONGEST_VALUE) for text in cells)
        return max([0, *map(cell_len, words), *values])

    def text(row: StoredRow, at: int) -> str:
        return f" {row.was[at]} → {row.cells[at]} " if at in row.was else row.cells[at]

    columns = [letters("Name", [row.name for row in sheet.rows])] + [
        letters(heading, [text(row, at) for row in sheet.rows])
        for at, heading in enumerate(sheet.headings)
    ]
    return sum(LETTER * each + PADDING for each in columns)
