"""`balance export`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from balance.base.errors import InputError
from balance.cli.options import Force, OutFile
from balance.cli.streams import deliver, tell, warn

if TYPE_CHECKING:
    from balance.experiment.model import Experiment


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
            help="toml, json, csv, md, pdf or tts.  [default: the ending of --out, or toml]",
        ),
    ] = None,
    pick: Annotated[
        int | None, Option(metavar="N", help="A fix from the run's menu.  [default: 1, the best]")
    ] = None,
    out: OutFile = None,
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
    force: Force = False,
) -> None:
    """Write a design as cards to print or play online, or for another program."""
    from balance.base.files import write_together
    from balance.exports.formats import Options, exported, find_format

    options = Options(out, paper, fonts or (), base_url, qty_column)
    found = find_format(format_name, options)
    experiment, verdict = _chosen(source, pick)
    result = exported(experiment, found, options, verdict.for_the_box() if verdict else ())
    if isinstance(result, str):
        deliver(result, out, force=force)
    else:
        write_together(result, force=force)
        for path in result:
            tell(f"Wrote {path}")
    if found == "tts" and base_url is None:
        tell("Only this computer can see the sheets. To play with others, add --base-url.")
    if verdict:
        verdict.tell()


@dataclass(frozen=True)
class _Verdict:
    run: Path
    sentence: str
    edited: str | None  # the design's file, if it has changed since the run
    unmet: list[str]

    def tell(self) -> None:
        tell(f"From {self.run}: {self.sentence}")
        if self.edited:
            warn(
                f"{self.edited} was edited after the run, so that verdict is not about this design."
            )
        elif self.unmet:
            warn(f"this design does not meet every target: {', '.join(self.unmet)}.")

    def for_the_box(self) -> list[str]:
        if self.edited:
            return ["This design was edited after its run, and has no verdict."]
        return [self.sentence, *([f"Not met: {', '.join(self.unmet)}."] if self.unmet else [])]


def _chosen(source: str | None, pick: int | None) -> tuple["Experiment", _Verdict | None]:
    from balance.experiment.loading import load_experiment, names_a_folder
    from balance.experiment.paths import portable_design
    from balance.report.findings import verdict_sentence
    from balance.runs.stored import latest_run, open_run, record_of

    if source is not None and not names_a_folder(source):
        if pick is not None:
            raise InputError(
                "takes a fix from a run's menu, and this is not a run", "--pick", source
            )
        return load_experiment(source), None
    run = latest_run() if source is None else open_run(source)
    number = 1 if pick is None else pick
    picked, record = run.pick(number), record_of(run)
    measured = record.summary.fixes[number - 1] if run.met else record.summary.best
    edited = portable_design(picked.game, picked.design) != measured.design
    unmet = [f"{t.metric} ({t.verdict})" for t in record.summary.targets if t.verdict != "met"]
    sentence = verdict_sentence(record, number)
    return picked, _Verdict(run.path, sentence, picked.source if edited else None, unmet)
