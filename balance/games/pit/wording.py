"""A design of Pit in words: its assumptions, warnings, cards and sheet of rules."""

from collections import Counter

from balance.base.words import counted, listed
from balance.games.pit.design import BEAR_NAME, BULL_NAME, PENALTY, SET_SIZE, PitDesign
from balance.model.cards import Card, RuleSheet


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


def pit_cards(design: PitDesign) -> list[Card]:
    cards = [Card(name, SET_SIZE, points=value) for name, value in design.commodities]
    return cards + ([Card(BULL_NAME, 1), Card(BEAR_NAME, 1)] if design.bull_bear else [])


def rule_sheet(design: PitDesign) -> RuleSheet:
    def with_bull_bear(*sentences: str) -> tuple[str, ...]:
        return sentences if design.bull_bear else ()

    def time(cycles: int) -> str:
        seconds = cycles * design.seconds_per_cycle
        return f"{counted(cycles, 'cycle')} ({seconds:g} second{'' if seconds == 1 else 's'})"

    return {
        "The deal": [
            f"Draw for the first dealer, who gives nine cards to each of {design.players} players.",
            *with_bull_bear("The two players after the dealer get a tenth card."),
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
                f"Every other player loses {PENALTY} for the Bull and {PENALTY} for the Bear.",
            ),
            f"The first to {counted(design.winning_score, 'point')} wins.",
        ],
    }
