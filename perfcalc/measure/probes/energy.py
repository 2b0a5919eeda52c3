"""Energy for a unit of work: the board's power above idle, over its sustained rate."""

from collections.abc import Callable, Iterator
from functools import partial

from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.measure.probes.compute import sustained_rate
from perfcalc.measure.probes.memory import saturating
from perfcalc.measure.probes.runner import ProbeRunner, Reading, Trial
from perfcalc.measure.probes.sustain import idle_power_w, sustain

_UNITS = {"bf16": "matrix", "fp16": "matrix", "fp8": "matrix", "int8": "matrix", "fp32": "vector"}
_NO_COUNTER = "NVML gives no energy counter for it (is nvidia-ml-py installed?)"


def energy(runner: ProbeRunner) -> Iterator[Trial]:
    yield Trial("idle", "power_w", partial(runner.once, _idle))
    for dtype, unit in _UNITS.items():
        take = partial(_joules, runner, partial(sustained_rate, runner, unit, dtype))
        yield Trial(f"{dtype} {'OP' if dtype == 'int8' else 'FLOP'}", "energy_j", take, dtype)
    read = partial(_joules, runner, lambda: sustain(runner, saturating(runner)))
    yield Trial("DRAM byte", "energy_j", read)


def _idle(runner: ProbeRunner) -> Reading:
    _ = runner.gpu
    if runner.device.monitor.energy_j() is None or (power_w := idle_power_w(runner)) is None:
        raise CannotRunError(_NO_COUNTER)
    return Reading(power_w)


def _joules(runner: ProbeRunner, run: Callable[[], Reading]) -> Reading:
    idle_w, busy = runner.once(_idle).value, run()
    if busy.power_w is None:
        raise CannotRunError(_NO_COUNTER)
    if busy.power_w <= idle_w:
        raise CannotRunError("the card drew no more than when idle; is something else using it?")
    return busy._replace(value=(busy.power_w - idle_w) / busy.value)
