"""Workbooks as spreadsheets save them."""

import io
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "style")
)
HIDDEN_STYLE = (
    '<office:automatic-styles><style:style style:name="hidden" style:family="table">'
    '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
)
ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


def book_of(**tabs):
    book = Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def xlsx(book, *edits):
    """With edits to its XML that openpyxl would not make: old bytes, new bytes, and so on."""
    file = io.BytesIO()
    book.save(file)
    found = parts(file.getvalue())
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert any(old in part for part in found.values())
        found = {name: part.replace(old, new) for name, part in found.items()}
    return zipped(found)


def ods(**tabs):
    """A row or a cell that starts with `<` is XML. A tab called Old is hidden."""

    def cell(value):
        if str(value).startswith("<"):
            return value
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(value).split("\n"))
        return f"<table:table-cell office:value-type={kind}>{lines}</table:table-cell>"

    def row(cells):
        if isinstance(cells, str):
            return cells
        rest = '<table:table-cell table:number-columns-repeated="16000"/>'
        return f"<table:table-row>{''.join(map(cell, cells))}{rest}</table:table-row>"

    rest = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>'
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{"hidden" * (name == "Old")}">'
        f"{''.join(map(row, rows))}{rest}</table:table-row></table:table>"
        for name, rows in tabs.items()
    )
    body = f"{HIDDEN_STYLE}<office:body><office:spreadsheet>{tables}</office:spreadsheet>"
    content = (
        f"<office:document-content {NAMESPACES}>{body}</office:body></office:document-content>"
    )
    return zipped({"mimetype": ODS_TYPE, "content.xml": content, "Pictures/a.png": "art"})


def parts(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(found):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, part in found.items():
            archive.writestr(name, part)
    return file.getvalue()
