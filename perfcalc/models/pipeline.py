"""A load-and-compute pipeline: its closed form, and an event simulation of the same loop.

A stage is a buffer. A load holds one from its request until its tile has been computed. Waits for
latency overlap freely; transfers share one link, and tiles are computed one at a time, in order.
"""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple

MAX_STAGES, NEARLY_BEST = 256, 0.99
_STEPS = 2048


class Step(NamedTuple):
    requested_s: float
    transfer_start_s: float
    arrived_s: float
    compute_start_s: float
    done_s: float


@dataclass(frozen=True)
class Pipeline:
    latency_s: float
    transfer_s: float
    compute_s: float

    @property
    def round_trip_s(self) -> float:
        """One tile holds its buffer for this long when nothing queues."""
        return self.latency_s + self.transfer_s + self.compute_s

    @property
    def shortest_step_s(self) -> float:
        return max(self.transfer_s, self.compute_s)

    @property
    def max_utilization(self) -> float:
        return self.compute_s / self.shortest_step_s

    @property
    def stages_needed(self) -> int:
        return math.ceil(round(self.round_trip_s / self.shortest_step_s, 9))

    def utilization(self, stages: int) -> float:
        return min(self.max_utilization, stages * self.compute_s / self.round_trip_s)

    def simulate(self, stages: int, steps: int, jitter: float = 0, seed: int = 0) -> list[Step]:
        """`jitter` is the latency's standard deviation over its mean; the spread is log-normal."""
        generator = random.Random(seed)
        sigma = math.sqrt(math.log1p(jitter**2))
        timeline: list[Step] = []
        link_free_s = cores_free_s = 0.0
        for index in range(steps):
            requested_s = timeline[index - stages].done_s if index >= stages else 0.0
            scale = generator.lognormvariate(-(sigma**2) / 2, sigma) if jitter else 1.0
            transfer_start_s = max(requested_s + self.latency_s * scale, link_free_s)
            link_free_s = transfer_start_s + self.transfer_s
            compute_start_s = max(link_free_s, cores_free_s)
            cores_free_s = compute_start_s + self.compute_s
            timeline.append(
                Step(requested_s, transfer_start_s, link_free_s, compute_start_s, cores_free_s)
            )
        return timeline

    def simulated_utilization(self, stages: int, jitter: float = 0, seed: int = 0) -> float:
        """Returns the steady busy share, over whole trips round the buffers after the first."""
        counted = stages * math.ceil(_STEPS / stages)
        timeline = self.simulate(stages, stages + counted, jitter, seed)
        elapsed_s = timeline[-1].done_s - timeline[stages - 1].done_s
        # Rounding in thousands of additions must not turn a full pipeline into 0.9999999999.
        return round(counted * self.compute_s / max(elapsed_s, counted * self.compute_s), 10)

    def shared_utilization(self, blocks: int, stages: int, jitter: float, seed: int) -> float:
        """Blocks on one SM share its link and its cores, so their buffers act as one pipeline."""
        return self.simulated_utilization(min(blocks * stages, 4 * MAX_STAGES), jitter, seed)

    def stages_for(self, jitter: float, seed: int) -> int:
        """Under jitter, the depth is the first whose simulation comes within 1% of the best."""
        depth, enough = self.stages_needed, NEARLY_BEST * self.max_utilization
        while (
            jitter
            and depth < MAX_STAGES
            and self.simulated_utilization(depth, jitter, seed) < enough
        ):
            depth += 1
        return depth
