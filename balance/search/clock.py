"""Sharing out the time that a search is allowed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from balance.base.errors import TimeUp
from balance.search.problem import Problem

GRACE = 2.0  # the fewest seconds for each step without which there is nothing to report


@dataclass
class Clock:
    """Shares out the time allowed, and lists the work that it cut short."""

    deadline: float | None
    unfinished: list[str] = field(default_factory=list)

    def seconds(self, share: float) -> float | None:
        return None if self.deadline is None else share * max(0, self.deadline - time.monotonic())

    def giving(self, problem: Problem, share: float, at_least: float = 0) -> Problem:
        seconds = self.seconds(share)
        end = None if seconds is None else time.monotonic() + max(seconds, at_least)
        return replace(problem, simulator=replace(problem.simulator, deadline=end))

    def cut_short(self, work: str) -> None:
        if work not in self.unfinished:
            self.unfinished.append(work)

    @contextmanager
    def doing(self, work: str) -> Iterator[None]:
        try:
            yield
        except TimeUp:
            self.cut_short(work)
