"""What a dry run of a module finds: its ops, the host's work for each, and its memory."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.dtypes import DType
from perfcalc.workloads.workload import OpCall


class Holder(IntEnum):
    WEIGHTS = 0
    GRADIENTS = 1
    OPTIMIZER = 2
    ACTIVATIONS = 3
    """The inputs, the temporaries and the libraries' workspaces count as activations too."""


@dataclass(eq=False)
class Allocation:
    """A block of memory, held from the op at `born` up to the one before `died`."""

    bytes: int
    holder: Holder = Holder.ACTIVATIONS
    module: str | None = None
    elements: int = 0
    born: int = 0
    died: float = math.inf


class Dispatch(NamedTuple):
    """What the host does on its way to launching one op."""

    ops: int = 0
    """PyTorch's own calls, views included."""
    modules: int = 0
    weights: int = 0
    """The tensors that an optimizer walks through."""
    waits: bool = False
    """The host then waits for the GPU, as it does for `.item()`."""
    is_compiled: bool = False
    is_recomputed: bool = False
    is_inner: bool = False
    """A library's own loop launches it, which costs the host only the launch itself."""


@dataclass(frozen=True)
class DryRun:
    calls: list[OpCall]
    dispatches: list[Dispatch]
    """One for each call."""
    allocations: list[Allocation]
    parameters: int
    weight_dtype: DType
    """The type of most of the weights."""
    trained_bytes: int
    """The size of the gradients that the step gives."""
    blocks: int
    """The repeated layers, which are the units that are sharded or checkpointed."""
    logits: int
    """The elements that the largest cross-entropy loss takes."""
    leading_size: int | None
    warnings: list[str]

    @cached_property
    def held_bytes(self) -> NDArray[np.int64]:
        """The bytes that are allocated as each op ends: a row for an op, a column for a Holder."""
        ops = len(self.calls)
        changes = np.zeros((ops + 1, len(Holder)), np.int64)
        for each in self.allocations:
            if each.born < each.died:
                changes[min(each.born, ops), each.holder] += each.bytes
                changes[int(min(each.died, ops)), each.holder] -= each.bytes
        return np.cumsum(changes[:-1], axis=0)
