"""From a path to text, and from text to a table, however an editor saved it."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import tomlkit
import tomlkit.items

from balance.base.errors import InputError
from balance.base.files import read_bytes
from balance.base.tables import TomlTable
from balance.base.text import GUESSED, decoded
from balance.base.validation import shown

MOST_KEY_PARTS = 100
_QUOTED = re.compile(r"""\"(?:[^"\\]|\\.)*+"|'[^']*+'""")
_BARE_CONDITION = re.compile(r'\s*\[targets\.([^"\]=]+=[^"\]]+)\]')
_DECIMAL_COMMA = re.compile(r"=\s*([-+]?\d+),(\d+)")


def read_text(path: Path) -> str:
    read = decoded(read_bytes(path, "an experiment file"))
    if read is None:
        raise InputError("not TOML: it is not text. Save it as UTF-8.")
    if read.encoding == GUESSED:
        line = re.split(r"[^\0-\x7f]", read.text)[0].count("\n") + 1
        raise InputError(f"line {line} is not UTF-8 text. Save the file as UTF-8.")
    return read.text


def read_table(text: str) -> TomlTable:
    text = _plain(text)
    try:
        return parsed(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}{_culprit(text, error)}") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("not valid TOML: a number is too long or a list too deep") from None


def has_table(text: str, name: str) -> bool:
    """Whether a table is itself written, even empty, and not just implied by those within it."""
    items = (item for key, item in tomlkit.parse(_plain(text)).body if key and key.key == name)
    return not all(
        isinstance(each, tomlkit.items.Table) and each.is_super_table() for each in items
    )


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parsed(text: str) -> dict[str, Any]:
    """The parser's memory grows with the square of a key's parts, so a huge key is refused."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") >= MOST_KEY_PARTS and _has_a_huge_key(line):
            raise InputError(f"line {number} has a key of more than {MOST_KEY_PARTS} parts")
    return tomllib.loads(text)


def _has_a_huge_key(line: str) -> bool:
    bare = _QUOTED.sub("", line).partition("#")[0]
    return any(part.count(".") >= MOST_KEY_PARTS for part in re.split("[=,]", bare))


def _culprit(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line at fault. A word processor's spaces and quotes look right, so those are named."""
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    if place is None:
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    letter = line[int(place[2]) - 1 :][:1]
    before, after = line[: int(place[2]) - 1], line[int(place[2]) - 1 :]
    if comma := _DECIMAL_COMMA.search(before + after[:20]):
        return f" in {shown(line)}. Write a decimal point: {comma[1]}.{comma[2]}"
    if point := re.match(r"([-+]?)(\.\d+)", after):
        return f" in {shown(line)}. Write a digit before the point: {point[1]}0{point[2]}"
    if percentage := after.startswith("%") and re.search(r"[\d.]+$", before):
        return f' in {shown(line)}. Put a percentage in quotes: "{percentage[0]}%"'
    if condition := _BARE_CONDITION.match(line):
        return f' in {shown(line)}. Put a condition in quotes: [targets."{condition[1]}"]'
    if word := _unquoted_word(before, after):
        return f' in {shown(line)}. Put a name or a word like that in quotes: "{word}"'
    if letter.isascii():
        return f" in {shown(line)}"
    name = unicodedata.name(letter, "unknown character").lower()
    return f" in {shown(line)}. Found there: {name}"


def _unquoted_word(before: str, after: str) -> str | None:
    """The word at fault, if it is a key with a letter beyond A to Z, or else a value."""
    start, end = re.search(r"[\w-]*$", before[-100:]), re.match(r"[\w-]*", after)
    word = start[0] + end[0] if start and end else ""
    is_value = before.rstrip().endswith(("=", "[", ",")) and "=" in before
    return word if after[:1].isalpha() and (is_value or not word.isascii()) else None
