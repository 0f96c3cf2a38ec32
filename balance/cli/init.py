"""`balance init`."""

from typing import Annotated

from typer import Argument, Option

from balance.cli.options import Force, OutFile
from balance.cli.streams import deliver, tell
from balance.core.charts import Reading, Side
from balance.core.errors import InputError


def init(
    game: Annotated[str, Argument(metavar="GAME", help="A built-in game, such as elemental.")],
    beats: Annotated[
        str | None,
        Option(metavar="CHART", help="Your type chart: CSV, Markdown, JSON or .xlsx."),
    ] = None,
    deck: Annotated[
        str | None, Option(metavar="LIST", help="Your deck list: CSV, text, JSON or .xlsx.")
    ] = None,
    cards: Annotated[
        int | None,
        Option(metavar="N", help="With no list, share this many equally.  [default: about 60]"),
    ] = None,
    transpose: Annotated[
        bool, Option("--transpose", help="Swap the chart's attackers and defenders.")
    ] = False,
    reading: Annotated[
        Reading | None,
        Option(help="The higher multiplier wins, or only one above 1.  [default: higher]"),
    ] = None,
    lists: Annotated[
        Side | None,
        Option(help="What a type is doing in lists such as 'weaknesses' and 'effective'."),
    ] = None,
    out: OutFile = None,
    force: Force = False,
) -> None:
    """Write a commented experiment file, from a preset or your own spreadsheets."""
    from balance.games.registry import find_game

    if beats is None and (transpose or reading or lists):
        raise InputError("--transpose, --reading and --lists need a chart: add --beats.")
    if deck is not None and cards is not None:
        raise InputError("--deck already says how many cards there are: leave out --cards.")
    if beats is None and deck is None and cards is None:
        deliver(find_game(game).preset(), out, force=force)
        return

    from balance.experiment.starting import ChartFile, start_experiment

    chart = None if beats is None else ChartFile(beats, reading or Reading.HIGHER, lists, transpose)
    start = start_experiment(find_game(game), chart, deck, cards)
    for line in start.understood:
        tell(line)
    deliver(start.toml, out, force=force)
