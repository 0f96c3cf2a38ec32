"""A designer's game whose true figures are a formula, so that playing it costs almost nothing."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from balance.base.tables import TomlTable
from balance.experiment.model import Experiment
from balance.experiment.reading import read_table
from balance.experiment.targets import Catalogue, read_targets, targets_of
from balance.games.own.adapter import SimulatorGame
from balance.games.own.file.declaration import read_declaration
from balance.games.own.file.design import OwnDesign
from balance.games.own.results import is_rate
from balance.model.game import Workload
from balance.space.limits import SearchTables
from balance.stats.streams import Stream
from balance.stats.tally import Count, Histogram, Ratio, Record, Tally
from balance.workers.scripts import Script

# From settings to true figures, by metric. A rate is a chance, and a mean is a Poisson count's.
Formula = Callable[[Mapping[str, Any]], Mapping[str, Any]]

FIRST_SEAT, TURNS = "seat_win_rate.1", "mean_turns"
USUAL_FIGURES = {FIRST_SEAT: 0.5, TURNS: 10.0}  # where a formula leaves them out


@dataclass(frozen=True)
class ExactGame(SimulatorGame):
    """Each batch's tally is drawn whole. Figures are independent, and designs share no luck."""

    formula: Formula = field(compare=False, kw_only=True)

    def true_figures(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {**USUAL_FIGURES, **self.formula(settings)}

    def workload(self, design: OwnDesign) -> Workload:
        usual = super().workload(design)
        return replace(usual, runs_users_python=False, batch_games=usual.most_games)

    def play(self, design: OwnDesign, stream: Stream, games: range) -> Tally:
        digest = hashlib.blake2b(repr(design.entries).encode(), digest_size=8).digest()
        rng = np.random.default_rng([stream.key, games.start, int.from_bytes(digest)])
        figures, played = self.true_figures(dict(design.entries)), len(games)
        first_wins = int(rng.binomial(played, figures.pop(FIRST_SEAT)))
        turns = _poisson_counts(rng, figures.pop(TURNS), played)
        parts = {
            "turns": turns,
            TURNS: _sums(turns),
            "longest_turns": Record(int(turns.values[-1]), games.start),
            "unfinished_rate": Count(0, played),
            "draw_rate": Count(0, played),
            FIRST_SEAT: Count(first_wins, played),
            "seat_win_rate.2": Count(played - first_wins, played),
        }
        for name, figure in figures.items():
            if is_rate(name):
                parts[name] = Count(int(rng.binomial(played, figure)), played)
            else:
                parts[name] = _sums(_poisson_counts(rng, figure, played))
        return Tally(played, parts)


def exact_experiment(
    title: str, settings: TomlTable, formula: Formula, targets: TomlTable, games: int
) -> Experiment:
    """`settings`, `targets` and `games` are written as in a designer's file."""
    own = [name for name in formula(_defaults(settings)) if name not in USUAL_FIGURES]
    figures = {name.removeprefix("mean_"): "" for name in own}
    source = (
        f"TITLE = {title!r}\nGAMES = {games}\nSETTINGS = {settings!r}\nFIGURES = {figures!r}\n"
        f"TARGETS = {targets!r}\ndef play(settings, rng): raise NotImplementedError\n"
    )
    script = Script("exact.py", source, "exact.py")
    game = ExactGame(*read_declaration(script), formula=formula)
    design = game.parse({})
    space = game.space(design, SearchTables(read_table(game.preset())["search"], {}, ()))
    catalogue = Catalogue(game, design, space)
    bands = read_targets(targets, catalogue)
    return Experiment(game, design, space, targets_of(bands, catalogue), bands, title)


def number(default: int, low: int, high: int, price: int) -> TomlTable:
    return {"default": default, "min": low, "max": high, "price": price}


def _defaults(settings: TomlTable, group: str = "") -> dict[str, Any]:
    found = {}
    for name, entry in settings.items():
        if "default" in entry:
            found[group + name] = entry["default"]
        else:
            found |= _defaults(entry, f"{name}.")
    return found


def _poisson_counts(rng: np.random.Generator, mean: float, games: int) -> Histogram:
    values = np.arange(int(mean + 10 * mean**0.5) + 20)
    chances = np.exp(xlogy(values, mean) - mean - gammaln(values + 1))
    counts = rng.multinomial(games, chances / chances.sum())
    return Histogram(values[counts > 0], counts[counts > 0])


def _sums(histogram: Histogram) -> Ratio:
    values, counts, games = histogram.values, histogram.counts, histogram.games
    total = float((values * counts).sum())
    return Ratio(games, total, games, float((values**2 * counts).sum()), total, games)
