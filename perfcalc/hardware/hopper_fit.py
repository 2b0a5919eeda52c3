"""Reads the fitted constants that rank the tiles of our own Hopper kernels."""

from collections.abc import Mapping
from functools import cache

import yaml

from perfcalc.files import data_path


@cache
def hopper_constants(group: str) -> Mapping[str, float]:
    found = _groups()[group]
    return {name: found[name] for name in found.keys() - {"fitted_to", "reproducible"}}


@cache
def _groups() -> dict[str, dict[str, float]]:
    return dict(yaml.safe_load(data_path("fitted", "hopper_matmul.yaml").read_text("utf-8")))
