"""The side of `bench` that runs code: it holds one job's cases, and takes one step at a time."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, fields
from functools import cached_property, partial

import torch

from perfcalc.dtypes import DTYPES, DType
from perfcalc.errors import UnavailableError, first_line
from perfcalc.hardware.catalogue import chip_for
from perfcalc.kernels.common.kernel import Function
from perfcalc.kernels.common.toolchain import CannotRunError, library_precision, triton
from perfcalc.measure.bench.custom import need_working
from perfcalc.measure.bench.plan import Planner
from perfcalc.measure.bench.records import (
    CheckResult,
    ContenderInfo,
    Described,
    DeviceFacts,
    Job,
    Plan,
    Roofs,
    StepError,
)
from perfcalc.measure.checking import draws
from perfcalc.measure.checking.calls import seeded
from perfcalc.measure.checking.case import Case, Contender
from perfcalc.measure.checking.checker import Checker
from perfcalc.measure.checking.interpreter import interpreting
from perfcalc.measure.checking.pretence import pretending
from perfcalc.measure.checking.thorough import ThoroughChecker
from perfcalc.measure.checking.tolerance import for_output
from perfcalc.measure.checking.watch import LaunchWatch
from perfcalc.measure.device import find_device
from perfcalc.measure.inspecting.records import InspectedCall, Progress
from perfcalc.measure.inspecting.targets import OLDEST_NVIDIA, compile_target
from perfcalc.measure.tensors import Inputs, cloned
from perfcalc.measure.timing.backward import bound
from perfcalc.measure.timing.bursts import MAX_CALLS, Bursts, BurstTimer
from perfcalc.measure.timing.ceiling import Ceilings
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.measure.timings import CardState, Timing
from perfcalc.models.inspection.records import CompileTarget
from perfcalc.models.inspection.work import KernelWork
from perfcalc.report.saved import LIBRARY, USER

_CLOCKS = (
    (time, "perf_counter"),
    (torch.cuda, "synchronize"),
    (torch.cuda, "Event"),
    (torch.cuda.Event, "record"),
    (torch.cuda.Event, "elapsed_time"),
    (torch.cuda.CUDAGraph, "replay"),
)
_NO_GPU = ("0 active drivers", "cannot be accessed from Triton")
_NEEDS_A_GPU = "a Triton kernel is timed only on a GPU; `perfcalc check` and `inspect` need none"
_ROUNDED_TO_TF32 = (
    '; tl.dot rounds fp32 to tf32 on a GPU, so pass input_precision="ieee" or use --dtype tf32'
)


@dataclass
class _Open:
    """The case in hand. Dropping it frees its buffers and graphs."""

    case: Case
    pristine: Inputs
    checker: Checker
    timer: BurstTimer | None = None
    functions: dict[str, tuple[Function, bool]] = field(default_factory=dict)
    """Each contender's function, and whether it works in place."""
    bursts: dict[str, Bursts] = field(default_factory=dict)


class Runner:
    """`announce` is told before each piece of a user's code, so that a hang can be blamed."""

    def __init__(self, job: Job, announce: Callable[[str], None]) -> None:
        self._job, self._announce, self._device = job, announce, find_device(job.device_name)
        self._cases: list[Case] = []
        self._open: _Open | None = None
        self._clocks = {(owner, name): getattr(owner, name) for owner, name in _CLOCKS}
        self._replaced: list[str] = []
        self._watch: LaunchWatch | None = None

    def plan(self, broken: Mapping[str, str]) -> Plan:
        """`broken` holds the announced steps that took an earlier worker down, and how."""
        device, facts = self._device, self._facts()
        job = self._job._replace(free_bytes=facts.free_bytes)
        planner = Planner(job, device, self._announce, broken)
        with self._environment(
            is_users=any(not isinstance(x.target, type) for x in job.selections)
        ):
            self._cases = planner.cases()
        self._put_back_clocks()
        return Plan(facts, list(map(_described, self._cases)), planner.known)

    def inspect(self, target: CompileTarget, progress: Progress) -> list[InspectedCall]:
        from perfcalc.measure.bench.inspection import inspect_job

        job = self._job._replace(free_bytes=target.memory_bytes)  # which sets default sizes
        return inspect_job(job, target, self._announce, progress)

    def profile(
        self, calls: list[InspectedCall], target: CompileTarget, progress: Progress
    ) -> tuple[list[InspectedCall], DeviceFacts]:
        from perfcalc.measure.bench.inspection import profile_job

        job, facts = self._job._replace(free_bytes=target.memory_bytes), self._facts()
        return profile_job(job, calls, self._stopwatch, self._announce, progress), facts

    def roofs(self, matrix_dtypes: list[DType]) -> Roofs:
        try:
            ceilings = Ceilings(self._stopwatch)
        except RuntimeError as error:  # a bad memory access, in a process that cannot be replaced
            raise UnavailableError(f"the device is unusable ({first_line(error)})") from None
        for dtype in matrix_dtypes:
            ceilings.measure_matmul(dtype)
        found = dict(ceilings.matmuls)
        # Many CPUs lack 16-bit arithmetic, and are far faster if they first widen the values.
        for dtype in (each for each in matrix_dtypes if each.bits < 32 and self._is_cpu):
            ceilings.measure_matmul(DTYPES["fp32"])
            if wide := ceilings.matmuls[DTYPES["fp32"]]:
                wide = wide._replace(kernel=f"{wide.kernel}, in fp32")
                found[dtype] = max(found[dtype] or wide, wide)
        return Roofs(ceilings.bandwidth, ceilings.launch_s, found)

    def open(self, index: int) -> None:
        case, self._open = self._cases[index], None
        with (
            self._step(
                case, case.is_edge, case.work is None, "its inputs or reference failed with "
            ),
            self._seeded(0),
        ):
            self._device.make_room(case.bytes)
            pristine = case.inputs()
            checker = Checker(case, pristine, self._device, partial(self._announce, ""))
            self._open = _Open(case, pristine, checker)

    def close(self) -> None:
        self._open = None

    def check(self, name: str) -> CheckResult:
        opened, contender = self._contender(name)
        refusal, watch = None, None
        try:
            with self._step_of(name), self._seeded(1):
                opened.checker.watch = watch = self._watch
                found = self._checked(opened, contender)
        except StepError as error:
            refusal = error
        # As with an exception, a kernel may refuse sizes that it was not marked with.
        may_refuse = contender.may_refuse and opened.case.is_edge
        if (
            watch
            and not (may_refuse and (refusal or found.fault))
            and (fault := watch.compile_fault())
        ):
            raise StepError("skipped" if may_refuse else "error", fault)
        if refusal:
            raise refusal
        if found.fault and watch and watch.used_tf32 and opened.case.dtype.name == "fp32":
            return found._replace(fault=found.fault + _ROUNDED_TO_TF32)
        return found

    def _checked(self, opened: _Open, contender: Contender) -> CheckResult:
        function, case = contender.build(), opened.case
        comparison, in_place, warning = opened.checker.check(contender, function)
        opened.functions[contender.name] = function, in_place
        if comparison.fault and case.is_edge and case.work and not opened.checker.torch_passes():
            raise CannotRunError("torch's own op fails the check at these sizes too")
        found = CheckResult(*comparison, warning)
        if found.fault or not self._job.checks_only or contender.origin == LIBRARY or case.is_heavy:
            return found
        thorough = ThoroughChecker(opened.checker, contender, function)
        if (fault := thorough.fault()) or case.is_edge:
            return found._replace(fault=fault)
        if opened.checker.watch:  # to refuse these inputs by not compiling is fair too
            opened.checker.watch.keeps_launches = False
        awkward = thorough.awkward_fault()
        return (
            found._replace(fault=awkward)
            if self._job.is_strict
            else found._replace(awkward_fault=awkward)
        )

    def prepare(self, name: str) -> Timing:
        """Sets up a contender's timing.

        It must follow every check, since the timer writes to the inputs that the checks use.
        """
        with self._step_of(name) as (opened, _):
            case = opened.case
            opened.timer = opened.timer or BurstTimer(
                *(self._stopwatch, opened.pristine, case.bytes, self._job.mode),
                is_hot=case.unit == "matrix",
                may_stir=bool(case.work),
                most_calls=2 if self._job.checks_only else MAX_CALLS,
            )
            opened.bursts[name] = opened.timer.bursts(*opened.functions[name])
            return opened.bursts[name].timing

    def follow(self, name: str) -> list[KernelWork | None]:
        """Returns the work of each Triton launch in one call, for an estimate of its time."""
        chip = chip_for(self._device.name, self._device.nvidia_sms)
        if not (triton and chip and self._device.is_nvidia and chip.at_least(OLDEST_NVIDIA)):
            return []
        from perfcalc.measure.inspecting.real_run import launched_work

        with self._step_of(name) as (opened, _):
            call = bound(opened.functions[name][0], cloned(opened.pristine))
            return launched_work(call, compile_target(chip))

    def sample(self, name: str) -> tuple[float, CardState | None]:
        with self._step_of(name) as (opened, _):
            return opened.bursts[name].sample(), self._device.monitor.read()

    def verify(self, name: str) -> str | None:
        """Returns the fault in the calls that were timed, or in one more call if none were."""
        with self._step_of(name) as (opened, contender), self._seeded(2):

            def once(values: Inputs) -> list[tuple[object, Inputs]]:
                inputs = cloned(values)
                return [(opened.functions[name][0](*inputs), inputs)]

            replay = opened.bursts[name].replay if name in opened.bursts else once
            return opened.checker.check_timed(contender, replay)

    def _facts(self) -> DeviceFacts:
        device = self._device
        return DeviceFacts(
            *(device.name, device.kind, str(device.handle), device.is_nvidia),
            *(device.compute_capability, device.nvidia_sms),
            *(self._job.free_bytes or device.free_bytes(), device.environment()),
            warnings=device.warnings,
        )

    @cached_property
    def _stopwatch(self) -> Stopwatch:
        return Stopwatch(self._device)

    @property
    def _is_cpu(self) -> bool:
        return self._device.kind == "cpu"

    @contextmanager
    def _environment(self, is_users: bool) -> Iterator[None]:
        """`check` on a CPU interprets kernels, and tells a user's code that `--chip` is here."""
        is_interpreted = self._job.checks_only and self._is_cpu
        target = self._job.target if is_interpreted and is_users and triton else None
        self._watch = LaunchWatch(target) if target else None
        with (
            pretending(target) if target else nullcontext(),
            interpreting(self._watch) if is_interpreted else nullcontext(),
        ):
            yield

    def _put_back_clocks(self) -> None:
        for (owner, name), original in self._clocks.items():
            if getattr(owner, name) is not original:
                setattr(owner, name, original)
                self._replaced.append(f"{owner.__name__}.{name}")

    def _contender(self, name: str) -> tuple[_Open, Contender]:
        assert self._open
        return self._open, next(each for each in self._open.case.contenders if each.name == name)

    @contextmanager
    def _seeded(self, step: int) -> Iterator[None]:
        """Each step of a case draws its own numbers, and the job's seed repeats them."""
        draws.SALTS.seed(self._job.seed + step)
        with seeded(self._device, self._job.seed + step):
            yield

    @contextmanager
    def _step_of(self, name: str) -> Iterator[tuple[_Open, Contender]]:
        opened, contender = self._contender(name)
        with self._step(
            opened.case,
            contender.origin == LIBRARY or contender.may_refuse,
            contender.origin == USER,
        ):
            yield opened, contender
        if self._replaced and contender.origin == USER:
            raise StepError("error", f"your code replaced {self._replaced[0]}, which times it")

    @contextmanager
    def _step(
        self, case: Case, is_excused: bool, is_users: bool, prefix: str = ""
    ) -> Iterator[None]:
        """Turns an exception into a row's status, so that no other result is lost."""
        try:
            with self._environment(is_users), library_precision(case.dtype if case.work else None):
                yield
        except StepError:
            raise
        except CannotRunError as error:
            raise StepError("skipped", str(error)) from None
        except (Exception, SystemExit) as error:
            need_working(self._device, prefix)
            if self._is_cpu and any(words in str(error) for words in _NO_GPU):
                raise StepError("skipped", _NEEDS_A_GPU) from None
            status = "skipped" if is_excused else "error"
            raise StepError(status, prefix + first_line(error)) from None
        finally:
            self._put_back_clocks()


def _described(case: Case) -> Described:
    contenders = [
        ContenderInfo(
            each.name,
            each.origin,
            (for_output(each.tolerance, 0) or case.tolerance).max_error,
            each.source,
        )
        for each in case.contenders
    ]
    shared = (each.name for each in fields(Described) if each.name != "contenders")
    return Described(**{name: getattr(case, name) for name in shared}, contenders=contenders)
