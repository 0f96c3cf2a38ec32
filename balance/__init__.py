"""Find the smallest change that makes a card game fair and the right length.

The names in `__all__` are the whole public API; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from balance.version import __version__

if TYPE_CHECKING:
    from balance.api.arguments import load
    from balance.api.auditing import Audit, audit
    from balance.api.building import Decks, decks
    from balance.api.comparing import Comparison, compare
    from balance.api.exporting import export
    from balance.api.outputs import plot, write_page
    from balance.api.playing import play
    from balance.api.playtest_findings import Playtests
    from balance.api.playtesting import playtests
    from balance.api.ranking import Tournament, tournament
    from balance.api.replaying import Replay, replay
    from balance.api.revising import revise
    from balance.api.simulating import Simulation, simulate
    from balance.api.sweeping import Sweep, sweep
    from balance.api.trading import Tradeoff, tradeoff
    from balance.api.tuning import tune
    from balance.base.errors import BalanceError, InputError, RunError
    from balance.experiment.model import Experiment
    from balance.games.pit.python.player import Player, Seat
    from balance.runs.stored import Run, open_run
    from balance.stats.intervals import Estimate
    from balance.stats.targets import Verdict

__all__ = [
    "Audit",
    "BalanceError",
    "Comparison",
    "Decks",
    "Estimate",
    "Experiment",
    "InputError",
    "Player",
    "Playtests",
    "Replay",
    "Run",
    "RunError",
    "Seat",
    "Simulation",
    "Sweep",
    "Tournament",
    "Tradeoff",
    "Verdict",
    "__version__",
    "audit",
    "compare",
    "decks",
    "export",
    "load",
    "open_run",
    "play",
    "playtests",
    "plot",
    "replay",
    "revise",
    "simulate",
    "sweep",
    "tournament",
    "tradeoff",
    "tune",
    "write_page",
]

_NAMES_BY_MODULE = {
    "api.arguments": ["load"],
    "api.auditing": ["Audit", "audit"],
    "api.building": ["Decks", "decks"],
    "api.comparing": ["Comparison", "compare"],
    "api.exporting": ["export"],
    "api.outputs": ["plot", "write_page"],
    "api.playing": ["play"],
    "api.playtest_findings": ["Playtests"],
    "api.playtesting": ["playtests"],
    "api.ranking": ["Tournament", "tournament"],
    "api.replaying": ["Replay", "replay"],
    "api.revising": ["revise"],
    "api.simulating": ["Simulation", "simulate"],
    "api.sweeping": ["Sweep", "sweep"],
    "api.trading": ["Tradeoff", "tradeoff"],
    "api.tuning": ["tune"],
    "base.errors": ["BalanceError", "InputError", "RunError"],
    "experiment.model": ["Experiment"],
    "games.pit.python.player": ["Player", "Seat"],
    "runs.stored": ["Run", "open_run"],
    "stats.intervals": ["Estimate"],
    "stats.targets": ["Verdict"],
}


def __getattr__(name: str) -> object:
    # On first use, so that `balance --help` does not wait for numpy and pydantic.
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"balance.{module}"), name)
    raise AttributeError(f"module 'balance' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
