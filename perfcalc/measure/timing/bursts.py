"""Times one call of a function.

A sample is a short burst of calls, each with its own inputs and outputs, after a large read has
emptied the caches. On NVIDIA GPUs the burst is a CUDA graph, so the host's cost stays out.
"""

import statistics
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import torch

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure import tensors
from perfcalc.measure.tensors import Inputs
from perfcalc.measure.timing.backward import Backward, bound
from perfcalc.measure.timing.graphs import CaptureError, capture, launches_in
from perfcalc.measure.timing.stopwatch import Stopwatch, Work
from perfcalc.measure.timings import LaunchSettings, Timing, TimingMode

BURST_S = 1.5e-3
MAX_CALLS = 200
SUSTAINED_SAMPLE_S = 0.25
_HOST_CALLS = 5
_REST_PER_BURST = 2  # tensor cores at full rate draw more than the power limit, within 0.1 s
_LONGEST_REST_S = 0.05


COLD_BURSTS = TimingMode()
_STIRRED = 4


class Bursts(NamedTuple):
    """One function, ready to be timed."""

    timing: Timing
    sample: Callable[[], float]
    """Takes one sample, and returns the seconds of one call."""
    replay: Callable[[Inputs], list[tuple[object, Inputs]]]
    """Runs the very same burst on these values. Gives each call's result, with its inputs."""


class BurstTimer:
    """Times bursts of any functions of one set of inputs, in buffers that they share.

    `rest_s` comes before each burst. Work that `is_hot` rests in proportion to its last one too.
    If it `may_stir`, any normal values will do as inputs. `pristine` is one of the buffers.
    """

    def __init__(
        self,
        stopwatch: Stopwatch,
        pristine: Inputs = (),
        bytes_per_call: float = 0,
        mode: TimingMode = COLD_BURSTS,
        *,
        rest_s: float = 0,
        is_hot: bool = False,
        may_stir: bool = False,
        most_calls: int = MAX_CALLS,
    ) -> None:
        self._stopwatch, self._pristine, self._mode = stopwatch, pristine, mode
        self._rest_s, self._last_burst_s = rest_s, 0.0
        self._is_hot = is_hot and stopwatch.device.kind != "cpu" and not mode.sustained
        each_bytes = max(1, bytes_per_call, tensors.storage_bytes(pristine))
        self._most_calls = min(most_calls, int(stopwatch.device.free_bytes() / 6 / each_bytes))
        self._may_stir = may_stir
        self._shared_sets: list[Inputs] = [pristine]
        self._kept: list[object] = []
        self._pool = torch.cuda.graph_pool_handle() if stopwatch.device.is_nvidia else None

    def bursts(self, function: Function, in_place: bool = False) -> Bursts:
        stopwatch = self._stopwatch
        sets = [tensors.cloned(self._pristine)] if in_place else self._shared_sets

        def refresh() -> None:
            if in_place:
                tensors.restore(sets[0], self._pristine)

        def prepare() -> None:
            refresh()
            stopwatch.evict()

        call = bound(function, sets[0])
        host_s = self._host_s(refresh, call) if stopwatch.device.kind != "cpu" else None
        reason = None
        if self._pool:
            try:
                replay, launches = self._probe(refresh, call, sets[0])
                times_s = stopwatch.stream_times_s(prepare, replay, 2)
                refresh()
                bursts = self._bursts(function, sets, min(times_s), in_place, "graph")
                bursts.timing.host_s, bursts.timing.launches = host_s, launches
                return bursts
            except CaptureError as error:
                reason, self._pool = str(error), torch.cuda.graph_pool_handle()
        once_s = min(stopwatch.wall_times_s(refresh, call, 2))
        bursts = self._bursts(function, sets, once_s, in_place, "wall clock")
        bursts.timing.host_s, bursts.timing.fallback_reason = host_s, reason
        return bursts

    def burst_s(self, work: Work, prepare: Work | None = None) -> float:
        """Times one burst after a rest: a card that stays under its power limit keeps its clock."""
        cooling_s = min(_REST_PER_BURST * self._last_burst_s, _LONGEST_REST_S) * self._is_hot
        time.sleep(self._rest_s + cooling_s)
        self._last_burst_s = self._stopwatch.burst_time_s(prepare or self._evict, work)
        return self._last_burst_s

    def _evict(self) -> None:
        if not self._mode.warm:
            self._stopwatch.evict()

    def _host_s(self, refresh: Work, call: Work) -> float:
        """Returns how long a call keeps the host, with no wait for the device."""
        times_s = []
        for _ in range(_HOST_CALLS):
            refresh()
            started_s = time.perf_counter()
            call()
            times_s.append(time.perf_counter() - started_s)
        self._stopwatch.device.synchronize()
        return statistics.median(times_s)

    def _probe(
        self, refresh: Work, call: Work, inputs: Inputs
    ) -> tuple[Work, list[LaunchSettings | None]]:
        """Captures one call, and makes sure that replaying it really does the work."""
        refresh()
        lasting = (inputs, call())  # what a second call returns again is the user's own
        refresh()
        graph, result = capture(call, self._pool)
        outputs = [
            x
            for x in tensors.tensors_in(result)
            if x.numel() and not tensors.shares_memory(x, lasting)
        ]
        for output in outputs:
            tensors.poison(output)
        corners = [x[(slice(-1, None),) * x.ndim] for x in outputs if x.is_floating_point()]
        before = [corner.clone() for corner in corners]
        graph.replay()
        launches = launches_in(graph)
        if not launches or any(map(tensors.same_bits, corners, before)):
            raise CaptureError("some of its work is on the host, or on a stream of its own")
        self._kept.append(graph)  # the pool lives as long as a graph uses it
        return graph.replay, launches

    def _bursts(
        self, function: Function, sets: list[Inputs], once_s: float, in_place: bool, method: str
    ) -> Bursts:
        stopwatch, mode = self._stopwatch, self._mode
        calls = max(1, min(round(BURST_S / once_s), self._most_calls))
        reuses = mode.warm and not in_place
        while len(sets) < calls and not reuses:
            sets.append(tensors.cloned(self._pristine))
        used = sets[:1] * calls if reuses else sets[:calls]
        ready = [bound(function, inputs) for inputs in used]
        # A backward pass keeps what its forward pass saved: only its last input can change.
        live = slice(-1 if isinstance(function, Backward) else 0, None)

        def burst() -> list[object]:
            if not mode.warm:  # cold outputs are kept, so that each gets memory of its own
                return [call() for call in ready]
            deque((call() for call in ready[:-1]), maxlen=0)
            return [ready[-1]()]

        work: Work = burst
        if method == "graph":
            graph, captured = capture(burst, self._pool)
            work, captured = graph.replay, tensors.mapped(tensors.without_ownership, captured)
        self._kept.append(ready)  # a graph does not hold what a forward pass saved for it

        def prepare() -> None:
            for inputs in used if in_place else ():
                tensors.restore(inputs[live], self._pristine[live])
            for inputs in used if self._may_stir and method != "graph" else ():
                _stir(inputs)
            self._evict()
            if reuses:
                work()

        def replay(values: Inputs) -> list[tuple[object, Inputs]]:
            for inputs in used[:1] if reuses else used:
                tensors.restore(inputs[live], values[live])
            stopwatch.device.synchronize()
            results = work()
            stopwatch.device.synchronize()
            results = captured if method == "graph" else results
            return list(zip(reversed(results), reversed(used), strict=False))

        times_s = stopwatch.stream_times_s if method == "graph" else stopwatch.wall_times_s
        (burst_s,) = times_s(prepare, work, 1)
        repeats = max(2, round(SUSTAINED_SAMPLE_S / max(burst_s, BURST_S))) if mode.sustained else 1

        def sample() -> float:
            if method == "graph" and not mode.sustained:
                return self.burst_s(work, prepare) / calls
            # A sustained sample's first half still shows the contender before it.
            return statistics.mean(times_s(prepare, work, repeats)[repeats // 2 :]) / calls

        return Bursts(Timing(method, calls), sample, replay)


def _stir(inputs: Inputs) -> None:
    """Changes a few values, so that a function which keeps its answers must still do the work."""
    x = [x for x in inputs if x.is_floating_point()][-1]
    corner = x[(0,) * (x.ndim - 1)][:_STIRRED]
    corner.copy_(torch.randn(corner.shape) / 8)
