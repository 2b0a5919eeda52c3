"""A dry run's time on the clock: the host's launches, played against the GPU's queue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.hardware.fitted import HostCost
from perfcalc.models.step.replay import QUEUED_GAP_US, played_s
from perfcalc.workloads.dry_run import Dispatch, DryRun
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.workload import OpCall

HOST_DOUBT = 1.6
"""Other hosts and other code are assumed to differ by this factor either way."""


def _work(call: OpCall, host: Dispatch, is_training: bool) -> HostCost:
    """Counts how often the host pays each of its costs on the way to this launch."""
    if host.is_inner:
        return IN_A_GRAPH._replace(launch_us=1)
    is_cudnn = isinstance(call.op, Attention | Conv2d)
    return HostCost(
        op_us=host.ops * (not is_training),
        training_op_us=host.ops * is_training,
        module_us=host.modules,
        weight_us=host.weights,
        launch_us=not host.is_compiled,
        compiled_launch_us=host.is_compiled,
        cublas_us=call.op.unit == "matrix" and not is_cudnn,
        cudnn_us=is_cudnn * (1 + call.op.is_backward),
    )


class HostWork(NamedTuple):
    counts: NDArray[np.float64]
    """The counts have a row for each launch, and a column for each field of `HostCost`."""
    waits: list[bool]

    @classmethod
    def of(cls, step: DryRun) -> "HostWork":
        is_training = any(call.phase == "backward" for call in step.calls)
        counts = [
            _work(*each, is_training) for each in zip(step.calls, step.dispatches, strict=True)
        ]
        return cls(np.array(counts, float), [each.waits for each in step.dispatches])

    def host_s(self, cost: HostCost) -> float:
        return float(self.counts.sum(axis=0) @ cost) / 1e6

    def step_s(self, cost: HostCost, kernels_s: Sequence[float]) -> float:
        """The step starts with an idle GPU, and ends when its last kernel does."""
        turns = zip((self.counts @ cost).tolist(), kernels_s, self.waits, strict=True)
        return played_s(
            (host_us, kernel_s * 1e6 + QUEUED_GAP_US, index if waits else None, 0)
            for index, (host_us, kernel_s, waits) in enumerate(turns)
        )


IN_A_GRAPH = HostCost(*[0] * len(HostCost._fields))
"""A CUDA graph is replayed with one launch."""
