"""How many blocks an SM holds at once, by the rules of CUDA's occupancy calculator."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Any, NamedTuple


class Sm(NamedTuple):
    """The fields are the `sm` keys of a spec."""

    warp_size: int
    max_warps: int
    max_blocks: int
    max_threads_per_block: int
    registers: int
    max_registers_per_thread: int
    register_unit: int
    partitions: int
    smem: int
    smem_per_block: int
    smem_unit: int
    smem_reserved: int
    barriers: int | None = None


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


@dataclass(frozen=True)
class Occupancy:
    sm: Sm
    threads: int
    registers: int
    smem_bytes: int
    barriers: int = 1

    @property
    def warps(self) -> int:
        return -(-self.threads // self.sm.warp_size)

    @property
    def registers_per_warp(self) -> int:
        return _round_up(self.registers * self.sm.warp_size, self.sm.register_unit)

    @property
    def warps_by_registers(self) -> int:
        """A warp's registers all come from one partition, so each rounds down on its own."""
        sm = self.sm
        return sm.partitions * (sm.registers // sm.partitions // self.registers_per_warp)

    @property
    def smem_allocated(self) -> int:
        return _round_up(self.smem_bytes + self.sm.smem_reserved, self.sm.smem_unit)

    @property
    def limits(self) -> dict[str, int]:
        """Returns the blocks that each resource in use would allow."""
        sm = self.sm
        limits = {"warps": sm.max_warps // self.warps * (self.threads <= sm.max_threads_per_block)}
        if self.registers:
            allowed = self.registers <= sm.max_registers_per_thread
            limits["registers"] = self.warps_by_registers // self.warps * allowed
        if self.smem_allocated:
            allowed = self.smem_bytes <= sm.smem_per_block
            limits["shared_memory"] = sm.smem // self.smem_allocated * allowed
        limits["blocks"] = sm.max_blocks
        if sm.barriers and self.barriers:
            limits["barriers"] = sm.barriers // self.barriers
        return limits

    @property
    def blocks(self) -> int:
        return min(self.limits.values())

    @property
    def limiters(self) -> list[str]:
        return [name for name, blocks in self.limits.items() if blocks == self.blocks]

    @property
    def share(self) -> float:
        return self.blocks * self.warps / self.sm.max_warps

    def one_more_block(self) -> dict[str, int]:
        """Finds the smallest cuts that gain a block, keeping the threads if that can be done."""
        for registers_lever in ("registers", "threads"):
            levers = {
                "warps": "threads",
                "registers": registers_lever,
                "shared_memory": "smem_bytes",
                "barriers": "barriers",
            }
            cut = self
            for resource in (name for name in self.limiters if name in levers):
                cut = cut._lowered(levers[resource], resource, self.blocks + 1)
            if cut.blocks > self.blocks:
                changed = (f for f in levers.values() if getattr(cut, f) != getattr(self, f))
                return {field: getattr(cut, field) for field in changed}
        return {}

    def _lowered(self, field: str, resource: str, blocks: int) -> "Occupancy":
        """Lowers `field` to the largest value at which `resource` allows that many blocks."""

        def having(value: int) -> "Occupancy":
            changes: dict[str, Any] = {field: value}
            return replace(self, **changes)

        values = range(1, getattr(self, field) + 1)
        largest = bisect_left(values, True, key=lambda v: having(v).limits[resource] < blocks)
        return having(largest if field == "smem_bytes" else max(1, largest))
