"""The time of our own Hopper kernels on a given tile. It only has to rank them.

The constants stand in `specs/fitted/hopper_matmul.yaml`.
"""

import math
from functools import cache
from typing import NamedTuple

from perfcalc.hardware.fitted import constants_in

STEP_BYTES = 128
"""One step of a kernel takes this many bytes of each row, along k."""
MACS_PER_US = 3.75e6
"""One SM does this many multiply-adds in 16 bits."""


class TileCosts(NamedTuple):
    tensor_share: float
    """This scales the tensor cores' rate. It can pass 1, as `sharpness` adds the other limits."""
    load_bytes_per_us: float
    """One SM can take in this much."""
    step_us: float
    tile_us: float
    stored_per_us: float
    """One SM stores this many outputs."""
    start_us: float
    sharpness: float
    """Limits that act at once are joined by a norm of this power."""
    l2_bytes_per_us: float = math.inf
    """The L2 gives each SM this much when all of them load."""
    merge_us: float = 0
    merged_per_us: float = math.inf
    """Adding up a split sum reads this many partial outputs."""
    rest_columns: float = 0
    """A second, narrow instruction costs this many more columns, as it reads an operand again."""
    fewest_tokens: float = 0
    """An instruction on fewer tokens takes as long as one on this many, to read its weights."""
    cluster_us: float = 0
    """Each doubling of a cluster adds this much, as its blocks wait for each other."""
    token_share: float = 1
    """A token's bytes count this much against a weight's, as they are in the L2 already."""
    repeat_share: float = 0
    """DRAM's time grows by up to this share if several clusters each load the same weights."""
    unpack_us: float = 0
    """An SM takes this long to unpack 64 rows of one group of 4-bit weights."""
    piled_blocks: float = 0
    """Blocks fall unevenly while the kernel before ends, so an SM with room gets this many more."""
    handover_us: float = 0
    """An SM idles this long between kernels if it holds one block, and less if it holds several."""
    crowding: float = 0
    """DRAM's time grows by this times the share of idle SMs, except with clusters of four."""
    dram_bytes_per_us: float = 3.1e6
    """This is an H100's rate, and is not fitted."""

    def joined(self, *times_us: float) -> float:
        return float(sum(each**self.sharpness for each in times_us) ** (1 / self.sharpness))

    def total_us(self, busy_us: float, read_bytes: float, partial_outputs: float) -> float:
        merge_us = self.merge_us + partial_outputs / self.merged_per_us if partial_outputs else 0
        return self.start_us + self.joined(busy_us, read_bytes / self.dram_bytes_per_us) + merge_us


@cache
def costs_of(kernel: str) -> TileCosts:
    return TileCosts(**constants_in("hopper_matmul", kernel))


def resident_blocks(sms: int, cluster: int, blocks_per_sm: int = 1) -> int:
    """A cluster stays within a group of about 16 SMs, so an H100 holds 30 clusters of four."""
    if cluster <= 2:
        return sms * blocks_per_sm
    groups, rest = divmod(sms * 10 // 11, 16)
    clusters = groups * (16 * blocks_per_sm // cluster) + rest * blocks_per_sm // cluster
    return cluster * max(1, clusters)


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
    cluster: tuple[int, int] = (1, 1)
    """This many tiles share each load of the rows, and of the columns."""
    repeats: int = 1
    """This many clusters load the same weights."""

    def time_us(self, sms: int, read_bytes: int, costs: TileCosts | None = None) -> float:
        c, outputs = costs or costs_of(self.kernel), self.rows * self.columns
        wide, other = (
            (self.rows, self.columns)
            if self.kernel.startswith("swapped")
            else (self.columns, self.rows)
        )
        rest = c.rest_columns * other * (wide.bit_count() > 1)
        blocks, cluster = self.tiles * self.splits, math.prod(self.cluster)
        waves = self.rounds or math.ceil(blocks / resident_blocks(sms, cluster))
        fetched_bytes = (
            c.token_share * self.rows / self.cluster[0] + self.columns / self.cluster[1]
        ) * STEP_BYTES
        busy = blocks / (waves * sms)
        macs = (c.joined(self.rows, c.fewest_tokens) * self.columns + rest) * STEP_BYTES / 2
        step_us = c.step_us / self.steps_at_once + c.joined(
            macs / (c.tensor_share * MACS_PER_US),
            (c.token_share * self.rows + self.columns) * STEP_BYTES / c.load_bytes_per_us,
            fetched_bytes * busy / c.l2_bytes_per_us,
        )
        tile_us = (
            math.ceil(self.steps / self.splits) * step_us + c.tile_us + outputs / c.stored_per_us
        )
        dram_bytes = read_bytes * (1 + c.repeat_share * (1 - 1 / self.repeats))
        dram_bytes *= 1 + c.crowding * (1 - busy) * (cluster < 4 and waves == 1)
        total_us = c.total_us(waves * tile_us, dram_bytes, (self.splits > 1) * blocks * outputs)
        return total_us + c.cluster_us * math.log2(cluster)
