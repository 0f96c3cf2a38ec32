"""Finding the files that a script reads through compiled code or another program.

No hook hears those opened, on every system. So a call is made again in a replica: a new folder that
holds only the files known so far. If the result is the same, it rests on no other file. If not,
files are added until it is, and then taken away until only those that it needs are left.
"""

import io
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

from balance.base.errors import BalanceError, InputError
from balance.workers.loaded_scripts import INSTALLED, CallContext, LoadedScript, visiting
from balance.workers.opened_files import MOST_BYTES, FileReport, changed_in_play, digest
from balance.workers.unheard import look_over, sources

Result = TypeVar("Result")
LoadedScripts = Mapping[Hashable, LoadedScript]
Candidate = tuple[Hashable, str]  # a script's key, and the name of a file there

SECONDS_OF_SPOT_CHECKS = 0.1  # in each worker, of a script that seems to need none
GROWTH = 4  # of the number of files tried, from one attempt to the next
MOST_ATTEMPTS, MOST_BYTES_OF_OUTPUT = 20, 10_000
# Past these the run is refused, so they change no result.
MOST_FILES_LISTED, MOST_FILES_TRIED, MOST_BYTES_TRIED = 50_000, 2_000, 4 * MOST_BYTES


def reporting(
    context: CallContext, work: Callable[..., Result], *arguments: Any
) -> tuple[Result, dict[Path, FileReport]]:
    """The result of a call, with the files that each script in it has read since it was loaded."""
    scripts: dict[Hashable, LoadedScript] = {}
    started = time.monotonic()
    try:
        with visiting(context, scripts):
            result = work(*arguments)
    except BalanceError:
        for loaded in scripts.values():  # an edit must not pass for a fault of the design
            loaded.seen.update(context.known.get(loaded.location, {}))
            loaded.read_lately.update(loaded.seen)
        raise
    finally:
        for loaded in scripts.values():
            try:
                look_over(loaded)
                loaded.check_unchanged()
            finally:
                loaded.read_lately.clear()
    if context.scratch and _need_checking(scripts, time.monotonic() - started):
        _Repeats(context, scripts, lambda: work(*arguments)).account_for(result)
    return result, {
        at.location: FileReport(at.seen, at.written, at.reads_unheard) for at in scripts.values()
    }


def _need_checking(scripts: LoadedScripts, seconds: float) -> bool:
    originals = [loaded for loaded in scripts.values() if loaded.copy_of is None]
    for loaded in originals:
        loaded.seconds_played += seconds
    return any(
        loaded.reads_unheard or loaded.seconds_played < SECONDS_OF_SPOT_CHECKS
        for loaded in originals
    )


class _Repeats:
    """One call, made again in other folders."""

    def __init__(
        self, context: CallContext, scripts: LoadedScripts, call: Callable[[], object]
    ) -> None:
        self._context, self._call, self._others = context, call, scripts
        self._scripts = {key: loaded for key, loaded in scripts.items() if loaded.copy_of is None}
        self._read: dict[Candidate, bytes] = {}
        self._clues: set[str] = set()  # errors and output, which often name a missing file
        self._error = ""  # the latest
        self._listing = cache(lambda folder: list(_files_under(folder)))

    def account_for(self, result: object) -> None:
        """Add to the scripts' `seen` every file that `result` rests on, or refuse the game."""
        wanted = _as_bytes(result)
        if self._outcome({key: self._replica(key) for key in self._scripts}) == wanted:
            return
        self._fresh_replicas(())  # which raises if a known file has been edited
        afresh = self._afresh()
        is_repeatable = isinstance(afresh, bytes) and (afresh == wanted or afresh == self._afresh())

        def suffice(more: Sequence[Candidate]) -> bool:
            found = self._outcome(self._fresh_replicas(more))
            # Of a game that differs each time that it is loaded, one can only ask that it plays.
            return found == afresh if is_repeatable else isinstance(found, bytes)

        if suffice(()):
            return
        count, more = 1, list[Candidate]()
        while not (more and suffice(more)):
            tried, more = more, self._candidates()[:count]
            if set(more) <= set(tried) or count > GROWTH**MOST_ATTEMPTS:
                raise self._refusal()
            count *= GROWTH
        for key, name in _fewest(more, [], suffice):
            self._scripts[key].seen[name] = digest(self._bytes(key, name))
            self._scripts[key].reads_unheard = True

    def _afresh(self) -> bytes | str:
        return self._outcome({key: loaded.afresh() for key, loaded in self._scripts.items()})

    def _outcome(self, scripts: LoadedScripts) -> bytes | str:
        """The result as bytes, or else the error's message."""
        with _output_kept_in(self._clues):
            try:
                with visiting(self._context, {**self._others, **scripts}):
                    self._error = ""
                    return _as_bytes(self._call())
            except BalanceError as error:
                self._error = str(error)
                self._clues.add(self._error)
                return self._error

    def _known(self, key: Hashable) -> dict[str, str]:
        loaded = self._scripts[key]
        return {**self._context.known.get(loaded.location, {}), **loaded.seen}

    def _replica(self, key: Hashable) -> LoadedScript:
        loaded = self._scripts[key]
        if not loaded.replica or self._known(key).keys() - (loaded.replica.copy_of or {}).keys():
            loaded.replica = self._fresh_replicas(())[key]
        return loaded.replica

    def _fresh_replicas(self, more: Sequence[Candidate]) -> LoadedScripts:
        replicas = {}
        for key, loaded in self._scripts.items():
            known = self._known(key)
            names = [*known, *(name for whose, name in more if whose == key)]
            files = {name: self._bytes(key, name) for name in names}
            for name in known.keys() - loaded.written:
                if digest(files[name]) != known[name]:
                    raise changed_in_play(loaded.location.parent / name)
            replicas[key] = loaded.afresh(files)
        return replicas

    def _bytes(self, key: Hashable, name: str) -> bytes:
        if (key, name) not in self._read:
            self._read[key, name] = b""
            with suppress(OSError):
                self._read[key, name] = (self._scripts[key].folder / name).read_bytes()
        return self._read[key, name]

    def _candidates(self) -> list[Candidate]:
        """The files to try, the likeliest first, so that few of a large folder's are ever read."""
        ranked = []
        for key, loaded in self._scripts.items():
            known = {*self._known(key), *loaded.declared, loaded.script.name}
            text = "\n".join([*self._clues, *sources(loaded)]).casefold()
            for path, size in self._listing(loaded.folder):
                if (name := path.as_posix()) not in known and size <= MOST_BYTES:
                    clues = path.name, path.stem, path.parent.name, path.suffix
                    absent = [not clue or clue.casefold() not in text for clue in clues]
                    ranked.append(
                        (
                            (name.casefold() not in text, sum(absent), len(path.parts), size),
                            size,
                            key,
                            name,
                        )
                    )
        ranked.sort(key=lambda each: each[0])
        candidates, room = [], MOST_BYTES_TRIED
        for _, size, key, name in ranked[:MOST_FILES_TRIED]:
            if size <= room:
                candidates.append((key, name))
                room -= size
        return candidates

    def _refusal(self) -> InputError:
        error = self._error
        return InputError(
            "this game plays differently in a copy of its folder, so it needs a file that could "
            "not be found and kept. Put the file beside the game, and open it once at the top of "
            'the game, as in open("cards.xml").close()' + (error and f". In the copy: {error}"),
            source=", ".join(loaded.path for loaded in self._scripts.values()),
        )


def _fewest(
    some: list[Candidate], kept: list[Candidate], suffice: Callable[[list[Candidate]], bool]
) -> list[Candidate]:
    """The fewest of `some` that are needed beside `kept`, by QuickXplain (Junker, 2004)."""
    if len(some) == 1:
        return some
    first, second = some[: len(some) // 2], some[len(some) // 2 :]
    second = [] if suffice(kept + first) else _fewest(second, kept + first, suffice)
    first = [] if second and suffice(kept + second) else _fewest(first, kept + second, suffice)
    return first + second


def _files_under(top: Path) -> Iterator[tuple[Path, int]]:
    """Each file's path from `top` and its size, the nearest first."""
    folders, room = deque([top]), MOST_FILES_LISTED
    while folders and room:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in islice(entries, room):
                room -= 1
                if entry.is_file():
                    yield Path(entry.path).relative_to(top), entry.stat().st_size
                elif not entry.name.startswith((".", "__pycache__", *INSTALLED)):
                    folders.append(Path(entry.path))


@contextmanager
def _output_kept_in(texts: set[str]) -> Iterator[None]:
    """Keep from the user what a repeat prints, or the programs that it starts."""
    sys.stderr.flush()
    before = {stream: os.dup(stream) for stream in (1, 2)}
    with TemporaryFile() as file:
        try:
            for stream in before:
                os.dup2(file.fileno(), stream)
            yield
        finally:
            sys.stderr.flush()
            for stream, original in before.items():
                os.dup2(original, stream)
                os.close(original)
            file.seek(0)
            texts.add(file.read(MOST_BYTES_OF_OUTPUT).decode(errors="replace"))


def _as_bytes(result: object) -> bytes:
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True  # or equal results would differ by which of their parts are shared
    try:
        pickler.dump(result)
    except (ValueError, RecursionError):  # it holds itself
        return pickle.dumps(result)
    return file.getvalue()
