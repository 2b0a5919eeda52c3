"""A chip as the library models see it, and the few formulas that they share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip
from perfcalc.models.chip_rates import ceiling_flops_per_s, read_ceiling_bytes_per_s, sm_of
from perfcalc.models.loaded_memory import busy_share
from perfcalc.models.occupancy import Occupancy, Sm

Array = NDArray[np.float64]
Constants = Any
"""One kernel's constants, as attributes."""

# For a chip with no probes: what the probed ones reach.
USUAL_COPY_SHARE, USUAL_MATMUL_SHARE = 0.9, 0.8
USUAL_LAUNCH_S, USUAL_LATENCY_S = 1.5e-6, 350e-9
_GPU_KEYS = ("sm.smem", "cores", "clock", "l2.size")


class Machine(NamedTuple):
    """One chip in one data type. Rates are for the whole chip."""

    dtype: DType
    peak_flops_per_s: float
    matmul_flops_per_s: float
    read_bytes_per_s: float
    copy_bytes_per_s: float
    launch_s: float
    latency_s: float
    sm: Sm | None
    """None unless it is a GPU that we can take apart."""
    sms: int
    clock_hz: float
    l2_bytes: float
    has_tma: bool

    def resident(self, threads: int, registers: int) -> int:
        """Blocks that the whole chip holds at once."""
        assert self.sm
        return self.sms * max(1, Occupancy(self.sm, threads, registers, 0).blocks)


def machine_of(chip: Chip, dtype: DType, unit: str) -> Machine:
    peak, bandwidth = chip.peak(dtype, unit).flops_per_s, chip.need("memory.bandwidth")
    ceiling = ceiling_flops_per_s(chip, dtype, unit)
    is_gpu = all(chip.get(key) for key in _GPU_KEYS) and chip.get("compute_capability")
    return Machine(
        dtype,
        peak,
        min(peak, ceiling or USUAL_MATMUL_SHARE * peak),
        min(bandwidth, read_ceiling_bytes_per_s(chip)),
        min(bandwidth, chip.get("measured.dram.copy") or USUAL_COPY_SHARE * bandwidth),
        chip.get("measured.launch", USUAL_LAUNCH_S),
        chip.get("measured.dram.latency", USUAL_LATENCY_S),
        sm_of(chip) if is_gpu else None,
        chip.get("cores", 1),
        chip.get("clock", 0),
        chip.get("l2.size", 0),
        chip.get("compute_capability") in ("9.0", "10.0", "10.3"),
    )


class Walk(NamedTuple):
    times_s: Mapping[str, Array]
    """The time once each further cost is counted, in order. The last is the estimate."""
    facts: Mapping[str, Array] = {}
    """What the kernel is taken to be: its tile, its waves."""


def ceil_div(size: Any, unit: Any) -> Array:
    found: Array = np.ceil(size / unit - 1e-9)
    return found


def queued(own_s: Any, shared_s: Any, queue: float) -> Array:
    """Work that alone would take `own_s` also waits for something shared, busy for `shared_s`.

    It is Little's law under load, with the wait at half load as a share of the round trip.
    """
    found: Array = shared_s / busy_share(shared_s, own_s, queue * own_s)
    return found


def columns(ops: Sequence[Any], *names: str) -> list[Array]:
    return [np.array([getattr(op, name) for op in ops], dtype=np.float64) for name in names]
