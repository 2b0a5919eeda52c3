"""How long one block of a plain Triton matmul takes, and several that share an SM.

The constants were fitted to every tile of 35 random bf16 matmuls on an H100. They are in clocks and
shares, so that they carry over to other GPUs as a first guess.
"""

import math
from typing import NamedTuple

from perfcalc.models.pipeline import Pipeline

SETUP_CLOCKS = 650
"""A block's start and its address arithmetic, before its loop."""
BARRIER_CLOCKS = 135
"""In each step, all of a block's warps meet twice."""
LOAD_ISSUE_CLOCKS = 12
"""For each 16-byte load that a thread issues."""
QUEUED_INSTRUCTIONS = 3
"""Asynchronous matrix instructions that still run when their warps go on to issue loads."""
ARRIVAL_CLOCKS = 320
"""From the L2's answer to a tile that is ready in shared memory."""
STORE_BYTES_PER_CLOCK = 22
"""A block's outputs, through shared memory to the L2."""
UNPIPELINED_PASSES = 3
"""With one stage a tile goes through registers, which takes this many more shared-memory passes."""
HALF_LINE_COST = 1.28
"""For rows of a tile that are shorter than a cache line."""
CROWDING_BYTES = 150 * 1024
"""In flight from each SM, at which the L2 serves blocks at its stated rate."""
OLD_MMA_SHARE = 0.63
"""Of the peak, for tiles too short for the warpgroup instruction on a GPU that has one."""


def overlapped(*times_s: float) -> float:
    """Two limits that act at once. Near a tie each sometimes waits for the other, so it is more
    than the larger and less than the sum."""
    return math.hypot(*times_s)


class BlockTime(NamedTuple):
    steps: int
    stages: int
    loop: Pipeline
    """One step: the wait for a tile, its transfer to this SM, and the work on it."""
    issue_s: float = 0
    """What the block's own warps add to each step: barriers, and issuing loads."""
    ends_s: float = 0
    """Before the first step and after the last."""
    l2_s: float = 0
    """One step's share of the whole L2's time, as if every SM had a block."""
    loaded_bytes: float | None = None
    """In one step. None for TMA loads, whose crowding has not been measured."""

    @property
    def tiles_in_flight(self) -> int:
        """The buffer that is being computed holds none, and a short loop leaves buffers empty."""
        return min(max(1, self.stages - 1), self.steps)

    @property
    def step_s(self) -> float:
        """With the SM to itself."""
        own = Pipeline(
            self.loop.latency_s, self.loop.transfer_s, self.loop.compute_s + self.issue_s
        )
        if self.stages <= 2:  # Triton then waits for each product before it asks for the next tile
            return own.round_trip_s
        return overlapped((own.latency_s + own.transfer_s) / self.tiles_in_flight, own.compute_s)

    @property
    def alone_s(self) -> float:
        return self.ends_s + self.steps * self.step_s

    def wave_s(self, blocks: int, sms: int) -> float:
        """Further blocks on an SM work while the first waits, until the SM itself is the limit."""
        on_busiest = -(-blocks // sms)
        sm_s = self.steps * overlapped(self.loop.compute_s, self.loop.transfer_s)
        others_s = math.sqrt(on_busiest**2 - 1) * sm_s
        # The L2 merges requests for one line that arrive together. The longer its queues, the
        # further blocks drift apart, which is the likely reason that it then serves them slower.
        l2_s = self.steps * self.l2_s * blocks / sms
        if self.loaded_bytes:
            in_flight_bytes = on_busiest * self.tiles_in_flight * self.loaded_bytes
            l2_s *= math.sqrt(in_flight_bytes / CROWDING_BYTES)
        return overlapped(self.alone_s, others_s, l2_s)
