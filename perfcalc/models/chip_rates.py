"""A chip's figures in the forms that the models take."""

from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip, Peak
from perfcalc.hardware.schema import LOADED_PER_IDLE
from perfcalc.models.loaded_memory import LoadedMemory
from perfcalc.models.occupancy import Sm
from perfcalc.models.roofline import Roof

USUAL_READ_SHARE = 0.93
LEVEL_KEYS = {
    "dram": "memory.bandwidth",
    "l2": "l2.bytes_per_clock",
    "smem": "sm.smem_bytes_per_clock",
}


def per_core_bytes_per_s(chip: Chip, peak: Peak, key: str, flag: str | None = None) -> float:
    """A bytes-a-clock figure, at the clock that the core holds during `peak`."""
    return float(chip.need(key, flag)) * chip.clock_hz(peak)


def memory_roof(chip: Chip, peak: Peak, flag: str | None = "--bandwidth") -> Roof:
    return Roof(peak.flops_per_s, chip.need("memory.bandwidth", flag))


def level_roof(chip: Chip, peak: Peak, level: str) -> Roof:
    """The whole chip's roof when operands come from `dram`, `l2` or `smem`."""
    if level == "dram":
        return memory_roof(chip, peak)
    per_core = per_core_bytes_per_s(chip, peak, LEVEL_KEYS[level])
    return Roof(peak.flops_per_s, per_core * chip.need("cores"))


def ceiling_flops_per_s(chip: Chip, dtype: DType, unit: str) -> float | None:
    kind = "matmul" if unit == "matrix" else "vector"
    found: float | None = chip.get(f"measured.{kind}.{dtype.name}")
    return found


def ceiling_roof(chip: Chip, peak: Peak, level: str = "dram") -> Roof | None:
    """What `probe` measured, and `bench` scores against: a real matmul, and a copy."""
    flops_per_s = ceiling_flops_per_s(chip, peak.dtype, peak.unit)
    bytes_per_s = chip.get("measured.dram.copy" if level == "dram" else f"measured.{level}.read")
    return Roof(flops_per_s, bytes_per_s) if flops_per_s and bytes_per_s else None


def read_ceiling_bytes_per_s(chip: Chip) -> float:
    return float(chip.get("measured.dram.read") or USUAL_READ_SHARE * chip.need("memory.bandwidth"))


def loaded_memory(chip: Chip) -> LoadedMemory:
    """From the chip's probes. Without them, it is assumed to do as the probed ones do."""
    idle_s = chip.get("measured.dram.latency") or chip.need("memory.latency") / LOADED_PER_IDLE
    return LoadedMemory(read_ceiling_bytes_per_s(chip), idle_s)


def sm_of(chip: Chip) -> Sm:
    *required, _ = (f"sm.{field}" for field in Sm._fields)
    return Sm._make([*(int(chip.need(key)) for key in required), chip.get("sm.barriers")])
