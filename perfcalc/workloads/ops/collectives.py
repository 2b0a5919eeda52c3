"""Communication among cards. `bytes` is the whole buffer on one of them."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from perfcalc import units
from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import Op, Tensor, Tensors, hint
from perfcalc.workloads.ops.custom import BYTE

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

    @property
    def bus_bytes(self) -> float:
        """The bytes that leave one card, from which NCCL works out its bus bandwidth."""
        return self.crossing_bytes(1)

    def crossing_bytes(self, together: int) -> float:
        """The bytes that pass in one direction between so many cards and all the others."""
        return self.passes * self.bytes * (1 - together / self.gpus)


@dataclass(frozen=True, kw_only=True)
class AllReduce(Collective):
    name = "all_reduce"
    passes = 2

    is_served: bool = hint(False)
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
class Relay(AllGather):
    """A broadcast or a reduce in a profile, which passes its whole buffer along the ring."""

    called: str

    @property
    def label(self) -> str:
        return self.called

    def crossing_bytes(self, together: int) -> float:
        return self.bytes * (together < self.gpus)
