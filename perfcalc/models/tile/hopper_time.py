"""The time of our own Hopper kernels on a given tile. It only has to rank them.

The constants stand in `specs/fitted/hopper_matmul.yaml`, and callers pass them in.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

STEP_BYTES = 128
"""One step of a kernel takes this many bytes of each row, along k."""
_MACS_PER_US, _DRAM_BYTES_PER_US = 3.75e6, 3.1e6  # one SM's in 16 bits; the whole chip's


FittedConstants = Callable[[str], Mapping[str, float]]
"""A lookup from a kernel's name to the fields of its `TileCosts`."""


class TileCosts(NamedTuple):
    tensor_share: float
    """This scales the tensor cores' rate. It can pass 1, as `sharpness` adds the other limits."""
    load_bytes_per_us: float
    """One SM can take in this much."""
    l2_bytes_per_us: float
    """The L2 gives each SM this much when all of them load."""
    step_us: float
    tile_us: float
    stored_per_us: float
    """One SM stores this many outputs."""
    merge_us: float
    merged_per_us: float
    """The kernel that adds up a split sum reads this many partial outputs."""
    start_us: float
    sharpness: float
    """Limits that act at once are joined by a norm of this power."""
    rest_columns: float
    """A second, narrow instruction costs this many more columns, as it reads an operand again."""


class Tiling(NamedTuple):
    kernel: str
    rows: int
    columns: int
    tiles: float
    steps: int
    """A whole tile takes this many steps of STEP_BYTES."""
    splits: int = 1
    steps_at_once: int = 1
    rounds: float = 0
    """A kernel that spreads its last wave over every SM takes the time of this many tiles."""

    def time_us(self, sms: int, read_bytes: int, fitted: FittedConstants) -> float:
        c, outputs = TileCosts(**fitted(self.kernel)), self.rows * self.columns

        def joined(*times_us: float) -> float:
            return float(sum(each**c.sharpness for each in times_us) ** (1 / c.sharpness))

        wide, other = (
            (self.rows, self.columns)
            if self.kernel.startswith("swapped")
            else (self.columns, self.rows)
        )
        rest = c.rest_columns * other * (wide.bit_count() > 1)
        blocks, step_bytes = self.tiles * self.splits, (self.rows + self.columns) * STEP_BYTES
        waves = self.rounds or math.ceil(blocks / sms)
        step_us = c.step_us / self.steps_at_once + joined(
            (outputs + rest) * STEP_BYTES / 2 / (c.tensor_share * _MACS_PER_US),
            step_bytes / c.load_bytes_per_us,
            step_bytes * blocks / (waves * sms) / c.l2_bytes_per_us,
        )
        tile_us = (
            math.ceil(self.steps / self.splits) * step_us + c.tile_us + outputs / c.stored_per_us
        )
        merge_us = (self.splits > 1) * (c.merge_us + blocks * outputs / c.merged_per_us)
        return c.start_us + joined(waves * tile_us, read_bytes / _DRAM_BYTES_PER_US) + merge_us
