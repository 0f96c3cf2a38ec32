"""The errors that a user sees as one message, never as a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_NAMES_LISTED = 30


class BalanceError(Exception):
    """Anything that `balance` can explain in a message."""


class InputError(BalanceError, ValueError):
    """A file, option or argument is wrong. The command line exits with 2."""

    def __init__(self, problem: str, key: str | None = None, source: str | None = None) -> None:
        super().__init__(problem, key, source)
        self.problem = problem
        self.key = key
        self.source = source

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.key, self.problem) if part)


class RunError(BalanceError):
    """The input was sound but the work failed. The command line exits with 1."""


class UnplayableError(RunError):
    """The designer's own code failed in a game. Another design of it may well be playable."""


class ClusterError(RunError):
    """The cluster failed, not the game: the same work can succeed on a sound one."""


class TimeUp(RunError):  # noqa: N818
    """The time that the user allowed has passed."""

    def __init__(self, message: str = "the time allowed is up.") -> None:
        super().__init__(message)


class RulesError(Exception):
    """A designer's rules misused the table. It is told with their line, and says the remedy."""


def unknown(kind: str, name: str, valid: Iterable[str], key: str | None = None) -> InputError:
    """The error for a name that does not exist, with the nearest spelling and the valid names."""
    names = list(valid)
    by_folded = {candidate.casefold(): candidate for candidate in names}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    problem = f'unknown {kind} "{name}".'
    if nearest:
        problem += f' Did you mean "{by_folded[nearest[0]]}"?'
    if names:
        more = ", …" if len(names) > MOST_NAMES_LISTED else "."
        problem += f" Choose from: {', '.join(names[:MOST_NAMES_LISTED])}{more}"
    return InputError(problem, key)


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Name the file or option behind any input error that does not name one yet."""
    try:
        yield
    except InputError as error:
        error.source = error.source or source
        raise
