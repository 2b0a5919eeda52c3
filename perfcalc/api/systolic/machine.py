"""The hardware that `systolic` runs on: from a chip, a SCALE-Sim config, flags, or a mix."""

import math

from perfcalc import display, units
from perfcalc.api.common.inputs import Chips, one_chip
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.hardware.chip import Chip
from perfcalc.models.systolic.machine import Machine
from perfcalc.models.systolic.schedule import DATAFLOWS, Array
from perfcalc.workloads.readers.scalesim_config import read_scalesim_config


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
) -> tuple[Machine, list[str]]:
    """Returns the machine and the warnings about it."""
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
    )
    if bandwidth is not None and machine.speed(kind).cycles_per_s is None:
        raise InputError("--bandwidth: stalls also need a clock; add one, like --clock 700MHz")
    return machine, (config.warnings if config else []) + _caveats(machine)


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
