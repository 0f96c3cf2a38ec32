"""`balance play`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import balance
from balance.cli import options
from balance.cli.progress import progress_until_done
from balance.cli.streams import console, print_json, tell


def play(
    source: options.Source,
    seats: Annotated[
        list[int] | None,
        Option(
            "--seat", metavar="N", help="Your seat. Repeat it to share a keyboard.  [default: 1]"
        ),
    ] = None,
    settings: options.Settings = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Deal a game again.  [default: a new deal]")
    ] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Add the finished game to this CSV file of notes.")
    ] = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Play your own rules, against the design's lineup.

    It is the quickest check that they are coded rightly.
    """
    experiment = balance.load(source, settings=settings or ())
    with progress_until_done() as progress:
        game = balance.play(
            experiment, seats or 1, seed=seed, log=log, jobs=jobs, progress=progress
        )
    if as_json:
        print_json(game.to_json())
    else:
        console().print("", *game._story.ending, sep="\n")
    if log and game._story.facts["outcome"] != "capped":
        tell(f"Added it to {log}")
