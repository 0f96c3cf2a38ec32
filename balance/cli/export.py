"""`balance export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import balance
from balance.cli import options
from balance.cli.streams import deliver


def export(
    source: Annotated[
        str | None,
        Argument(
            metavar="[SOURCE]",
            help="A preset's name, an experiment file or a run folder.  [default: the latest run]",
        ),
    ] = None,
    format_name: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help="toml, json, csv, xlsx, ods, md, pdf or tts.  [default: as --out ends, or toml]",
        ),
    ] = None,
    pick: Annotated[
        int | None, Option(metavar="N", help="A fix from the run's menu.  [default: 1, the best]")
    ] = None,
    out: options.OutFile = None,
    paper: Annotated[
        str | None, Option(metavar="NAME", help="For pdf: letter or a4.  [default: letter]")
    ] = None,
    fonts: Annotated[
        list[Path] | None,
        Option("--font", metavar="FILE", help="For pdf and tts: a font to use. May be repeated."),
    ] = None,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="For tts: where you will upload the sheets.")
    ] = None,
    qty_column: Annotated[
        str | None,
        Option(metavar="NAME", help="For csv: the quantity column's name.  [default: qty]"),
    ] = None,
    no_apostrophe: Annotated[
        bool, Option("--no-apostrophe", help="For csv: write +1 Sword, not '+1 Sword, for Squib.")
    ] = False,
    sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="One of the game's sheets of cards.  [default: all]"),
    ] = None,
    omit: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A sheet's column to leave off the cards. May be repeated."),
    ] = None,
    changed: Annotated[
        bool, Option("--changed", help="Only the cards that differ from the original design's.")
    ] = False,
    no_faces: Annotated[
        bool,
        Option(
            "--no-faces", help="For pdf: the box list, the rules and each player's matchup card."
        ),
    ] = False,
    force: options.Force = False,
) -> None:
    """Write a design as cards to print or play online, or for another program."""
    text = balance.export(
        source,
        out,
        format=format_name,
        pick=pick,
        paper=paper,
        fonts=fonts or (),
        base_url=base_url,
        qty_column=qty_column,
        apostrophe=not no_apostrophe,
        sheet=sheet,
        omit=omit or (),
        changed=changed,
        faces=not no_faces,
        force=force,
    )
    if text is not None:
        deliver(text, None, force=force)
