"""Seeded random decks of elemental War, each with limits and targets."""

from itertools import combinations
from random import Random

import tomlkit

import balance
from balance.experiment.loading import parse_experiment

FEWEST_TYPES, MOST_TYPES = 5, 12


def random_deck(seed: int) -> balance.Experiment:
    """5 to 13 cards of each type; about half of the pairs have a winner."""
    rng = Random(f"deck {seed}")
    types = FEWEST_TYPES + seed % (MOST_TYPES - FEWEST_TYPES + 1)
    names = [f"Type {chr(ord('A') + at)}" for at in range(types)]
    beats: dict[str, list[str]] = {name: [] for name in names}
    decisive = rng.uniform(0.4, 0.65)
    for pair in combinations(names, 2):
        if rng.random() < decisive:
            winner, loser = rng.sample(pair, 2)
            beats[winner].append(loser)
    shortest = rng.choice([60, 80, 100, 120])
    table = {
        "game": "elemental",
        "design": {
            "pickup": "shuffled",
            "counts": {name: rng.randint(5, 13) for name in names},
            "beats": beats,
        },
        "search": {
            "counts": {"min": 3, "max": 14},
            "war_size": {"min": 0, "max": 3},
            "beats": {"allow": ["add", "remove", "reverse"]},
        },
        "targets": {
            "matchup_gap": {"max": 0.01},
            "median_turns": {"min": shortest, "max": shortest * 3 // 2},
        },
    }
    return parse_experiment(tomlkit.dumps(table), f"deck {seed}")
