"""What only playing can tell: a game's options and cards, and whether its seats are one team."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from balance.base.errors import RunError
from balance.games.own.dealing import Dealer, Played
from balance.games.own.deck_building import IllegalDeckError
from balance.games.own.mistakes import check_repeatable
from balance.games.own.results import silenced
from balance.games.own.setup import Setup
from balance.table.names import TEXT, Wordless, name_of

MOST_GAMES, MOST_CHOICES = 300, 30_000  # whichever comes first
FEWEST_GAMES = 5  # for each player, however long they are
GAMES_PLAYED_TWICE = 12
TRAINING = 4_000  # choices. What a fully trained learner meets is added when it plays
MOST_NAMES = 2_000  # of options, and of cards


@dataclass(frozen=True)
class Survey:
    """What some games have shown. Every tally has one, since more games may show more."""

    options: tuple[str, ...] = ()  # in the order first seen; a list that is too long is cut short
    numbers: tuple[str, ...] = ()  # likewise, the options that have no text
    cards: tuple[str, ...] = ()  # likewise, those that a seat draws
    has_choices: bool = False  # between two options or more
    has_losers: bool = False  # some seats won a game, and others did not
    has_shared_wins: bool = False  # all seats won a game
    has_no_winner: bool = False  # nobody won a finished game
    sources: tuple[str, ...] = ()  # of the scores in the standings
    has_standings: bool = False
    has_dropouts: bool = False  # some standings left a seat out

    @classmethod
    def of(cls, games: Sequence[Played], seats: int, *, with_names: bool = True) -> Self:
        named = games if with_names else ()
        # Equal options may differ in name, as an enum and its number do.
        menus = {(each, type(each[0])): each for game in named for _, each, _ in game.choices}
        names = _names(option for options in menus.values() for option in options)
        cards = _names(card for game in named for _, card in game.draws if isinstance(card, TEXT))
        ends = [game for game in games if not game.result.unfinished]
        standings = [each for game in games for each in game.standings]
        lasts = (game.standings[-1].sources.values() for game in games if game.standings)
        return cls(
            _distinct(name for name in names if not isinstance(name, Wordless)),
            _distinct(name for name in names if isinstance(name, Wordless)),
            _distinct(cards),
            any(len(options) > 1 for game in games for _, options, _ in game.choices),
            any(game.result.winners and not game.is_shared for game in ends),
            any(game.is_shared for game in ends),
            any(not game.result.winners and not game.is_shared for game in ends),
            _distinct(name for last in lasts for score in last for name in score),
            bool(standings),
            any(len(each.scores) < seats for each in standings),
        )

    @property
    def names(self) -> "Survey":
        """Its options and cards alone."""
        return Survey(self.options, self.numbers, self.cards)

    def __add__(self, later: Self) -> "Survey":
        return Survey(
            _distinct(self.options + later.options),
            _distinct(self.numbers + later.numbers),
            _distinct(self.cards + later.cards),
            self.has_choices or later.has_choices,
            self.has_losers or later.has_losers,
            self.has_shared_wins or later.has_shared_wins,
            self.has_no_winner or later.has_no_winner,
            _distinct(self.sources + later.sources),
            self.has_standings or later.has_standings,
            self.has_dropouts or later.has_dropouts,
        )


def take_survey(setup: Setup) -> Survey:
    """From random play, with the checks for a designer's mistakes. For workers."""
    with silenced():
        try:
            dealer = Dealer(setup, 0)
        except IllegalDeckError as error:
            raise error.as_bad_input() from None
        games = _games(dealer, range(MOST_GAMES), MOST_CHOICES)
        check_repeatable(dealer, range(min(len(games), GAMES_PLAYED_TWICE)))
    return Survey.of(games, dealer.rules.seats)


def survey_players(setup: Setup, players: Sequence[str]) -> Survey:
    """From a table of each. A faulty one is told when it is asked to play. For workers."""
    found = Survey()
    indices = [at for at in range(10 * MOST_GAMES) if setup.policy_number(at) == 0][:MOST_GAMES]
    brief = {"learner_training": min(setup.design["learner_training"] or TRAINING, TRAINING)}
    for name in players:
        with silenced(), suppress(RunError):
            dealer = Dealer(
                replace(setup, design=setup.design.changed({"lineup": name, **brief})), 0
            )
            games = _games(dealer, indices, MOST_CHOICES // len(players))
            found += Survey.of(games, dealer.rules.seats)
    return found


def _games(dealer: Dealer, indices: Iterable[int], most_choices: int) -> list[Played]:
    games, choices = list[Played](), 0
    for index in indices:
        games.append(dealer.play(index))
        choices += len(games[-1].choices)
        if choices >= most_choices and len(games) >= FEWEST_GAMES:
            break
    return games


def _names(things: Iterable[object]) -> list[str]:
    return list(dict.fromkeys(map(name_of, things)))


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, names)))[: MOST_NAMES + 1]
