"""Bandwidth and latency of each level of memory."""

import statistics
from collections.abc import Iterator
from functools import partial

import torch

from perfcalc import display
from perfcalc.kernels.common.kernel import Function
from perfcalc.kernels.common.toolchain import gpu_of
from perfcalc.kernels.probes import chase, lanes, streams
from perfcalc.kernels.probes.micro import WORD_BYTES, Micro, checked_opcode
from perfcalc.kernels.probes.streams import Reads
from perfcalc.measure.probes.runner import ProbeRunner, Reading, Trial
from perfcalc.models.loaded_memory import LINE_BYTES

_KIB, _MIB = 2**10, 2**20
_L1_SETS = (32 * _KIB, 128 * _KIB)
# In L2 sizes. None is at a half or at one: on an edge, the result depends on where pages fell.
_LARGE_SETS = (1 / 8, 1 / 4, 3 / 8, 5 / 8, 7 / 8, 1.5, 3, 10)
_USUAL_L2_BYTES = 32 * _MIB  # only to name the sets where they cannot run
_CHASED_DRAM_BYTES = 2**30
_REREAD_BYTES = 2**33
_FILLS = 64  # how a set lands in the L2 moves its bandwidth by about 3%, anew with each fill
_MOST_STEPS = 2000
_CHASED_STEPS, _CHASES = 8192, 3
_DEEP, _SHALLOW = Reads(warps=16, loads=4), Reads(warps=16)


def dram(runner: ProbeRunner) -> Iterator[Trial]:
    yield Trial("read", "bytes_per_s", partial(read_ceiling, runner))
    yield Trial("write", "bytes_per_s", partial(_write, runner))
    yield Trial("copy", "bytes_per_s", partial(_copy, runner))
    yield Trial("latency", "latency_s", partial(dram_latency, runner))


def l2(runner: ProbeRunner) -> Iterator[Trial]:
    # A large L2 is two halves that each keep their own copy, so a quarter surely stays in it.
    yield Trial("read", "bytes_per_s", lambda: runner.once(_reread, runner.gpu.l2_bytes // 4))
    yield Trial("latency", "latency_s", lambda: runner.once(_latency, runner.gpu.l2_bytes // 4))


def smem(runner: ProbeRunner) -> Iterator[Trial]:
    def read() -> Reading:
        return runner.burst(lanes.shared_loads(runner.device.handle, runner.gpu.sms, 16, 1, 1024))

    yield Trial("read", "bytes_per_s", read)


def caches(runner: ProbeRunner) -> Iterator[Trial]:
    l2_bytes = gpu_of(runner.device.handle).l2_bytes or _USUAL_L2_BYTES
    large = [int(share * l2_bytes) // _KIB * _KIB for share in _LARGE_SETS]
    for name, key, take, sizes in (
        ("read", "bytes_per_s", _reread, (*_L1_SETS, *large)),
        ("chase", "latency_s", _latency, sorted({*_L1_SETS, 512 * _KIB, *large})),
    ):
        for size in sizes:
            once = partial(runner.once, take, size)
            yield Trial(f"{name} {display.size(size)}", key, once, size=size)


def streaming(runner: ProbeRunner, reads: Reads, blocks_per_sm: int) -> Micro:
    """Measures reads from DRAM, with exactly these blocks resident on each SM."""
    blocks = runner.gpu.sms * blocks_per_sm
    steps = min(_MOST_STEPS, len(runner.buffer) // (blocks * reads.span_words))
    return streams.read(runner.buffer, reads, blocks, max(1, steps))


def saturating(runner: ProbeRunner) -> Micro:
    return streaming(runner, _DEEP, runner.gpu.warps_per_sm // _DEEP.warps)


def read_ceiling(runner: ProbeRunner) -> Reading:
    return runner.once(_read)


def _read(runner: ProbeRunner) -> Reading:
    if not runner.device.is_nvidia:
        return _by_torch(runner, "sum", torch.sum)
    return runner.burst(saturating(runner), cold=True)


def _write(runner: ProbeRunner) -> Reading:
    if not runner.device.is_nvidia:
        return _by_torch(runner, "fill_", lambda x: x.fill_(1.5))
    return runner.burst(streams.fill(runner.buffer), cold=True)


def _copy(runner: ProbeRunner) -> Reading:
    return Reading(*runner.ceilings.bandwidth)


def _by_torch(runner: ProbeRunner, name: str, function: Function) -> Reading:
    x = torch.randn(2 * runner.stopwatch.eviction_bytes // WORD_BYTES, device=runner.device.handle)
    times_s = runner.ceilings.times_s({name: function}, (x,), x.nbytes)
    return Reading(x.nbytes / times_s[name], f"torch {name}")


def _reread(runner: ProbeRunner, size_bytes: int) -> Reading:
    """A small set is shared, through each SM's L1. In a large one each block has its own part.

    The L2 merges requests for one line that come together, which would flatter a shared set.
    """
    reads = _DEEP._replace(cache="ca") if size_bytes in _L1_SETS else _SHALLOW
    blocks = runner.gpu.sms * (runner.gpu.warps_per_sm // reads.warps)
    step_bytes = blocks * reads.bytes
    if size_bytes not in _L1_SETS:
        size_bytes = max(1, round(size_bytes / step_bytes)) * step_bytes
    readings = []
    for place in range(_FILLS):
        x = runner.part(size_bytes, place)
        micro = streams.read(x, reads, blocks, _REREAD_BYTES // step_bytes)
        runner.stopwatch.evict()
        micro.run()
        readings.append(runner.burst(micro, bursts=1))
    samples_s = [reading.samples_s[0] for reading in readings]
    return readings[0]._replace(value=micro.work / statistics.mean(samples_s), samples_s=samples_s)


def dram_latency(runner: ProbeRunner) -> Reading:
    return runner.once(_latency, min(runner.buffer.nbytes, _CHASED_DRAM_BYTES))


def _latency(runner: ProbeRunner, size_bytes: int) -> Reading:
    lines = runner.part(size_bytes).view(torch.int64).view(-1, LINE_BYTES // 8)
    cursor, may_stay = chase.link(lines), size_bytes < 2 * runner.gpu.l2_bytes
    runner.stopwatch.evict()
    if may_stay:  # one lap brings it into the L2; the L1 forgets between launches
        chase.chase(cursor, len(lines), 0).run()
    micro = chase.chase(cursor, min(len(lines), _CHASED_STEPS), _CHASED_STEPS)
    instruction, latencies_s = checked_opcode(micro), []
    assert micro.stamps is not None
    for _ in range(_CHASES):
        micro.run()
        latencies_s.append(int(micro.stamps[0]) / 1e9 / micro.work)
    return Reading(statistics.median(latencies_s), instruction, samples_s=latencies_s)
