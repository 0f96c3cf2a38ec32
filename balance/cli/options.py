"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Source = Annotated[
    str, Argument(metavar="SOURCE", help="A preset's name, an experiment file or a run folder.")
]
Run = Annotated[
    Path | None, Argument(metavar="[RUN]", help="A run's folder.  [default: the latest]")
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change one design entry, such as war_size=2 or counts.Fire=9. May be repeated.",
    ),
]
Targets = Annotated[
    list[str] | None,
    Option(
        "--target",
        metavar="METRIC=BAND",
        help="Change one target. BAND is 10..15, ..1%, 10.. or off. May be repeated.",
    ),
]
Across = Annotated[
    list[str] | None,
    Option(
        "--across",
        metavar="KEY=VALUES",
        help="Judge the design under each of these, such as players=2..4. May be repeated.",
    ),
]
Trials = Annotated[
    int | None,
    Option(metavar="N", help="Designs to try, in all.  [default: 500, or 100 with a learner]"),
]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="End after about this long.")]
OutFolder = Annotated[
    Path | None, Option(metavar="DIR", help="The run's folder.  [default: new, in results/]")
]
MaxChanges = Annotated[int | None, Option(metavar="N", help="Make at most this many changes.")]
MaxCost = Annotated[float | None, Option(metavar="COST", help="Spend at most this on changes.")]
Games = Annotated[
    int | None,
    Option(metavar="N", help="Games to play of each design.  [default: set by the game]"),
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same games.")]
PlotFile = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Draw the charts in a .png or .svg file.")
]
PageFile = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Write the result as one offline page.")
]
Charts = Annotated[
    list[str] | None,
    Option(
        "--chart", metavar="NAME", help="Plot only this chart, such as length. May be repeated."
    ),
]
Jobs = Annotated[
    int | None,
    Option(metavar="N", help="Cores to use; results never depend on it.  [default: all]"),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Play on the Dask cluster at tcp://HOST:PORT."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Force = Annotated[bool, Option("--force", help="Replace what is already there.")]
OutFile = Annotated[
    Path | None, Option("--out", metavar="FILE", help="Write here, not to standard output.")
]
