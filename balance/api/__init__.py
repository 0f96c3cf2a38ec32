"""The public functions. The commands call these, and `balance` exports them."""

from balance.api.arguments import load
from balance.api.comparing import Comparison, compare
from balance.api.exporting import export
from balance.api.outputs import plot, write_page
from balance.api.ranking import Tournament, tournament
from balance.api.replaying import Replay, replay
from balance.api.simulating import Simulation, simulate
from balance.api.sweeping import Sweep, sweep
from balance.api.tuning import tune
from balance.base.errors import BalanceError, InputError, RunError
from balance.experiment.model import Experiment
from balance.runs.stored import Run, open_run
from balance.stats.intervals import Estimate
from balance.stats.targets import Verdict

__all__ = [
    "BalanceError",
    "Comparison",
    "Estimate",
    "Experiment",
    "InputError",
    "Replay",
    "Run",
    "RunError",
    "Simulation",
    "Sweep",
    "Tournament",
    "Verdict",
    "compare",
    "export",
    "load",
    "open_run",
    "plot",
    "replay",
    "simulate",
    "sweep",
    "tournament",
    "tune",
    "write_page",
]
