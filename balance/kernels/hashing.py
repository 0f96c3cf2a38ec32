"""How an annealer knows the points that were tried: a hash is the sum of indices times keys."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balance.kernels.compiling import step

Hashes = NDArray[np.uint64]


def hash_keys(knobs: int) -> Hashes:
    rng = Random(0)
    return np.array([rng.getrandbits(64) for _ in range(knobs)], np.uint64)


def hashes_of(keys: Hashes, points: ArrayLike) -> Hashes:
    return np.asarray(points, np.uint64) @ keys


@step
def was_tried(keys: Hashes, point: NDArray[np.int64], tried: Hashes) -> bool:
    """Whether a point's hash is in `tried`, which is sorted."""
    key = np.uint64(0)
    for knob in range(len(point)):
        key += keys[knob] * np.uint64(point[knob])
    low, high = 0, len(tried)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if tried[middle] < key else (low, middle)
    return low < len(tried) and tried[low] == key
