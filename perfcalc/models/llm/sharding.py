"""Data parallelism and ZeRO: what each card holds of the weights, and what the cards send."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.fitted import TrainingConstants
from perfcalc.models.links import node_gpus
from perfcalc.workloads.ops.collectives import AllGather, AllReduce, Collective, ReduceScatter
from perfcalc.workloads.workload import OpCall, Role


@dataclass(frozen=True)
class Sharding:
    """Weights that `cards` cards all use. The bytes are one card's, before any are sharded."""

    weight_bytes: float
    trained_bytes: float
    gradient_bytes: float
    dtype: DType
    layers: float
    """Weights are gathered, and gradients summed, a layer at a time."""
    cards: int
    zero: int
    stride: int = 1
    """The distance between two of those cards."""

    def share(self, from_stage: int) -> float:
        """Returns a card's share of what ZeRO shards from that stage on."""
        return 1 / self.cards if self.zero >= from_stage else 1

    @property
    def held_weight_bytes(self) -> float:
        """A sharded layer is whole while it runs, and so is the next."""
        return self.weight_bytes * min(1, self.share(3) + 2 / self.layers)

    @property
    def held_gradient_bytes(self) -> float:
        return self.gradient_bytes * min(1, self.share(2) + 1 / self.layers)

    def exchanges(self, chip: Chip, accumulate: int = 1) -> Iterator[OpCall]:
        """Yields the collectives of one optimizer step, over so many micro-batches."""
        if self.cards == 1:
            return
        layers = round(self.layers)
        nodes = max(1, math.ceil(self.cards / max(1, node_gpus(chip) / self.stride)))
        sent: list[tuple[type[Collective], float, int]] = [(AllReduce, self.gradient_bytes, 1)]
        if self.zero:
            sums = ReduceScatter, self.gradient_bytes, accumulate if self.zero > 1 else 1
            each_pass = self.weight_bytes, 2 * accumulate
            sent = [sums, (AllGather, *(each_pass if self.zero == 3 else (self.trained_bytes, 1)))]
        for kind, whole_bytes, times in (each for each in sent if each[1]):
            op = kind(bytes=math.ceil(whole_bytes / layers), gpus=self.cards, nodes=nodes)
            name = kind.name.replace("_", "-")
            yield OpCall(op, self.dtype, times * layers, name, role=Role.EXCHANGE)


def exposed_share(
    sync_s: float, passes_s: float, backward_s: float, zero: int, constants: TrainingConstants
) -> float:
    """Returns the share of the exchanges' time that the passes do not hide.

    Unsharded gradients are only sent during the last backward pass, which takes `backward_s`.
    """
    cover_s = passes_s if zero > 1 else backward_s
    return 1 - (1 - constants.contention_share) * min(1, cover_s / sync_s)
