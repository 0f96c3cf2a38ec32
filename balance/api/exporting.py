"""Writing a design as cards, or for another program."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from balance.api.arguments import Source, loaded, log, several
from balance.base.errors import InputError
from balance.base.files import write_together, write_whole
from balance.experiment.loading import EXPERIMENT_FILE, names_a_folder
from balance.experiment.model import Experiment
from balance.experiment.paths import portable_design
from balance.exports.box import Selection
from balance.exports.formats import Options, exported, find_format
from balance.exports.own_sheet import SHEET_FORMATS, name_old_results, over_edits
from balance.report.findings import verdict_sentence
from balance.report.first_out import first_out_sentences
from balance.runs import layout
from balance.runs.originals import in_full
from balance.runs.schema import Measured, StoredSheet
from balance.runs.stored import Run, latest_run, list_runs, open_run, record_of


def export(
    source: Run | Experiment | Source | None = None,
    out: Source | None = None,
    *,
    format: str | None = None,
    pick: int | None = None,
    paper: str | None = None,
    fonts: Iterable[Source] = (),
    base_url: str | None = None,
    qty_column: str | None = None,
    apostrophe: bool = True,
    sheet: str | None = None,
    omit: Iterable[str] = (),
    changed: bool = False,
    faces: bool = True,
    force: bool = False,
) -> str | None:
    """Write a design to `out`, or else return its text. With no `source`, the latest run's."""
    file = None if out is None else Path(out)
    font_files = [fonts] if isinstance(fonts, str | os.PathLike) else fonts
    selection = Selection(sheet, several(omit), changed, faces)
    options = Options(
        file, paper, list(map(Path, font_files)), base_url, qty_column, apostrophe, selection
    )
    found = find_format(format, options)
    experiment, origin = _chosen(source, pick)
    original = _original(experiment, origin) if changed or not faces else None
    if changed and not original:
        problem = "compares a run's design with the one that it started from, and this is not a run"
        raise InputError(problem, "--changed", experiment.source)
    verdict, is_met = (origin.for_the_box(), not origin.unmet) if origin else ((), True)
    if origin and not origin.edited and found == "pdf":
        verdict = [*verdict, *first_out_sentences(record_of(origin.run), origin.measured)]
    kept = _keeping_edits(experiment, origin, found, options) if force else None
    result = kept or exported(experiment, found, options, verdict, original, is_met=is_met)
    if not isinstance(result, str):
        write_together(result, force=force)
        for path in result:
            log.info("Wrote %s", path)
    elif file:
        write_whole(file, result, force=force)
        log.info("Wrote %s", file)
    if found not in SHEET_FORMATS or qty_column is not None:
        name_old_results(experiment)
    if found == "tts" and base_url is None:
        log.info("Only this computer can see the sheets. To play with others, add --base-url.")
    if origin:
        origin.tell()
    return result if isinstance(result, str) and file is None else None


@dataclass(frozen=True)
class _Origin:
    """The run that a design comes from, and its verdict."""

    run: Run
    sentence: str
    edited: str | None  # the design's file, if it has changed since the run
    unmet: str  # why it is not shown to meet its targets, in sentences
    measured: Measured

    def tell(self) -> None:
        log.info("From %s: %s", self.run.path, self.sentence)
        if self.edited:
            problem = "was edited after the run, so that verdict is not about this design."
            log.warning("%s %s", self.edited, problem)
        elif self.unmet:
            log.warning("this design does not meet every target: %s", self.unmet)

    def for_the_box(self) -> list[str]:
        if self.edited:
            return ["This design was edited after its run, and has no verdict."]
        return [self.sentence, *([f"Not met: {self.unmet}"] if self.unmet else [])]


def _keeping_edits(
    experiment: Experiment, origin: _Origin | None, format_name: str, options: Options
) -> dict[Path, bytes] | None:
    """The file that a sheet's export replaces, with only the design's changes, if it has edits."""
    out = options.out
    is_sheet = format_name in SHEET_FORMATS and experiment.game.sheets(experiment.design)
    if not (is_sheet and out and out.is_file()) or options.qty_column is not None:
        return None
    folder = origin.run.path if origin else Path(experiment.source).parent
    if not (folder / layout.MANIFEST).is_file():
        return None  # the design's sheets were read just now
    run = origin.run if origin else open_run(folder)
    record = record_of(run)
    scripts = (each for places in record.manifest.originals.values() for each in places)
    return over_edits(
        experiment,
        format_name,
        options.selection.sheet,
        out,
        others=_designs_near(run),
        folders=[(run.path / in_full(script)).parent for script in scripts],
        since=record.manifest.created,
    )


def _designs_near(run: Run) -> Iterator[Experiment]:
    """The designs for sheets on offer in a run, in the runs beside it, and in the usual folder."""
    runs = [run]
    for root in {run.path.resolve().parent, layout.RESULTS.resolve()}:
        with suppress(InputError):
            runs += [each for each in list_runs(root) if isinstance(each, Run)]
    for each in {each.path.resolve(): each for each in runs}.values():
        record = record_of(each)
        for number, _ in enumerate(record.summary.offered if record.details.sheets else (), 1):
            with suppress(InputError):  # another run's damage is no reason to stop
                yield each.pick(number)


def _original(experiment: Experiment, origin: _Origin | None) -> Experiment | None:
    """The design that the run started from. With no run, that of the designer's sheets."""
    if origin:
        return loaded(origin.run.path / EXPERIMENT_FILE)
    game = experiment.game
    return replace(experiment, design=game.parse({})) if game.sheets(experiment.design) else None


def _measured_old_results(best: Experiment, measured: Iterable[StoredSheet]) -> bool:
    """Whether the run's report has another result for a formula than its design gives."""
    sheets = best.game.sheets(best.design)
    return any(
        (row.name, column) in tuned.recalculated and text != tuned.text(row.name, column)
        for stored in measured
        if (tuned := sheets.get(stored.name))
        for row in stored.rows
        for column, text in zip(tuned.sheet.headings, row.cells, strict=False)
    )


def _chosen(
    source: Run | Experiment | Source | None, pick: int | None
) -> tuple[Experiment, _Origin | None]:
    if source is None or isinstance(source, Run):
        run = source or latest_run()
    elif isinstance(source, str | os.PathLike) and names_a_folder(os.fspath(source)):
        run = open_run(source)
    elif pick is None:
        return loaded(source), None
    else:
        name = loaded(source).source
        raise InputError("takes a fix from a run's menu, and this is not a run", "--pick", name)
    number = 1 if pick is None else pick
    picked, record = run.pick(number), record_of(run)
    measured = record.summary.fixes[number - 1] if run.met else record.summary.best
    edited = portable_design(picked.game, picked.design) != measured.design
    unmet = [f"{t.metric} ({t.verdict})" for t in record.summary.targets if t.verdict != "met"]
    sentence = verdict_sentence(record, number)
    why = [f"{', '.join(unmet)}."] if unmet else []
    if number == 1 and not edited and _measured_old_results(picked, record.details.sheets):
        why.append("The run measured it with formulas that did not follow. Tune it again.")
    if measured.challenge and not measured.challenge.held:
        why.append(measured.challenge.reason)
    return picked, _Origin(
        run, sentence, picked.source if edited else None, " ".join(why), measured
    )
