"""How long work tells its caller where it is."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of `task` are finished. A new task ends the one before."""


def silent(task: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


def part_of(whole: Progress, number: int, parts: int) -> Progress:
    """Progress through one of several equal parts, counted from 0, told as that of the whole."""
    return lambda task, done, total: whole(task, number * total + done, parts * total)
