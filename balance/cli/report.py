"""`balance report`."""

from typing import Annotated

from typer import Option

from balance.cli import options
from balance.cli.outputs import plot_file, show_run
from balance.cli.streams import warn


def report(
    folder: options.Run = None,
    show: Annotated[bool, Option("--open", help="Show the page in a browser.")] = False,
    plot: options.PlotFile = None,
    charts: options.Charts = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Print a run's summary and write its report.html."""
    import webbrowser

    from balance.report.pages.run import write_report
    from balance.runs.stored import latest_run, open_run

    run = latest_run() if folder is None else open_run(folder)
    with plot_file(plot, charts, force) as draw:
        draw(run)
    page = write_report(run)
    show_run(run, as_json=as_json)
    if show and not webbrowser.open(page.resolve().as_uri()):
        warn(f"no browser was found. Open {page} yourself.")
