"""Times each Triton launch of a function on the GPU present, with the profiler."""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from perfcalc.measure.inspecting.autotuners import config_label, forcing_configs
from perfcalc.measure.inspecting.records import InspectedCall, InspectedLaunch
from perfcalc.measure.tensors import Inputs, cloned
from perfcalc.measure.timing.backward import bound
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.measure.timings import MARKER
from perfcalc.workloads.workload import OpCall

_REPEATS = 7
_REST_CLOCKS = 2_000_000  # keeps the GPU under its power limit, and lets the host get ahead


def kernel_times(
    function: Callable[..., Any], inputs: Inputs, stopwatch: Stopwatch
) -> list[tuple[str, float]]:
    """Returns each kernel's name and median time, in calls that start from a cold L2."""
    bound(function, cloned(inputs))()
    activities = [torch.profiler.ProfilerActivity.CUDA]
    with torch.profiler.profile(activities=activities, acc_events=True) as profile:
        for _ in range(_REPEATS):
            call = bound(function, cloned(inputs))
            stopwatch.evict()
            torch.cuda._sleep(_REST_CLOCKS)
            call()
            torch.cuda._sleep(1)
            torch.cuda.synchronize()
    events = [each for each in profile.events() if each.device_type.name == "CUDA"]
    events.sort(key=lambda each: each.time_range.start)
    marks = [place for place, each in enumerate(events) if MARKER in each.name]
    calls = [events[start + 1 : end] for start, end in zip(marks[::2], marks[1::2], strict=False)]
    return [
        (same[0].name, statistics.median(each.device_time for each in same) * 1e-6)
        for same in zip(*calls, strict=False)
    ]


def profiled(
    call: InspectedCall, function: Callable[..., Any], inputs: Inputs, stopwatch: Stopwatch
) -> InspectedCall:
    """Returns the call with its times. Each round runs the next config of every autotuner."""
    launches = [item for item in call.items if isinstance(item, list)]
    runnable = [[place for place, x in enumerate(configs) if x.fits] for configs in launches]
    if call.error or not all(runnable):
        return call
    timed, others_s = [list(configs) for configs in launches], 0.0
    for turn in range(max(map(len, runnable), default=1)):
        places = [own[min(turn, len(own) - 1)] for own in runnable]
        pairs = zip(launches, places, strict=True)
        picks = {(own[0].kernel, *(x.config for x in own)): place for own, place in pairs}
        with forcing_configs(partial(_picked, picks)):
            kernels = kernel_times(function, inputs, stopwatch)
        for configs, place in zip(timed, places, strict=True):
            names = [name for name, _ in kernels]
            _, time_s = kernels.pop(names.index(configs[place].kernel))
            configs[place] = configs[place]._replace(time_s=time_s)
        others_s = sum(time_s for _, time_s in kernels)
    in_order = iter(timed)
    items: list[OpCall | list[InspectedLaunch]] = [
        next(in_order) if isinstance(item, list) else item for item in call.items
    ]
    own_s = sum(min(each.time_s for each in configs if each.time_s) for configs in timed)
    return call._replace(items=items, time_s=own_s + others_s)


def _picked(picks: dict[tuple[str | None, ...], int], kernel: str, configs: list[Any]) -> list[Any]:
    """A kernel that is not timed, as in the forward pass before a backward one, keeps them all."""
    place = picks.get((kernel, *map(config_label, configs)))
    return configs if place is None else [configs[place]]
