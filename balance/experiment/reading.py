"""From a path to text, and from text to a table, however an editor saved it."""

import codecs
import re
import tomllib
import unicodedata
from pathlib import Path

from balance.base.errors import InputError
from balance.base.files import read_bytes
from balance.base.tables import Table
from balance.base.validation import shown


def read_text(path: Path) -> str:
    data = read_bytes(path, "an experiment file")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text. Save the file as UTF-8.") from None


def read_table(text: str) -> Table:
    if "\0" in text:
        raise InputError("not TOML: it is binary, or UTF-16 with no mark. Save it as UTF-8 text.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}{_culprit(text, error)}") from None
    except (ValueError, RecursionError):
        raise InputError("not valid TOML: a number is too long or a list too deep") from None


def _culprit(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line at fault. A word processor's spaces and quotes look right, so those are named."""
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    if place is None:
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    letter = line[int(place[2]) - 1 :][:1]
    if letter.isascii():
        return f" in {shown(line)}"
    name = unicodedata.name(letter, "unknown character").lower()
    return f" in {shown(line)}. Found there: {name}"
