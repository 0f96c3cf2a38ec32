"""How often intervals hold the truth when learners play, since each training is luck.

Many policies are trained for each game, and the figures of all their games together stand for the
truth. Each study then draws 10 or 40 of them at random, as a final would train them.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import balance
from balance.games.own.game import OwnGame
from balance.simulation.batches import Simulator
from balance.stats.groups import PART, Groups
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from benchmarks.timing import show
from benchmarks.worked_games import EXPERIMENTS

SEEDS, GAMES_A_SEED = 20, 2_000  # ten policies play each seed
STUDIES = 1_000
POLICIES, ALPHAS = (10, 40), (0.05, 0.001)
TRAINING = 2_000  # choices: so few that policies differ widely

# No policy is best, so the learner's picks wander.
THROWS = """
SETTINGS = {"players": 2}
BEATS = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}
def rules(settings, table):
    for turn in range(1, 30):
        a, b = (table.choose_secretly(seat, ["rock", "paper", "scissors"]) for seat in (1, 2))
        if a != b:
            return {"winner": 1 if (a, b) in BEATS else 2, "turns": turn}
    return {"winner": None, "turns": 30}
"""
KINDS = {
    "seat_win_rate": "rate",
    "pick_rate": "share",
    "mean_turns": "mean",
    "median_turns": "percentile",
    "p90_turns": "percentile",
    "seat_gap": "gap",
    "ban_cost": "ban cost",
}


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        throws = Path(folder) / "throws.py"
        throws.write_text(THROWS, encoding="utf-8")
        for path in (throws, EXPERIMENTS / "pig.py"):
            metrics, policies = _trained(path)
            for count in POLICIES:
                for (kind, alpha), share in _coverage(metrics, policies, count):
                    what = f"{path.stem}: {kind}, {count} policies"
                    show(what, f"{share:.2%}", f"at least {1 - alpha:.1%}")


def _trained(path: Path) -> tuple[list[Metric], list[Tally]]:
    """One metric of each family, and the tally of each policy."""
    experiment = balance.load(path, settings={"learner_training": TRAINING})
    game, design = experiment.game, experiment.design
    assert isinstance(game, OwnGame)
    game = game.surveyed(design)
    ban = next(
        each.name
        for each in game.asked_for(["ban_cost.*"]).metrics(design)
        if each.name.family == "ban_cost"
    )
    game = game.asked_for([ban])
    tallies = (
        Simulator(game).tally(design, Stream(seed), range(GAMES_A_SEED)) for seed in range(SEEDS)
    )
    policies = [each for tally in tallies for each in tally.part(PART, Groups).tallies.values()]
    metrics = {each.name.family: each for each in game.metrics(design) if each.name.family in KINDS}
    return list(metrics.values()), policies


def _coverage(
    metrics: Sequence[Metric], policies: Sequence[Tally], count: int
) -> Iterator[tuple[tuple[str, float], float]]:
    everything, rng = _pooled(policies), Random(count)
    truths = [each.estimate(everything, 0.5).value for each in metrics]
    held: dict[tuple[str, float], list[bool]] = defaultdict(list)
    for _ in range(STUDIES):
        tally = _pooled(rng.choices(policies, k=count))
        for alpha in ALPHAS:
            for metric, truth in zip(metrics, truths, strict=True):
                found = metric.estimate(tally, alpha)
                held[KINDS[metric.name.family], alpha].append(found.low <= truth <= found.high)
    return ((key, sum(each) / len(each)) for key, each in held.items())


def _pooled(policies: Sequence[Tally]) -> Tally:
    whole = sum(policies, Tally())
    return replace(whole, parts={**whole.parts, PART: Groups(dict(enumerate(policies)))})
