"""Compares an output with a reference computed in float64."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import torch


class Tolerance(NamedTuple):
    """Limits on |error| / (|expected| + typical size), and on the RMS of a like ratio."""

    max_error: float
    rms_error: float
    atol: float | None = None
    """A user's own limit. The one test is then |error| <= atol + max_error × |expected|."""


Tolerances = Tolerance | list[Tolerance | None] | None
"""A user gives one tolerance for all outputs, or one for each. None is the usual one."""


def for_output(tolerances: Tolerances, index: int) -> Tolerance | None:
    if not isinstance(tolerances, list):
        return tolerances
    return tolerances[index] if index < len(tolerances) else None


# Four roundings at worst and one on average, except where sums of many terms set the error.
TOLERANCES = {
    "fp64": Tolerance(1e-10, 1e-11),
    "fp32": Tolerance(1e-4, 1e-5),
    "tf32": Tolerance(8e-3, 2e-3),
    "fp16": Tolerance(4e-3, 1e-3),
    "bf16": Tolerance(3.2e-2, 8e-3),
    "fp8": Tolerance(3.2e-2, 8e-3),  # its products are exact, and its sums come out in bf16
}
WRITTEN_IN_FP8 = Tolerance(0.13, 0.04)  # one step of its three-bit mantissa
_SAMPLED, _WIDEST_SPREAD = 4096, 1000
EXACT = Tolerance(0, 0)


def for_gradients(usual: Tolerance) -> Tolerance:
    """A gradient is rounded at more steps, and summed over more terms."""
    return Tolerance(4 * usual.max_error, 2 * usual.rms_error)


class Comparison(NamedTuple):
    fault: str | None
    max_error: float | None = None
    rms_error: float | None = None


def compare(
    slices: Iterable[tuple[torch.Tensor, torch.Tensor]], tolerance: Tolerance, typical: float = 0
) -> Comparison:
    """`slices` are consecutive (output, expected) pairs."""
    worst = squared_error = 0.0
    fault, seen = None, 0
    for output, expected in slices:
        wanted = expected.flatten()
        got = output.detach().to(wanted.device).to(wanted.dtype).flatten()
        error, size = (got - wanted).abs(), wanted.abs()
        if not math.isfinite(error.max()):  # right only where the reference has the same value
            error.masked_fill_((got == wanted) | (got.isnan() & wanted.isnan()), 0)
            size.nan_to_num_(0, 0)
        scale = max(typical, _typical_size(size), 1e-30)
        relative = error / (size + scale)
        largest = float(relative.max())
        excess, limit = relative, tolerance.max_error
        if tolerance.atol is not None:
            excess, limit = error - tolerance.max_error * size, tolerance.atol
        if not fault and not float(excess.max()) <= limit:
            index = int(excess.argmax())
            fault = f"element {seen + index:,} is {got[index]:.6g}, not {wanted[index]:.6g}"
        if not math.isfinite(largest):
            index = int(relative.argmax())
            fault = fault or f"element {seen + index:,} is {got[index]:.6g}"
            return Comparison(fault + " (an unwritten one reads as nan)" * (" is nan" in fault))
        worst, seen = max(worst, largest), seen + len(wanted)
        squared_error += norm(error / size.clamp_(min=scale)) ** 2
    rms = math.sqrt(squared_error / seen) if seen else 0.0
    if not fault and tolerance.atol is None and rms > tolerance.rms_error:
        fault = f"RMS error {rms:.2g} is over {tolerance.rms_error:.2g}"
    return Comparison(fault, worst, rms)


def _typical_size(sizes: torch.Tensor) -> float:
    """The typical magnitude: the RMS, capped so that a mask's -1e9 cannot excuse other errors."""
    few = sizes[:: len(sizes) // _SAMPLED | 1].cpu()
    few = few[few > 0].sort().values
    rms = norm(sizes) / math.sqrt(len(sizes))
    return min(rms, _WIDEST_SPREAD * float(few[len(few) // 10])) if len(few) else rms


def norm(x: torch.Tensor) -> float:
    found = float(torch.linalg.vector_norm(x))
    return found if math.isfinite(found) else float(torch.linalg.vector_norm(x.cpu().double()))
