"""How long one block of a plain Triton matmul takes, and several that share an SM."""

import math
from typing import NamedTuple

from perfcalc.hardware.fitted import triton_block
from perfcalc.models.pipeline import Pipeline


def overlapped(*times_s: float) -> float:
    """Joins two limits that act at once. Near a tie each waits for the other, so it is more
    than the larger and less than the sum."""
    return math.hypot(*times_s)


class BlockTime(NamedTuple):
    steps: int
    stages: int
    loop: Pipeline
    """The loop's step is the wait for a tile, its transfer to this SM, and the work on it."""
    issue_s: float = 0
    """The block's own warps add this to each step, for barriers and for issuing loads."""
    ends_s: float = 0
    """The block takes this long before its first step and after its last."""
    l2_s: float = 0
    """One step takes this share of the whole L2's time, as if every SM had a block."""
    loaded_bytes: float | None = None
    """One step loads this much. It is None for TMA loads, whose crowding is not measured."""

    @property
    def tiles_in_flight(self) -> int:
        """The buffer that is being computed holds none, and a short loop leaves buffers empty."""
        return min(max(1, self.stages - 1), self.steps)

    @property
    def step_s(self) -> float:
        """Returns a step's time for a block that has the SM to itself."""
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
            l2_s *= math.sqrt(in_flight_bytes / triton_block().crowding_bytes)
        return overlapped(self.alone_s, others_s, l2_s)
