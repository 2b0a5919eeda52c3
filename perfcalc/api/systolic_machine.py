"""The hardware that `systolic` runs on: from a chip, a SCALE-Sim config, flags, or a mix."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from perfcalc import display, units
from perfcalc.api.inputs import Chips, one_chip
from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip, Peak
from perfcalc.models.systolic import DATAFLOWS, Array
from perfcalc.workloads.scalesim_config import read_scalesim_config


class Speed(NamedTuple):
    cycles_per_s: float | None
    bytes_per_cycle: float | None


@dataclass(frozen=True)
class Machine:
    chip: Chip
    """With no --chip, a nameless one that holds the flags' figures."""
    shapes: list[Array]
    dataflows: list[str]
    scalesim: bool
    dtype: DType
    warnings: list[str]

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

    def array_peak(self, dtype: DType) -> Peak | None:
        is_systolic = self.chip.get("matrix.array") and self.chip.peaks
        return self.chip.peak_on("matrix", self.chip.dtype(dtype)) if is_systolic else None


def build_machine(
    chip: Chips,
    config_path: FilePath | None,
    *,
    array: object,
    dataflow: object,
    convention: str | None,
    dtype: str | None,
    clock: object,
    bandwidth: object,
    buffer: object,
    accumulators: object,
) -> Machine:
    config = read_scalesim_config(config_path) if config_path is not None else None
    device = one_chip(chip) if chip is not None else Chip("", "", (), {})
    if config and config.buffer_bytes and buffer is None:
        buffer = f"{config.buffer_bytes} B"
    device = device.with_clock(clock)
    for key, value, flag in (
        ("memory.bandwidth", bandwidth, "--bandwidth"),
        ("on_chip.buffer", buffer, "--buffer"),
        ("on_chip.accumulators", accumulators, "--accumulators"),
    ):
        device = device.with_figure(key, value, flag)
    default = "scalesim" if config else "perfcalc"
    scalesim = choose(convention or default, ("perfcalc", "scalesim"), "--convention") == "scalesim"
    # SCALE-Sim's words are bytes.
    kind = (
        device.dtype(dtype)
        if device.peaks
        else parse_dtype(dtype or ("int8" if scalesim else "bf16"))
    )
    machine = Machine(
        device,
        _shapes(array, config.array if config else None, device),
        _dataflows(dataflow or (config.dataflow if config else "ws"), scalesim),
        scalesim,
        kind,
        config.warnings if config else [],
    )
    if bandwidth is not None and machine.speed(kind).cycles_per_s is None:
        raise InputError("--bandwidth: stalls also need a clock; add one, like --clock 700MHz")
    return replace(machine, warnings=[*machine.warnings, *_caveats(machine)])


def _shapes(array: object, configured: tuple[int, int] | None, chip: Chip) -> list[Array]:
    if array is None:
        if not configured and not chip.name:
            raise InputError("--array: give its size, like --array 256x256, or use --chip tpuv1")
        return [Array(*(configured or chip.need("matrix.array", "--array")))]
    items = list(array) if isinstance(array, tuple | list) else [array]
    if all(isinstance(size, int) for size in items):
        items = [items]  # one pair of sizes
    texts = [t for item in items for t in (item.split(",") if isinstance(item, str) else [item])]
    return list(dict.fromkeys(Array(*units.parse_shape(t, "256x256", "--array")) for t in texts))


def _dataflows(names: object, scalesim: bool) -> list[str]:
    known = [name for name in DATAFLOWS if not (scalesim and name == "rs")]
    where = "--dataflow, under SCALE-Sim's convention" if scalesim else "--dataflow"
    chosen = [choose(name, [*known, "all"], where) for name in units.split_list(names)]
    return known if "all" in chosen else list(dict.fromkeys(chosen))


def _caveats(machine: Machine) -> list[str]:
    chip, peak = machine.chip, machine.array_peak(machine.dtype)
    if not peak:
        return []
    rate, clock = (
        machine.speed(machine.dtype).cycles_per_s or 0,
        chip.get("matrix.clock") or chip.get("clock"),
    )
    caveats = chip.caveats([*peak.keys, "memory.bandwidth"])
    if not clock or not math.isclose(rate, clock):
        caveats.append(
            f"{chip.name}: a cycle here is one {machine.dtype.name} multiply-add in each cell, "
            f"which its peak puts at {display.hertz(rate)}; that is not its clock."
        )
    return caveats
