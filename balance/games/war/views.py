"""What there is to see in games of War: how long they last, and which cards and seats win."""

from collections.abc import Iterable, Mapping

from balance.core.intervals import Estimate
from balance.core.metrics import Unit
from balance.core.tally import Histogram, Tally
from balance.core.views import Categories, Distribution, Figure, View
from balance.games.war.design import WarDesign


def war_views(design: WarDesign, tally: Tally, estimates: Mapping[str, Estimate]) -> list[View]:
    def figures(
        metric: str, names: Iterable[str], prefix: str = ""
    ) -> tuple[tuple[str, Figure], ...]:
        return tuple((prefix + name, Figure.of(estimates[f"{metric}.{name}"])) for name in names)

    turns = tally.part("turns", Histogram)
    types = [name for name, count in zip(design.types, design.counts, strict=True) if count]
    seats = [str(seat + 1) for seat in range(design.players)]
    category = "Rank" if design.ranked else "Type"
    noun = category.lower()
    return [
        Distribution(
            key="length",
            title="How long a game lasts",
            caption="The share of games that end in each stretch of time.",
            axis="Minutes at the table",
            unit=Unit.MINUTES,
            counts=tuple(zip(turns.values.tolist(), turns.counts.tolist(), strict=True)),
            step=design.seconds_per_turn / 60,
            unfinished=turns.beyond,
        ),
        Categories(
            key="seat_win_rate",
            title="Win rate by seat",
            caption="Each seat’s share of the games that have a winner.",
            axis="Games won",
            unit=Unit.RATE,
            category="Seat",
            figures=figures("seat_win_rate", seats, "Seat "),
            reference=1 / design.players,
        ),
        Categories(
            key="matchup_win_rate",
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
            title=f"Win rate by {noun}: whole games",
            caption=f"How often a card of each {noun} is dealt to the player who goes on to win.",
            axis="Dealt to the winner",
            unit=Unit.RATE,
            category=category,
            figures=figures("holder_win_rate", types),
            reference=1 / design.players,
        ),
    ]
