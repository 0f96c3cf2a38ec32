"""Any result, as one offline page."""

from pathlib import Path
from typing import TypeAlias

from balance.api.arguments import Source
from balance.api.comparing import Comparison
from balance.api.competing import Tournament
from balance.api.plotting import contents
from balance.api.simulating import Simulation
from balance.api.sweeping import Sweep
from balance.base.errors import InputError
from balance.base.files import whole_file
from balance.runs.stored import Run, record_of

PageResult: TypeAlias = Simulation | Sweep | Comparison | Tournament | Run


def write_page(result: PageResult, path: Source, *, force: bool = False) -> None:
    """Write a result's findings, charts and assumptions as one HTML file."""
    with whole_file(Path(path), force=force) as file:
        file.write(page_of(result).encode())


def page_of(result: PageResult) -> str:
    # matplotlib takes longer to import than a simulation takes to run.
    from balance.report.pages import results
    from balance.report.pages.run import run_page

    if not isinstance(result, PageResult):
        raise InputError(f"a {type(result).__name__} has no page.")
    if isinstance(result, Run):
        return run_page(record_of(result))
    heading, views = contents(result)
    if isinstance(result, Comparison):
        sides = {name: experiment for name, (experiment, _) in result._sides.items()}
        subject = results.Subject(heading, result.seed, sides, views)
        return results.comparison_page(subject, result._record)
    subject = results.Subject(heading, result.seed, {"": result.experiment}, views)
    match result:
        case Simulation():
            return results.simulation_page(subject, result._measurement)
        case Sweep():
            return results.sweep_page(subject, result._record)
        case Tournament():
            return results.tournament_page(subject, result._record)
