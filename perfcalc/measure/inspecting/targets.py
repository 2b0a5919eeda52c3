"""Describes a chip to the compilers."""

from perfcalc.errors import InputError
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import sm_of
from perfcalc.models.inspection.records import CompileTarget

# A spec does not name AMD's architecture, but the size of a compute unit's LDS tells it.
_AMD_BY_LDS_BYTES = {64 * 1024: "gfx942", 160 * 1024: "gfx950"}
OLDEST_NVIDIA = 7.5


def compile_target(chip: Chip) -> CompileTarget:
    architecture: int | str | None = None
    if chip.at_least(OLDEST_NVIDIA):
        architecture = int(chip.get("compute_capability").replace(".", ""))
    elif chip.get("sm.warp_size") == 64:
        architecture = _AMD_BY_LDS_BYTES.get(chip.get("sm.smem"))
    if architecture is None:
        raise InputError(
            f"--chip: kernels cannot be compiled for {chip.name}; choose an NVIDIA GPU of compute "
            f"capability {OLDEST_NVIDIA} or later, or an AMD Instinct"
        )
    sms = int(chip.need("cores"))
    macs_per_clock = {
        peak.dtype.name: peak.flops_per_s
        / (2 * sms * (peak.parts.clock_hz if peak.parts else chip.need("clock")))
        for peak in chip.peaks
        if peak.unit == "matrix"
    }
    l2_bytes, memory_bytes = int(chip.need("l2.size")), int(chip.need("memory.size"))
    return CompileTarget(
        chip.title, architecture, sm_of(chip), sms, l2_bytes, memory_bytes, macs_per_clock
    )
