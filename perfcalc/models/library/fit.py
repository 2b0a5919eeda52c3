"""Refits a kernel's constants to measured times, and finds its range on ops left out of a fit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from perfcalc.hardware.calibration import KERNELS, LONG_S, RANGE_SHARE
from perfcalc.hardware.chip import Chip
from perfcalc.models.library.forecast import Work, by_kernel, walk_of
from perfcalc.models.library.machine import Array, machine_of

_FOLDS = 5
_PULL = 0.02
"""Towards the constants that it starts from: the few times of a user's list must not run wild."""
_OUTLIER = 0.02
"""Errors past this count in proportion, and not squared."""
_WIDEST_MOVE = np.log(30)
_MOST_STEPS = 40


class Timed(NamedTuple):
    work: Work
    time_s: float
    chip: Chip


class Fitted(NamedTuple):
    constants: dict[str, float]
    """Only the kernel's own."""
    ranges: dict[str, float]
    errors_before: Array
    errors_unseen: Array
    """Each from a fit that left its op out."""


def fewest_times(kernel: str) -> int:
    return max(2 * _FOLDS, 2 * len(KERNELS[kernel].constants))


class _Times:
    def __init__(self, kernel: str, timed: Sequence[Timed]) -> None:
        self._kernel, self._groups = kernel, []
        self.measured_s = np.array([each.time_s for each in timed])
        for chip in {id(each.chip): each.chip for each in timed}.values():
            own = np.flatnonzero([each.chip is chip for each in timed])
            for (_, dtype), places in by_kernel([timed[place].work for place in own]).items():
                ops = [timed[place].work[0] for place in own[places]]
                self._groups.append((own[places], ops, machine_of(chip, dtype, ops[0].unit)))

    def log_ratios(self, constants: Mapping[str, float]) -> Array:
        estimates_s = np.empty_like(self.measured_s)
        for places, ops, machine in self._groups:
            estimates_s[places] = walk_of(self._kernel, ops, machine, constants).times_s["launch"]
        ratios: Array = np.log(estimates_s / self.measured_s)
        return ratios


def _ranges(log_ratios: Array, is_long: NDArray[np.bool_]) -> dict[str, float]:
    tail, ranges = (1 - RANGE_SHARE) / 2, dict[str, float]()
    for length, own in (("short", log_ratios[~is_long]), ("long", log_ratios[is_long])):
        own = own if len(own) >= 1 / tail else log_ratios
        low, high = np.exp(np.quantile(own, [tail, 1 - tail], method="median_unbiased")).tolist()
        ranges |= {f"{length}_low": min(low, 1), f"{length}_high": max(high, 1)}
    return ranges


def fit_kernel(kernel: str, timed: Sequence[Timed], start: Mapping[str, float]) -> Fitted:
    times, names = _Times(kernel, timed), KERNELS[kernel].constants
    origin = np.log([start[name] for name in names])

    def moved(steps: Array) -> dict[str, float]:
        return {**start, **dict(zip(names, np.exp(origin + steps).tolist(), strict=True))}

    def fit(seen: NDArray[np.bool_]) -> dict[str, float]:
        found = least_squares(
            lambda steps: np.r_[times.log_ratios(moved(steps))[seen], _PULL * steps],
            np.zeros(len(names)),
            bounds=(-_WIDEST_MOVE, _WIDEST_MOVE),
            loss="soft_l1",
            f_scale=_OUTLIER,
            max_nfev=_MOST_STEPS,
        )
        return moved(found.x)

    folds, unseen = np.arange(len(timed)) % _FOLDS, np.empty(len(timed))
    for fold in range(_FOLDS):
        unseen[folds == fold] = times.log_ratios(fit(folds != fold))[folds == fold]
    before = times.log_ratios(start)
    if np.abs(before).mean() <= np.abs(unseen).mean():  # these times have nothing to teach it
        constants, unseen = dict(start), before
    else:
        constants = fit(folds >= 0)
    return Fitted(
        {name: constants[name] for name in names},
        _ranges(-unseen, times.measured_s * np.exp(unseen) >= LONG_S),
        np.expm1(before),
        np.expm1(unseen),
    )
