"""What a reader should know about a design of Pit before trusting its figures."""

from collections import Counter

from balance.base.words import counted, listed
from balance.games.pit.design import PitDesign


def assumptions(design: PitDesign) -> list[str]:
    players = listed([f"{seats} × {style}" for style, seats in Counter(design.styles).items()])
    seconds = "second" if design.seconds_per_cycle == 1 else "seconds"
    return [
        f"{design.players} players ({players}) play to {counted(design.winning_score, 'point')}, "
        f"{'with' if design.bull_bear else 'without'} the Bull and the Bear.",
        f"An offer takes {counted(design.offer_duration, 'cycle')}, a failed response "
        f"{design.response_duration:,} and a trade {design.trade_duration:,}. "
        f"An offer stays open for {counted(design.offer_lifetime, 'cycle')}.",
        f"A cycle takes {design.seconds_per_cycle:g} {seconds}; dealing and scoring take no time.",
        f"A round with no winner after {counted(design.max_cycles, 'cycle')} leaves the game "
        "unfinished.",
    ]


def warnings(design: PitDesign) -> list[str]:
    if design.trade_duration < design.max_cycles:
        return []
    return ["A trade lasts as long as a round may, so nobody who trades can ring the bell."]
