"""Importing the modules that lie beside a user's script, and telling their code from the rest."""

import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import dropwhile
from pathlib import Path
from types import CodeType, FrameType

NEVER_BESIDE = {"balance", *sys.stdlib_module_names}  # a worker may have imported them already
# The learner arrives in mid-game, and opens the caches of its kernels and its policies.
CACHES = "balance.kernels.compiling", "balance.games.own.policy_cache"

own_paths: dict[str, str] = {}  # of the user's files that have run: as compiled, and as shown


class FreshLoader(SourceFileLoader):
    """A loader that keeps no bytecode, which litters and misses an edit made within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def find_module(name: str, path: Sequence[str] | None, script: Path) -> ModuleSpec | None:
    """Find a module as `python SCRIPT` would, though chess.py can import the library chess."""
    usual = PathFinder.find_spec(name, path)
    if path is not None or name in NEVER_BESIDE or name == script.stem or not _user_imports():
        return usual
    own = PathFinder.find_spec(name, [str(script.parent)])
    if own and not own.loader:  # a plain folder, which gives way to any real package
        own.submodule_search_locations = [str(script.parent / name)]
        return usual if usual and usual.loader else own
    return own or usual


def user_is_calling() -> bool:
    """Whether a user's code is calling, and not by way of an import or of our own caches."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename in own_paths:
            return True
        if frame.f_code.co_name == "_find_and_load" or frame.f_globals.get("__name__") in CACHES:
            return False
    return False


def _user_imports() -> bool:
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    importer = next(dropwhile(_is_machinery, frames), None)
    return importer is not None and importer.f_code.co_filename in own_paths


def _is_machinery(frame: FrameType) -> bool:
    module: str = frame.f_globals.get("__name__", "")
    return module.startswith(("importlib", "_frozen_importlib", "balance.workers."))
