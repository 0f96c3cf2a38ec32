"""Find the smallest change that makes a card game fair and the right length.

The names in `__all__` are the whole public API; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from balance.version import __version__

if TYPE_CHECKING:
    from balance.api import (
        BalanceError,
        Comparison,
        Estimate,
        Experiment,
        InputError,
        Replay,
        Run,
        RunError,
        Simulation,
        Sweep,
        Tournament,
        Verdict,
        compare,
        export,
        load,
        open_run,
        plot,
        replay,
        simulate,
        sweep,
        tournament,
        tune,
        write_page,
    )
    from balance.games.pit.python.player import Player, Seat

__all__ = [
    "BalanceError",
    "Comparison",
    "Estimate",
    "Experiment",
    "InputError",
    "Player",
    "Replay",
    "Run",
    "RunError",
    "Seat",
    "Simulation",
    "Sweep",
    "Tournament",
    "Verdict",
    "__version__",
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


def __getattr__(name: str) -> object:
    # On first use, so that `balance --help` does not wait for numpy and pydantic.
    if name in ("Player", "Seat"):
        return getattr(import_module("balance.games.pit.python.player"), name)
    if name in __all__:
        return getattr(import_module("balance.api"), name)
    raise AttributeError(f"module 'balance' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
