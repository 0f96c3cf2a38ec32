"""Sparing the garbage collector's effort, in processes that are ours alone."""

import atexit
import gc

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def collect_seldom() -> None:
    """Imports make many objects and no garbage. Looking for some, then and at exit, is slow."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
