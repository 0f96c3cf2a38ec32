"""How well the learner plays, with default settings, when the designer's strategies are hidden."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

from joblib import Parallel, delayed

import balance
from balance.games.own.bound_rules import BoundRules
from balance.games.own.game import OwnGame
from balance.games.own.setup import Setup
from balance.games.own.training import Training, prepared
from balance.players.duels import Entrant, Referee
from balance.players.ismcts.search import SearchPlayer
from balance.players.simple import Strategy
from balance.stats.streams import Stream
from balance.table.log import Event, LoggedTable, Seen, SeenBy
from balance.table.table import Choice, Player, Rules, Table, choices_and_draws, standings_of
from benchmarks.timing import show
from benchmarks.worked_games import EXPERIMENTS

GAMES = Path(__file__).with_name("games")
SEEDS, GAMES_ALONE = range(3), 500

Measure = Callable[[BoundRules, Entrant], float]


def against(rival: str, games: int, game: BoundRules, policy: Entrant) -> float:
    """The percentage that it wins among rivals. Seats rotate, and a tie is shared."""
    rng, total = Random(0), 0.0
    for index in range(games):
        log: list[Event] = []
        own, players = index % game.seats + 1, list[Player]()
        for seat in range(1, game.seats + 1):
            if seat == own:
                players.append(policy.take_seat(game, seat, rng, SeenBy(seat, log)))
            elif rival.startswith("search:"):
                playouts = int(rival.removeprefix("search:"))
                players.append(SearchPlayer(game, seat, SeenBy(seat, log), playouts, rng))
            else:
                players.append(Strategy(getattr(game.module, rival), rng))
        logs = ":" in rival or policy.reads_log
        table = LoggedTable(players, rng, log) if logs else Table(players, rng)
        winners = game.winners(table) or range(1, game.seats + 1)
        total += (own in winners) / len(winners)
    return 100 * total / games


def cards_left(game: BoundRules, policy: Entrant) -> float:
    return fmean(-standings_of(table)[-1].scores[1] for table in _tables(game, policy))


def dragons_taken(game: BoundRules, policy: Entrant) -> float:
    choices = _choices(game, policy)
    return 100 * fmean(taken == "Dragon" for _, offered, taken in choices if "Dragon" in offered)


def idle_choices(game: BoundRules, policy: Entrant) -> float:
    return sum(taken == "tidy" for _, _, taken in _choices(game, policy)) / GAMES_ALONE


def _rival(name: str, games: int, least: float) -> tuple[str, Measure, str]:
    return f"% won against {name}", partial(against, name, games), f"at least {least}"


MEASURES = {
    GAMES / "dominion.py": [
        _rival("big_money", 500, 85),
        _rival("smithy_bm", 500, 70),
        _rival("double_witch", 500, 50),
    ],
    GAMES / "no_thanks.py": [_rival("canny", 3_000, 30)],
    GAMES / "the_game.py": [("cards left", cards_left, "at most 22")],
    GAMES / "connect_four.py": [_rival("win_or_block", 1_000, 55)],
    GAMES / "cant_stop.py": [_rival("rule_of_28", 1_000, 50)],
    GAMES / "six_nimmt.py": [_rival("safest", 2_000, 25)],
    GAMES / "special_card.py": [("% of Dragons taken", dragons_taken, "at least 95")],
    GAMES / "free_action.py": [("idle choices a game", idle_choices, "under 0.5")],
    EXPERIMENTS / "pig.py": [_rival("hold_at_20", 20_000, 53.5)],
    EXPERIMENTS / "siege_market.py": [_rival("smart", 4_000, 50)],
    EXPERIMENTS / "last_ferry.py": [_rival("search:128", 200, 45)],
}


def run(names: Sequence[str] = ()) -> None:
    paths = [path for path in MEASURES if path.stem in names or not names]
    jobs = [delayed(_measured)(path, setup_of(path, seed)) for path in paths for seed in SEEDS]
    results = Parallel(-1, return_as="generator")(jobs)
    for path in paths:
        seconds, *figures = zip(*(next(results) for _ in SEEDS), strict=True)
        show(f"{path.stem}: scouting and two trainings", f"{median(seconds):.1f} s", "")
        for (what, _, wanted), by_seed in zip(MEASURES[path], figures, strict=True):
            detail = ", ".join(f"{each:.3g}" for each in by_seed)
            show(f"{path.stem}: {what}", f"{median(by_seed):.3g}", wanted, detail)


def setup_of(path: Path, seed: int = 0) -> Setup:
    experiment = balance.load(path, settings={"learner_training": 0})
    assert isinstance(experiment.game, OwnGame)
    setup = experiment.game.setup(experiment.design, Stream(seed))
    return replace(setup, declaration=replace(setup.declaration, strategies=()))


@dataclass
class _Either:
    """One of several policies for each game, since they may have had different teachers."""

    policies: Sequence[Entrant]

    @property
    def reads_log(self) -> bool:
        return self.policies[0].reads_log

    def take_seat(self, rules: Rules, seat: int, rng: Random, seen: Seen) -> Player:
        return rng.choice(self.policies).take_seat(rules, seat, rng, seen)


def _measured(path: Path, setup: Setup) -> list[float]:
    """The seconds that the first two policies took, and then each measure."""
    with TemporaryDirectory() as os.environ["BALANCE_CACHE_DIR"]:
        started = time.process_time()
        policy = _Either([prepared(Training.of_policy(setup, "learner", at)) for at in (0, 1)])
    seconds, game = time.process_time() - started, BoundRules(setup, 0)
    return [seconds, *(measure(game, policy) for _, measure, _ in MEASURES[path])]


def _tables(game: BoundRules, policy: Entrant) -> list[Table]:
    referee = Referee(game, Random(0))
    return [referee.play([policy] * game.seats, deal)[0] for deal in range(GAMES_ALONE)]


def _choices(game: BoundRules, policy: Entrant) -> list[Choice]:
    return [each for table in _tables(game, policy) for each in choices_and_draws(table)[0]]
