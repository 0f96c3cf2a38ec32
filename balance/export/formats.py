"""The export formats. `--help` imports this, so the writers are imported only when used."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from balance.experiment.model import Experiment


class ExportFormat(StrEnum):
    TOML = "toml"
    JSON = "json"
    CSV = "csv"
    MD = "md"


def export_text(experiment: "Experiment", format: ExportFormat) -> str:
    """The experiment's design as the text of a file."""
    from balance.experiment.writing import experiment_toml
    from balance.export.data import deck_csv, design_json
    from balance.export.markdown import design_markdown

    writers = {
        ExportFormat.TOML: experiment_toml,
        ExportFormat.JSON: design_json,
        ExportFormat.CSV: deck_csv,
        ExportFormat.MD: design_markdown,
    }
    return writers[format](experiment)
