"""A chip's rates in the forms that the models take."""

from dataclasses import dataclass
from functools import cached_property

from perfcalc.dtypes import DType
from perfcalc.hardware.calibration import USUAL_SHARES, Shares
from perfcalc.hardware.chip import Chip, Peak
from perfcalc.hardware.schema import LOADED_PER_IDLE
from perfcalc.models.links import LinkRoof, route
from perfcalc.models.loaded_memory import LoadedMemory
from perfcalc.models.occupancy import Occupancy, Sm
from perfcalc.models.roofline import Roof
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.custom import HostCopy

# For a chip with no probes: what the probed ones show.
READS_OVER_COPIES = 0.93 / 0.9
USUAL_LAUNCH_S, USUAL_LOADED_LATENCY_S = 1.5e-6, 700e-9
_SM_KEYS = (*(f"sm.{field}" for field in Sm._fields[:-1]), "cores", "clock", "l2.size")
LEVEL_KEYS = {
    "dram": "memory.bandwidth",
    "l2": "l2.bytes_per_clock",
    "smem": "sm.smem_bytes_per_clock",
}


@dataclass(frozen=True, eq=False)
class Gpu:
    """A Gpu is one chip at work in one data type on one unit. Rates are the whole chip's.

    A chip with no SMs, such as a TPU, has only the roofs and the rates that can be reached.
    """

    chip: Chip
    dtype: DType
    unit: str = "matrix"
    shares: Shares = USUAL_SHARES

    @cached_property
    def peak(self) -> Peak:
        return self.chip.peak(self.dtype, self.unit)

    def roof(self, level: str = "dram", flag: str | None = None) -> Roof:
        """Returns the roof for operands in `dram`, `l2` or `smem`. `flag` can supply its rate."""
        figure = self.chip.need(LEVEL_KEYS[level], flag)
        rate = figure if level == "dram" else figure * self.busy_clock_hz * self.sms
        return Roof(self.peak.flops_per_s, rate)

    def roof_of(self, op: Op, level: str = "dram") -> Roof:
        if isinstance(op, HostCopy):
            return LinkRoof(self.peak.flops_per_s, self.chip.need("link.pcie"))
        if not isinstance(op, Collective):
            return self._dram_roof if level == "dram" else self.roof(level)
        bound_s = route(self.chip, op.gpus, op.nodes).bound_s(op)
        return LinkRoof(self.peak.flops_per_s, op.bytes / bound_s)

    @cached_property
    def _dram_roof(self) -> Roof:
        return self.roof()

    @cached_property
    def core_flops_per_s(self) -> float:
        return self.peak.flops_per_s / self.sms

    def core_bytes_per_s(self, level: str, flag: str | None = None) -> float:
        return self.roof(level, flag).bytes_per_s / self.sms

    def ceiling_roof(self, level: str = "dram") -> Roof | None:
        """Returns the measured rates of a real matmul and a copy, which `bench` scores against."""
        rate = self.chip.get("measured.dram.copy" if level == "dram" else f"measured.{level}.read")
        kind = "matmul" if self.peak.unit == "matrix" else "vector"
        flops_per_s = self.chip.get(f"measured.{kind}.{self.peak.dtype.name}")
        return Roof(flops_per_s, rate) if flops_per_s and rate else None

    @cached_property
    def reachable(self) -> Roof:
        """The reachable rates are the measured ceilings, or else the usual shares of the peaks."""
        peak, bandwidth = self.peak.flops_per_s, self.roof().bytes_per_s
        kind = "matmul" if self.unit == "matrix" else "vector"
        share = self.shares.fp32_share if self.dtype.name == "fp32" else self.shares.matrix_share
        share = share if self.unit == "matrix" else USUAL_SHARES.fp32_share
        rate = self.chip.get(f"measured.{kind}.{self.dtype.name}", share * peak)
        copy = self.chip.get("measured.dram.copy", self.shares.copy_share * bandwidth)
        return Roof(min(peak, rate), min(bandwidth, copy))

    def dram_bytes(self, op: Op) -> int:
        """Returns the least that an op moves to and from the main memory."""
        if self._holds_only_weights and (
            weights := [x.bytes for x in op.inputs(self.dtype) if x.name == "w"]
        ):
            return sum(weights)
        return op.bytes_moved(self.dtype)

    @cached_property
    def _holds_only_weights(self) -> bool:
        return bool(self.chip.get("memory.holds") == "weights")

    @property
    def exp_per_s(self) -> float:
        return self.chip.scalar_exp_per_s or float(
            self.chip.need("sm.exp_per_clock", "--exp-rate") * self.sms * self.busy_clock_hz
        )

    @cached_property
    def dram(self) -> LoadedMemory:
        return loaded_memory(self.chip, self.shares)

    @cached_property
    def launch_s(self) -> float:
        return float(self.chip.get("measured.launch", USUAL_LAUNCH_S))

    @cached_property
    def sm(self) -> Sm | None:
        return sm_of(self.chip) if self.chip.figures.keys() >= {*_SM_KEYS} else None

    @cached_property
    def sms(self) -> int:
        return int(self.chip.need("cores"))

    @cached_property
    def clock_hz(self) -> float:
        return float(self.chip.need("clock"))

    @cached_property
    def busy_clock_hz(self) -> float:
        """The whole core runs at this clock while it holds its peak."""
        return self.peak.parts.clock_hz if self.peak.parts else self.chip.need("clock", "--clock")

    @cached_property
    def l2_bytes(self) -> float:
        return float(self.chip.get("l2.size", 0))

    @property
    def has_tma(self) -> bool:
        return self.chip.get("compute_capability") in ("9.0", "10.0", "10.3")

    def resident(self, threads: int, registers: int) -> int:
        """Counts the blocks that the whole chip holds at once."""
        assert self.sm
        return self.sms * max(1, Occupancy(self.sm, threads, registers, 0).blocks)


def loaded_memory(chip: Chip, shares: Shares = USUAL_SHARES) -> LoadedMemory:
    """The memory follows the chip's probes, or else is assumed to do as probed ones do."""
    bandwidth = chip.need("memory.bandwidth")
    idle_s = chip.get("memory.latency", USUAL_LOADED_LATENCY_S) / LOADED_PER_IDLE
    usual = READS_OVER_COPIES * shares.copy_share * bandwidth
    read = min(bandwidth, chip.get("measured.dram.read", usual))
    return LoadedMemory(read, chip.get("measured.dram.latency", idle_s))


def sm_of(chip: Chip) -> Sm:
    *required, _ = (f"sm.{field}" for field in Sm._fields)
    return Sm._make([*(int(chip.need(key)) for key in required), chip.get("sm.barriers")])
