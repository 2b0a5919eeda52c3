"""The tiles of the implicit GEMM."""

import math
from collections.abc import Sequence
from typing import NamedTuple

DEPTH, PIECE = 64, 32
"""A step takes DEPTH 16-bit channels, and PIECE columns are stored at a time."""
SHAPES = (*((64, n) for n in (64, 96, 128, 160, 192, 256)), *((128, n) for n in (64, 96, 128, 160)))
"""Each shape is a warpgroup's pixels and the tile's width. Registers allow no larger ones."""
_SMEM_BYTES = 226 * 1024


class BoxTile(NamedTuple):
    box: tuple[int, int, int]
    """Each of a tile's two warpgroups takes this many images, rows and columns."""
    width: int
    """The width is a power of two, or the sum of two."""

    @property
    def rows(self) -> int:
        return 2 * math.prod(self.box)

    def counts(self, sizes: Sequence[int]) -> list[int]:
        """Counts the boxes that cover so many images, rows and columns."""
        return [math.ceil(size / side) for size, side in zip(sizes, self.box, strict=False)]

    def pairs(self, sizes: Sequence[int]) -> int:
        return math.ceil(math.prod(self.counts(sizes)) / 2)

    @property
    def stages(self) -> int:
        return min(
            8, (_SMEM_BYTES - 4 * self.rows * PIECE) // (2 * (self.rows + self.width) * DEPTH)
        )
