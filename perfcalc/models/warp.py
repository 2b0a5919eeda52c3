"""What it costs when a warp's lanes disagree: on a sector, on a bank, or on a branch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

WARP_LANES = 32
SECTOR_BYTES = 32
FETCH_BYTES = 64
"""DRAM is read this many bytes at a time, however few of them are wanted."""
BANKS, BANK_BYTES = 32, 4


def count_distinct(ordered: Any) -> Any:
    """Counts the distinct values along the last axis, which is sorted. A negative one is idle."""
    return (ordered[..., 1:] != ordered[..., :-1]).sum(-1) + (ordered[..., 0] >= 0)


def sectors_touched(addresses: Any) -> Any:
    """Counts the sectors of each request, from its lanes' sorted addresses on the last axis."""
    return count_distinct(addresses // SECTOR_BYTES)


def active_share(paths: int) -> float:
    """A warp runs its paths one after another, each with only its own lanes."""
    return 1 / paths


@dataclass(frozen=True)
class StridedAccess:
    """Lane `i` loads element `i × stride` of an array that starts on a sector."""

    stride: int
    element_bytes: int
    lanes: int = WARP_LANES

    @property
    def addresses(self) -> Any:
        return np.arange(self.lanes) * self.stride * self.element_bytes

    @property
    def useful_bytes(self) -> int:
        return int(count_distinct(self.addresses)) * self.element_bytes

    @property
    def sectors(self) -> int:
        return int(sectors_touched(self.addresses))

    @property
    def efficiency(self) -> float:
        return self.useful_bytes / (self.sectors * SECTOR_BYTES)

    @property
    def dram_slowdown(self) -> float:
        """A stream of such loads takes this multiple of the time that it takes at a stride of 1."""
        return max(1, min(self.stride, FETCH_BYTES / self.element_bytes))

    @property
    def bank_queues(self) -> list[list[int]]:
        """Lists for each bank the first lane to ask for each of its words. Others share the word.

        Shared memory serves at most one word for each bank at once, so wide loads go in turns of
        fewer lanes. This is the first turn, and the rest are like it.
        """
        turn = BANKS * BANK_BYTES // max(BANK_BYTES, self.element_bytes)
        askers: dict[int, int] = {}
        for lane, address in enumerate(self.addresses[:turn].tolist()):
            for byte in range(address, address + self.element_bytes, BANK_BYTES):
                askers.setdefault(byte // BANK_BYTES, lane)
        return [[x for word, x in askers.items() if word % BANKS == bank] for bank in range(BANKS)]

    @property
    def bank_ways(self) -> int:
        return max(map(len, self.bank_queues))
