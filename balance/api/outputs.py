"""Any result, as a picture or as one offline page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from balance.api.arguments import Source, several
from balance.base.errors import InputError
from balance.base.files import whole_file
from balance.model.views import DesignViews
from balance.report.description import Description
from balance.report.findings import run_views, verdict_sentence
from balance.runs.stored import Run, record_of

FORMATS = ("png", "svg")


class Described(ABC):
    """A result that can be printed, plotted and written as a page. Users see none of the hooks."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def _describe(self) -> Description: ...

    @abstractmethod
    def _views(self) -> DesignViews:
        """The charts, kept apart from the description since they may need sample games."""

    def _write_csv(self, file: BinaryIO) -> None:
        """Write the table of a command that has --csv."""
        raise NotImplementedError


def plot(
    result: Described | Run, path: Source, *, charts: Iterable[str] = (), force: bool = False
) -> None:
    """Draw a result's charts, or only those named, in one .png or .svg file."""
    with plotting_to(Path(path), charts, force) as draw:
        draw(result)


def write_page(result: Described | Run, path: Source, *, force: bool = False) -> None:
    """Write a result's findings, charts and assumptions as one HTML file."""
    with whole_file(Path(path), force=force) as file:
        file.write(page_of(result).encode())


@contextmanager
def plotting_to(
    path: Path, charts: Iterable[str], force: bool
) -> Iterator[Callable[[Described | Run], None]]:
    """A path that will not do is refused at once, before there is a result to draw."""
    file_format, keys = path.suffix.lower().removeprefix("."), several(charts)
    if file_format not in FORMATS:
        raise InputError("a plot's name must end in .png or .svg.", source=str(path))

    def draw(result: Described | Run) -> None:
        # matplotlib takes longer to import than a simulation takes to run.
        from balance.report.charts import charts_of
        from balance.report.picture import picture

        if isinstance(result, Described):
            heading, views = result._describe().heading, result._views()
        elif isinstance(result, Run):
            heading, views = verdict_sentence(record_of(result)), run_views(record_of(result))
        else:
            raise InputError(f"there is nothing to plot in a {type(result).__name__}.")
        file.write(picture(heading, charts_of(views), keys, file_format))

    with whole_file(path, force=force) as file:
        yield draw


def page_of(result: Described | Run) -> str:
    from balance.report.pages.result import result_page
    from balance.report.pages.run import run_page

    if isinstance(result, Run):
        return run_page(record_of(result))
    if isinstance(result, Described) and (description := result._describe()).frame:
        return result_page(description, description.frame, result._views())
    raise InputError(f"a {type(result).__name__} has no page.")
