"""A duel of cards, written with `play`.

Players take turns to play the top card of a shared deck: a strike hurts the other player, and a
salve heals oneself. Whoever goes first has the edge, and games drag on.
"""

from random import Random
from typing import Any

TITLE = "Duel"

# What a design can change. Those with a range or with choices are searched, at `price` a step.
# `balance` reads these declarations without running the file, so write them out in full.
SETTINGS = {
    "players": 2,
    "seconds_per_turn": 10,
    "health": {"default": 30, "min": 10, "max": 40, "step": 2},
    "second_player_bonus": {"default": 0, "min": 0, "max": 5},
    "deck": {
        "strike": {"default": 14, "min": 8, "max": 20, "price": 1},
        "salve": {"default": 6, "min": 0, "max": 10, "price": 1},
    },
}

# Figures of your own. A number is averaged, as mean_reshuffles; a name in _rate is true or false.
FIGURES = {
    "reshuffles": "Times that the deck runs out",
    "close_rate": "Games that the winner ends with 5 health or less",
}

TARGETS = {
    "seat_gap": {"max": 0.015},
    "median_minutes": {"min": 3, "max": 5},
}

MOST_TURNS = 1_000


def play(settings: Any, rng: Random) -> dict[str, Any]:
    """Play one game. Take all chance from `rng`, and keep nothing from one game to the next."""
    health = [settings.health, settings.health + settings.second_player_bonus]
    deck: list[str] = []
    reshuffles = -1
    for turn in range(MOST_TURNS):
        if not deck:
            deck = [card for card, count in settings.deck.items() for _ in range(count)]
            rng.shuffle(deck)
            reshuffles += 1
        player, other = turn % 2, 1 - turn % 2
        card, strength = deck.pop(), rng.randint(1, 6)
        if card == "strike":
            health[other] -= strength
        else:
            health[player] += strength
        # `balance replay` shows what you print. Everywhere else it is dropped.
        print(f"Seat {player + 1} plays a {card} of {strength}. Health: {health}")
        if health[other] <= 0:
            return {
                "winner": player + 1,  # seats count from 1; None is a draw
                "turns": turn + 1,
                "reshuffles": reshuffles,
                "close_rate": health[player] <= 5,
            }
    return {"unfinished": True}
