"""Fits a tuple of named constants, and judges it on runs that each fit left out."""

import numpy as np
from scipy.optimize import least_squares


def fitted(log_ratios, seen, start, pulls, weights=1):
    def moved(steps):
        return type(start)(*(np.exp(steps) * start).tolist())

    def residuals(steps):
        return np.r_[(log_ratios(moved(steps))[seen] * weights).ravel(), pulls * steps]

    zeros = np.zeros(len(start))
    found = least_squares(residuals, zeros, loss="soft_l1", f_scale=0.03, ftol=1e-3)
    return moved(found.x)


def left_out(log_ratios, groups, **fit):
    ratios = log_ratios(fit["start"])
    for group in set(groups):
        ratios[groups == group] = log_ratios(fitted(log_ratios, groups != group, **fit))[
            groups == group
        ]
    return ratios
