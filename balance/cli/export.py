"""`balance export`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from balance.cli.options import Force, OutFile
from balance.cli.streams import deliver, tell, warn
from balance.core.errors import InputError

if TYPE_CHECKING:
    from balance.experiment.model import Experiment
    from balance.runs.stored import Run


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
            help="toml, json, csv or md.  [default: the ending of --out, or toml]",
        ),
    ] = None,
    pick: Annotated[
        int | None, Option(metavar="N", help="A fix from the run's menu.  [default: 1, the best]")
    ] = None,
    out: OutFile = None,
    force: Force = False,
) -> None:
    """Write a design for a rule book, a card tool or another program."""
    from balance.experiment.loading import load_experiment, names_a_folder
    from balance.export.formats import find_writer
    from balance.runs.stored import latest_run, open_run

    write = find_writer(format_name, out)
    if source is not None and not names_a_folder(source):
        if pick is not None:
            raise InputError(
                "takes a fix from a run's menu, and this is not a run", "--pick", source
            )
        deliver(write(load_experiment(source)), out, force=force)
        return
    run = latest_run() if source is None else open_run(source)
    number = 1 if pick is None else pick
    picked = run.pick(number)
    deliver(write(picked), out, force=force)
    _tell_verdict(run, number, picked)


def _tell_verdict(run: "Run", number: int, picked: "Experiment") -> None:
    from balance.experiment.paths import portable_design
    from balance.report.findings import verdict_sentence
    from balance.runs.stored import record_of

    record = record_of(run)
    tell(f"From {run.path}: {verdict_sentence(record, number)}")
    measured = record.summary.fixes[number - 1] if run.met else record.summary.best
    if portable_design(picked.game, picked.design) != measured.design:
        warn(f"{picked.source} was edited after the run, so that verdict is not about this design.")
    elif not run.met:
        unmet = (f"{t.metric} ({t.verdict})" for t in record.summary.targets if t.verdict != "met")
        warn(f"this design does not meet every target: {', '.join(unmet)}.")
