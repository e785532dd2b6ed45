"""Replays as arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from latehome import _native
from latehome._base import FilePath, positive

ROW = np.dtype([(name, np.float64) for name in _native.COLUMNS])
FIRST_INPUT = _native.COLUMNS.index("thrust_x")


@dataclass(frozen=True, eq=False)
class Replay:
    """A race, tick by tick. `replay.states["x"][:, 0]` is the first pilot's x through it all."""

    names: list[str]
    """The pilots, in the order of their ships."""
    states: NDArray[np.void]
    """Records of shape (ticks, ships): each ship as a tick begins."""
    inputs: NDArray[np.void]
    """Records of the same shape: what its pilot asked for in that tick."""


def read_replay(path: FilePath, *, every: int = 1) -> Replay:
    """Verifies a replay, and gives each multiple of `every` ticks, and the last."""
    names, numbers = _native.read_replay(path, positive("every", every))
    rows = numbers.view(ROW).reshape(-1, len(names))
    return Replay(names, rows[_native.COLUMNS[:FIRST_INPUT]], rows[_native.COLUMNS[FIRST_INPUT:]])
