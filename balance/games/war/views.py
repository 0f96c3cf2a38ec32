"""What there is to see in games of War: how long they last, and which cards and seats win."""

import math
from collections.abc import Iterable, Mapping

from balance.games.war.design import WarDesign
from balance.games.war.metrics import CopiesDealt
from balance.games.war.samples import length_by_war_size, sample_games, wars_by_battles
from balance.model.views import (
    Categories,
    Curves,
    Figure,
    Graph,
    Line,
    Topic,
    View,
    game_lengths,
    seat_win_rates,
)
from balance.stats.intervals import ALPHA, Estimate, rate
from balance.stats.metrics import Unit
from balance.stats.streams import Stream
from balance.stats.tally import Count, Histogram, Tally

MOST_LINES = 8
FEWEST_HANDS = 500  # a rarer hand's win rate is mostly noise


def war_views(
    design: WarDesign, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
) -> list[View]:
    def figures(metric: str, names: Iterable[str]) -> tuple[tuple[str, Figure], ...]:
        return tuple((name, Figure.of(estimates[f"{metric}.{name}"])) for name in names)

    types = [name for name, count in zip(design.types, design.counts, strict=True) if count]
    category = "Rank" if design.ranked else "Type"
    noun = category.lower()
    return [
        game_lengths(tally.part("turns", Histogram), design.seconds_per_turn),
        length_by_war_size(design, tally, stream),
        sample_games(design, stream),
        wars_by_battles(design, tally, stream),
        _beats(design, category),
        Categories(
            key="matchup_win_rate",
            topic=Topic.WINNERS,
            title=f"Win rate by {noun}: card against card",
            caption=f"How often each {noun} takes a turn that is not a tie. These are exact.",
            axis="Matchups won",
            unit=Unit.RATE,
            category=category,
            figures=figures("matchup_win_rate", types),
            reference=1 / 2,
        ),
        Categories(
            key="holder_win_rate",
            topic=Topic.WINNERS,
            title=f"What winners were dealt, by {noun}",
            caption=f"How often a card of each {noun} is dealt to the player who goes on to win.",
            axis="Dealt to the winner",
            unit=Unit.RATE,
            category=category,
            figures=figures("holder_win_rate", types),
            reference=1 / design.players,
        ),
        _by_copies(design, tally, {name: estimates[f"holder_win_rate.{name}"] for name in types}),
        seat_win_rates(design.players, estimates),
    ]


def _beats(design: WarDesign, category: str) -> Graph:
    present = [card for card, count in enumerate(design.counts) if count]
    return Graph(
        key="beats",
        topic=Topic.MATCHUPS,
        title="What beats what",
        caption="Any pair that is not marked ties.",
        axis="Beats",
        unit=Unit.NUMBER,
        category=category,
        nodes=tuple(design.types[card] for card in present),
        arrows=tuple(
            tuple(at for at, loser in enumerate(present) if (winner, loser) in design.beats)
            for winner in present
        ),
    )


def _by_copies(design: WarDesign, tally: Tally, holders: Mapping[str, Estimate]) -> Curves:
    def line(name: str) -> Line:
        dealt = tally.part(f"copies_dealt.{name}", CopiesDealt)
        enough = max(1, min(FEWEST_HANDS, max(dealt.seats) // 4))
        counts = enumerate(map(Count, dealt.wins, dealt.seats))
        points = ((k, Figure.of(rate(each, ALPHA))) for k, each in counts if each.games >= enough)
        return Line(name, tuple(points))

    names, which = [name for name in holders if not math.isnan(holders[name].value)], ""
    if len(names) > MOST_LINES:
        ranked, half = sorted(names, key=lambda name: holders[name].value), MOST_LINES // 2
        names = [name for name in names if name not in ranked[half:-half]]
        which = f" These are the {half} that winners held most and the {half} that they held least."
    return Curves(
        key="copies_dealt",
        topic=Topic.WINNERS,
        title="Win rate by copies dealt",
        caption=f"How often a seat wins when it is dealt so many of one card.{which}",
        axis="Games won",
        unit=Unit.RATE,
        across="Copies dealt",
        lines=tuple(map(line, names)),
        reference=1 / design.players,
    )
