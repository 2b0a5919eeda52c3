"""On Hopper a kernel may start while the one before it ends, and wait only before its first load.

That hides most of a launch, which is what makes a second kernel for merging splits cheap.
"""

from __future__ import annotations

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.toolchain import FUSED, GpuLimits, jit, tl

ON_HOPPER = {"launch_pdl": True, **FUSED}
"""The kernels that run only on Hopper are launched with these options."""


@jit
def wait_for_inputs(CHAINED: tl.constexpr) -> None:
    if CHAINED:
        tl.extra.cuda.gdc_wait()
        tl.extra.cuda.gdc_launch_dependents()


def chained(gpu: GpuLimits, is_wanted: bool = True) -> dict[str, bool]:
    """Gives the launch options for a kernel that calls `wait_for_inputs`."""
    if is_wanted and gpu.is_hopper and not toolchain.is_interpreting:
        return {"CHAINED": True, **ON_HOPPER}
    return {"CHAINED": False, **FUSED}
