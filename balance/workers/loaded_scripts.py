"""A script's own folder, as a worker sees it: its modules, and the files that it opens.

A script always runs in its own folder, or in a copy of it on a machine that has other files there.
An audit hook (PEP 578) hears of the files that Python opens; `replicas` finds the rest.
"""

import os
import sys
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import source_from_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from balance.workers import kept
from balance.workers.importing import FreshLoader, find_module, own_paths, user_is_calling
from balance.workers.opened_files import (
    Digests,
    Files,
    OpenedFiles,
    changed_in_play,
    digest,
    digest_on_disk,
)

READS = frozenset({"open", "sqlite3.connect"})
PATH_EVENTS = READS | {"os.mkdir", "os.remove", "os.rename"}
PROGRAM_EVENTS = frozenset(
    {"os.fork", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"}
)
WRITING = os.O_WRONLY | os.O_APPEND | os.O_TRUNC | os.O_CREAT
CLOCK_TICK = 0.02  # seconds by which a file's time may lag
INSTALLED = frozenset({"site-packages", "dist-packages"})
# No part of a game, though the first two may well lie under its folder.
SYSTEM = (Path(os.__file__).parent, Path(__file__).parents[1], Path("/proc"), Path("/sys"))


@dataclass(frozen=True)
class CallContext:
    """What comes with a call to a worker."""

    command: str | None = None  # that of the `OpenedFiles` which will hear the report
    calls: str = ""  # the same for calls that are made together
    known: Mapping[Path, Digests] = field(default_factory=dict)  # by script
    scratch: str | None = None  # a folder for replicas, if every file must be found
    sent: Mapping[Path, Files] = field(default_factory=dict)  # by script, to another machine

    @classmethod
    def of(cls, opened_files: OpenedFiles | None, calls: str = "") -> "CallContext":
        if not opened_files:
            return cls(calls=calls)
        return cls(opened_files.command, calls, dict(opened_files.digests), opened_files.scratch)


class LoadedScript:
    """One loading of a script, with the modules and files that it has read.

    A file's name is its path from the script's folder, or its full path if it lies outside.
    Only one loaded is entered at a time, since two scripts may each have a module called `cards`.
    """

    def __init__(
        self, working: Path, path: str, source: str, declared: Files, copy_of: Files | None = None
    ) -> None:
        self.working, self.path, self.source, self.declared = working, path, source, declared
        self.location, self.context = working / path, _worker.context
        self.script = Path(os.path.normpath(self.location))
        self.module: ModuleType | None = None  # the script's, once it has run
        self.seen: dict[str, str] = {}  # the digest of each file, when it was first read
        self.read_lately: set[str] = set()
        self.written: set[str] = set()
        self.starts_programs = False
        self.reads_unheard = False  # whether it may, through compiled code or another program
        self.replica: LoadedScript | None = None  # in which its calls are made again
        self.seconds_played = 0.0
        self._loaded = time.time() - CLOCK_TICK
        self.modules: dict[str, ModuleType] = {}  # while it is not entered
        self.module_names: set[str] = set()
        self.search_path = list(_worker.search_path)
        if not self.script.is_file():  # ".." may have followed a link
            self.script = self.location.resolve()
        sent, known = (
            self.context.sent.get(self.location),
            self.context.known.get(self.location, {}),
        )
        if copy_of is None and (not self.script.is_file() or (sent and not self._holds(known))):
            copy_of = sent or {}
        self.copy_of = copy_of
        if copy_of is not None:
            self._move_to_a_copy({**copy_of, **declared, self.location.name: source.encode()})
        self.folder = self.script.parent
        self._spellings = self.folder, self.folder.resolve()
        self._listed = {self.folder: _last_changed(self.folder)}

    def afresh(self, copy_of: Files | None = None) -> "LoadedScript":
        """The same script, not yet loaded: where it lies, or in a new folder with these files."""
        loaded = LoadedScript(self.working, self.path, self.source, self.declared, copy_of)
        for name in self.written if copy_of is not None else ():
            if not Path(name).is_absolute():
                (loaded.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return loaded

    def suits(self, context: CallContext) -> bool:
        """Whether this loading serves a call: for a whole command, or else until an edit."""
        sent, before = (each.sent.get(self.location, {}).keys() for each in (context, self.context))
        if context.command or self.context.command:
            return context.command == self.context.command and sent == before
        if self.reads_unheard:
            return context.calls == self.context.calls
        listed = self._listed
        return self._holds(self.seen) and all(_last_changed(at) == listed[at] for at in listed)

    def enter(self) -> None:
        if (last := _worker.loaded) is not self:
            if last:
                names = last.module_names & sys.modules.keys()
                last.modules = {name: sys.modules.pop(name) for name in names}
                last.search_path = sys.path
            sys.modules.update(self.modules)
            sys.path, _worker.loaded = self.search_path, self
            kept.forget()  # equal scripts may have read different files
        if _worker.folder is not self.folder:  # a Pit player comes here for every move
            _worker.go_to(self.folder)

    def find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """The spec of one of the user's own modules. None leaves any other to Python."""
        spec = find_module(name, path, self.script)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        own = next((self.name_of(Path(each)) for each in places if each), None)
        if not spec or own is None:
            return None
        is_installed = name.partition(".")[0] not in self.module_names and (
            path is not None or PathFinder.find_spec(name, _worker.search_path)
        )
        if Path(own).is_absolute() and is_installed:
            return None
        self.module_names.add(name)
        if spec.origin:
            self.note(own)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = FreshLoader(name, spec.origin)
                own_paths[spec.origin] = str(Path(self.path).parent / own)
        return spec

    def hear(self, path: Path, *, reading: bool) -> None:
        """Take note of a file that is about to be opened."""
        if path.parent.name == "__pycache__":  # of a module that was loaded by its path
            with suppress(ValueError):
                path = Path(source_from_cache(path))
        if (name := self.name_of(path)) is None:
            return
        if reading:
            self.note(name)
        else:  # a log or a cache is no part of the game
            self.written.add(name)
            self.seen.pop(name, None)

    def note(self, name: str) -> None:
        """Count a file as read during this call."""
        path = self.folder / name
        self.read_lately.add(name)
        if name in self.seen or name in self.written or name == self.script.name:
            return
        with _worker.not_listening():
            if not path.is_file():
                return
            if self.starts_programs and self._loaded < path.stat().st_mtime <= time.time():
                self.written.add(name)  # by the program, for the game to read
            elif found := digest_on_disk(path):
                self.seen[name] = digest(self.declared[name]) if name in self.declared else found
                self._listed.setdefault(path.parent, _last_changed(path.parent))

    def check_unchanged(self) -> None:
        for name in self.read_lately & self.seen.keys():
            is_gone = Path(name).is_absolute() and not Path(name).exists()  # a temporary file
            if is_gone:
                del self.seen[name]
            elif not self._holds({name: self.seen[name]}):
                raise changed_in_play(self.location.parent / name)

    def name_of(self, path: Path) -> str | None:
        """The name of one of the user's files. Those of Python and its libraries have none."""
        path = Path(os.path.normpath(path.absolute()))
        own = next(filter(path.is_relative_to, self._spellings), None)
        name = path.relative_to(own) if own else path
        system = (each for each in SYSTEM if not (own and own.is_relative_to(each)))
        if INSTALLED.isdisjoint(name.parts) and not any(map(path.is_relative_to, system)):
            return name.as_posix()
        return None

    def _holds(self, digests: Digests) -> bool:
        return all(digest_on_disk(self.script.parent / n) == digests[n] for n in digests)

    def _move_to_a_copy(self, files: Files) -> None:
        """Write the files at their full paths under a new root, so that ".." leads to them too."""
        scratch = self.context.scratch
        within = scratch if scratch and Path(scratch).is_dir() else None
        self._copy = TemporaryDirectory("", "balance-", within, ignore_cleanup_errors=True)
        own = self.script.parent
        for name, data in files.items():
            path = Path(self._copy.name, *(own / name).parts[1:])
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o700)  # it may be a program that the game runs
        self.script = Path(self._copy.name, *own.parts[1:], self.location.name)


class _Worker:
    """This process's scripts. It is also the import system's finder, and the audit hook."""

    def __init__(self) -> None:
        self.context = CallContext()
        self.loaded: LoadedScript | None = None
        self.scripts: dict[Hashable, LoadedScript] = {}
        self.visited: dict[Hashable, LoadedScript] = {}  # during this call
        self.search_path = sys.path
        self.is_listening = False
        self.folder: Path | None = None

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        return self.loaded.find(name, path) if self.loaded else None

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        if not (self.loaded and self.is_listening and user_is_calling()):
            return
        if event in PROGRAM_EVENTS:
            self.loaded.starts_programs = True
        elif isinstance(details[0], str | bytes | os.PathLike):
            writes = event not in READS or (event == "open" and details[2] & WRITING)
            self.loaded.hear(Path(os.fsdecode(details[0])), reading=not writes)

    @contextmanager
    def not_listening(self) -> Iterator[None]:
        before, self.is_listening = self.is_listening, False
        try:
            yield
        finally:
            self.is_listening = before

    def go_to(self, folder: Path) -> None:
        if self.is_listening:
            self.folder = folder
            os.chdir(folder)


_worker = _Worker()


def start_listening() -> None:
    """Install the audit hook. It cannot be removed, so only our own processes may call this."""
    events = PATH_EVENTS | PROGRAM_EVENTS

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event in events:
            _worker.hear(event, details)

    _worker.is_listening = True
    _worker.search_path = [str(Path(each).absolute()) for each in sys.path]
    sys.addaudithook(hook)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _worker)


def loaded_script(key: Hashable, make: Callable[[], LoadedScript]) -> LoadedScript:
    if key not in _worker.visited:
        if key not in _worker.scripts or not _worker.scripts[key].suits(_worker.context):
            PathFinder.invalidate_caches()
            _worker.scripts[key] = make()
        _worker.visited[key] = _worker.scripts[key]
    return _worker.visited[key]


def forget_modules() -> None:
    """Forget every script, so that each is run afresh when it is next needed."""
    _worker.scripts.clear()
    _worker.visited.clear()


@contextmanager
def visiting(context: CallContext, scripts: dict[Hashable, LoadedScript]) -> Iterator[None]:
    """Run a call in `scripts`. Any other script that runs is added to them."""
    _worker.context, _worker.visited, _worker.folder = context, scripts, None
    try:
        yield
    finally:
        _worker.visited = {}
        for loaded in scripts.values():  # Windows cannot move a folder that a process is in
            with suppress(OSError):
                _worker.go_to(loaded.working if loaded.working.is_dir() else Path.home())


def _last_changed(folder: Path) -> int | None:
    with suppress(OSError):
        return folder.stat().st_mtime_ns
    return None
