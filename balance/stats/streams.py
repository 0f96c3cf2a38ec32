"""Named streams of games. A game depends only on its stream and its index in it."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Purpose(StrEnum):
    """Each purpose has games of its own, so no figure rests on games that chose its design."""

    SIMULATION = "simulation"
    SEARCH = "search"
    CONFIRMATION = "confirmation"


@dataclass(frozen=True)
class Stream:
    seed: int
    purpose: Purpose = Purpose.SIMULATION
    start: Any = None  # the design from which a search began, on whose learners its trials' build

    @property
    def key(self) -> int:
        """64 well-mixed bits, so that neighbouring seeds share nothing."""
        name = f"{self.purpose}:{self.seed}".encode()
        return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), "little")
