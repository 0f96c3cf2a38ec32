"""The page of any result but a run."""

from collections.abc import Sequence
from dataclasses import replace

from balance.model.figures import Shown, label
from balance.model.views import DesignViews
from balance.report.description import (
    Answers,
    Description,
    Key,
    PageFrame,
    Remarks,
    ResultTable,
    Verdicts,
)
from balance.report.pages.gauges import gauge
from balance.report.pages.rendering import render, sections
from balance.version import __version__


def result_page(description: Description, frame: PageFrame, views: DesignViews) -> str:
    parts, experiments = description.parts_for("page"), frame.experiments
    remarks = [part for part in parts if isinstance(part, Remarks) and part.lines]
    verdicts = (row for part in parts if isinstance(part, Verdicts) for row in part.rows)
    warnings = (text for each in experiments.values() for text in each.judge.warnings(each.design))
    return render(
        "result.html",
        heading=description.heading,
        frame=frame,
        remarks=[*remarks, Remarks(list(dict.fromkeys(warnings)))],
        answers=[part for part in parts if isinstance(part, Answers)],
        gauges=[gauge(target, note, {"": found}) for target, note, found in verdicts],
        tables=[in_words(part) for part in parts if isinstance(part, ResultTable)],
        sections=sections(views),
        assumptions={
            name: each.judge.assumptions(each.design) for name, each in experiments.items()
        },
        version=__version__,
    )


def in_words(table: ResultTable) -> ResultTable:
    """Keys become labels, and the columns that name a row become one."""
    naming = table.naming_columns or 1

    def worded(row: Sequence[str | Shown]) -> list[str | Shown]:
        cells = [label(cell) if isinstance(cell, Key) else cell for cell in row]
        return [", ".join(map(str, cells[:naming])), *cells[naming:]]

    header = list(map(str, worded(table.header)))
    return replace(table, header=header, rows=list(map(worded, table.rows)))
