"""A design of Pit in words: its assumptions, warnings, cards and sheet of rules."""

import math
from collections import Counter

from balance.base.words import counted, listed
from balance.games.pit.design import BEAR_NAME, BULL_NAME, SET_SIZE, PitDesign
from balance.model.cards import Card, RuleSheet

USUAL_SECONDS_PER_ROUND = 30  # by the publisher's rules


def assumptions(design: PitDesign) -> list[str]:
    players = listed([f"{seats} × {style}" for style, seats in Counter(design.styles).items()])
    dealing = (
        f"{_seconds(design.seconds_per_round)} a round" if design.seconds_per_round else "no time"
    )
    penalty = f", which cost {counted(design.penalty, 'point')} each" if design.bull_bear else ""
    return [
        f"{design.players} players ({players}) play to {counted(design.winning_score, 'point')}, "
        f"{'with' if design.bull_bear else 'without'} the Bull and the Bear{penalty}.",
        f"An offer takes {counted(design.offer_duration, 'cycle')}, a failed response "
        f"{design.response_duration:,} and a trade {design.trade_duration:,}. "
        f"An offer stays open for {counted(design.offer_lifetime, 'cycle')}.",
        f"A cycle takes {_seconds(design.seconds_per_cycle)}; dealing and sorting take {dealing}.",
        f"A round with no winner after {counted(design.max_cycles, 'cycle')} leaves the game "
        "unfinished.",
    ]


def omissions(design: PitDesign, mean_rounds: float) -> list[str]:
    if design.seconds_per_round or math.isnan(mean_rounds):
        return []
    minutes = max(1, round(mean_rounds * USUAL_SECONDS_PER_ROUND / 60))
    return [
        f"The times leave out about {counted(minutes, 'minute')} of dealing and sorting, at the "
        f"publisher's {USUAL_SECONDS_PER_ROUND} seconds a round. Set seconds_per_round to count "
        "them."
    ]


def warnings(design: PitDesign) -> list[str]:
    found = []
    if design.trade_duration >= design.max_cycles:
        found.append(
            "A trade lasts as long as a round may, so nobody who trades can ring the bell."
        )
    if design.bull_bear and design.penalty >= design.mean_value:
        found.append(
            "The Bear costs as much as an average corner pays, or more, so many games may never "
            "reach the winning score."
        )
    return found


def pit_cards(design: PitDesign) -> list[Card]:
    cards = [Card(name, SET_SIZE, points=value) for name, value in design.commodities]
    return cards + ([Card(BULL_NAME, 1), Card(BEAR_NAME, 1)] if design.bull_bear else [])


def rule_sheet(design: PitDesign) -> RuleSheet:
    def with_bull_bear(*sentences: str) -> tuple[str, ...]:
        return sentences if design.bull_bear else ()

    def time(cycles: int) -> str:
        return f"{counted(cycles, 'cycle')} ({_seconds(cycles * design.seconds_per_cycle)})"

    dealing = f"Allow {_seconds(design.seconds_per_round)} for dealing and sorting."
    penalty = (
        f"Every other player loses {design.penalty:,} for the Bull "
        f"and {design.penalty:,} for the Bear."
        if design.penalty
        else "Nobody loses points for the Bull or the Bear."
    )
    return {
        "The deal": [
            f"Draw for the first dealer, who gives nine cards to each of {design.players} players.",
            *with_bull_bear("The two players after the dealer get a tenth card."),
            *([dealing] if design.seconds_per_round else []),
            "The deal moves on one seat each round.",
        ],
        "Trading": [
            "Everyone plays at once. Call a number from one to four, or answer someone's call.",
            "If the caller agrees, swap that many cards face down, each giving one commodity only.",
            *with_bull_bear("The Bull and the Bear may be among them, or go alone or together."),
            f"A call takes {time(design.offer_duration)}. "
            f"It can be answered for {time(design.offer_lifetime)}.",
            f"A trade takes {time(design.trade_duration)} for both players.",
            f"An answer that comes to nothing costs you {time(design.response_duration)}.",
            "While you wait you may only accept answers to your own calls.",
        ],
        "Scoring": [
            "Ring the bell with all nine of a commodity to end the round and score its points.",
            *with_bull_bear(
                "Eight and the Bull will do as well. Nine and the Bull score double.",
                "You cannot ring while you hold the Bear.",
                penalty,
            ),
            f"The first to {counted(design.winning_score, 'point')} wins.",
        ],
    }


def _seconds(seconds: float) -> str:
    return f"{seconds:g} second{'' if seconds == 1 else 's'}"
