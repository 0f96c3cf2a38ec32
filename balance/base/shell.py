"""Commands that we print, quoted so that the user can paste them into this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

BARE_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")


def command_line(words: Iterable[object]) -> str:
    """Words quoted for the shell. On Windows, cmd and PowerShell both read the line."""
    quoted = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quoted(str(word)) for word in words)


def set_option(key: str, toml: str) -> list[str]:
    """Windows PowerShell drops a double quote inside a word, so there text is in single ones."""
    if sys.platform == "win32" and not re.search(r"['\\]", toml):
        toml = toml.replace('"', "'")
    return ["--set", f"{key}={toml}"]


def _for_windows(word: str) -> str:
    """Double quotes are all that the two shells share. A backslash before one is doubled."""
    if BARE_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
