"""Results go to standard output; everything else goes to standard error."""

import io
import json
import logging
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.base.words import printable

if TYPE_CHECKING:
    from rich.console import Console

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    from balance.report.printing import TrimLines

    plain = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    plain.push_render_hook(TrimLines())
    return plain


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    tell(f"Warning: {message}")


def print_json(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, indent=2, allow_nan=False))


def deliver(text: str, out: Path | None, *, force: bool) -> None:
    """A file's text, to `out` or else to standard output: the same bytes, but on a terminal."""
    from balance.base.files import write_whole

    if out is None:
        if sys.stdout.isatty():
            text = re.sub(r"[^\t\r\n]+", lambda found: printable(found[0]), text)
        sys.stdout.buffer.write(text.encode())
    else:
        write_whole(out, text, force=force)
        tell(f"Wrote {out}")


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say = warn if record.levelno >= logging.WARNING else tell
        say(record.getMessage())


@contextmanager
def messages() -> Iterator[None]:
    """Show the package's log, and survive a terminal that lacks a character."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    log, handler = logging.getLogger("balance"), _Teller()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
