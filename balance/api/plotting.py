"""Any result's charts, as a picture file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from balance.api.arguments import Source
from balance.api.comparing import Comparison
from balance.api.competing import Tournament
from balance.api.replaying import Replay
from balance.api.simulating import Simulation
from balance.api.sweeping import Sweep
from balance.base.errors import InputError
from balance.base.files import whole_file
from balance.base.words import counted
from balance.model.views import View
from balance.report.findings import run_views, verdict_sentence
from balance.report.sweeps import sweep_views
from balance.report.tournaments import tournament_views
from balance.runs.stored import Run, record_of
from balance.simulation.measurement import views_of
from balance.stats.streams import Stream

Result: TypeAlias = Simulation | Sweep | Comparison | Replay | Tournament | Run

FORMATS = ("png", "svg")


def plot(result: Result, path: Source, *, charts: Iterable[str] = (), force: bool = False) -> None:
    """Draw a result's charts, or only those named, in one .png or .svg file."""
    with plotting_to(Path(path), charts, force) as draw:
        draw(result)


@contextmanager
def plotting_to(
    path: Path, charts: Iterable[str], force: bool
) -> Iterator[Callable[[Result], None]]:
    """A path that will not do is refused at once, before there is a result to draw."""
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in FORMATS:
        raise InputError("a plot's name must end in .png or .svg.", source=str(path))
    keys = [charts] if isinstance(charts, str) else list(charts)

    def draw(result: Result) -> None:
        # matplotlib takes longer to import than a simulation takes to run.
        from balance.report.charts import charts_of
        from balance.report.picture import picture

        heading, views = contents(result)
        file.write(picture(heading, charts_of(views), keys, file_format))

    with whole_file(path, force=force) as file:
        yield draw


def contents(result: Result) -> tuple[str, Mapping[str, Sequence[View]]]:
    """A heading, and the views of each design."""
    match result:
        case Simulation():
            game, games = result.experiment.game, counted(result.games, "game")
            views = views_of(game, result._measurement, Stream(result.seed))
            return f"{game.info.title}: {games}, seed {result.seed}", {"": views}
        case Sweep():
            return result._record.heading, {"": sweep_views(result._record)}
        case Comparison():
            return result._record.heading, {
                name: views_of(experiment.game, measurement, Stream(result.seed))
                for name, (experiment, measurement) in result._sides.items()
            }
        case Replay():
            return result._heading, {"": result._story.views}
        case Tournament():
            return result._record.heading, {"": tournament_views(result._record.ranking)}
        case Run():
            record = record_of(result)
            return verdict_sentence(record), run_views(record)
    raise InputError(f"there is nothing to plot in a {type(result).__name__}.")
