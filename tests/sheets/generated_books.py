"""Seeded workbooks with groups, repeated and hidden rows and columns, formats and formulas.

Each is made from plain Python, which also says what every cell should hold after a change.
"""

import random
import re
from dataclasses import dataclass
from itertools import groupby

from balance.sheets.formats.cells import column_letter
from tests.sheets.books import NAMESPACES, ODS_TYPE, book_of, parts, xlsx, zipped

FORMULAS = [  # in Excel's notation, and in Python
    ("{cost}*2+{power}", lambda cost, power, costs: cost * 2 + power),
    ("ROUND({cost}/4,0)", lambda cost, power, costs: int(cost / 4 + 0.5)),
    ('IF({cost}>2,"dear","cheap")', lambda cost, power, costs: "dear" if cost > 2 else "cheap"),
    ('"Pay "&{cost}&" gold"', lambda cost, power, costs: f"Pay {cost} gold"),
    ("SUM({costs})-{cost}", lambda cost, power, costs: sum(costs) - cost),
    ("MAX({costs})*{rate}", lambda cost, power, costs: max(costs) * 1.5),
    ('COUNTIF({costs},">"&{cost})', lambda cost, power, costs: sum(c > cost for c in costs)),
    ("{cost}>={power}", lambda cost, power, costs: cost >= power),
]
FORMATS = [  # in Excel's notation, in OpenDocument's, and in Python
    ("0", '<number:number number:decimal-places="0" number:min-integer-digits="1"/>', "{}"),
    ("0.0", '<number:number number:decimal-places="1" number:min-integer-digits="1"/>', "{:.1f}"),
    (
        '0" g"',
        '<number:number number:decimal-places="0" number:min-integer-digits="1"/>'
        "<number:text> g</number:text>",
        "{} g",
    ),
]
MORE_NAMESPACES = (
    'xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0" '
    'xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"'
)
MANIFEST = (
    '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
    f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{ODS_TYPE}"/>'
    '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
    "</manifest:manifest>"
)


@dataclass(frozen=True)
class Worked:
    formula: str
    result: object


class GeneratedBook:
    def __init__(self, seed):
        self.seed, pick = seed, random.Random(seed)
        names = [f"Card {letter}" for letter in "ABCDEFGH"[: pick.randint(3, 8)]]
        self.costs = {name: pick.randint(1, 3) for name in names}
        self.powers = {name: pick.randint(1, 3) for name in names}
        self.headings = ["Name", *pick.sample(["Cost", "Power", "Worth", "Secret"], 4)]
        self.lines = [*[None] * pick.randint(0, 2), "Name"]  # None is an empty row
        for name in names:
            self.lines += [*[None] * pick.choice([0, 0, 2, 3]), name]
        self.hidden = pick.choice([None, *names[1:]])
        self.cards = [name for name in names if name != self.hidden]
        self.formula, self.format = pick.choice(FORMULAS), pick.choice(FORMATS)
        self.changes = {name: pick.randint(4, 9) for name in pick.sample(self.cards, 2)}

    def worth(self, name, changes):
        costs = self.costs | changes
        return self.formula[1](costs[name], self.powers[name], list(costs.values()))

    def tabs(self, changes):
        costs, cost = self.costs | changes, column_letter(self.headings.index("Cost"))
        power, span = (
            column_letter(self.headings.index("Power")),
            f"{cost}1:{cost}{len(self.lines)}",
        )

        def row(number, name):
            if name not in costs:
                return self.headings if name else []
            at = {"cost": f"{cost}{number}", "power": f"{power}{number}", "rate": "Sums!A1"}
            worth = Worked(self.formula[0].format(costs=span, **at), self.worth(name, changes))
            cells = {"Name": name, "Cost": costs[name], "Power": self.powers[name], "Worth": worth}
            return [cells.get(heading, 2) for heading in self.headings]

        total = Worked(f"SUM(Cards!{span})", sum(costs.values()))
        sums = [[1.5, total, Worked("B1*A1", total.result * 1.5)]]
        return {"Cards": [row(*each) for each in enumerate(self.lines, 1)], "Sums": sums}

    def values(self, changes):
        return {
            (tab, row, column): getattr(cell, "result", cell)
            for tab, rows in self.tabs(changes).items()
            for row, cells in enumerate(rows)
            for column, cell in enumerate(cells)
        }

    def xlsx(self):
        pick, book = random.Random(self.seed), calculated_book(**self.tabs({}))
        sheet = book["Cards"]
        for _ in range(2):
            sheet.row_dimensions.group(*sorted(pick.sample(range(1, len(self.lines) + 1), 2)))
        if self.hidden:
            sheet.row_dimensions[self.lines.index(self.hidden) + 1].hidden = True
        secret = column_letter(self.headings.index("Secret"))
        sheet.column_dimensions.group(secret, hidden=True)
        for cell in sheet[column_letter(self.headings.index("Cost"))]:
            cell.number_format = self.format[0]
        return calculated_xlsx(book)

    def ods(self):
        pick, tabs = random.Random(self.seed), self.tabs({})
        hide = ' table:visibility="collapse"'
        columns = [
            f"<table:table-column{hide * (heading == 'Secret')}"
            + ' table:default-cell-style-name="cost"' * (heading == "Cost")
            + "/>"
            for heading in self.headings
        ]
        rows = [
            ods_row(cells, hide * (name is not None and name == self.hidden))
            for name, cells in zip(self.lines, tabs["Cards"], strict=True)
        ]
        cards = _grouped(columns, "column", pick) + _grouped(_repeated(rows, "rows"), "row", pick)
        styles = (
            f'<number:number-style style:name="N1">{self.format[1]}</number:number-style>'
            '<style:style style:name="cost" style:family="table-cell" style:data-style-name="N1"/>'
        )
        sums = "<table:table-column/>" + ods_row(tabs["Sums"][0])
        return ods_of({"Cards": cards, "Sums": sums}, styles)


def calculated_book(**tabs):
    """For `calculated_xlsx`, which moves each result from its formula's text to its own place."""

    def cell(each):
        if not isinstance(each, Worked):
            return each
        kind = {str: "str", bool: "b"}.get(type(each.result), "n")
        return f"={each.formula}§{kind}§{int(each.result) if kind == 'b' else each.result}"

    return book_of(**{name: [list(map(cell, row)) for row in rows] for name, rows in tabs.items()})


def calculated_xlsx(book):
    found = parts(xlsx(book, b' fullCalcOnLoad="1"', b""))
    mark = "(?:§|&#167;)"
    cell = rf"><f>([^<]*?){mark}(\w+){mark}([^<]*)</f><v></v>".encode()
    stored = rb' t="\2"><f>\1</f><v>\3</v>'
    return zipped({name: re.sub(cell, stored, part) for name, part in found.items()})


def ods_of(tables, styles="", names=""):
    body = "".join(f'<table:table table:name="{n}">{t}</table:table>' for n, t in tables.items())
    content = (
        f"<office:document-content {NAMESPACES} {MORE_NAMESPACES}>"
        f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
        f"<office:spreadsheet>{body}{names}</office:spreadsheet></office:body>"
        "</office:document-content>"
    )
    return zipped({"mimetype": ODS_TYPE, "content.xml": content, "META-INF/manifest.xml": MANIFEST})


def ods_row(cells, attributes=""):
    inside = "".join(_repeated(map(_ods_cell, cells), "columns")) or "<table:table-cell/>"
    return f"<table:table-row{attributes}>{inside}</table:table-row>"


def _ods_cell(cell):
    value, formula = getattr(cell, "result", cell), ""
    if isinstance(cell, Worked):
        text = re.sub(
            r"(?:(\w+)!)?\b([A-Z]\d+)(?::([A-Z]\d+))?",
            lambda m: f"[{m[1] or ''}.{m[2]}{f':.{m[3]}' if m[3] else ''}]",
            cell.formula.replace(",", ";").replace("&", "&amp;"),
        )
        formula = f" table:formula='of:={text}'"
    kind = {str: '"string"', bool: f'"boolean" office:boolean-value="{str(value).lower()}"'}
    typed = kind.get(type(value), f'"float" office:value="{value}"')
    shown = f"<text:p>{value}</text:p>" if isinstance(value, str) else ""
    return f"<table:table-cell{formula} office:value-type={typed}>{shown}</table:table-cell>"


def _repeated(elements, unit):
    return [
        re.sub(r"(?=[ >])", f' table:number-{unit}-repeated="{len(list(same))}"', each, count=1)
        for each, same in groupby(elements)
    ]


def _grouped(elements, unit, pick):
    for _ in range(pick.randint(0, 3)):
        start, stop = sorted(pick.sample(range(len(elements) + 1), 2))
        tag = f"table:table-{unit}-group"
        elements[start:stop] = [f"<{tag}>{''.join(elements[start:stop])}</{tag}>"]
    return "".join(elements)
