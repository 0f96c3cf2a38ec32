"""Telling from a script's source whether it can open a file without Python's knowing."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from balance.workers.loaded_scripts import LoadedScript

# Libraries that open their files through Python, or none at all.
HEARD = {"balance", "numpy", "pandas", "scipy", *sys.stdlib_module_names} - {
    *("asyncio", "concurrent", "multiprocessing", "subprocess", "threading"),
    *("ctypes", "dbm", "importlib", "shelve", "sqlite3", "tkinter"),
}
# A game that asks which files there are would go on quietly without one that a copy lacks.
ASKING = {"exists", "glob", "iglob", "is_file", "isfile", "iterdir", "listdir", "rglob", "scandir"}


def look_over(loaded: LoadedScript) -> None:
    """Bring `reads_unheard` up to date after a call, and note the files named in full."""
    scans = [_scanned(source) for source in sources(loaded)]
    libraries = {name for scan in scans for name in scan.packages} - HEARD - loaded.module_names
    if libraries & sys.modules.keys() or loaded.starts_programs or any(each.asks for each in scans):
        loaded.reads_unheard = True
        for name in filter(None, map(loaded.name_of, _named_in_full(loaded))):
            loaded.note(name)


def _named_in_full(loaded: LoadedScript) -> Iterator[Path]:
    """The files that a script's full paths may lead to, which a replica would read as well."""
    texts = {text for source in sources(loaded) for text in _scanned(source).texts}
    starts = tuple(filter(None, map(os.path.basename, texts)))
    ends = tuple(each for each in starts if "." in each.rstrip("."))
    values = vars(loaded.module).values() if loaded.module else ()
    for text in texts | {str(each) for each in values if isinstance(each, str | Path)}:
        with suppress(OSError, ValueError, RuntimeError):  # most texts are no paths
            if not text.startswith(("/", "~", "\\")) and text[1:2] != ":":
                continue
            path = Path(text).expanduser()
            if text not in texts and path.is_relative_to(loaded.folder):  # it came from `__file__`
                continue
            if path.is_file():
                yield path
            elif path.is_absolute():  # a folder, or the start of a name
                files = (path if path.is_dir() else path.parent).iterdir()
                yield from (
                    at for at in files if at.name.startswith(starts) and at.name.endswith(ends)
                )


def sources(loaded: LoadedScript) -> list[str]:
    """The text of a script and of the modules that it has imported from beside it."""
    modules = [name for name in loaded.seen if name.endswith(".py")]
    return [
        loaded.source,
        *(_module_text(loaded.folder / name, loaded.seen[name]) for name in modules),
    ]


@cache
def _module_text(path: Path, _digest: str) -> str:
    with suppress(OSError):
        return path.read_text("utf-8-sig", "replace")
    return ""


class _Scan(NamedTuple):
    packages: set[str]  # that some Python imports
    texts: set[str]
    asks: bool  # which files there are


@cache
def _scanned(source: str) -> _Scan:
    imported, texts, names = set[str](), set[str](), set[str]()
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                imported.update(each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                imported.add(node.module)
                names.update(each.name for each in node.names)
            elif isinstance(node, ast.Attribute):
                names.add(node.attr)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts.add(node.value)
    return _Scan({name.partition(".")[0] for name in imported}, texts, bool(names & ASKING))
