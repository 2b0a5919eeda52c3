"""Refits a kernel's constants to measured times, and finds its range on ops left out of a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from perfcalc.dtypes import DType
from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.calibration import KERNELS, LONG_S, RANGE_SHARE
from perfcalc.hardware.chip import Chip
from perfcalc.models.predict.estimate import by_kernel, model_of, walk_of
from perfcalc.models.predict.walk import Array
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.workload import OpCall

_FOLDS = 5
_PULL = 0.02
"""Towards the constants that it starts from: the few times of a user's list must not run wild."""
_OUTLIER = 0.02
"""Errors past this count in proportion, and not squared."""
_WIDEST_MOVE = np.log(30)
_MOST_STEPS = 40


class Fitted(NamedTuple):
    constants: dict[str, float]
    ranges: dict[str, float]
    errors_before: Array
    errors_unseen: Array
    """Each from a fit that left its op out."""


def fewest_times(kernel: str) -> int:
    return max(2 * _FOLDS, 2 * len(KERNELS[kernel].constants))


def kernels_timed_by(call: OpCall, dtype: DType, chip: Chip) -> list[str]:
    """Whose constants a call's time bears on. That of several kernels says little about each."""
    if len(call.op.parts) > 1:
        return []
    return [model_of(call.op, dtype, chip).name, *[f"step_{call.op.unit}"] * call.in_step]


def _weights_of(op: Op) -> object:
    if isinstance(op, Collective):
        return op.bytes
    if isinstance(op, Moe):
        return op.width, op.expert_width, op.experts, op.tp
    return (op.n, op.k) if isinstance(op, Matmul | QuantizedLinear) else op


def folds_of(calls: Sequence[OpCall]) -> NDArray[np.int_]:
    """Products with the same weights take alike times, so they are left out together."""
    keys = [_weights_of(call.op) for call in calls]
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    numbers = [places[key] for key in keys] if len(places) >= 2 * _FOLDS else range(len(calls))
    return np.array([number % _FOLDS for number in numbers])


def _ranges(log_ratios: Array, is_long: NDArray[np.bool_]) -> dict[str, float]:
    tail, ranges = (1 - RANGE_SHARE) / 2, dict[str, float]()
    for length, own in (("short", log_ratios[~is_long]), ("long", log_ratios[is_long])):
        own = own if len(own) >= 1 / tail else log_ratios
        low, high = np.exp(np.quantile(own, [tail, 1 - tail], method="median_unbiased")).tolist()
        ranges |= {f"{length}_low": min(low, 1), f"{length}_high": max(high, 1)}
    return ranges


def fit_kernel(
    kernel: str,
    timed: Sequence[OpCall],
    chip: Chip,
    calibration: Calibration,
    start: Mapping[str, float] | None = None,
    pull: float = _PULL,
) -> Fitted:
    """Only the constants in `start` move: by default the kernel's own, as they are now."""
    groups = by_kernel(timed, chip, calibration.shares)
    measured_s = np.array([call.time_s for call in timed])
    present = calibration.constants(kernel)
    start = dict(start or {name: present[name] for name in KERNELS[kernel].constants})
    names = list(start)
    origin = np.log(list(start.values()))
    usual = {key: calibration.in_use(key[0].name, key[1].unit) for key in groups}

    def log_ratios(constants: Mapping[str, float]) -> Array:
        estimates_s = np.empty_like(measured_s)
        for (model, gpu, in_step), places in groups.items():
            ops, own = (
                [timed[place].op for place in places],
                {**usual[model, gpu, in_step], **constants},
            )
            estimates_s[places] = walk_of(model, ops, gpu, own, in_step).times_s["launch"]
        return np.asarray(np.log(estimates_s / measured_s))

    def moved(steps: Array) -> dict[str, float]:
        return {**start, **dict(zip(names, np.exp(origin + steps).tolist(), strict=True))}

    def fit(seen: NDArray[np.bool_]) -> dict[str, float]:
        found = least_squares(
            lambda steps: np.r_[log_ratios(moved(steps))[seen], pull * steps],
            np.zeros(len(names)),
            bounds=(-_WIDEST_MOVE, _WIDEST_MOVE),
            loss="soft_l1",
            f_scale=_OUTLIER,
            ftol=1e-4,
            max_nfev=_MOST_STEPS,
        )
        return moved(found.x)

    folds, unseen = folds_of(timed), np.empty(len(timed))
    for fold in range(_FOLDS):
        unseen[folds == fold] = log_ratios(fit(folds != fold))[folds == fold]
    before = log_ratios(start)
    if np.abs(before).mean() <= np.abs(unseen).mean():  # these times have nothing to teach it
        constants, unseen = dict(start), before
    else:
        constants = fit(folds >= 0)
    # A spec with constants for a kernel gets the rest from the reference, so others must be kept.
    rest = replace(calibration, chip=calibration.reference).constants(kernel)
    return Fitted(
        {name: value for name, value in present.items() if value != rest[name]} | constants,
        _ranges(-unseen, measured_s * np.exp(unseen) >= LONG_S),
        np.expm1(before),
        np.expm1(unseen),
    )
