"""Communication among cards. `bytes` is the whole buffer on one of them."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from perfcalc import units
from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import Op, Tensor, Tensors, hint
from perfcalc.workloads.ops.custom import BYTE, Streaming

MOST_GPUS = 2**20


def _size(raw: object, where: str) -> int:
    return math.ceil(units.parse_quantity(raw, units.BYTES, where))


@dataclass(frozen=True, kw_only=True)
class Collective(Op):
    example = "bytes=64MiB gpus=8"
    aliases: ClassVar[dict[str, str]] = {"message_bytes": "bytes", "world_size": "gpus"}
    passes: ClassVar[int] = 1
    """Times that it goes round a ring."""

    bytes: int = field(metadata={"read": _size})
    gpus: int = field(metadata={"minimum": 2})
    nodes: int = 1
    """The fewest that the cards are spread over. More are used if these cannot hold them."""

    def __post_init__(self) -> None:
        if not self.nodes <= self.gpus <= MOST_GPUS:
            raise InputError(f"gpus must be from the number of nodes up to {MOST_GPUS:,}")

    @property
    def flops(self) -> int:
        return 0

    def inputs(self, dtype: DType) -> Tensors:
        return (Tensor("buffer", (self.bytes,), BYTE),)

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("none", (0,), BYTE),)

    def crossing_bytes(self, together: int) -> float:
        """What passes, in one direction, between so many of the cards and all the others."""
        return self.passes * self.bytes * (1 - together / self.gpus)


@dataclass(frozen=True, kw_only=True)
class AllReduce(Collective):
    name = "all_reduce"
    passes = 2

    is_a_servers: bool = hint(False)
    """An inference server's own kernel runs it, and not NCCL."""


class AllGather(Collective):
    name = "all_gather"


class ReduceScatter(Collective):
    name = "reduce_scatter"


class AllToAll(Collective):
    name = "all_to_all"

    def crossing_bytes(self, together: int) -> float:
        return together * super().crossing_bytes(together)


@dataclass(frozen=True, kw_only=True)
class SendRecv(Collective):
    name = "send_recv"
    example = "bytes=64MiB"

    gpus: int = field(default=2, metadata={"minimum": 2})

    def __post_init__(self) -> None:
        if self.gpus != 2 or self.nodes > 2:
            raise InputError("it is between two cards, in one node or two")

    def crossing_bytes(self, together: int) -> float:
        return self.bytes * (together == 1)


@dataclass(frozen=True, kw_only=True)
class Communication(Streaming):
    """A collective in a profile. Its cards' layout is not recorded, so its bound ignores links."""

    like: Collective | None


def collective_like(called: str, size_bytes: int, gpus: int) -> Collective | None:
    """By a profiler's name for it. A broadcast, say, passes its buffer on once, as a send does."""
    if not 1 < gpus <= MOST_GPUS:
        return None
    plain = called.lower().replace("_", "")
    for kind in (AllReduce, AllGather, ReduceScatter, AllToAll):
        if kind.name.replace("_", "") in plain:
            return kind(bytes=size_bytes, gpus=gpus)
    return SendRecv(bytes=size_bytes)
