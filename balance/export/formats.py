"""The export formats."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from balance.core.errors import unknown
from balance.experiment.model import Experiment
from balance.experiment.paths import into
from balance.experiment.writing import experiment_toml
from balance.export.data import deck_csv, design_json
from balance.export.markdown import design_markdown

Writer = Callable[[Experiment], str]

WRITERS: Mapping[str, Writer] = {
    "toml": experiment_toml,
    "json": design_json,
    "csv": deck_csv,
    "md": design_markdown,
}


def find_writer(name: str | None, out: Path | None) -> Writer:
    """The format that is named, or else the one that the file's ending implies, or else TOML."""
    ending = out.suffix.removeprefix(".") if out else ""
    wanted = (ending or "toml") if name is None else name
    if wanted.lower() not in WRITERS:
        raise unknown("format", wanted, WRITERS, "--format")
    if wanted.lower() == "toml":
        return partial(experiment_toml, move=into(out.parent if out else Path()))
    return WRITERS[wanted.lower()]
