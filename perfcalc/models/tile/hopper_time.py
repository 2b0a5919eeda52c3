"""The time of our own Hopper kernels on a given tile. It only has to rank them.

The constants were fitted to sweeps over tiles and splits on an H100, with random model shapes.
"""

import math
from typing import NamedTuple

STEP_BYTES = 128
"""Of each row, along k."""
_MACS_PER_US, _DRAM_BYTES_PER_US = 3.75e6, 3.1e6  # one SM's in 16 bits; the whole chip's


class Constants(NamedTuple):
    tensor_share: float
    load_bytes_per_us: float
    """What one SM takes in."""
    l2_bytes_per_us: float
    """What the L2 gives each SM when all load."""
    step_us: float
    tile_us: float
    stored_per_us: float
    merge_us: float
    merged_per_us: float
    start_us: float
    sharpness: float
    rest_columns: float
    """The extra cost of a second, narrow instruction, which reads the other operand again."""


KERNELS = {
    "swapped": Constants(
        1.2, 280000, 182000, 0.0126, 1.58, 166000, 0.784, 616000, 1.42, 2.01, 54.4
    ),
    "swapped_fp8": Constants(
        1.52, 2.3e06, 194000, 0.162, 1.81, 10100, 0.663, 660000, 1.12, 1.69, 138
    ),
    "box": Constants(1.03, 179000, 114000, 0.00098, 0.132, 14500, 1, 1e06, 2.43, 3.2, 13.6),
    "strips": Constants(1.17, 111000, 108000, 0.019, 0.145, 127000, 1, 1e06, 3.34, 3.45, 16),
    "helped": Constants(1.21, 114000, 114000, 0.0193, 0.24, 44400, 1, 1e06, 6, 3.05, 16),
    "box_fp8": Constants(1.18, 392000, 171000, 0.058, 0.213, 20400, 1, 1e06, 2.92, 2.47, 21.5),
    "gather": Constants(0.899, 92800, 155000, 0.00336, 0.332, 8380, 0.624, 805000, 1.99, 2.99, 16),
}


class Tiling(NamedTuple):
    kernel: str
    rows: int
    columns: int
    tiles: float
    steps: int
    """Of STEP_BYTES, for a whole tile."""
    splits: int = 1
    steps_at_once: int = 1
    rounds: float = 0
    """For a kernel that spreads its last wave over every SM: the time, in whole tiles."""

    def time_us(self, sms: int, read_bytes: int) -> float:
        c, outputs = KERNELS[self.kernel], self.rows * self.columns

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
