"""Where each probe's result goes in a spec, and what the spec would have it be."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from perfcalc.dtypes import DTYPES
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip
from perfcalc.hardware.energy import EnergyTable
from perfcalc.hardware.figures import Figure
from perfcalc.models.gpu import LEVEL_KEYS
from perfcalc.models.warp import BANK_BYTES, StridedAccess

if TYPE_CHECKING:
    from perfcalc.measure.probes.catalogue import Finding

_NAMED_KEYS = {
    ("vector", "exp"): "exp",
    ("launch", "in a graph"): "launch",
    ("energy", "idle"): "idle_power",
    ("energy", "DRAM byte"): "dram.energy",
}


def spec_key(finding: "Finding") -> str | None:
    probe, trial = finding.probe, finding.trial
    if probe in LEVEL_KEYS or trial.dtype:
        return f"measured.{probe}.{trial.dtype or trial.name}"
    named = _NAMED_KEYS.get((probe, trial.name))
    return named and f"measured.{named}"


def measured_figures(findings: Iterable["Finding"], source: str) -> dict[str, Figure]:
    return {
        key: Figure(finding.reading.value, source, "measured")
        for finding in findings
        if finding.reading and (key := spec_key(finding))
    }


def peak_of(finding: "Finding", chip: Chip) -> float | None:
    probe, trial = finding.probe, finding.trial
    core_clocks_hz = chip.get("cores", 0) * chip.get("clock", 0)
    if trial.key == "flops_per_s" and (dtype := DTYPES[trial.dtype or ""]) in chip.dtypes:
        unit = "vector" if probe == "vector" else "matrix"
        peak = chip.peak(dtype) if probe == "matmul" else chip.peak_on(unit, dtype)
        return peak.flops_per_s if peak else None
    if trial.key == "exp_per_s":
        return chip.get("sm.exp_per_clock", 0) * core_clocks_hz or None
    if trial.key == "bytes_per_s" and probe in LEVEL_KEYS:
        return chip.get(LEVEL_KEYS[probe], 0) * (1 if probe == "dram" else core_clocks_hz) or None
    return None


def textbook_value(finding: "Finding", energies: EnergyTable) -> float | None:
    """Returns the penalty that the SIMT model gives, or the energy table's figure."""
    trial = finding.trial
    if trial.key == "slowdown" and trial.size:
        return {
            "divergence": trial.size,
            "stride": StridedAccess(trial.size, BANK_BYTES).dram_slowdown,
            "banks": StridedAccess(trial.size, BANK_BYTES).bank_ways,
        }[finding.probe]
    key = f"multiply_add.{trial.dtype}" if trial.dtype else "per_byte.dram"
    if trial.key == "energy_j" and key in energies.figures:
        return energies.joules(key) / (FLOPS_PER_FMA if trial.dtype else 1)
    return None
