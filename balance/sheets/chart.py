"""Reading a type chart of any shape."""

from balance.base.errors import InputError
from balance.sheets.cells import Sheet
from balance.sheets.files import read_file
from balance.sheets.lists import read_bare_lists, read_lists
from balance.sheets.long_form import read_bare_long_form, read_long_form
from balance.sheets.matchups import Matchups, TypeChart, matchups
from balance.sheets.matrix import read_bare_matrix, read_matrix
from balance.sheets.readings import ChartReading, ListSide

WANTED = (
    "type chart. That is a matrix with the same names down its side and across its top; rows of "
    "attacker, defender and factor; or rows such as Fire,Grass;Metal."
)


def read_chart(
    source: str,
    reading: ChartReading = ChartReading.HIGHER,
    side: ListSide | None = None,
    transpose: bool = False,
) -> tuple[Matchups, list[str]]:
    """Who beats whom, and notes on what was assumed."""

    def headed(sheet: Sheet) -> TypeChart | None:
        return read_matrix(sheet) or read_long_form(sheet) or read_lists(sheet, side)

    def bare(sheet: Sheet) -> TypeChart | None:
        return read_bare_long_form(sheet) or read_bare_lists(sheet) or read_bare_matrix(sheet)

    chart, notes = read_file(source, [headed, bare], WANTED)
    if transpose:
        chart = chart.transposed()
        notes.append("Then attackers and defenders were swapped, by --transpose.")
    found = matchups(chart, reading)
    if not any(found.beats.values()):
        hint = "" if reading is ChartReading.HIGHER else f" with --reading {reading}"
        raise InputError(f"no type beats another in this chart{hint}", source=source)
    return found, notes
