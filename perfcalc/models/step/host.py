"""Whether eager PyTorch can launch a step's kernels as fast as the GPU runs them."""

from collections.abc import Sequence
from typing import NamedTuple

from perfcalc.workloads.workload import OpCall

FORWARD_OP_S, TRAINING_OP_S = 33e-6, 50e-6
"""The host's time for each op, with the Python around it, on the host of one H100."""
_DOUBT = 1.6
"""Assumed: other hosts and other code differ by this factor either way."""


class Host(NamedTuple):
    host_s: float
    gpu_s: float

    @classmethod
    def of(cls, entries: Sequence[OpCall], gpu_s: float) -> "Host":
        is_training = any(entry.phase == "backward" for entry in entries)
        return cls(len(entries) * (TRAINING_OP_S if is_training else FORWARD_OP_S), gpu_s)

    @property
    def keeps_up(self) -> bool:
        return self.host_s <= self.gpu_s

    @property
    def is_close(self) -> bool:
        return self.gpu_s / _DOUBT < self.host_s < self.gpu_s * _DOUBT
