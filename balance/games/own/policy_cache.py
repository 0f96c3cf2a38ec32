"""Policies that are kept between commands, in the user's cache folder.

An entry is named for all that its job depends on, and lists the files that the rules had read. One
that is damaged or out of date, or that cannot be written, only costs the time of doing the job.
"""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_dir

from balance.base.errors import BalanceError
from balance.base.files import write_whole
from balance.workers.opened_files import digest_on_disk

MOST_BYTES = 500_000_000
DIGEST_BYTES = 32
PACKAGE = Path(__file__).parents[2]


class Prepared(NamedTuple):
    """A job's result."""

    value: Any
    files: Mapping[str, str] | None  # their digests; None if it rests on more than can be known


def load(job: str, folder: Path) -> bytes | None:
    """The pickled result, if the files in the game's folder are still as they were."""
    path = _path_of(job)
    with suppress(Exception):  # a damaged pickle can raise anything
        data = path.read_bytes()
        seal, data = data[:DIGEST_BYTES], data[DIGEST_BYTES:]
        if seal == _seal(path, data):
            files = _PlainValues(io.BytesIO(data)).load().files
            if all(digest_on_disk(folder / name) == files[name] for name in files):
                with suppress(OSError):
                    path.touch()
                return data
    return None


def save(job: str, result: Prepared) -> None:
    """Store a result, and drop the least recently used to make room."""
    path, data, room = _path_of(job), pickle.dumps(result), MOST_BYTES
    with suppress(BalanceError, OSError):
        write_whole(path, _seal(path, data) + data, force=True)
        entries = [(each.stat(), each) for each in path.parent.glob("*.policy")]
        for facts, each in sorted(entries, key=lambda each: -each[0].st_mtime):
            if (room := room - facts.st_size) < 0:
                each.unlink()


def _path_of(job: str) -> Path:
    folder = os.environ.get("BALANCE_CACHE_DIR") or user_cache_dir("balance", False)
    name = hashlib.blake2b(job.encode() + _code(), digest_size=16).hexdigest()
    return Path(folder, "policies", f"{name}.policy")


def _seal(path: Path, data: bytes) -> bytes:
    return hashlib.blake2b(path.name.encode() + data, digest_size=DIGEST_BYTES).digest()


@cache
def _code() -> bytes:
    libraries = [version(name) for name in ("numba", "numpy", "pandas", "scipy")]
    digest = hashlib.blake2b(repr((sys.version, libraries)).encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


class _PlainValues(pickle.Unpickler):
    """Makes numbers, text and the players' own records, so that no entry can run a program."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith(("balance.players.", __name__)) and name.isidentifier():
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(name)
