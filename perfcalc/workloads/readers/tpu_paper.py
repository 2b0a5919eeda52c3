"""The measurements of Jouppi et al. 2017, the TPU v1 paper."""

from functools import cache
from typing import Any, NamedTuple

import yaml

from perfcalc.files import data_path


class Application(NamedTuple):
    name: str
    flops_per_byte: float
    measured_flops_per_s: float
    deployed_share: float
    cycle_shares: dict[str, float]


@cache
def paper() -> dict[str, Any]:
    text = data_path("reference", "tpu_v1_paper.yaml").read_text(encoding="utf-8")
    return dict(yaml.safe_load(text))


def applications() -> list[Application]:
    tables = paper()
    return [
        Application(
            name,
            flops_per_byte=2.0 * tables["macs_per_byte"][i],
            measured_flops_per_s=tables["measured_tops"][i] * 1e12,
            deployed_share=tables["deployed_percent"][i] / 100,
            cycle_shares={state: row[i] / 100 for state, row in tables["cycles_percent"].items()},
        )
        for i, name in enumerate(tables["applications"])
    ]
