"""Looser limits to try when a search of War finds no fix."""

from collections.abc import Collection, Iterator

from balance.base.tables import Table
from balance.games.war.design import MOST_CARDS, MOST_TYPES, Pickup, WarDesign
from balance.games.war.search.limits import Edit, WarLimits
from balance.model.guide import LooserLimit

WAR_SIZES = 6


def looser_limits(
    start: WarDesign, allowed: WarLimits, table: Table, fixed: Collection[str]
) -> Iterator[LooserLimit]:
    """What the designer fixed with `--set` stays fixed."""
    if allowed.deck_size is not None:
        yield LooserLimit("deck_size", "Allow any deck size", {"deck_size": None})
    if "counts" not in fixed:
        yield from _cards(start, allowed, table)
    if start.ranked and not allowed.counts and not {"counts", "ranks"} & set(fixed):
        ranks = allowed.numbers.get("ranks", [len(start.types)])
        yield _span("ranks", "{} ranks", 2, min(2 * max(ranks), MOST_TYPES))
    if not start.ranked and "beats" not in fixed:
        yield from _matchups(allowed)
    sizes = allowed.numbers.get("war_size", range(start.war_size, start.war_size + 1))
    most = max(WAR_SIZES, sizes[-1])
    if "war_size" not in fixed and len(sizes) <= most:
        yield _span("war_size", "a war size of {}", 0, most)
    if "pickup" not in fixed and len(allowed.choices.get("pickup", ())) < len(Pickup):
        yield LooserLimit("pickup", "Allow any pickup", {"pickup": True})


def _cards(start: WarDesign, allowed: WarLimits, table: Table) -> Iterator[LooserLimit]:
    if start.ranked and not allowed.counts:
        copies = allowed.numbers.get("copies", start.counts)
        most = min(2 * max(copies), MOST_CARDS)
        wider = _span("copies", "{} copies of each rank", 1, most)
    else:
        largest = max((*start.counts, *(values[-1] for values in allowed.counts.values())))
        fewest = min((1, *start.counts, *(values[0] for values in allowed.counts.values())))
        wider = _span("counts", "{} cards of each type", fewest, min(2 * largest, MOST_CARDS))
    own_limits = {key: None for key in table if key.startswith("counts.")}
    yield LooserLimit(wider.key, wider.text, {**own_limits, **wider.entries})


def _matchups(allowed: WarLimits) -> Iterator[LooserLimit]:
    limits = allowed.matchups
    if limits is None:
        yield LooserLimit("beats", "Allow adding and removing matchups", {"beats": True})
        return
    if limits.max_edits is not None or limits.locked:
        text = "Allow any number of matchup edits" + (", locked pairs too" if limits.locked else "")
        yield LooserLimit("beats", text, {"beats": {"allow": list(map(str, limits.allow))}})
    if len(limits.allow) < len(Edit):
        text = "Allow any matchup edit, reversals too"
        yield LooserLimit("beats.allow", text, {"beats": {"allow": list(map(str, Edit))}})


def _span(key: str, what: str, low: int, high: int) -> LooserLimit:
    return LooserLimit(
        key, "Allow " + what.format(f"{low} to {high}"), {key: {"min": low, "max": high}}
    )
