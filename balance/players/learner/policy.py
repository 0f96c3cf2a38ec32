"""What the learner has learnt, and how it plays by that."""

from array import array
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any

from balance.players.learner.features import Cache, Menus, Reader, Rows, Situation, Vocabulary
from balance.players.learner.memory import Memory, Recall
from balance.players.plans.plan import Plan, Planner
from balance.players.simple import Strategy
from balance.table.log import Seen
from balance.table.table import Option, Player, Rules, SeatView

LEAST_BY_DEFAULT, MOST_BY_DEFAULT = 60_000, 500_000  # choices in a training

Odds = tuple[list[int], list[float]]  # the different options' places, and their running chances


@dataclass(frozen=True, eq=False)
class Network:
    vocabulary: Vocabulary
    weights: bytes  # its matrix
    reads_log: bool
    training: int  # the choices in a whole training for its game
    is_tactical: bool = False  # see `training`

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, tuple(getattr(self, each.name) for each in fields(self))  # no caches

    @property
    def has_choices(self) -> bool:
        return bool(self.vocabulary.rows)

    @cached_property
    def seats(self) -> Cache:
        return Cache(lambda seat: _Outlook(self, seat))


class _Outlook:
    """A network's odds for one seat."""

    def __init__(self, trained: Network, seat: int) -> None:
        import numpy as np

        from balance.players.learner import network  # numba is slow to import

        vocabulary = trained.vocabulary
        self._weights = np.frombuffer(trained.weights, np.float32).reshape(len(vocabulary), -1)
        self._layers, self._chances_of = network.scratch_space(), network.chances_of
        self._menus, self._room = Menus(vocabulary), Cache(np.empty)
        self.reader, self.usual_odds = Reader(vocabulary, seat), Cache(self.odds)
        self.recall = Recall(self.reader, seat)

    def odds(self, situation: Situation, remembered: Rows = b"") -> Odds:
        places, parts = self._menus[situation[0]]
        choice = array("i", self.reader.features(situation) + remembered + parts)
        chances = self._room[len(places)]
        self._chances_of(self._weights, self._layers, choice, chances)
        return places, list(accumulate(chances.tolist()))


class NetworkPlayer:
    """Takes each option as often as its network says, since a predictable player is exploited."""

    __slots__ = ("_memory", "_outlook", "_random")

    def __init__(self, network: Network, seat: int, seats: int, rng: Random, seen: Seen) -> None:
        self._outlook, self._random = network.seats[seat], rng.random
        self._memory = Memory(self._outlook.recall, seats, seen) if network.reads_log else None

    def odds(self, options: Sequence[Option], view: SeatView) -> Odds:
        outlook = self._outlook
        situation = outlook.reader.situation(options, view)
        if self._memory:
            return outlook.odds(situation, self._memory.features())  # type: ignore[no-any-return]
        return outlook.usual_odds[situation]  # type: ignore[no-any-return]

    def choose(self, options: Sequence[Option], view: SeatView) -> Option:
        places, odds = self.odds(options, view)
        return options[places[bisect(odds, self._random() * odds[-1])]]


@dataclass(frozen=True)
class Policy:
    """How every seat plays one design: by a strategy, or by a plan, and else by the network."""

    network: Network = field(repr=False)
    plan: Plan | None = None
    strategy: str | None = None
    best_plan: Plan | None = None  # the strongest that was found, which challenges it

    @property
    def is_a_network(self) -> bool:
        return not (self.plan or self.strategy)

    @property
    def by_its_best_plan(self) -> "Policy":
        return self.following(self.best_plan) if self.best_plan else self

    def following(self, plan: Plan) -> "Policy":
        return Policy(self.network, plan)

    @property
    def reads_log(self) -> bool:
        return self.network.reads_log

    def take_seat(self, rules: Rules, seat: int, rng: Random, seen: Seen) -> Player:
        if self.strategy:
            return Strategy(rules.strategies[self.strategy], rng)
        player = NetworkPlayer(self.network, seat, rules.seats, rng, seen)
        return Planner(self.plan, player) if self.plan else player
