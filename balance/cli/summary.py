"""A finished run, as both `tune` and `report` print it."""

from typing import TYPE_CHECKING

from balance.cli.streams import console, print_json, warn

if TYPE_CHECKING:
    from balance.runs.stored import Run


def show_run(run: "Run", *, as_json: bool) -> None:
    from balance.report.terminal import print_run
    from balance.runs.stored import record_of

    if as_json:
        print_json(run.summary)
    else:
        print_run(console(), run)
    for warning in record_of(run).details.best.warnings:
        warn(f"in the best design, {warning}")
