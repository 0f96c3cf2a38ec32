"""Reading a type chart of any shape."""

from balance.base.errors import InputError
from balance.sheets.formats.cells import Sheet
from balance.sheets.formats.files import read_file
from balance.sheets.formats.roles import ColumnAnswers, without_ignored
from balance.sheets.type_charts.lists import read_bare_lists, read_lists
from balance.sheets.type_charts.long_form import read_bare_long_form, read_long_form
from balance.sheets.type_charts.matchups import Matchups, TypeChart, matchups
from balance.sheets.type_charts.matrix import read_bare_matrix, read_matrix
from balance.sheets.type_charts.names import without_emoji
from balance.sheets.type_charts.readings import ChartReading, ListSide

WANTED = (
    "type chart. That is a matrix with the same names down its side and across its top; rows of "
    "attacker, defender and factor; or rows such as Fire,Grass;Metal."
)


def read_chart(
    source: str,
    reading: ChartReading = ChartReading.HIGHER,
    side: ListSide | None = None,
    transpose: bool = False,
    answers: ColumnAnswers | None = None,
) -> tuple[Matchups, list[str]]:
    """Who beats whom, and notes on what was assumed."""

    def headed(sheet: Sheet) -> TypeChart | None:
        if chart := read_matrix(sheet := without_emoji(sheet)):
            return chart
        sheet = without_ignored(sheet)
        chart = read_long_form(sheet) or read_bare_long_form(sheet, needs_header=True)
        return chart or read_lists(sheet, side, reading)

    def bare(sheet: Sheet) -> TypeChart | None:
        kept = without_ignored(sheet := without_emoji(sheet))
        chart = read_bare_long_form(kept, needs_header=False)
        return chart or read_bare_lists(kept, side, reading) or read_bare_matrix(sheet)

    chart, notes = read_file(source, [headed, bare], WANTED, answers)
    if transpose:
        chart = chart.transposed()
        notes.append("Then attackers and defenders were swapped, by --transpose.")
    found = matchups(chart, reading)
    if not any(found.beats.values()):
        hint = "" if reading is ChartReading.HIGHER else f" with --reading {reading}"
        raise InputError(f"no type beats another in this chart{hint}", source=source)
    return found, notes
