"""Least squares on positive constants, and its errors on data that a fit left out."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

Array = NDArray[np.float64]
Residuals = Callable[[dict[str, float]], Array]
"""Residuals have a row for each measurement: log(estimate / measurement), with any weight."""
_WIDEST_MOVE, _MOST_STEPS = np.log(30), 40


def fit_constants(
    residuals: Residuals,
    start: Mapping[str, float],
    pull: Any,
    *,
    seen: Any = slice(None),
    highest: Mapping[str, float] = {},
    outlier: float = 0.02,
    is_smooth: bool = False,
) -> dict[str, float]:
    """Moves the constants from `start`, which `pull` draws them back to, to fit the rows `seen`.

    A residual past `outlier` counts in proportion, and not squared. Smooth residuals get central
    differences, as with one-sided ones a CPU's own rounding moves the loosest constants.
    """
    most = np.log([highest.get(name, np.inf) for name in start])
    origin = np.minimum(np.log(list(start.values())), most - 0.01)

    def moved(steps: Array) -> dict[str, float]:
        return dict(zip(start, np.exp(origin + steps).tolist(), strict=True))

    found = least_squares(
        lambda steps: np.r_[residuals(moved(steps))[seen].ravel(), pull * steps],
        np.zeros(len(start)),
        jac="3-point" if is_smooth else "2-point",
        bounds=(-_WIDEST_MOVE, np.minimum(_WIDEST_MOVE, most - origin)),
        loss="soft_l1",
        f_scale=outlier,
        ftol=1e-4,
        max_nfev=_MOST_STEPS,
    )
    return moved(found.x)


def left_out(log_ratios: Residuals, fit: Callable[..., dict[str, float]], groups: Any) -> Array:
    """Returns each row's log ratio, from a `fit` that has `seen` no row of its group."""
    ratios = {group: log_ratios(fit(seen=groups != group)) for group in np.unique(groups)}
    return np.array([ratios[group][row] for row, group in enumerate(groups)])
