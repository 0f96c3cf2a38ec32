"""Given seeds and indices give the stored games, so no rule and no seeding can drift unseen.

A case that has no file yet fails once and writes it. A stored file changes only with a game's rules
version.
"""

import hashlib
import json
from pathlib import Path

import pytest

import balance

HERE = Path(__file__).parent
BASIC_PLAYER = f"{HERE.parents[1] / 'experiments' / 'basic_player.py'}:Basic"
WITNESS = f"{HERE / 'witness.py'}:Witness"
CASES = {
    "war": ("war", {}),
    "war-loops": ("war", {"pickup": "table-order", "ranks": 7}),
    "war-four": ("war", {"players": 4, "short_war": "last-card", "pickup": "winner-first"}),
    "elemental": ("elemental", {}),
    "elemental-three": ("elemental", {"players": 3, "pickup": "shuffled", "war_size": 1}),
    "elemental-six": ("elemental", {"players": 6, "deal": "even", "short_war": "shorten"}),
    "pit": ("pit", {}),
    "pit-mixed": ("pit", {"lineup": "basic,collector,shark,basic,caller", "bull_bear": False}),
    "pit-python": ("pit", {"lineup": [BASIC_PLAYER, *["basic"] * 4], "winning_score": 100}),
    "pit-seen": ("pit", {"lineup": [WITNESS, "shark", WITNESS, "caller"], "winning_score": 90}),
    "own-game": (HERE / "dice.py", {}),
}
SEED, GAMES = 7, 20
REPLAYS = [(0, 0, "simulation"), (1, 12_345, "search"), (2**40, 2**33, "confirmation")]


def playthrough(experiment):
    lines = balance.simulate(experiment, GAMES, seed=SEED).games_table().to_csv(index=False)
    lines = lines.splitlines()
    for seed, index, stream in REPLAYS:
        log = balance.replay(experiment, index, seed=seed, stream=stream).to_json()["log"]
        # The words of a log may improve, unless words are all that it has.
        steps = [{k: v for k, v in step.items() if k != "text" or len(step) == 2} for step in log]
        digest = hashlib.sha256(json.dumps(steps).encode()).hexdigest()[:16]
        lines.append(f"seed {seed}, {stream} game {index}: {len(log)} steps, digest {digest}")
    return lines


@pytest.mark.parametrize("case", CASES)
def test_the_games_are_the_stored_ones(case):
    source, settings = CASES[case]
    played, stored = playthrough(balance.load(source, settings=settings)), HERE / f"{case}.txt"
    if not stored.exists():
        stored.write_text("\n".join(played) + "\n", "utf-8")
        pytest.fail(f"{stored.name} is new: check it, and commit it.")
    assert played == stored.read_text("utf-8").splitlines()
