"""The tiles of the implicit GEMM."""

import math
from typing import NamedTuple

DEPTH, PIECE = 64, 32
"""The channels of one step, and the columns that are stored at a time."""
_SMEM_BYTES = 226 * 1024


class BoxTile(NamedTuple):
    box: tuple[int, int, int]
    """The images, rows and columns of each of its two warpgroups."""
    width: int
    """A power of two, or the sum of two."""

    @property
    def rows(self) -> int:
        return 2 * math.prod(self.box)

    @property
    def stages(self) -> int:
        return min(
            8, (_SMEM_BYTES - 4 * self.rows * PIECE) // (2 * (self.rows + self.width) * DEPTH)
        )
