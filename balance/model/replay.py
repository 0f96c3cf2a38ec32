"""One game, step by step. What a step is, a turn or a trade, is the game's own affair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from balance.model.views import View

NamedHands: TypeAlias = Sequence[Sequence[str]]  # for each seat its cards, top first

# The outcome of a game that went on too long to tell. A fact of the same name says where and why.
STOPPED = "stopped"


@dataclass(frozen=True)
class Story:
    design: Any  # as played: given hands bring their own deck and number of seats
    facts: Mapping[str, Any]  # for JSON; at least `outcome` and `winner`, counted from 1
    opening: Sequence[str]  # the deal, in sentences
    step: str  # what one entry of the log is: "turn"
    log: Mapping[str, Sequence[Any]]  # columns of JSON values; "text" tells each step in words
    ending: Sequence[str]  # the result, then what stood out
    views: Sequence[View] = ()
