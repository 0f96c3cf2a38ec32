"""Decorators that compile with numba, release the GIL, and keep a disk cache that is never stale.

A package of kernels may call its own functions and those of `balance.games.splitmix`, and use
its own constants. Its cache is keyed on exactly those sources.
"""

import hashlib
import inspect
import logging
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.misc.appdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

SHARED_SOURCES = (Path(__file__), Path(__file__).with_name("splitmix.py"))

_dispatchers: set[Any] = set()


def lean_kernel(function: Function) -> Function:
    """Compiled on first use and kept on disk. It makes no arrays, so it counts no references."""
    # Left unsaid, `forceinline` would be inherited from a step that calls this.
    return _cached(_compiled(function, _nrt=False, forceinline=False))


def step(function: Function) -> Function:
    """A small part of a kernel, copied into each caller. It makes and returns no arrays."""
    return _compiled(function, _nrt=False, forceinline=True)


def _compiled(function: Function, **options: bool) -> Function:
    # The numpy error model leaves out the test for zero before each division.
    jit = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    dispatcher = jit(function)
    _dispatchers.add(dispatcher)
    return cast(Function, dispatcher)


def _cached(dispatcher: Function) -> Function:
    if numba.config.DISABLE_JIT:
        return dispatcher
    folder = _cache_folder(Path(inspect.getfile(inspect.unwrap(dispatcher))).parent)
    if folder:
        # numba reads this setting once for each function, here.
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            cast(Any, dispatcher).enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    return dispatcher


@cache
def _cache_folder(package: Path) -> Path | None:
    """The first place that can be written to. With none, every process compiles for itself."""
    name = f"kernels-{_fingerprint(package)}"
    places = (numba.config.CACHE_DIR, package / "__pycache__", user_cache_dir("balance", False))
    for place in filter(None, places):
        folder = Path(place, name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def _fingerprint(package: Path) -> str:
    # numba itself looks only at a kernel's own file, and not at whether bounds are checked.
    digest = hashlib.blake2b(bytes([bool(numba.config.BOUNDSCHECK)]), digest_size=8)
    for source in (*SHARED_SOURCES, *sorted(package.glob("*.py"))):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once. Loading from the cache raises no event."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"] in _dispatchers:
            self.given = True
            logging.getLogger("balance").info("Compiling once; later runs start sooner.")

    def on_end(self, ended: Any) -> None:
        """numba requires this method."""


event.register("numba:compile", _CompileNotice())
