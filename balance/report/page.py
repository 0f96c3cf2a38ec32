"""report.html: one file, with no script and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.core.files import write_whole
from balance.report.charts import charts_of, inline_svg
from balance.report.charts.chart import EARLIER, LATEST
from balance.report.findings import (
    AFTER,
    BEFORE,
    evidence_sentence,
    run_views,
    target_rows,
    verdict_sentence,
)
from balance.report.gauges import gauge
from balance.runs import layout
from balance.runs.stored import Run, RunRecord, record_of


def write_report(run: Run) -> Path:
    """Write the page into the run's folder, over any earlier one."""
    path = run.path / layout.PAGE
    write_whole(path, _render(record_of(run)), force=True)
    return path


def _render(record: RunRecord) -> str:
    templates = Environment(
        loader=PackageLoader("balance.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    details = record.details
    return templates.get_template("run.html").render(
        manifest=record.manifest,
        summary=record.summary,
        details=details,
        verdict=verdict_sentence(record),
        evidence=evidence_sentence(record),
        targets=[(row, gauge(row)) for row in target_rows(record)],
        charts=[
            (each, inline_svg(each, at)) for at, each in enumerate(charts_of(run_views(record)))
        ],
        colours={BEFORE: EARLIER, AFTER: LATEST},
    )
