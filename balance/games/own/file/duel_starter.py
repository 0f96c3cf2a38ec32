"""A duel of cards, to replace with your own game. Write only the rules: `balance` brings players.

On your turn, draw a card. Strike with it and all that you have saved, or save twice its power for
later. A heavy strike knocks away what the other player has saved. The first seat has the edge.
"""

from random import Random
from typing import Any

TITLE = "Duel"

# What a design can change. Those with a range or with choices are searched, at `price` a step.
# `balance` reads these declarations without running the file, so write them out in full.
SETTINGS = {
    "players": 2,
    "seconds_per_turn": 20,
    "learner_training": 20_000,  # choices that the learner practises; a deeper game needs more
    "health": 20,
    "second_player_bonus": {"default": 0, "min": 0, "max": 5, "price": 1},
    "heavy": {"default": 5, "min": 4, "max": 6},
}

# Figures of your own. A number is averaged, as mean_knocks; a name in _rate is true or false.
FIGURES = {
    "knocks": "Times that savings are knocked away",
    "close_rate": "Games that the winner ends with 5 health or less",
}

STRATEGIES = ["rush"]  # players of your own, to set beside the learner

TARGETS = {
    "seat_gap": {"max": 0.03},
    "median_minutes": {"min": 2, "max": 5},
}

GAMES = 4_000
CARDS = [1, 2, 3, 4, 5, 6] * 3


def rules(settings: Any, table: Any) -> dict[str, Any]:
    """Play one game. Take every choice and all chance from `table`. Seats count from 1."""
    health = {1: settings.health, 2: settings.health + settings.second_player_bonus}
    saved = {1: 0, 2: 0}
    deck = table.deck(CARDS)
    me, them, knocks = 1, 2, 0
    while True:
        if not deck:
            deck.shuffle_in(CARDS)
        card = deck.turn_up()
        # After the options comes the view: what this seat knows, in the terms that matter to it.
        move = table.choose(
            me,
            ["strike", "save"],
            card=card,
            saved=saved[me],
            short_by=max(health[them] - card - saved[me], 0),
            health=health[me],
            their_saved=saved[them],
        )
        if move == "save":
            saved[me] = min(saved[me] + 2 * card, health[them])
        else:
            health[them] -= card + saved[me]
            saved[me] = 0
        table.standings(health)  # for figures such as runaway_rate; no player is told
        if health[them] <= 0:
            return {"winner": me, "knocks": knocks, "close_rate": health[me] <= 5}
        if move == "strike" and card >= settings.heavy and saved[them]:
            saved[them] = 0
            knocks += 1
        me, them = them, me


def rush(options: list[str], view: Any, rng: Random) -> str:
    """Saves only a weak card."""
    return "save" if view.card <= 2 and view.short_by else "strike"
