"""The export formats, and the options that each takes."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from balance.base.errors import InputError, unknown
from balance.base.words import listed, printable
from balance.experiment.model import Experiment
from balance.experiment.paths import into
from balance.experiment.writing import experiment_toml
from balance.exports.box import Selection, box_of
from balance.exports.cards import required
from balance.exports.data import deck_csv, design_json
from balance.exports.markdown import design_markdown
from balance.exports.own_sheet import own_sheet

FORMATS = ("toml", "json", "csv", "xlsx", "ods", "md", "pdf", "tts")
# Each with an example of --out.
NOT_TEXT = {"pdf": "deck.pdf", "tts": "deck.json", "xlsx": "cards.xlsx", "ods": "cards.ods"}


@dataclass(frozen=True)
class Options:
    """What is left empty was not asked for."""

    out: Path | None = None
    paper: str | None = None
    fonts: Sequence[Path] = ()
    base_url: str | None = None
    qty_column: str | None = None
    apostrophe: bool = True
    selection: Selection = field(default_factory=Selection)


def find_format(name: str | None, options: Options) -> str:
    """The format that is named, or else the one that the file's ending implies, or else TOML."""
    ending = options.out.suffix.removeprefix(".") if options.out else ""
    wanted = (ending or "toml") if name is None else name
    found, selection = wanted.lower(), options.selection
    if found not in FORMATS:
        raise unknown("format", wanted, FORMATS, "--format")
    for flag, value, formats in (
        ("--paper", options.paper, ["pdf"]),
        ("--font", options.fonts or None, ["pdf", "tts"]),
        ("--base-url", options.base_url, ["tts"]),
        ("--qty-column", options.qty_column, ["csv"]),
        ("--no-apostrophe", None if options.apostrophe else True, ["csv"]),
        ("--sheet", selection.sheet, ["csv", "xlsx", "ods", "md", "pdf", "tts"]),
        ("--omit", selection.omitted or None, ["md", "pdf", "tts"]),
        ("--changed", selection.changed or None, ["md", "pdf", "tts"]),
        ("--no-faces", None if selection.faces else True, ["pdf"]),
    ):
        if value is not None and found not in formats:
            raise InputError(f"applies only to {listed(formats)}, and the format is {found}.", flag)
    if selection.changed and not selection.faces:
        raise InputError("prints no cards, and --changed prints some. Choose one.", "--no-faces")
    if found in NOT_TEXT and options.out is None:
        raise InputError(f"{found} is not text, so it needs a file. Add --out {NOT_TEXT[found]}")
    return found


def exported(
    experiment: Experiment,
    format_name: str,
    options: Options,
    verdict: Sequence[str] = (),
    original: Experiment | None = None,
    *,
    is_met: bool = True,
) -> str | Mapping[Path, bytes]:
    """Text, or the files to write.

    `verdict` goes with the cards, which travel without the run, and into text too unless the design
    `is_met`. `original` is the design whose cards the reader owns already.
    """
    out, sheet, unmet = options.out, options.selection.sheet, () if is_met else verdict
    match format_name:
        case "toml":
            comments = "".join(f"# {printable(sentence)}\n" for sentence in unmet)
            return comments + experiment_toml(experiment, move=into(out.parent if out else Path()))
        case "json":
            return design_json(experiment, unmet)
        case "csv" if sheet is None and not experiment.game.sheets(experiment.design):
            qty_column = "qty" if options.qty_column is None else options.qty_column
            return deck_csv(experiment, qty_column, guard=options.apostrophe)
        case "csv" | "xlsx" | "ods":
            if options.qty_column is not None:
                raise InputError("your own sheet keeps its headings.", "--qty-column")
            return own_sheet(experiment, format_name, sheet, out, options.apostrophe)
    box = box_of(experiment, options.selection, original)
    if format_name == "md":
        return design_markdown(box, unmet)
    required(box.cards, experiment)
    if options.selection.changed and not box.faces:
        nothing = f"No card needs printing. {' '.join(box.changes)}"
        if format_name == "tts":
            raise InputError(nothing, "--changed")
        logging.getLogger("balance").info("%s The file has the box list and the rules.", nothing)

    # Only drawing waits for matplotlib and ReportLab.
    from balance.exports.printed.deck import deck_of
    from balance.exports.printed.pdf import deck_pdf
    from balance.exports.printed.tabletop import tabletop_files

    assert out is not None  # find_format has seen to it
    deck = deck_of(box, options.fonts)
    if format_name == "tts":
        return tabletop_files(deck, out, options.base_url, verdict)
    return {out: deck_pdf(deck, "letter" if options.paper is None else options.paper, verdict)}
