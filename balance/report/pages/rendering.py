"""What all pages share: their templates, and charts sorted into sections."""

import itertools
from dataclasses import dataclass, field

from jinja2 import BytecodeCache, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

from balance.base.words import counted, listed
from balance.model.figures import label
from balance.model.views import DesignViews, Graph, Topic
from balance.report.charts import charts_of_one, inline_svg, paired
from balance.report.charts.chart import Chart
from balance.report.charts.graph import MOST_IN_A_RING
from balance.report.charts.labels import short_labels
from balance.report.pages.matchups import MatchupGrid, matchup_grid
from balance.report.pages.sheets import LONGEST_VALUE, changed_part, table_width
from balance.report.palette import PALETTE, themed

HEADINGS = {
    Topic.MATCHUPS: "Matchups",
    Topic.WINNERS: "Who wins",
    Topic.LENGTH: "Length",
    Topic.SAMPLES: "Sample games",
    Topic.OTHER: "Charts",
    Topic.AUDIT: "The audit in charts",
}


@dataclass(frozen=True)
class Section:
    topic: Topic
    heading: str
    grids: list[tuple[MatchupGrid, Chart]] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)


class _CompiledTemplates(BytecodeCache):
    """Each page has an environment of its own, but a process compiles each template once."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _CompiledTemplates()


def render(template: str, **content: object) -> str:
    templates = Environment(
        loader=PackageLoader("balance.report"),
        bytecode_cache=_COMPILED,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    numbers = itertools.count()
    templates.filters.update(counted=counted, label=label, listed=listed, themed=themed)
    templates.filters.update(
        short_labels=short_labels, changed_part=changed_part, table_width=table_width
    )
    templates.filters["svg"] = lambda chart: inline_svg(chart, next(numbers))
    # Each section adds itself to `contents` as it is rendered.
    templates.globals.update(contents={}, palette=PALETTE, longest_value=LONGEST_VALUE)
    return templates.get_template(template).render(content)


def sections(designs: DesignViews) -> list[Section]:
    found = {topic: Section(topic, heading) for topic, heading in HEADINGS.items()}
    for views in paired(designs):
        charts = charts_of_one(views)
        graphs = {name: view for name, view in views.items() if isinstance(view, Graph)}
        section, grid = found[charts[0].view.topic], graphs and matchup_grid(graphs)
        if grid:
            section.grids.append((grid, charts[0]))
        # Past a ring's size a graph's chart is itself a grid.
        if not grid or len(charts[0].rows) <= MOST_IN_A_RING:
            section.charts.extend(charts)
    return [each for each in found.values() if each.grids or each.charts]
