"""The limits of a search that no single knob can keep."""

from collections.abc import Collection, Iterator

from balance.base.errors import InputError
from balance.games.war.design import MOST_CARDS, WarDesign
from balance.games.war.search.limits import WarLimits
from balance.space.limits import span_in_words

Breach = tuple[int, InputError]  # how far out the design is, and why


def limit_breaches(
    design: WarDesign, start: WarDesign, limits: WarLimits, fixed: Collection[str], edits: int
) -> Iterator[Breach]:
    yield from size_breaches(design, limits)
    yield from _promise_breaches(design, start, fixed)
    if limits.matchups is None:
        # Types that only tie count as fair, which is no reason to leave nothing else.
        if not design.decisive_share and start.decisive_share:
            yield 1, InputError("every turn would be a tie", "search.counts")
        return
    most = limits.matchups.max_edits
    if most is not None and edits > most:
        problem = f"every type must beat one and lose to one, which takes more edits than {most}"
        # Heavier than the breach that an edit too many could mend.
        weight = 2 * max(design.counts) + 1
        yield weight * (edits - most), InputError(problem, "search.beats.max_edits")
    live = [pair for pair in design.beats if design.counts[pair[0]] and design.counts[pair[1]]]
    for side, lack in enumerate(("beat nothing", "lose to nothing")):
        covered = {pair[side] for pair in live}
        for kind, name in enumerate(design.types):
            if design.counts[kind] and kind not in covered:
                # Where the type may leave the deck, each card less is a step toward a repair.
                steps = 2 * design.counts[kind] if 0 in limits.counts.get(kind, ()) else 1
                problem = f"{name} would {lack}, within the edits allowed"
                yield steps, InputError(problem, "search.beats")


def size_breaches(design: WarDesign, limits: WarLimits) -> Iterator[Breach]:
    """The breaches that follow from the number of cards and of players alone."""
    cards, sizes = design.cards, limits.deck_size
    if sizes and cards not in sizes:
        problem = f"the deck must have {span_in_words(sizes)} cards, and the counts give {cards}"
        distance = max(sizes[0] - cards, cards - sizes[-1], 1)
        yield distance, InputError(problem, "search.deck_size")
    if not design.players <= cards <= MOST_CARDS:
        problem = f"a deck needs {design.players} to {MOST_CARDS:,} cards, not {cards:,}"
        yield max(design.players - cards, cards - MOST_CARDS), InputError(problem, "search.counts")
    if design.dealt and len(design.dealt) != design.players:
        problem = f"dealt has an entry for each of {len(design.dealt)} seats"
        yield abs(len(design.dealt) - design.players), InputError(problem, "search.players")
    for seat, (sure, share) in enumerate(zip(design.dealt, design.shares, strict=False), 1):
        if sum(sure) > share:
            problem = f"seat {seat} is dealt {sum(sure)} cards for certain, of only {share}"
            yield (sum(sure) - share) * design.players, InputError(problem, "design.dealt")


def _promise_breaches(
    design: WarDesign, start: WarDesign, fixed: Collection[str]
) -> Iterator[Breach]:
    """Cards that are dealt for certain, or whose count is fixed, must stay in the deck."""
    if not start.dealt and not fixed:
        return
    counts = dict(zip(design.types, design.counts, strict=True))
    for kind, name in enumerate(start.types):
        dealt = sum(hand[kind] for hand in start.dealt)
        needed = start.counts[kind] if f"counts.{name}" in fixed else dealt
        if counts.get(name, 0) < needed:
            problem = f"the deck must keep {needed} of {name}"
            yield needed - counts.get(name, 0), InputError(problem, "search.counts")
