"""Finds a kernel's limit, and one thing to try, from its time and its launch settings."""

import math
from dataclasses import dataclass

from perfcalc import display

AT_THE_LIMIT = 0.9
_FROM_CACHE = 1.15
_THIN_OCCUPANCY = 0.25
_POOR_LAST_WAVE = 0.8


@dataclass(frozen=True)
class Diagnosis:
    time_s: float
    memory_s: float
    """The time to move the op's bytes, at the measured ceiling."""
    compute_s: float
    launch_s: float
    kernels: int | None = None
    host_s: float | None = None
    spilled_bytes: int | None = None
    occupancy: float | None = None
    waves: float | None = None
    blocks_per_sm: int | None = None

    @property
    def fraction_of_ceiling(self) -> float:
        return max(self.memory_s, self.compute_s) / self.time_s

    @property
    def limit(self) -> str:
        """The largest of the three costs that no tuning removes."""
        launches_s = self.launch_s * (self.kernels or 1)
        costs = {"memory": self.memory_s, "compute": self.compute_s, "launch": launches_s}
        return max(costs, key=costs.__getitem__)

    @property
    def advice(self) -> str:
        if self.memory_s > _FROM_CACHE * self.time_s:
            return "that beats main memory, so its data comes from a cache; judge it cold"
        if self.host_s and self.host_s > self.time_s and self._is_near_its_limit:
            return (
                f"the host takes {display.seconds(self.host_s)} to launch it, longer than it runs, "
                "so use a CUDA graph or give each call more work"
            )
        if self.fraction_of_ceiling >= AT_THE_LIMIT:
            if self.limit == "compute":
                return "only fewer FLOPs or a narrower type would help much"
            return "only moving fewer bytes, by fusing it or using a narrower type, would help much"
        if self.spilled_bytes:
            return (
                f"each thread spills {self.spilled_bytes:,} bytes of registers, so use smaller "
                "blocks or more warps"
            )
        if self.kernels and self.kernels > 1:
            return f"it launches {self.kernels:,} kernels a call, so fuse them"
        if self._is_near_its_limit and self.launch_s > (1 - AT_THE_LIMIT) * self.time_s:
            return "launching is much of its time, so give each call more work or fuse it"
        return self._shape_advice

    @property
    def _is_near_its_limit(self) -> bool:
        """Most of its time is launching and the work's own bound."""
        return self.launch_s + max(self.memory_s, self.compute_s) >= 0.7 * self.time_s

    @property
    def _shape_advice(self) -> str:
        if self.waves and self.blocks_per_sm:
            per_sm = self.waves * self.blocks_per_sm
            if per_sm / math.ceil(per_sm) < _POOR_LAST_WAVE:
                busy = display.percent(per_sm / math.ceil(per_sm))
                return f"its blocks keep only {busy} of the SMs busy, so use more and smaller ones"
        if self.limit == "compute":
            return "try larger tiles or more stages, which `perfcalc tile` ranks"
        if self.occupancy is not None and self.occupancy < _THIN_OCCUPANCY:
            return (
                f"at {display.percent(self.occupancy)} occupancy few loads are in flight, so use "
                "fewer registers or less shared memory"
            )
        return "look for data read twice, narrow or strided accesses, and costly arithmetic"
