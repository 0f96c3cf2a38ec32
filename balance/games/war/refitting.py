"""The elemental preset, refitted to a designer's own deck."""

import re
from collections.abc import Mapping
from math import ceil
from typing import Any

import tomlkit
from tomlkit.items import Table

from balance.base.tables import toml_key, toml_value
from balance.games.war.design import MOST_CARDS, MOST_TURNS, WarDesign
from balance.games.war.search.guide.trends import OF_THE_MEAN, walk_pace
from balance.model.game import Beats

SMALLEST_CYCLE = 3
USUAL_DECISIVE_SHARE = 0.4  # for a deck whose matchups are mostly still to be added
MEDIANS_TO_A_CAP = 30

_EXAMPLE_NAMES = re.compile(r'"counts\.Fire"|"Water"|"Fire"|Fire(?= = 2 })')


def refitted(preset: str, design: WarDesign, beats: Beats) -> str:
    counts = dict(zip(design.types, design.counts, strict=True))
    boxed = [name for name, count in counts.items() if count]
    file: Any = tomlkit.parse(_with_examples(preset, boxed[0], boxed[-1]))
    preset_cards = sum(file["design"]["counts"].values())
    _fit_counts(file["search"], counts)
    _fit_matchups(file, {name: [b for b in beats[name] if counts[b]] for name in boxed})
    _fit_fairness(file["targets"], design.cards / preset_cards)
    _fit_length(file, design)
    _refill(file["design"]["counts"], counts)
    _refill(file["design"]["beats"], beats)
    return tomlkit.dumps(file)


def _with_examples(preset: str, first: str, last: str) -> str:
    """The lines that are commented out must work for this deck when they are let in."""
    own = {
        '"counts.Fire"': toml_value(f"counts.{first}"),
        '"Water"': toml_value(last),
        '"Fire"': toml_value(first),
        "Fire": toml_key(first),
    }
    return _EXAMPLE_NAMES.sub(lambda found: own[found[0]], preset)


def _refill(table: Table, entries: Mapping[str, Any]) -> None:
    """Replace a table's entries. tomlkit counts the next table's comment as the end of this one."""
    ending = [item for key, item in table.value.body if key is None]
    table.clear()
    table.value.body.clear()
    table.update(entries)
    table.value.body.extend((None, item) for item in ending)


def _fit_counts(search: Any, counts: Mapping[str, int]) -> None:
    boxed = [count for count in counts.values() if count]
    search["counts"]["min"] = max(1, min(boxed) // 2)
    search["counts"]["max"] = min(MOST_CARDS, max(ceil(1.5 * max(boxed)), max(boxed) + 3))
    for name, count in counts.items():
        if not count:
            search[f"counts.{name}"] = tomlkit.value("{ min = 0, max = 0 }")


def _fit_matchups(file: Any, beats: Beats) -> None:
    others = len(beats) - 1
    losses = [sum(name in losers for losers in beats.values()) for name in beats]
    if len(beats) < SMALLEST_CYCLE:
        # Two types cannot each beat one and lose to one, so no deck of them is fair.
        file["search"]["beats"] = False
        del file["targets"]["matchup_gap"], file["targets"]["holder_gap"]
    elif others in [*losses, *map(len, beats.values())]:
        # A type that wins, or loses, every matchup can only be mended by reversing one.
        file["search"]["beats"] = tomlkit.value('{ allow = ["add", "remove", "reverse"] }')


def _fit_fairness(targets: Any, size: float) -> None:
    """Widen the gaps for a deck smaller than the preset's, where each card sways a game more."""
    for metric in ("holder_gap", "seat_gap"):
        if metric in targets and size < 1:
            targets[metric]["max"] = round(targets[metric]["max"] / max(size, 0.2), 3)


def _fit_length(file: Any, design: WarDesign) -> None:
    """The preset's band if a war size can reach it, or else the nearest that one can."""
    band, minutes_a_turn = file["targets"]["median_minutes"], design.seconds_per_turn / 60
    longest = _median_turns(design, 0)
    shortest = _median_turns(design, int(file["search"]["war_size"]["max"]))
    file["design"]["max_turns"] = min(
        MOST_TURNS, max(design.max_turns, 1000 * ceil(MEDIANS_TO_A_CAP * longest / 1000))
    )
    if longest * minutes_a_turn < band["min"]:
        # A small deck is a quick game, and need not grow for that.
        file["targets"]["median_minutes"] = tomlkit.value(f"{{ max = {band['max']} }}")
    elif (stretch := ceil(shortest * minutes_a_turn / band["max"])) > 1:
        band["max"] *= stretch
        file["targets"]["p90_minutes"]["max"] *= stretch


def _median_turns(design: WarDesign, war_size: int) -> float:
    pace = walk_pace(max(design.decisive_share, USUAL_DECISIVE_SHARE), war_size)
    return OF_THE_MEAN["median"] * (design.cards / 2) ** 2 * pace
