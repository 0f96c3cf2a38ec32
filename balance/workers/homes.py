"""A script's own folder, as a worker sees it: its modules, and the files that it opens there.

A script runs where it lies. On a machine that lacks it, or has other files there, it runs in a
copy. An audit hook (PEP 578) hears of every file that is opened, by whichever library.
"""

import ast
import os
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import source_from_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, TypeVar

from balance.workers import kept
from balance.workers.belongings import (
    COPY_ENDING,
    Digests,
    Files,
    changed_in_play,
    digest,
    digest_on_disk,
)
from balance.workers.importing import FreshLoader, find_module, own_paths, user_is_calling

Result = TypeVar("Result")

READS = frozenset({"open", "sqlite3.connect"})
PATH_EVENTS = READS | {"os.mkdir", "os.remove", "os.rename"}
WRITING = os.O_WRONLY | os.O_APPEND | os.O_TRUNC | os.O_CREAT
INSTALLED = frozenset({"site-packages", "dist-packages"})
# These may well be somewhere under the script's folder, as they are under a home folder.
LIBRARIES = (Path(os.__file__).parent, Path(__file__).parents[1])


@dataclass(frozen=True)
class Errand:
    """What comes with a call to a worker."""

    command: str | None = None  # that of the `Belongings` which will hear the report
    sent: Mapping[Path, Files] = field(default_factory=dict)  # by script, to another machine


class Home:
    """Only one is entered at a time, since two scripts may each have a module called `cards`."""

    def __init__(self, working: Path, path: str, source: str, files: Files) -> None:
        self.location, self.errand = working / path, _worker.errand
        self.script = self.location
        self.module: ModuleType | None = None  # the script's, once it has run
        self.seen: dict[str, str] = {}  # the digest of each file, when it was first read
        self.read_lately: set[str] = set()
        self.modules: dict[str, ModuleType] = {}  # while it is not entered
        self.module_names: set[str] = set()
        self.search_path = list(_worker.search_path)
        self._shown, self._written = Path(path).parent, set[str]()
        sent = self.errand.sent.get(self.location, {})
        if not self.script.is_file() or not self._holds({n: digest(sent[n]) for n in sent}):
            self._move_to_a_copy({**sent, **files, self.script.name: source.encode()})
        own = self.script.parent
        self._spellings = Path(os.path.normpath(own)), own.resolve()
        self._listed = {own: _last_changed(own)}
        self.working = working if working.is_dir() else _worker.first_folder
        self._start = str(_starting_folder(source, self.script, self.working))

    def suits(self, errand: Errand) -> bool:
        """Within a command, what was loaded stays. Without one, an edit takes effect at once."""
        sent, before = (each.sent.get(self.location, {}).keys() for each in (errand, self.errand))
        if errand.command or self.errand.command:
            return errand.command == self.errand.command and sent == before
        listed = self._listed
        return self._holds(self.seen) and all(_last_changed(at) == listed[at] for at in listed)

    def enter(self) -> None:
        if (last := _worker.home) is not self:
            if last:
                names = last.module_names & sys.modules.keys()
                last.modules = {name: sys.modules.pop(name) for name in names}
                last.search_path = sys.path
            sys.modules.update(self.modules)
            sys.path, _worker.home = self.search_path, self
            kept.forget()  # equal scripts may have read different files
        if _worker.folder != self._start:  # a Pit player comes here for every move
            _worker.go_to(self._start)

    def find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """None leaves a module that is not the script's own to Python."""
        spec = find_module(name, path, self.script)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        inner = next((self._inner(Path(each)) for each in places if each), None)
        if not spec or inner is None:
            return None
        self.module_names.add(name)
        if spec.origin:
            self._note(inner)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = FreshLoader(name, spec.origin)
                own_paths[spec.origin] = str(self._shown / inner)
        return spec

    def hear(self, path: Path, *, reading: bool) -> None:
        """Just before a file is opened. A relative path is tried beside the script first."""
        if not path.is_absolute():
            is_beside = reading and os.path.lexists(self.script.parent / path)
            _worker.go_to(str(base := self.script.parent if is_beside else self.working))
            path = base / path
        if path.parent.name == "__pycache__":  # of a module that was loaded by its path
            with suppress(ValueError):
                path = Path(source_from_cache(path))
        if (name := self._inner(path)) is None:
            return
        if reading:
            self._note(name)
        else:  # a log or a cache is no part of the game
            self._written.add(name)
            self.seen.pop(name, None)

    def check_unchanged(self) -> None:
        for name in self.read_lately & self.seen.keys():
            if not self._holds({name: self.seen[name]}):
                raise changed_in_play(self.location.parent / name)

    def _note(self, name: str) -> None:
        path = self.script.parent / name
        self.read_lately.add(name)
        is_known = name in self.seen or name in self._written or name == self.script.name
        if not is_known and path.is_file() and (found := _worker.unheard(digest_on_disk, path)):
            self.seen[name] = found
            self._listed.setdefault(path.parent, _last_changed(path.parent))

    def _inner(self, path: Path) -> str | None:
        """Its name from the script's folder, if it is the user's own."""
        path = Path(os.path.normpath(path))
        for own in filter(path.is_relative_to, self._spellings):
            inner = path.relative_to(own)
            libraries = (each for each in LIBRARIES if not own.is_relative_to(each))
            if INSTALLED.isdisjoint(inner.parts) and not any(map(path.is_relative_to, libraries)):
                return inner.as_posix()
        return None

    def _holds(self, digests: Digests) -> bool:
        return all(digest_on_disk(self.script.parent / n) == digests[n] for n in digests)

    def _move_to_a_copy(self, files: Files) -> None:
        self._copy = TemporaryDirectory(COPY_ENDING, "balance-", ignore_cleanup_errors=True)
        self.script = Path(self._copy.name, self.script.name)
        for name, data in files.items():
            (self.script.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (self.script.parent / name).write_bytes(data)


class _Worker:
    """This process's homes. It is also the import system's finder, and the audit hook."""

    def __init__(self) -> None:
        self.errand = Errand()
        self.home: Home | None = None
        self.homes: dict[Hashable, Home] = {}
        self.visited: dict[Hashable, Home] = {}  # during this call
        self.search_path, self.first_folder = sys.path, Path()
        self.is_listening = False
        self.folder = ""

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        return self.home.find(name, path) if self.home else None

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        is_path = isinstance(details[0], str | bytes | os.PathLike)
        if is_path and self.home and self.is_listening and user_is_calling():
            writes = event not in READS or (event == "open" and details[2] & WRITING)
            self.home.hear(Path(os.fsdecode(details[0])), reading=not writes)

    def unheard(self, read: Callable[[Path], Result], path: Path) -> Result:
        before, self.is_listening = self.is_listening, False
        try:
            return read(path)
        finally:
            self.is_listening = before

    def go_to(self, folder: str) -> None:
        if self.is_listening and folder != self.folder:
            self.folder = folder
            with suppress(OSError):  # it has been deleted, and the game will hear of that
                os.chdir(folder)


_worker = _Worker()


def start_listening() -> None:
    """For good: a hook cannot be removed, so only a process of our own may call this."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event in PATH_EVENTS:
            _worker.hear(event, details)

    _worker.is_listening = True
    _worker.search_path, _worker.first_folder = list(sys.path), Path.cwd()
    sys.addaudithook(hook)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _worker)


def home_of(key: Hashable, make: Callable[[], Home]) -> Home:
    if key not in _worker.visited:
        if key not in _worker.homes or not _worker.homes[key].suits(_worker.errand):
            PathFinder.invalidate_caches()
            _worker.homes[key] = make()
        _worker.visited[key] = _worker.homes[key]
    return _worker.visited[key]


def forget_modules() -> None:
    """Each file is run afresh when it is next needed."""
    _worker.homes.clear()
    _worker.visited.clear()


def reporting(
    errand: Errand, work: Callable[..., Result], *arguments: Any
) -> tuple[Result, dict[Path, Digests]]:
    """With the files that each script in it has read, since it was loaded."""
    _worker.errand, _worker.folder = errand, ""  # a game may have changed folder by itself
    try:
        result = work(*arguments)
        for home in _worker.visited.values():
            home.check_unchanged()
        return result, {home.location: home.seen for home in _worker.visited.values()}
    finally:
        while _worker.visited:
            _, home = _worker.visited.popitem()
            home.read_lately.clear()
            _worker.go_to(str(home.working))  # Windows cannot move a folder that a process is in


def _starting_folder(source: str, script: Path, working: Path) -> Path:
    """Where relative paths start for `exists`, `glob` and others that a hook cannot steer.

    It is the first folder that holds something which the script names, such as "*.csv".
    """
    texts = (each.value for each in ast.walk(ast.parse(source)) if isinstance(each, ast.Constant))
    names = {each.removeprefix("./").partition("/")[0] for each in texts if isinstance(each, str)}
    patterns = [name for name in names if "*." in name]
    for folder in script.parent, working:
        with suppress(OSError):
            for name in {each.name for each in folder.iterdir()} - {script.name}:
                if name in names or any(fnmatchcase(name, each) for each in patterns):
                    return folder
    return script.parent if script.parent.name.endswith(COPY_ENDING) else working


def _last_changed(folder: Path) -> int | None:
    with suppress(OSError):
        return folder.stat().st_mtime_ns
    return None
