"""Decorators that compile with numba, release the GIL, and keep a disk cache that is never stale.

numba's own cache looks only at a kernel's file, and fails if the disk is full. This one names each
compiled kernel for all that went into it: its code, the code it calls and the constants they read.

numba has no public way to replace its cache, or to stop counting references (`_nrt`). Those
private names are used here alone, and pyproject.toml holds numba to the version that has them.
"""

import hashlib
import inspect
import logging
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property, update_wrapper
from os.path import exists
from pathlib import Path
from threading import Lock, Thread
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_dir

from balance.base.errors import BalanceError
from balance.base.files import write_whole

Function = TypeVar("Function", bound=Callable[..., Any])

LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}  # known by their versions

COMPILE_TO_ORDER = """
import pickle, pkgutil, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
name, signature = pickle.load(sys.stdin.buffer)
pkgutil.resolve_name(name).compile(signature)
"""
_ONE_ASIDE = Lock()  # more at once would take this process's core


def lean_kernel(function: Function) -> Function:
    """Compiled on first use and kept on disk. It makes no arrays, so it counts no references."""
    if function.__closure__:  # machine code is found by name, so each of a family needs its own
        function.__qualname__ += _digest(*_baked_in(function, (), set()))
    # Left unsaid, `forceinline` would be inherited from a step that calls this.
    kernel = _compiled(function, forceinline=False)
    kernel._cache = _DiskCache(kernel)
    return cast(Function, kernel)


def step(function: Function) -> Function:
    """A small part of a kernel, copied into each caller. It makes and returns no arrays."""
    return cast(Function, _Step(function))


def compile_aside(kernel: Any, *arguments: object) -> None:
    """Compile for arguments of these types in another process, unless that was done before.

    numba compiles one kernel at a time. The first call waits for the other process.
    """
    kernel._cache.fill(tuple(map(numba.typeof, arguments)))


def _compiled(function: Callable[..., Any], **options: bool) -> Any:
    # The numpy error model leaves out the test for zero before each division.
    jit = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)
    return jit(function)


class _Step:
    """An inlined function. Python seldom calls one, so that way in is compiled on demand."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._inlined = _compiled(function, forceinline=True, no_cpython_wrapper=True)
        self._numba_type_ = numba.types.Dispatcher(self._inlined)

    @cached_property
    def _callable(self) -> Any:
        return _compiled(self._inlined.py_func)

    def __call__(self, *arguments: Any) -> Any:
        return self._callable(*arguments)


class _DiskCache(NullCache):  # type: ignore[misc]
    """A file for each version of a kernel. With nowhere to write, every process compiles."""

    wait_explained = False

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._filling: Thread | None = None

    def fill(self, signature: Any) -> None:
        if self._filling or self._kernel.signatures or any(map(exists, self._paths(signature))):
            return
        name = f"{self._kernel.__module__}:{self._kernel.__name__}"
        order = pickle.dumps(sys.path) + pickle.dumps((name, signature))

        def run() -> None:
            with _ONE_ASIDE, suppress(OSError):  # if that fails, this process compiles it
                command = [sys.executable, "-P", "-c", COMPILE_TO_ORDER]
                subprocess.run(command, input=order, capture_output=True, check=False)

        self._filling = Thread(target=run, daemon=True)
        self._filling.start()

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._filling:
            self._explain_the_wait()
            self._filling.join()
        for path in self._paths(signature):
            with suppress(Exception):  # a damaged pickle can raise anything
                return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        self._explain_the_wait()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses, which hold in this process alone
            return
        for path in self._paths(signature):
            with suppress(BalanceError, OSError):
                write_whole(path, dumps(compiled._reduce()), force=True)
                return

    def _explain_the_wait(self) -> None:
        if not _DiskCache.wait_explained:
            _DiskCache.wait_explained = True
            logging.getLogger("balance").info("Compiling once; later runs start sooner.")

    def _paths(self, signature: Any) -> list[Path]:
        """A kernel's cache files, the best first. Windows allows a path only 260 characters."""
        versions = sys.version, numba.__version__, np.__version__
        processor = self._kernel.targetctx.codegen().magic_tuple()
        settings = numba.config.BOUNDSCHECK, numba.config.OPT
        code = _baked_in((self._kernel, signature), (), set())
        name = _digest(versions, processor, settings, *code)
        beside = Path(inspect.getfile(self._kernel.py_func)).with_name("__pycache__")
        folders = numba.config.CACHE_DIR, beside, user_cache_dir("balance", False)
        return [Path(folder, f"{name}.kernel") for folder in folders if folder]


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def _baked_in(value: Any, names: Collection[str], seen: set[object]) -> Iterator[object]:
    """All that the compiler can read through `value`, in code that mentions these `names`."""
    inner: list[Any] = []
    if isinstance(value, numba.types.Type):  # an argument's, whose text omits a tuple's fields
        yield str(value), getattr(value, "fields", None)
        inner = list(value) if isinstance(value, numba.types.BaseTuple) else []
    elif isinstance(value, ModuleType | type):
        yield value.__name__, getattr(value, "_fields", None)
        if _is_new(value, names, seen):
            inner = [getattr(value, name) for name in names if hasattr(value, name)]
    elif hasattr(value, "__wrapped__"):  # a kernel, a step or an intrinsic
        yield getattr(value, "targetoptions", None)
        inner = [value.__wrapped__]
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if _is_new(value, (), seen):
            names = _names_in(value.__code__)
            inner = [value.__code__, value.__defaults__, value.__kwdefaults__]
            inner += [cell.cell_contents for cell in value.__closure__ or ()]
            inner += [value.__globals__[name] for name in names if name in value.__globals__]
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        inner = list(value.co_consts)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        inner = list(value)
    elif isinstance(value, np.ndarray | np.generic):  # whose text is rounded and cut short
        yield value.dtype, value.shape, value.tobytes()
    else:
        yield value
    for each in inner:
        yield from _baked_in(each, names, seen)


def _is_new(value: Any, names: Collection[str], seen: set[object]) -> bool:
    """Whether it is still to be looked into: not a library's, and not met before."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    visit = value, tuple(names)
    if module.partition(".")[0] in LIBRARIES or visit in seen:
        return False
    seen.add(visit)
    return True


def _names_in(code: CodeType) -> list[str]:
    nested = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*code.co_names, *(name for each in nested for name in _names_in(each))]
