"""What passes between `bench` and its workers. Nothing here needs torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.measure.bench.targets import Selection
from perfcalc.measure.timings import Ceiling, Timing, TimingMode
from perfcalc.models.inspection.records import CompileTarget
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.workload import OpCall

if TYPE_CHECKING:  # it loads numpy
    from perfcalc.models.inspection.work import KernelWork

NOT_REACHED = "interrupted"


class Job(NamedTuple):
    selections: list[Selection]
    listed: list[OpCall]
    dtypes: list[str]
    named: list[str]
    device_name: str | None
    folder: Path
    mode: TimingMode = TimingMode()
    backward: bool = False
    with_peers: bool = True
    checks_only: bool = False
    """The job checks small sizes and edge sizes, and times nothing."""
    is_strict: bool = False
    """A silently wrong answer on awkward inputs is a fault, and not a warning."""
    target: CompileTarget | None = None
    """The GPU that kernels are compiled for, when they are checked on a CPU."""
    seed: int = 0
    estimates_launches: bool = False
    only_inspects: bool = False
    """The job is for `inspect`, so no reference is run and no size is too large."""
    free_bytes: int | None = None
    """The free memory that the first worker found, so that all choose the same default sizes."""


class DeviceFacts(NamedTuple):
    name: str
    kind: str
    handle: str
    is_nvidia: bool
    compute_capability: str | None
    sms: int
    free_bytes: int
    environment: dict[str, Any]
    warnings: tuple[str, ...] = ()


class Roofs(NamedTuple):
    bandwidth: Ceiling
    launch_s: float
    matmuls: Mapping[DType, Ceiling | None]


class ContenderInfo(NamedTuple):
    """A contender's description, without its code."""

    name: str
    origin: str
    allowed_error: float
    source: str


@dataclass(frozen=True, kw_only=True)
class Described:
    """A case's description, without its code."""

    op: str
    shape: str
    dtype: DType
    flops: float | None
    bytes: float
    least_bytes: float | None
    unit: str
    flops_source: str
    bytes_source: str
    notes: Sequence[str]
    warnings: Sequence[str]
    work: Op | None
    calls: int | None
    is_edge: bool
    contenders: Sequence[ContenderInfo]

    @property
    def identity(self) -> tuple[object, ...]:
        return (self.op, self.shape, self.dtype, self.work)


class Plan(NamedTuple):
    device: DeviceFacts
    cases: list[Described]
    known: list[str]
    """The names that `--impl` may choose from."""


class CheckResult(NamedTuple):
    fault: str | None
    max_error: float | None = None
    rms_error: float | None = None
    warning: str | None = None
    awkward_fault: str | None = None


@dataclass
class Outcome:
    contender: ContenderInfo
    status: str = "skipped"
    reason: str | None = NOT_REACHED
    """The reason is "interrupted" until the contender has run, so it is right after a Ctrl-C."""
    checked: CheckResult = field(default_factory=lambda: CheckResult(None))
    timing: Timing | None = None
    counters: Mapping[str, float] | None = None
    launched: Sequence["KernelWork | None"] = ()
    """The work of each Triton launch in a call of a user's function."""
    is_fatal: bool = False
    """The contender took its worker down."""

    @property
    def is_pending(self) -> bool:
        return self.reason == NOT_REACHED

    @property
    def time_s(self) -> float | None:
        return self.timing.time_s if self.timing and self.status == "ok" else None


class Measured(NamedTuple):
    case: Described
    outcomes: list[Outcome]


class StepError(Exception):
    """One step of one case failed. The arguments are a row's status and its reason."""


class LostError(Exception):
    """The worker has ended, or can no longer use its device. The argument says why."""
