"""What no choice of durations can mend."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from balance.games.pit.design import DURATIONS
from balance.games.pit.space import USUAL_LONGEST, PitSpace
from balance.model.guide import Sample
from balance.stats.intervals import ALPHA, Estimate, share
from balance.stats.tally import Ratio
from balance.stats.targets import Target, Verdict

FAIRNESS = ("style_gap", "style_win_rate", "seat_gap", "seat_win_rate")
ENDINGS = ("unfinished_rate", "deadlock_rate")
BATCHES_AT_EACH_EXTREME = 4


def obstacles(
    space: PitSpace, targets: Sequence[Target], nearest: Mapping[str, Estimate], sample: Sample
) -> Iterator[str]:
    missed = {
        target.metric.family
        for target in targets
        if target.metric in nearest and target.verdict(nearest[target.metric]) is Verdict.MISSED
    }
    design = space.start
    if missed & set(FAIRNESS) and len(set(design.styles)) > 1:
        yield from _unequal_players(space, nearest, sample)
    if missed & set(ENDINGS) and set(design.lineup) == {"basic"} and nearest["deadlock_rate"].low:
        yield (
            f"{nearest['deadlock_rate'].value:.1%} of rounds deadlock. The basic player never "
            "splits a group, so a table of them can get stuck whatever the durations. "
            "Seat more players, or other ones."
        )


def _unequal_players(
    space: PitSpace, nearest: Mapping[str, Estimate], sample: Sample
) -> Iterator[str]:
    """A style that the durations favour falls behind at some extreme. A better player does not."""
    design, fair = space.start, 1 / space.start.players
    longest = max([USUAL_LONGEST, *(n for key in DURATIONS for n in space.allowed(key))])
    extremes = [
        replace(design, offer_duration=offer, response_duration=response, trade_duration=trade)
        for offer, response, trade in product((1, longest), repeat=len(DURATIONS))
    ]
    tallies = [sample(each, BATCHES_AT_EACH_EXTREME) for each in extremes]
    ahead, behind = [], []
    for style in dict.fromkeys(design.styles):
        metric = f"style_win_rate.{style}"
        rates = [nearest[metric], *(share(each.part(metric, Ratio), ALPHA) for each in tallies)]
        if all(rate.low > fair for rate in rates):
            ahead.append((style, "better", "ahead"))
        elif all(rate.high < fair for rate in rates):
            behind.append((style, "weaker", "behind"))
    for style, quality, place in ahead or behind:
        yield (
            f"{style} is simply a {quality} player, which durations cannot even out. In the "
            f"nearest design one such seat wins {nearest[f'style_win_rate.{style}'].value:.1%} of "
            f"rounds, against an equal share of {fair:.1%}, and it stays {place} with every mix of "
            f"durations of 1 and {longest}. Change the lineup, or the target."
        )
