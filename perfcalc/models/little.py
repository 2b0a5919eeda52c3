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
        """The bandwidth that this many bytes in flight can sustain."""
        return min(self.bytes_per_s, bytes_per_sm * self.sms / self.latency_s)


class Access(NamedTuple):
    name: str
    size_bytes: int
    asynchronous: bool = False
    """It lands in shared memory, and its thread goes on without holding a register."""
    bulk: bool = False
    """One thread issues it for the whole block."""


class SmRoom(NamedTuple):
    warps: int
    warp_size: int
    register_bytes: float
    smem_bytes: float


@dataclass(frozen=True)
class Requests:
    """The requests of one kind that an SM must keep in flight, against the room it has."""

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
        """With every warp resident."""
        return math.ceil(self.per_sm / (self.room.warps * self.room.warp_size))

    @property
    def bytes_per_warp(self) -> int:
        threads = 1 if self.access.bulk else self.room.warp_size
        return threads * self.loads_per_thread * self.access.size_bytes

    def bytes_per_sm_with(self, warps: int | None) -> float:
        """When only `warps` issue requests; with None, all that the SM has room for."""
        most_bytes = self.most_per_sm * self.access.size_bytes
        return most_bytes if warps is None else min(warps * self.bytes_per_warp, most_bytes)
