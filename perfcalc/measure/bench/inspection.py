"""The steps of `inspect` that run a user's code, in a worker."""

from collections.abc import Callable

from perfcalc.errors import first_line
from perfcalc.measure import tensors
from perfcalc.measure.bench.plan import Planner
from perfcalc.measure.bench.records import Job
from perfcalc.measure.checking.case import Case, Contender
from perfcalc.measure.device import Device
from perfcalc.measure.inspecting.absent import CUDA
from perfcalc.measure.inspecting.dry_run import CallItem, DryRunner
from perfcalc.measure.inspecting.inspector import compiled, followed
from perfcalc.measure.inspecting.profiling import profiled
from perfcalc.measure.inspecting.records import InspectedCall, Progress
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.models.inspection.records import CompileTarget
from perfcalc.report.saved import USER
from perfcalc.workloads.readers.module.errors import EndlessRun, users_line
from perfcalc.workloads.workload import OpCall


def _users_cases(planner: Planner) -> list[tuple[Case, Contender]]:
    return [(case, x) for case in planner.cases() for x in case.contenders if x.origin == USER]


def inspect_job(
    job: Job, target: CompileTarget, announce: Callable[[str], None], progress: Progress
) -> list[InspectedCall]:
    runner, caught = DryRunner(target), []
    with runner.running():
        for case, contender in _users_cases(Planner(job, Device(CUDA), announce, {})):
            announce(f"running {contender.name}")
            caught.append(_caught(runner, case, contender))
    launches = [x for _, items in caught for item in items if isinstance(item, list) for x in item]
    announce("compiling")

    def compiling(label: str, step: str) -> None:
        announce("compiling")  # which starts the timeout again
        progress(label, step)

    binaries = compiled(launches, target, compiling)
    return [call._replace(items=followed(items, binaries, target)) for call, items in caught]


def _caught(
    runner: DryRunner, case: Case, contender: Contender
) -> tuple[InspectedCall, list[CallItem]]:
    call = InspectedCall(contender.name, case.shape, case.dtype, "", [])
    try:
        function = contender.build()
        items, inputs = runner.items_of(function, case.inputs)
        if guessed_at := runner.values.guessed_at:
            again, _ = runner.items_of(function, case.inputs, guess=2)
            if _outline(items) != _outline(again):
                reason = f"{guessed_at}: what it launches depends on the values in a tensor"
                return call._replace(error=reason), []
    except (Exception, SystemExit, EndlessRun) as error:
        return call._replace(error=f"{users_line(error)}: {first_line(error)}"), []
    warnings = tuple(
        f"{place} tests a tensor's value, which is taken to be {taken}."
        for place, taken in runner.values.branches.items()
    )
    shapes = str([(*x.shape, x.dtype) for x in tensors.tensors_in(inputs)])
    return call._replace(problem=shapes, warnings=warnings), items


def _outline(items: list[CallItem]) -> list[object]:
    return [x if isinstance(x, OpCall) else [each.identity for each in x] for x in items]


def profile_job(
    job: Job,
    calls: list[InspectedCall],
    stopwatch: Stopwatch,
    announce: Callable[[str], None],
    progress: Progress,
) -> list[InspectedCall]:
    """Returns the job's calls with the times that they take on the GPU present."""
    cases, found = _users_cases(Planner(job, stopwatch.device, announce, {})), []
    for number, (call, (case, contender)) in enumerate(zip(calls, cases, strict=True), 1):
        announce(f"timing {call.function}")
        progress(f"[{number}/{len(calls)}] {call.function}", "timing")
        try:
            found.append(profiled(call, contender.build(), case.inputs(), stopwatch))
        except Exception as error:
            warning = f"{call.function} could not be timed: {first_line(error)}."
            found.append(call._replace(warnings=(*call.warnings, warning)))
    return found
