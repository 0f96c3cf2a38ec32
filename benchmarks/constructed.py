"""How good a deck `balance decks` finds, and how surely it tells a combo from none."""

from pathlib import Path
from statistics import fmean

import balance
from benchmarks.timing import show

GAMES = Path(__file__).with_name("games")
RELICS = "Mirror Idol", "Storm Drum"
HIDDEN = {"pool.Bog Troll.cost": 5, "pool.Storm Drum.power": 10}


def run() -> None:
    duel = balance.load(GAMES / "relic_duel.py", settings={"lineup": "curve"})
    found = [balance.decks(duel, seed=seed) for seed in range(10)]
    rates = [each.win_rate.value for each in found if each.win_rate]
    detail = f"{min(rates):.1%} to {max(rates):.1%}, mean {fmean(rates):.1%}"
    show("Seeds whose deck wins 87%", f"{sum(e >= 0.87 for e in rates)} of 10", "9", detail)
    ends = [tuple(each.table().index[[0, -1]]) for each in found]
    show("Troll first and Mule last", f"{ends.count(('Bog Troll', 'Old Mule'))} of 10", "")
    show("Relics named", f"{sum(RELICS in each.combos for each in found)} of 10", "")


def run_combos() -> None:
    duel = balance.load(GAMES / "relic_duel.py", settings={"lineup": "curve", **HIDDEN})
    named = sum(RELICS in balance.decks(duel, 100_000, seed=seed).combos for seed in range(10))
    show("Runs that name the hidden combo", f"{named} of 10", "9")
    named = sum(bool(balance.decks(GAMES / "sums.py", seed=seed).combos) for seed in range(20))
    show("Runs that name a pair where cards add up", f"{named} of 20", "at most 1")
