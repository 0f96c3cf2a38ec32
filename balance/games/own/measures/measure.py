"""A measure: some metrics, what a tally keeps for them, and their charts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from balance.base.errors import InputError
from balance.games.own.dealing import Dealer, Played
from balance.games.own.file.declaration import Declaration
from balance.games.own.file.design import OwnDesign
from balance.games.own.lineup import kinds_in, lineup_of
from balance.games.own.setup import Setup
from balance.games.own.survey import MOST_NAMES, Survey
from balance.model.views import View
from balance.players.kinds import PlayerKind
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName, covers
from balance.stats.tally import Tally
from balance.workers.kept import Job

Estimates = Mapping[str, Estimate]

# Families of metrics whose members, or whose very presence, only a survey can tell.
OF_OPTIONS, OF_CARDS = {"pick_rate", "ban_cost"}, {"holder_win_rate"}
OF_RIVALS, OF_A_TEAM = {"seat_gap", "seat_win_rate"}, {"won_rate", "lost_rate"}


@dataclass(frozen=True)
class Subject:
    """One design, with all that decides which metrics it has."""

    declaration: Declaration
    design: OwnDesign
    asked: tuple[str, ...]  # metrics and families, by name
    survey: Survey | None

    @property
    def seats(self) -> int:
        return int(self.design["players"])

    @cached_property
    def kinds(self) -> Mapping[str, PlayerKind]:
        """The kinds of player in its lineup."""
        players = self.declaration.players
        return kinds_in(lineup_of(self.design), players) if players else {}

    @cached_property
    def factions(self) -> list[str]:
        return self.declaration.faction_names

    @cached_property
    def known(self) -> Survey:
        """The survey. Before there is one, the members that were asked for are taken on trust."""
        options, cards = self.asked_members(OF_OPTIONS), self.asked_members(OF_CARDS)
        return self.survey or Survey(options, (), cards, has_choices=True)

    @cached_property
    def cooperative(self) -> bool:
        """Whether its seats are one team. Where the games leave that open, the targets tell."""
        known, of_rivals = self.known, self.asks_about(OF_RIVALS)
        if self.seats == 1 or known.has_losers:
            return self.seats == 1 and self.declaration.has_rules
        if known.has_shared_wins and (known.has_no_winner or not of_rivals):
            return True
        return bool(self.survey) and self.asks_about(OF_A_TEAM) and not of_rivals

    @cached_property
    def options(self) -> tuple[str, ...]:
        """The options that get metrics. Numbers are often many, so they do only for a target."""
        numbers = self.known.numbers if self.asks_about(OF_OPTIONS) else ()
        return self._measured(self.known.options + numbers, OF_OPTIONS, "options")

    @cached_property
    def cards(self) -> tuple[str, ...]:
        return self._measured(self.known.cards, OF_CARDS, "cards")

    def is_asked(self, metric: str) -> bool:
        return any(covers(name, metric) for name in self.asked)

    def asks_about(self, families: Collection[str]) -> bool:
        return any(MetricName(name).family in families for name in self.asked)

    def asked_members(self, families: Collection[str]) -> tuple[str, ...]:
        names = (name for name in map(MetricName, self.asked) if name.family in families)
        return tuple(dict.fromkeys(name.member for name in names if name.member))

    def _measured(self, names: Iterable[str], families: set[str], kind: str) -> tuple[str, ...]:
        names, asked = tuple(dict.fromkeys(names)), self.asked_members(families)
        if len(names) > MOST_NAMES and "*" in asked:
            raise too_many(kind)
        return names if len(names) <= MOST_NAMES else asked


class Measure:
    """A subclass in `MEASURES` reaches every command, the search and the report."""

    counts_chosen_pairings = False  # games of pairings in doubt would skew any other measure

    def applies(self, subject: Subject) -> bool:
        return True

    def metrics(self, subject: Subject) -> Sequence[Metric]:
        raise NotImplementedError

    def players(self, subject: Subject) -> Iterable[str]:
        """The players that it seats in games of its own, besides the design's."""
        return ()

    def jobs(self, subject: Subject, setup: Setup) -> Sequence[Job]:
        """Slow work of its own, whose results it asks `kept` for."""
        return ()

    def read(self, subject: Subject, games: Sequence[Played], dealer: Dealer) -> Sequence[Any]:
        """What it needs of each game of a batch. It may play more on the same deals."""
        return games

    def parts(self, subject: Subject, readings: Sequence[Any]) -> Mapping[str, Any]:
        """Its parts of the tally of some of those games. Each part needs only `+`."""
        raise NotImplementedError

    def charts(self, subject: Subject, tally: Tally, estimates: Estimates) -> Iterable[View]:
        return ()


def too_many(kind: str) -> InputError:
    return InputError(
        f"the games have more than {MOST_NAMES:,} different {kind}, too many to measure each. Put "
        'what varies in a tuple, such as ("bid", 3): its numbers are left out of its name'
    )
