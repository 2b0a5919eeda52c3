"""A spec for a device that has none, from what its driver reports and what was measured on it."""

import math
from collections.abc import Mapping
from typing import Any

from perfcalc.hardware.catalogue import capability_figures, compute_capabilities
from perfcalc.hardware.chip import FLOPS_PER_FMA
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.schema import LOADED_PER_IDLE

Figures = dict[str, Figure]

_L2_BYTES_PER_CLOCK = 64
_MEASURING_SLACK = 0.93  # a rate that reads a little high must not double the units
_MOST_BOOST = 1.4
"""A GeForce runs well past the clock that its driver reports."""


def describe_device(reported: Mapping[str, Any], measured: Figures) -> Figures:
    figures = _relatives_figures(reported.get("compute_capability"))
    figures |= {key: Figure(value, "the driver") for key, value in reported.items()}
    figures |= _memory(figures, measured) | _rates(figures, measured)
    if "compute_capability" in figures:
        figures["l2.bytes_per_clock"] = Figure(_L2_BYTES_PER_CLOCK, None, "assumed")
    return figures | measured


def _relatives_figures(capability: str | None) -> Figures:
    """A compute capability that is new to us is assumed to have the SM of the one before it."""
    if capability is None or capability in compute_capabilities():
        return {}
    known = sorted(compute_capabilities(), key=float)
    nearest = [known[0], *(each for each in known if float(each) < float(capability))][-1]
    shared = capability_figures(nearest)
    return {key: Figure(f.value, None, "assumed") for key, f in shared.items() if key[:3] == "sm."}


def _memory(figures: Figures, measured: Figures) -> Figures:
    found = {}
    rates = [measured.get(f"measured.dram.{kind}") for kind in ("read", "write", "copy")]
    best = max(filter(None, rates), key=lambda figure: figure.value, default=None)
    if best and best.value > figures.get("memory.bandwidth", Figure(0)).value:
        found["memory.bandwidth"] = best
    if idle := measured.get("measured.dram.latency"):
        found["memory.latency"] = Figure(LOADED_PER_IDLE * idle.value, None, "assumed")
    return found


def _rates(figures: Figures, measured: Figures) -> Figures:
    """A core's multiply-adds a clock are a power of two, so a measured rate gives them away."""
    best: dict[tuple[str, str], Figure] = {}
    for key, figure in measured.items():
        _, kind, *dtype = key.split(".")
        if kind in ("matrix", "matmul", "vector"):
            is_vector = kind == "vector" or dtype == ["fp32"] or "cores" not in figures
            place = ("vector" if is_vector else "matrix", dtype[0])
            best[place] = max(best.get(place, figure), figure, key=lambda each: each.value)
    if "compute_capability" not in figures or "clock" not in figures:
        return {f"{unit}.peak.{dtype}": figure for (unit, dtype), figure in best.items()}
    one_fma_flops_per_s = figures["cores"].value * figures["clock"].value * FLOPS_PER_FMA
    fmas = {place: figure.value / one_fma_flops_per_s for place, figure in best.items()}
    # Plain fp32 keeps every lane busy, so any rate over a power of two is a faster clock.
    lanes = fmas.get(("vector", "fp32"))
    known = capability_figures(figures["compute_capability"].value).get("vector.fma_per_clock.fp32")
    boost = max(1, lanes / (known.value if known else _units(lanes / _MOST_BOOST))) if lanes else 1
    units = {place: _units(_MEASURING_SLACK * rate / boost) for place, rate in fmas.items()}
    found = {
        f"{unit}.fma_per_clock.{dtype}": Figure(count, best[unit, dtype].source, "derived")
        for (unit, dtype), count in units.items()
    }
    if (boost := max((fmas[place] / units[place] for place in units), default=1)) > 1:
        source = next(iter(best.values())).source
        found["clock"] = Figure(boost * figures["clock"].value, source, "derived")
    return found


def _units(least: float) -> int:
    return int(2 ** max(0, math.ceil(math.log2(least))))
