"""Refits a kernel's constants to measured times, and finds its range on ops left out of a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.dtypes import DType
from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.calibration import HIGHEST, KERNELS, LONG_S, RANGE_SHARE
from perfcalc.hardware.chip import Chip
from perfcalc.models.fitting import Residuals, fit_constants, left_out
from perfcalc.models.predict.estimate import by_kernel, model_of, walk_of
from perfcalc.models.predict.walk import Array
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.workload import OpCall

_FOLDS = 5
_PULL = 0.02
"""A fit is drawn back to its start, so that the few times of a user's list cannot mislead it."""
_WEIGHTY_S, _WEIGHTS = 100e-6, (0.2, 2)
"""Inside a step, a kernel counts by the root of its time, as long ones decide the total."""


class Fitted(NamedTuple):
    constants: dict[str, float]
    ranges: dict[str, float]
    errors_before: Array
    errors_unseen: Array
    """Each error is from a fit that left its op out."""


def fewest_times(kernel: str) -> int:
    return max(2 * _FOLDS, 2 * len(KERNELS[kernel].constants))


def kernels_timed_by(call: OpCall, dtype: DType, chip: Chip) -> list[str]:
    """The kernels whose constants a call's time bears on."""
    kernels = [model_of(part, dtype, chip).name for part in call.op.parts]
    return [*dict.fromkeys(kernels), *[f"step_{call.op.unit}"] * call.in_step]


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


def _log_ratios(kernel: str, timed: Sequence[OpCall], calibration: Calibration) -> Residuals:
    """Estimate over time for each call, as that kernel's constants vary and all others stay."""
    owners = np.array([place for place, call in enumerate(timed) for _ in call.op.parts])
    parts = [call._replace(op=op) for call in timed for op in call.op.parts]
    measured_s, times_s, varied = np.array([c.time_s for c in timed]), np.empty(len(parts)), []
    for key, places in by_kernel(parts, calibration.chip, calibration.shares).items():
        (model, gpu, in_step), ops = key, [parts[place].op for place in places]
        usual = calibration.in_use(model.name, gpu.unit)
        walk = partial(walk_of, model, ops, gpu, in_step=in_step)
        times_s[places] = walk(usual).times_s["launch"]
        if kernel == model.name or (in_step and kernel == f"step_{gpu.unit}"):
            varied.append((places, walk, usual))

    def log_ratios(constants: dict[str, float]) -> Array:
        for places, walk, usual in varied:
            times_s[places] = walk(usual | constants).times_s["launch"]
        return np.asarray(np.log(np.bincount(owners, times_s) / measured_s))

    return log_ratios


def fit_kernel(
    kernel: str,
    timed: Sequence[OpCall],
    calibration: Calibration,
    start: Mapping[str, float] | None = None,
    pull: float = _PULL,
    elsewhere: Sequence[tuple[Sequence[OpCall], Calibration]] = (),
) -> Fitted:
    """Only the constants in `start` move: by default the kernel's own, as they are now.

    `elsewhere` has times from other cards, which can show a limit that this card hides.
    """
    present = calibration.constants(kernel)
    start = dict(start or {name: present[name] for name in KERNELS[kernel].constants})
    cards = [_log_ratios(kernel, *each) for each in ((timed, calibration), *elsewhere)]
    timed = [*timed, *(call for calls, _ in elsewhere for call in calls)]
    shares = np.array([(call.time_s or 0) / _WEIGHTY_S if call.in_step else 1 for call in timed])
    weights = np.clip(np.sqrt(shares), *_WEIGHTS)

    def log_ratios(constants: dict[str, float]) -> Array:
        return np.concatenate([card(constants) for card in cards])

    fit = partial(
        fit_constants,
        lambda c: weights * log_ratios(c),
        start,
        pull,
        highest=HIGHEST,
        is_smooth=True,
    )
    before, unseen = log_ratios(start), left_out(log_ratios, fit, folds_of(timed))
    if np.abs(before).mean() <= np.abs(unseen).mean():  # these times have nothing to teach it
        constants, unseen = start, before
    else:
        constants = fit()
    # A spec with constants for a kernel gets the rest from the reference, so others must be kept.
    rest = replace(calibration, chip=calibration.reference).constants(kernel)
    return Fitted(
        {name: value for name, value in present.items() if value != rest[name]} | constants,
        _ranges(-unseen, np.array([call.time_s for call in timed]) * np.exp(unseen) >= LONG_S),
        np.expm1(before),
        np.expm1(unseen),
    )
