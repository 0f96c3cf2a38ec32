"""`balance simulate`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from balance.cli.options import Force, Jobs, Json, Settings, Source, Targets
from balance.cli.progress import progress_bar
from balance.cli.streams import FAILED, console, print_json, tell


def simulate(
    source: Source,
    games: Annotated[
        int | None, Option(metavar="N", help="Games to play.  [default: set by the game]")
    ] = None,
    check: Annotated[
        bool,
        Option(
            "--check",
            help="Exit with 1 unless every target is met. Without --games, play until all are "
            "decided.",
        ),
    ] = False,
    settings: Settings = None,
    targets: Targets = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same games.")] = 0,
    jobs: Jobs = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write one row a game.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Measure one design."""
    from balance import api
    from balance.core.files import whole_file
    from balance.report.terminal import print_simulation
    from balance.runs.games import write_games_csv

    experiment = api.load(source, settings=settings or (), targets=targets or ())
    # The file is opened first, so that a path that will not do is refused before the games.
    with whole_file(csv, force=force) if csv else nullcontext() as file, progress_bar() as progress:
        result = api.simulate(
            experiment, games, check=check, seed=seed, jobs=jobs, progress=progress
        )
        if file:
            write_games_csv(file, result._rows())
    if csv:
        tell(f"Wrote {csv}")
    if as_json:
        print_json(result.to_json())
    else:
        print_simulation(console(), experiment, result._measurement, seed)
    if check and not result.met:
        raise Exit(FAILED)
