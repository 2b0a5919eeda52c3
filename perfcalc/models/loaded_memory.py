"""Little's law with a latency that grows under load.

A memory that is busy for a share `u` of the time makes each request queue for `q × u / (1 − u)`.
Bandwidth × latency must still equal the bytes in flight, and that fixes `u`.
"""

import math
from dataclasses import dataclass

QUEUE_S = 30e-9
"""A request waits this long at half load. It is `q` in the formulas."""
TURNAROUND_S = 30e-9
"""A loop that only loads takes this long from one load's arrival to the next request."""
STRAGGLER_S = 12e-9
"""A warp waits for the slowest of its cache lines: this much longer each time they double."""
LINE_BYTES = 128


@dataclass(frozen=True)
class LoadedMemory:
    ceiling_bytes_per_s: float
    idle_latency_s: float

    def unloaded_s(self, warp_bytes: float) -> float:
        """Returns the round trip with no queue, for a warp that asks for this much at once."""
        doublings = math.log2(max(1, warp_bytes / LINE_BYTES))
        return self.idle_latency_s + TURNAROUND_S + STRAGGLER_S * doublings

    def bytes_per_s(self, in_flight_bytes: float, warp_bytes: float) -> float:
        return self.ceiling_bytes_per_s * busy_share(
            in_flight_bytes / self.ceiling_bytes_per_s, self.unloaded_s(warp_bytes)
        )


def busy_share(drain_s: float, unloaded_s: float, queue_s: float = QUEUE_S) -> float:
    """Solves for the `u` at which `u × (unloaded + q × u / (1 − u))` drains all in flight."""
    both_s = unloaded_s + drain_s
    root_s: float = (both_s**2 - 4 * (unloaded_s - queue_s) * drain_s) ** 0.5
    return 2 * drain_s / (both_s + root_s)
