"""The flags of `predict`."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import switch
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

GROUP = "Predict"
Sustained = Annotated[
    bool, switch("--sustained", "Repeat the work with no rest, at the card's power limit.")
]


@command(GROUP, "predict --chip h100,h200 matmul m=4096 n=4096 k=4096", plots=True)
def predict(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chips = None,
    dtype: shared.Dtype = None,
    by: shared.By = None,
    link: shared.Link = None,
    link_gpus: shared.LinkGpus = None,
    link_bandwidth: shared.LinkBandwidth = None,
    network: shared.Network = None,
    sustained: Sustained = False,
) -> Report:
    """The time that an op will really take, beside its bound."""
    return call("predict", locals())
