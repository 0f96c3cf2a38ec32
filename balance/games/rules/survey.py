"""What only playing can tell: a game's options and cards, and whether its seats are one team."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from balance.base.errors import RunError
from balance.games.custom.playing import silenced
from balance.games.rules.mistakes import check_repeatable
from balance.games.rules.playing import Dealer, Played, Setup
from balance.players.rows import Row

MOST_GAMES, MOST_CHOICES = 300, 30_000  # whichever comes first
GAMES_PLAYED_TWICE = 12
MOST_NAMES, LONGEST_NAME = 60, 60


@dataclass(frozen=True)
class Survey:
    options: tuple[str, ...] = ()  # those that are text, in the order first seen
    cards: tuple[str, ...] = ()  # likewise, of those that a seat draws
    cooperative: bool = False
    choices_a_game: float = 0
    has_choices: bool = True  # between two options or more


def take_survey(setup: Setup) -> Survey:
    """Only a worker may call this."""
    with silenced():
        dealer = Dealer(setup, 0)
        games = _games(dealer)
        check_repeatable(dealer, range(min(len(games), GAMES_PLAYED_TWICE)))
        cooperative = dealer.rules.seats > 1 and _is_one_team(dealer, games)
    return Survey(
        _commonest(
            option for game in games for _, options, _ in game.choices for option in options
        ),
        _commonest(card for game in games for _, card in game.draws),
        cooperative=cooperative,
        has_choices=any(len(options) > 1 for game in games for _, options, _ in game.choices),
        choices_a_game=sum(len(game.choices) for game in games) / len(games),
    )


def _games(dealer: Dealer, lineup: Sequence[str] | None = None) -> list[Played]:
    games, choices = [], 0
    for index in range(MOST_GAMES):
        games.append(dealer.play(index, lineup))
        if (choices := choices + len(games[-1].choices)) >= MOST_CHOICES:
            break
    return games


def _is_one_team(dealer: Dealer, games: Sequence[Played]) -> bool:
    """Games that nobody wins do not tell, so where random players never win, strategies try."""
    seats = dealer.rules.seats
    if not any(each.result.winners for each in games):
        for name in dealer.setup.declaration.strategies:
            with suppress(RunError):  # a faulty strategy is told when it is asked to play
                games = [*games, *_games(dealer, [name] * seats)]
    sides = {len(each.result.winners) for each in games if not each.result.unfinished}
    return bool(sides) and sides <= {0, seats}


def _commonest(things: Iterable[Any]) -> tuple[str, ...]:
    """Every row of a sheet, and the commonest other text."""
    names = Counter(each for each in things if isinstance(each, str))
    fit = Counter({name: times for name, times in names.items() if can_name_a_metric(name)})
    rows = {name for name in names if isinstance(name, Row)}
    kept = rows | set([name for name, _ in fit.most_common() if name not in rows][:MOST_NAMES])
    return tuple(str(name) for name in names if name in kept)


def can_name_a_metric(name: str) -> bool:
    return name.isprintable() and name.strip() not in ("", "*") and len(name) <= LONGEST_NAME
