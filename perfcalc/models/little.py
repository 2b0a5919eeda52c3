"""Little's law: what must be on its way to keep a memory busy."""

import math
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class InFlight:
    bytes_per_s: float
    latency_s: float
    sms: int

    @property
    def bytes(self) -> float:
        return self.bytes_per_s * self.latency_s

    @property
    def bytes_per_sm(self) -> float:
        return self.bytes / self.sms

    def at(self, latency_s: float) -> "InFlight":
        return InFlight(self.bytes_per_s, latency_s, self.sms)

    def implied_latency_s(self, bytes_per_sm: float, bytes_per_s: float) -> float:
        return bytes_per_sm * self.sms / bytes_per_s

    def bound_bytes_per_s(self, bytes_per_sm: float) -> float:
        """Returns the bandwidth that this many bytes in flight can sustain."""
        return min(self.bytes_per_s, bytes_per_sm * self.sms / self.latency_s)


class Access(NamedTuple):
    name: str
    size_bytes: int
    asynchronous: bool = False
    """An asynchronous load lands in shared memory, and holds no register meanwhile."""
    bulk: bool = False
    """One thread issues a bulk load for the whole block."""


class SmRoom(NamedTuple):
    warps: int
    warp_size: int
    register_bytes: float
    smem_bytes: float


@dataclass(frozen=True)
class Requests:
    """An SM must keep these requests of one kind in flight, and has limited room for them."""

    needed: InFlight
    access: Access
    room: SmRoom
    loads_per_thread: int = 1

    @property
    def per_sm(self) -> float:
        return self.needed.bytes_per_sm / self.access.size_bytes

    @property
    def warps_per_sm(self) -> float:
        if self.access.bulk:
            return 1.0
        return self.per_sm / (self.room.warp_size * self.loads_per_thread)

    @property
    def most_per_sm(self) -> float:
        if self.access.asynchronous:
            return self.room.smem_bytes // self.access.size_bytes
        by_threads = self.room.warps * self.room.warp_size * self.loads_per_thread
        return min(by_threads, self.room.register_bytes // self.access.size_bytes)

    @property
    def fits(self) -> bool:
        return self.per_sm <= self.most_per_sm

    @property
    def loads_per_thread_needed(self) -> int:
        """Each thread needs this many loads in flight when every warp is resident."""
        return math.ceil(self.per_sm / (self.room.warps * self.room.warp_size))

    @property
    def bytes_per_warp(self) -> int:
        threads = 1 if self.access.bulk else self.room.warp_size
        return threads * self.loads_per_thread * self.access.size_bytes

    def bytes_per_sm_with(self, warps: int | None) -> float:
        """Returns the bytes in flight from so many `warps`, or from all that the SM can hold."""
        most_bytes = self.most_per_sm * self.access.size_bytes
        return most_bytes if warps is None else min(warps * self.bytes_per_warp, most_bytes)
