"""The systolic arrays that work runs on, and how fast they step."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip, Peak
from perfcalc.models.systolic.memory import Memories
from perfcalc.models.systolic.schedule import Array


class Speed(NamedTuple):
    cycles_per_s: float | None
    bytes_per_cycle: float | None


@dataclass(frozen=True)
class Machine:
    chip: Chip
    """With no --chip, the chip is a nameless one that holds the flags' figures."""
    shapes: list[Array]
    dataflows: list[str]
    scalesim: bool
    dtype: DType

    @property
    def arrays(self) -> int:
        return 1 if self.scalesim else self._chip_arrays  # SCALE-Sim counts one

    @property
    def _chip_arrays(self) -> int:
        if self.chip.get("matrix.array") is None:
            return 1
        return int(self.chip.get("cores", 1) * self.chip.get("matrix.per_core", 1))

    def speed(self, dtype: DType) -> Speed:
        """A cycle is one multiply-add in each cell; some cells do two a clock in narrow types."""
        cycles_per_s = self.chip.get("matrix.clock") or self.chip.get("clock")
        if peak := self.array_peak(dtype):
            cells = self._chip_arrays * math.prod(self.chip.get("matrix.array"))
            cycles_per_s = peak.flops_per_s / FLOPS_PER_FMA / cells
        bandwidth = self.chip.get("memory.bandwidth")
        return Speed(cycles_per_s, bandwidth / cycles_per_s if bandwidth and cycles_per_s else None)

    def memories(self, dtype: DType) -> Memories:
        """Weights reach the cells through the buffer, unless DRAM holds nothing else."""
        chip = self.chip
        pads_weights = self.scalesim or not chip.name or chip.get("memory.holds") == "weights"
        sizes = chip.get("on_chip.buffer"), chip.get("on_chip.accumulators")
        return Memories(*sizes, self.speed(dtype).bytes_per_cycle, pads_weights)

    def break_even_batch(self, array: Array) -> float | None:
        """Under ws, a pass lasts as many cycles as it has inputs, and must cover a tile's fetch."""
        bytes_per_cycle = self.speed(self.dtype).bytes_per_cycle
        return bytes_per_cycle and self.dtype.bytes_of(self.arrays * array.cells) / bytes_per_cycle

    def array_peak(self, dtype: DType) -> Peak | None:
        is_systolic = self.chip.get("matrix.array") and self.chip.peaks
        return self.chip.peak_on("matrix", self.chip.dtype(dtype)) if is_systolic else None
