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


KERNELS = {
    "swapped": Constants(1.11, 346000, 109000, 0.0255, 1.22, 48000, 0.671, 721000, 1.72, 2.32),
    "swapped_fp8": Constants(0.987, 220000, 94300, 0.0681, 1.18, 25400, 0.711, 678000, 1.78, 1.99),
    "box": Constants(1.03, 256000, 94600, 0.00602, 0.286, 20700, 1, 1e06, 2.89, 2.97),
    "strips": Constants(1.24, 116000, 93800, 0.0193, 0.247, 41100, 1, 1e06, 1.56, 3.87),
    "gather": Constants(0.521, 183000, 99400, 0.0111, 0.34, 11100, 1, 1e06, 2.57, 4.12),
}


class Tiling(NamedTuple):
    kernel: str
    rows: int
    columns: int
    tiles: float
    """A last wave that is cut into strips counts for less."""
    steps: int
    """Of STEP_BYTES, for a whole tile."""
    splits: int = 1
    steps_at_once: int = 1

    def time_us(self, sms: int, read_bytes: int) -> float:
        c, outputs = KERNELS[self.kernel], self.rows * self.columns

        def joined(*times_us: float) -> float:
            return float(sum(each**c.sharpness for each in times_us) ** (1 / c.sharpness))

        blocks, step_bytes = self.tiles * self.splits, (self.rows + self.columns) * STEP_BYTES
        waves = blocks / sms if self.kernel == "strips" else math.ceil(blocks / sms)
        step_us = c.step_us / self.steps_at_once + joined(
            outputs * STEP_BYTES / 2 / (c.tensor_share * _MACS_PER_US),
            step_bytes / c.load_bytes_per_us,
            step_bytes * blocks / (waves * sms) / c.l2_bytes_per_us,
        )
        tile_us = (
            math.ceil(self.steps / self.splits) * step_us + c.tile_us + outputs / c.stored_per_us
        )
        merge_us = (self.splits > 1) * (c.merge_us + blocks * outputs / c.merged_per_us)
        return c.start_us + joined(waves * tile_us, read_bytes / _DRAM_BYTES_PER_US) + merge_us
