"""What the learner has learnt, and the odds that it gives each option."""

from array import array
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from balance.players.learner.features import Cache, Menus, Reader, Situation, Vocabulary


@dataclass(frozen=True)
class Policy:
    """How every seat plays one design."""

    vocabulary: Vocabulary
    weights: bytes  # the network's matrix

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.vocabulary, self.weights)  # without the caches

    @cached_property
    def odds(self) -> Cache:
        """The different options' places and running odds, by seat and then situation."""
        import numpy as np

        from balance.players.learner import network

        weights = np.frombuffer(self.weights, np.float32).reshape(len(self.vocabulary), -1)
        layers, menus, room = network.scratch_space(), Menus(self.vocabulary), Cache(np.empty)

        def of_seat(seat: int) -> Cache:
            reader = Reader(self.vocabulary, seat)

            def of_situation(situation: Situation) -> tuple[list[int], list[float]]:
                places, parts = menus[situation[0]]
                choice, chances = array("i", reader.features(situation) + parts), room[len(places)]
                network.chances_of(weights, layers, choice, chances)
                return places, list(accumulate(chances.tolist()))

            return Cache(of_situation)

        return Cache(of_seat)
