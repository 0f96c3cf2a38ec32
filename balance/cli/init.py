"""`balance init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.base.errors import InputError
from balance.base.words import listed
from balance.cli import options
from balance.cli.streams import deliver, tell
from balance.sheets.type_charts.readings import ChartReading, ListSide


def init(
    game: Annotated[
        str,
        Argument(
            metavar="GAME", help="elemental, war, pit, your own GAME.py, or custom for a starter."
        ),
    ],
    beats: Annotated[
        str | None,
        Option(metavar="CHART", help="Your type chart: CSV, Markdown, JSON, YAML, xlsx or ods."),
    ] = None,
    decks: Annotated[
        list[str] | None,
        Option(
            "--deck",
            metavar="LIST",
            help="Your deck list: CSV, text, JSON, YAML, xlsx or ods. For custom, may be repeated.",
        ),
    ] = None,
    cards: Annotated[
        int | None,
        Option(metavar="N", help="With no list, share this many equally.  [default: about 60]"),
    ] = None,
    transpose: Annotated[
        bool, Option("--transpose", help="Swap the chart's attackers and defenders.")
    ] = False,
    reading: Annotated[
        ChartReading | None,
        Option(help="The higher multiplier wins, or only one above 1.  [default: higher]"),
    ] = None,
    lists: Annotated[
        ListSide | None,
        Option(help="What a type is doing in lists such as 'weaknesses' and 'effective'."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="HEADING=ROLE",
            help="What a heading means: name, qty, ignore, and beats or loses_to in a chart or "
            "tune in a sheet of cards. May be repeated.",
        ),
    ] = None,
    out: options.OutFile = None,
    force: options.Force = False,
) -> None:
    """Write a commented experiment file, from a preset or your own spreadsheets."""
    from balance.experiment.starting import ChartFile, start_experiment
    from balance.experiment.templates import preset_at
    from balance.games.registry import CUSTOM, find_game

    if beats is None and (transpose or reading or lists):
        raise InputError("--transpose, --reading and --lists need a chart: add --beats.")
    deck = decks[0] if decks else None
    if decks and decks[1:] and game != CUSTOM:
        raise InputError("only `balance init custom` takes more than one --deck.")
    if columns and not (beats or deck):
        raise InputError("--column is about a heading in the file of --beats or --deck.")
    if deck is not None and cards is not None:
        raise InputError("--deck already says how many cards there are: leave out --cards.")
    if game == CUSTOM and (beats or cards):
        raise InputError("a game of your own takes no --beats or --cards.")
    if game == CUSTOM:
        _write_starter(out, decks or [], columns or [], force)
        return
    if beats is None and deck is None and cards is None:
        deliver(preset_at(find_game(game), out.parent if out else Path()), out, force=force)
        return

    reading = reading or ChartReading.HIGHER
    chart = None if beats is None else ChartFile(beats, reading, lists, transpose)
    start = start_experiment(find_game(game), chart, deck, cards, columns or ())
    for line in start.understood:
        tell(line)
    deliver(start.toml, out, force=force)


def _write_starter(out: Path | None, decks: list[str], columns: list[str], force: bool) -> None:
    from balance.base.files import write_together
    from balance.experiment.templates import starter_files
    from balance.sheets.formats.files import file_and_tab

    if out is None and decks and (deck := Path(file_and_tab(decks[0])[0])).name:
        out = deck.with_suffix(".toml")
    if out is None or out.suffix.lower() == ".py" or not out.name:
        raise InputError(
            "a starter is two files: give --out mine.toml, and mine.py goes beside it."
        )
    files, understood = starter_files(out, decks, columns)
    write_together(files, force=force)
    for line in understood:
        tell(line)
    tell(f"Wrote {listed([str(path) for path in files])}")
