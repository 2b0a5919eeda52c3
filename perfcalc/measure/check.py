"""Compares an output with a reference computed in float64."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import torch


class Tolerance(NamedTuple):
    """Limits on |error| / (|expected| + typical size), and on RMS error / typical size."""

    max_error: float
    rms_error: float


# Four roundings at worst and one on average, except where sums of many terms set the error.
TOLERANCES = {
    "fp64": Tolerance(1e-10, 1e-11),
    "fp32": Tolerance(1e-4, 1e-5),
    "tf32": Tolerance(8e-3, 2e-3),
    "fp16": Tolerance(4e-3, 1e-3),
    "bf16": Tolerance(3.2e-2, 8e-3),
}


class Comparison(NamedTuple):
    fault: str | None
    max_error: float | None = None
    rms_error: float | None = None


def compare(
    slices: Iterable[tuple[torch.Tensor, torch.Tensor]], tolerance: Tolerance, typical: float = 0
) -> Comparison:
    """`slices` are consecutive (output, expected) pairs."""
    worst = squared_error = squared_scale = 0.0
    worst_at = seen = 0
    for output, expected in slices:
        got, wanted = output.to(expected.device).double().flatten(), expected.double().flatten()
        finite = wanted.isfinite()
        agreed = (got == wanted) | (got.isnan() & wanted.isnan())
        error = (got - wanted).abs_().masked_fill_(agreed, 0)
        if not (plausible := error.isfinite()).all():
            index = int(plausible.byte().argmin())
            return Comparison(
                f"element {seen + index:,} is {got[index]:.4g}, not {wanted[index]:.4g} "
                "(one that was never written reads as nan)"
            )
        wanted = wanted.where(finite, 0)
        scale = max(typical, float(wanted.square().mean().sqrt()), 1e-30)
        largest, where = (error / (wanted.abs() + scale)).max(dim=0)
        if float(largest) > worst:
            worst, worst_at = float(largest), seen + int(where)
        squared_error += float(error.square().sum())
        squared_scale += scale**2 * len(wanted)
        seen += len(wanted)
    rms = math.sqrt(squared_error / squared_scale) if seen else 0.0
    fault = None
    if worst > tolerance.max_error:
        fault = f"error {worst:.2g} at element {worst_at:,} is over {tolerance.max_error:.2g}"
    elif rms > tolerance.rms_error:
        fault = f"RMS error {rms:.2g} is over {tolerance.rms_error:.2g}"
    return Comparison(fault, worst, rms)
