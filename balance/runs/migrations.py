"""All that it takes to resume or revise a run that an earlier release stored.

Opening one takes nothing: each field that `schema` has gained has a default.
"""

import tomllib
from collections.abc import Iterator

from balance.base.tables import TomlTable
from balance.base.words import listed
from balance.experiment.model import Experiment
from balance.runs import layout
from balance.runs.schema import Manifest
from balance.search.outcome import SAMPLER_VERSIONS
from balance.space.limits import Grid

PIT_PENALTY_PRICE = 2  # what a run meant by leaving it out
EDITS_BESIDE_ONLY = ("add", "remove")  # what a run meant by leaving out `allow`

# How `[search]` is read. In 2 a range keeps the current value, and in 3 `only` stops removals.
GRID_VERSION = 3


def stored_experiment(text: str) -> TomlTable:
    """A run's experiment as it would be written today, for comparing with another."""
    table = tomllib.loads(text)
    if table.get("game") == "pit" and isinstance(prices := table.get("change_cost"), dict):
        prices.setdefault("penalty", PIT_PENALTY_PRICE)
    return table


def grid_version(experiment: Experiment) -> int:
    return GRID_VERSION if experiment.space.tables.grid is Grid.USUAL else 1


def on_its_own_grid(experiment: Experiment, began: Manifest) -> Experiment:
    """The experiment, with its `[search]` read as it was when the run's trials were drawn."""
    if _removes_beside_only(began):
        limits = experiment.space.tables.limits
        beats = {**limits["beats"], "allow": list(EDITS_BESIDE_ONLY)}
        experiment = experiment.with_tables(limits={**limits, "beats": beats})
    if began.grid_version > 1:
        return experiment
    if experiment.game.info.path:
        return experiment.with_tables(grid=Grid.KEEPS_CURRENT)
    # In a built-in game, `false` did not yet spare a type from `counts`.
    limits = {
        key: each for key, each in experiment.space.tables.limits.items() if each is not False
    }
    return experiment.with_tables(grid=Grid.STEPS_FROM_CURRENT, limits=limits)


def caveats(began: Manifest, now: Manifest) -> Iterator[str]:
    """What a user should know on resuming a run that an earlier release began."""
    if began.sampler_version != (version := SAMPLER_VERSIONS[began.sampler]):
        yield (
            f"The search's method has changed since this run began: the {began.sampler} sampler "
            f"was version {began.sampler_version} and is now version {version}. The run's trials "
            "are kept, but a new run with the same seed would try other designs."
        )
    if began.learner_version != now.learner_version:
        yield (
            "The learner has changed since this run began. The run's trials are kept to steer the "
            "search, and its answer is measured anew."
        )
    if _removes_beside_only(began):
        yield (
            "This run began when `only` still let the search remove matchups, so it goes on that "
            "way. A new run would only add those that are listed."
        )
    names = [name for digests in (now.files or {}).values() for name in digests]
    if began.files is None and names:
        yield (
            "This run began before runs kept the files beside a game, so a change to "
            f"{listed(names)} since then would go unnoticed."
        )


def _removes_beside_only(began: Manifest) -> bool:
    """Whether the run has `only` and no `allow`, from when that left removals open."""
    if began.grid_version > 2:
        return False
    table = tomllib.loads(began.inputs.get(layout.EXPERIMENT, ""))
    beats = table.get("search", {}).get("beats")
    return isinstance(beats, dict) and "only" in beats and "allow" not in beats
