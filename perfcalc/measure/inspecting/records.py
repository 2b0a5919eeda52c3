"""What inspecting gives. These records need no torch, so that they pass between processes."""

from collections.abc import Callable
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.models.inspection.records import Binary, KernelLine
from perfcalc.models.inspection.work import FollowedLaunch
from perfcalc.workloads.workload import OpCall

Progress = Callable[[str, str], None]


class InspectedLaunch(NamedTuple):
    kernel: str
    definition: KernelLine
    config: str | None
    warps: int
    stages: int
    programs: int
    binary: Binary | None = None
    """The binary is None if the kernel does not compile."""
    fits: bool = False
    followed: FollowedLaunch | None = None
    reason: str | None = None
    """Why it does not compile, does not fit, or cannot be followed."""
    is_failure: bool = False
    """It does not compile, and no autotuner would skip it."""
    time_s: float | None = None


class InspectedCall(NamedTuple):
    """One call of a user's function, at one setting of its sizes."""

    function: str
    sizes: str
    dtype: DType
    problem: str
    """The shapes of its input tensors. Settings that share them compete to be the best."""
    items: list[OpCall | list[InspectedLaunch]]
    """Its kernels in order: torch's own ops, and launches in each of their configs."""
    error: str | None = None
    warnings: tuple[str, ...] = ()
    time_s: float | None = None
