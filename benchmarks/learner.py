"""How well the learner plays, with default settings. It never meets its rivals in training."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median

from joblib import Parallel, delayed

import balance
from balance.games.own.dealing import BoundRules, Setup
from balance.games.own.game import OwnGame
from balance.players.ismcts.search import SearchPlayer
from balance.players.learner.player import SUITS_THE_GAME, Learner, Policy, train
from balance.players.simple import Strategy
from balance.stats.streams import Stream
from balance.table.log import Event, LoggedTable, seen_by
from balance.table.table import Choice, Player, Table, choices_and_draws, standings_of
from benchmarks.timing import show
from benchmarks.worked_games import EXPERIMENTS

GAMES = Path(__file__).with_name("games")
SEEDS, GAMES_ALONE = range(3), 500

Measure = Callable[[BoundRules, Policy], float]


def against(rival: str, games: int, game: BoundRules, policy: Policy) -> float:
    """The percentage that it wins among rivals. Seats rotate, and a tie is shared."""
    rng, total = Random(0), 0.0
    for index in range(games):
        log: list[Event] = []
        own, players = index % game.seats + 1, list[Player]()
        for seat in range(1, game.seats + 1):
            if seat == own:
                players.append(Learner(policy, seat, rng))
            elif rival.startswith("search:"):
                playouts = int(rival.removeprefix("search:"))
                players.append(SearchPlayer(game, seat, partial(seen_by, seat, log), playouts, rng))
            else:
                players.append(Strategy(getattr(game.module, rival), rng))
        table = LoggedTable(players, rng, log) if ":" in rival else Table(players, rng)
        winners = game.winners(table) or range(1, game.seats + 1)
        total += (own in winners) / len(winners)
    return 100 * total / games


def cards_left(game: BoundRules, policy: Policy) -> float:
    return fmean(-standings_of(table)[-1].scores[1] for table in _tables(game, policy))


def dragons_taken(game: BoundRules, policy: Policy) -> float:
    choices = _choices(game, policy)
    return 100 * fmean(taken == "Dragon" for _, offered, taken in choices if "Dragon" in offered)


def idle_choices(game: BoundRules, policy: Policy) -> float:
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
    GAMES / "special_card.py": [("% of Dragons taken", dragons_taken, "at least 95")],
    GAMES / "free_action.py": [("idle choices a game", idle_choices, "under 0.5")],
    EXPERIMENTS / "pig.py": [_rival("hold_at_20", 20_000, 53.5)],
    EXPERIMENTS / "siege_market.py": [_rival("smart", 4_000, 50)],
    EXPERIMENTS / "last_ferry.py": [_rival("search:128", 200, 45)],
}


def run() -> None:
    jobs = [delayed(_measured)(path, _setup(path), seed) for path in MEASURES for seed in SEEDS]
    results = Parallel(-1, return_as="generator")(jobs)
    for path, measures in MEASURES.items():
        seconds, *figures = zip(*(next(results) for _ in SEEDS), strict=True)
        show(f"{path.stem}: training", f"{median(seconds):.1f} s", "")
        for (what, _, wanted), by_seed in zip(measures, figures, strict=True):
            detail = ", ".join(f"{each:.3g}" for each in by_seed)
            show(f"{path.stem}: {what}", f"{median(by_seed):.3g}", wanted, detail)


def _setup(path: Path) -> Setup:
    experiment = balance.load(path)
    assert isinstance(experiment.game, OwnGame)
    return experiment.game.setup(experiment.design, Stream(0))


def _measured(path: Path, setup: Setup, seed: int) -> list[float]:
    """The seconds that training took, and then each measure."""
    game, started = BoundRules(setup, 0), time.process_time()
    policy = train(game, SUITS_THE_GAME, seed)
    seconds = time.process_time() - started
    return [seconds, *(measure(game, policy) for _, measure, _ in MEASURES[path])]


def _tables(game: BoundRules, policy: Policy) -> list[Table]:
    rng = Random(0)
    players = [Learner(policy, seat, rng) for seat in range(1, game.seats + 1)]
    tables = [Table(players, rng) for _ in range(GAMES_ALONE)]
    for table in tables:
        game.winners(table)
    return tables


def _choices(game: BoundRules, policy: Policy) -> list[Choice]:
    return [each for table in _tables(game, policy) for each in choices_and_draws(table)[0]]
