"""Compiles a call's launches for one chip, and follows each."""

import math
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from perfcalc.errors import first_line
from perfcalc.measure.inspecting.absent import absent_driver
from perfcalc.measure.inspecting.compiling import CompileFailure, compile_launch
from perfcalc.measure.inspecting.dry_run import CallItem
from perfcalc.measure.inspecting.launches import CaughtLaunch
from perfcalc.measure.inspecting.records import InspectedLaunch, Progress
from perfcalc.models.inspection.records import Binary, CannotFollowError, CompileTarget
from perfcalc.models.inspection.work import FollowedLaunch, after, follow
from perfcalc.workloads.workload import OpCall

Binaries = dict[tuple[str, str], Binary | CompileFailure]


def compiled(
    launches: Iterable[CaughtLaunch],
    target: CompileTarget,
    progress: Progress = lambda *_: None,
    with_sass: bool = True,
) -> Binaries:
    """Compiles each distinct kernel once, on every core."""
    distinct, binaries = {each.binary_key: each for each in launches}, {}
    with absent_driver(target), ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda each: compile_launch(each, target, with_sass), distinct.values())
        for number, (key, binary) in enumerate(zip(distinct, results, strict=True), 1):
            progress(
                f"[{number}/{len(distinct)}] {distinct[key].name}", f"compiled for {target.name}"
            )
            binaries[key] = binary
    return binaries


def followed(
    items: list[CallItem], binaries: Binaries, target: CompileTarget
) -> list[OpCall | list[InspectedLaunch]]:
    """Follows a call's launches in order, since each finds what the one before it left."""
    found: list[OpCall | list[InspectedLaunch]] = []
    known: dict[object, InspectedLaunch] = {}
    written: set[int] = set()
    earlier: FollowedLaunch | None = None
    for item in items:
        if isinstance(item, OpCall):
            found.append(item)
            earlier = None
            continue
        for each in item:
            if each.identity not in known:
                known[each.identity] = _inspected(each, binaries[each.binary_key], target, written)
        configs = [known[each.identity] for each in item]
        if earlier:
            configs = [
                x._replace(followed=x.followed and after(earlier, x.followed, target.l2_bytes))
                for x in configs
            ]
        earlier = next((each.followed for each in configs if each.followed), None)
        buffers = item[0].arguments.buffers
        written |= {x.slot for x in earlier.buffers if x.is_written} if earlier else {*buffers}
        found.append(configs)
    return found


def _inspected(
    launch: CaughtLaunch, binary: Binary | CompileFailure, target: CompileTarget, written: set[int]
) -> InspectedLaunch:
    options, arguments = launch.options, launch.arguments
    found = InspectedLaunch(
        *(launch.name, launch.definition, launch.config),
        *(options.num_warps, options.num_stages, math.prod(arguments.grid)),
    )
    if isinstance(binary, CompileFailure):
        is_failure = launch.config is None or not binary.is_tolerated
        return found._replace(reason=f"it does not compile: {binary.reason}", is_failure=is_failure)
    found = found._replace(binary=binary._replace(ttgir="", ptx="", sass=""))
    if misfit := binary.misfit(target.sm) or arguments.misfit(target):
        return found._replace(reason=misfit)
    found = found._replace(fits=True)
    if not target.is_nvidia:
        return found._replace(reason="AMD's machine code is not followed")
    buffers = {
        slot: each._replace(contents=None) if slot in written else each
        for slot, each in arguments.buffers.items()
    }
    try:
        return found._replace(followed=follow(binary, arguments._replace(buffers=buffers), target))
    except CannotFollowError as reason:
        return found._replace(reason=str(reason))
    except (LookupError, ValueError, TypeError, AttributeError, StopIteration) as error:
        # Triton's IR changes from release to release, and the compiler's figures still hold.
        return found._replace(reason=f"its compiled code is not understood ({first_line(error)})")
