"""Users' Python files. They travel as source, and run only in worker processes."""

import ast
import hashlib
import linecache
import re
import sys
import tokenize
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Protocol, cast, runtime_checkable

from balance.base.errors import BalanceError, InputError, RulesError, RunError, UnplayableError
from balance.base.shell import command_line, set_option
from balance.base.tables import TomlTable, toml_value
from balance.stats.streams import Purpose, Stream
from balance.workers.importing import own_paths
from balance.workers.loaded_scripts import LoadedScript, loaded_script
from balance.workers.opened_files import Files, OpenedFiles, inner_name, read_beside

MOST_BYTES = 2_000_000
AFTER_OTHERS = (
    "it happens only after earlier games. Keep nothing from one game to the next: work on a copy "
    "of a shared list"
)
ENCODING_LINE = re.compile(r"(coding[:=][ \t]*)[-\w.]+")


class NotFoundError(RunError):
    """The user's code wanted a file or a module that is not there."""


@dataclass(frozen=True)
class Script:
    """A user's Python file. A copy equals the original, wherever it lies."""

    name: str  # "mine.py"
    source: str = field(repr=False)
    path: str = field(compare=False)  # from the working folder
    folder: Path = field(default_factory=Path.cwd, compare=False)  # which a worker may not share
    files: Files = field(default_factory=dict, repr=False, hash=False)  # those that it declares

    @classmethod
    def read(cls, path: str, key: str | None = None) -> "Script":
        """Read a file and check its syntax, running nothing."""
        try:
            if not Path(path).is_file():
                raise InputError(f"there is no file {path}", key)
            if Path(path).stat().st_size > MOST_BYTES:
                raise InputError(f"{path} is too large: at most {MOST_BYTES:,} bytes", key)
            with tokenize.open(path) as file:
                source = file.read()
                if not file.encoding.startswith("utf-8"):  # copies are written as UTF-8
                    source = ENCODING_LINE.sub(r"\1utf-8", source, count=1)
            ast.parse(source, path)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}", key) from None
        except SyntaxError as error:
            where = f"{path}, line {error.lineno}" if error.lineno else path
            raise InputError(f"{where}: not valid Python: {error.msg}", key) from None
        except InputError:
            raise
        except (ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"{path} is not Python text: {error}", key) from None
        return cls(Path(path).name, source, path)

    def with_file(self, relative: str, key: str) -> "Script":
        """The script with one more file from its own folder. `key` is where it names the file."""
        name = inner_name(relative, key)
        if name in self.files:  # as a starter's sheet is, before either is written
            return self
        data = read_beside(self.location, name, self.files, key)
        return replace(self, files={**self.files, name: data})

    def with_opened(self, opened_files: OpenedFiles) -> "Script":
        """The script with the files that it has been seen to open, beside those it declares."""
        return replace(self, files={**opened_files.opened.get(self.location, {}), **self.files})

    def file(self, relative: str) -> bytes:
        return self.files[inner_name(relative)]

    @cached_property
    def location(self) -> Path:
        return self.folder / self.path

    def module(self) -> ModuleType:
        """The file, run once in this process. Only a worker may call this."""
        own_paths[self._label] = self.path
        with self.blamed("while loading it"):
            loaded = self.loaded()
            loaded.module = loaded.module or self._run(loaded)
            return loaded.module

    @contextmanager
    def blamed(self, occasion: str | Callable[[], str]) -> Iterator[None]:
        """Turn an exception in the user's code into one message, with their line and `occasion`."""
        try:
            self.loaded().enter()
            yield
        except (Exception, SystemExit) as error:
            own = own_line(reversed(list(traceback.walk_tb(error.__traceback__))))
            if isinstance(error, BalanceError) and not own:
                raise
            when = occasion if isinstance(occasion, str) else occasion()
            raise _kind_of(error)(f"{own or self.path}: {_in_words(error)} ({when})") from None

    def fails_afresh(self, play: Callable[[ModuleType], object]) -> bool:
        """Whether `play` raises with the file newly run, as it would have to for a replay."""
        try:
            play(self._run(self.loaded()))
        except (Exception, SystemExit):
            return True
        return False

    @cached_property
    def version(self) -> str:
        digest = hashlib.blake2b(self.source.encode(), digest_size=6)
        for name, data in sorted(self.files.items()):
            digest.update(f"\0{name}\0{len(data)}\0".encode() + data)
        return digest.hexdigest()

    @property
    def _label(self) -> str:
        """A name that is the same for every copy, unlike the path, and differs between versions."""
        return f"{self.version}/{self.name}"

    def loaded(self) -> LoadedScript:
        """The script as loaded in this worker. Enter it before its code runs, as `blamed` does."""
        make = partial(LoadedScript, self.folder, self.path, self.source, self.files)
        return loaded_script((self.version, self.location), make)

    def _run(self, loaded: LoadedScript) -> ModuleType:
        module, label = ModuleType(f"balance_script_{self.version}"), self._label
        module.__file__ = str(loaded.script)
        linecache.cache[label] = (len(self.source), None, self.source.splitlines(True), label)
        sys.modules[module.__name__] = module  # where dataclasses look for it
        loaded.module_names.add(module.__name__)
        exec(compile(self.source, label, "exec", dont_inherit=True), module.__dict__)
        return module


@runtime_checkable
class _Advises(Protocol):
    """Something that users' code is handed. `__getattr__` would slow all its other attributes."""

    def _instead_of(self, name: str) -> str:
        """What to say of an attribute that it lacks."""


def _kind_of(error: BaseException) -> type[RunError]:
    """A design is not to blame for what the machine lacks, or for a file that changed."""
    if isinstance(error, FileNotFoundError | ImportError | NotFoundError):
        return NotFoundError
    is_ours = isinstance(error, BalanceError) and not isinstance(error, UnplayableError)
    return RunError if is_ours or isinstance(error, MemoryError | OSError) else UnplayableError


def _in_words(error: BaseException) -> str:
    if isinstance(error, RulesError):
        return str(error)
    if isinstance(error, AttributeError) and error.name and issubclass(type(error.obj), _Advises):
        return cast("_Advises", error.obj)._instead_of(error.name)
    words = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, FileNotFoundError):
        return f"{words.removesuffix('.')}. A path starts from this Python file's own folder"
    return words


def own_line(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    """The first that is in a user's file, as "mine.py, line 9, in play"."""
    for frame, line in frames:
        if path := own_paths.get(frame.f_code.co_filename):
            # Python has no line for some jumps, such as the one that repeats a loop.
            return f"{path}, line {line or _line_before(frame)}, in {frame.f_code.co_name}"
    return None


def _line_before(frame: FrameType) -> int:
    lines = [line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti]
    return lines[-1] if lines else frame.f_code.co_firstlineno


def replay_command(
    source: str, settings: TomlTable, stream: Stream, index: int, start: TomlTable | None = None
) -> str:
    """The command that replays a game.

    `settings` differ from the source's, and `start` has those in which a search's start differs.
    """
    words = ["balance", "replay", source, "--seed", str(stream.seed), "--index", str(index)]
    if stream.purpose is not Purpose.SIMULATION:
        words += ["--stream", stream.purpose]
    for key, value in settings.items():
        words += set_option(key, toml_value(value))
    for key, value in (start or {}).items():
        words += ["--start", *set_option(key, toml_value(value))[1:]]
    return command_line(words)
