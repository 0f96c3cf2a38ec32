"""Random designs, and the check that the kernel and the plain rules play them alike.

For a wider search than the suite's: `python -m tests.games.war.agreement FIRST_SEED LAST_SEED`.
"""

import sys
from dataclasses import replace
from itertools import combinations, pairwise
from random import Random

from balance.games.war.design import (
    STANDARD_RANKS,
    Deal,
    LastCardTie,
    Pickup,
    ShortWar,
    WarDesign,
    ladder,
)
from balance.games.war.game import WAR
from balance.games.war.kernel.games import play_one
from balance.games.war.kernel.state import OUTCOMES
from balance.stats.streams import Stream
from tests.games.war.plain import PlainGame, spread


def random_design(seed, **rules):
    """Mostly small decks, in which short hands, draws and loops are common."""
    random = Random(seed)
    players = rules.get("players") or random.choice([2, 2, 2, 3, 4, 5, 6])
    types = random.choice([1, 2, 3, 3, 4, 5, 8, 13])
    most = random.choice([1, 2, 4, 4, 9])
    counts = [random.randint(0, most) for _ in range(types)]
    while sum(counts) < players:
        counts[random.randrange(types)] += 1
    density = random.choice([0.4, 0.8, 1])
    pairs = [pair for pair in combinations(range(types), 2) if random.random() < density]
    beats = frozenset(tuple(random.sample(pair, 2)) for pair in pairs)
    design = WarDesign(
        types=tuple(f"T{card}" for card in range(types)),
        counts=tuple(counts),
        beats=random.choice([beats, ladder(types)]),
        war_size=random.choice([0, 0, 1, 1, 2, 3, 5, 1_000]),
        pickup=random.choice(list(Pickup)),
        players=players,
        short_war=random.choice(list(ShortWar)),
        last_card_tie=random.choice(list(LastCardTie)),
        deal=random.choice(list(Deal)),
        max_turns=random.choice([1, random.randint(2, 60), random.randint(61, 700), 1_500, 6_000]),
    )
    design = replace(design, **rules)
    return replace(design, dealt=sure_cards(design, random)) if random.random() < 0.3 else design


def house_design(seed):
    """Classic War with some of the house rules, read from a table as a designer's would be."""
    random = Random(f"house {seed}")
    rules = WAR.dump(replace(random_design(seed), dealt=(), ranked=False))
    ranks = sorted(random.sample(STANDARD_RANKS, len(rules.pop("beats"))), key=STANDARD_RANKS.index)
    counts = dict(zip(ranks, rules["counts"].values(), strict=True))
    jokers = random.choice([0, 1, 2, 5])
    pairs = combinations(ranks + ["Joker"] * bool(jokers), 2)
    cards, chance = sum(counts.values()) + jokers, random.choice([0, 0.1, 0.5])
    cuts = [0, *sorted(random.sample(range(1, cards), rules["players"] - 1)), cards]
    house_rules = {
        "counts": counts,
        "jokers": jokers,
        "upsets": [list(pair) for pair in pairs if random.random() < chance],
        "hand_sizes": random.choice([[], [end - start for start, end in pairwise(cuts)]]),
        "war_size": random.choice(["rank", rules["war_size"]]),
    }
    design = WAR.parse(rules | house_rules)
    return replace(design, dealt=sure_cards(design, random)) if random.random() < 0.3 else design


def sure_cards(design, random):
    deck = spread(design.counts)
    random.shuffle(deck)
    hands = [[deck.pop() for _ in range(random.randint(0, share))] for share in design.shares]
    return tuple(tuple(map(hand.count, range(len(design.types)))) for hand in hands)


def kernel_rows(design, stream, games):
    columns = {name: column.tolist() for name, column in WAR.rows(design, stream, games).items()}
    del columns["index"]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def check_games(design, seed, games=6):
    """Returns the outcomes seen."""
    rows = kernel_rows(design, Stream(seed), range(games))
    for index, row in enumerate(rows):
        expected = PlainGame(design, Stream(seed), index).row
        assert row == expected, (seed, index, design, row, expected)
    return {row["outcome"] for row in rows}


def check_given_hands(design, seed):
    random = Random(seed)
    types = range(len(design.types))
    hands = [random.choices(types, k=random.randint(1, 12)) for _ in range(design.players)]
    score = play_one(design, Stream(seed), 3, hands)
    found = {name: int(score[name]) for name in score.dtype.names}
    found |= {"outcome": OUTCOMES[found["outcome"]], "winner": found["winner"] + 1}
    for name, expected in PlainGame(design, Stream(seed), 3, hands).row.items():
        assert expected is None or found[name] == expected, (seed, design, hands, name)


def check_seeds(seeds):
    for seed in seeds:
        for design in (random_design(seed), house_design(seed)):
            check_games(design, seed)
            check_given_hands(design, seed)


if __name__ == "__main__":
    check_seeds(range(int(sys.argv[1]), int(sys.argv[2]) + 1))
