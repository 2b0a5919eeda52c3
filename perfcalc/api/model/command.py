"""`perfcalc model`: the time and memory of a PyTorch module's step, with no GPU."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import product
from typing import TYPE_CHECKING, Any

from perfcalc import units
from perfcalc.api.common import inputs as arguments
from perfcalc.api.common.device_checks import need_torch
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.links import LinkFlags
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.report.report import Report
from perfcalc.workloads.ops.collectives import MOST_GPUS

if TYPE_CHECKING:
    from torch import nn

_GROUPS = ("shape", "op", "module", "phase", "source", "range", "kind")
_OPTIMIZERS = ("adamw", "sgd", "momentum", "adafactor")


def model(
    module: "nn.Module | Callable[..., Any] | FilePath",
    inputs: object = None,
    *sizes: object,
    chip: Chips = None,
    train: bool = False,
    autocast: str | None = None,
    by: str | None = None,
    measure: bool = False,
    sustained: bool = False,
    compile: bool = False,
    cuda_graph: bool = False,
    optimizer: str | None = None,
    gpus: object = None,
    zero: object = None,
    link: str | None = None,
    link_gpus: int | str | None = None,
    link_bandwidth: units.Quantity | None = None,
    network: units.Quantity | None = None,
) -> Report:
    """Returns a row for each chip and size, with the time of one step and its peak memory.

    Give a module and its inputs, which are left as they are. Or give a function that returns both,
    `FILE.py:NAME`, a `config.json` or a name on the Hub, and then its sizes, like `"batch=8,16"`.
    """
    by = by and choose(by, _GROUPS, "--by")
    narrow = parse_dtype(autocast, "--autocast") if autocast else None
    if narrow and narrow.name not in ("bf16", "fp16"):
        raise InputError(f"--autocast: torch has none for {narrow.name}; choose bf16 or fp16")
    if not train:
        arguments.refuse_unused("there is no --train", optimizer=optimizer, gpus=gpus, zero=zero)
    update = choose(optimizer or "adamw", _OPTIMIZERS, "--optimizer")
    counts = [units.parse_count(x, "--gpus", maximum=MOST_GPUS) for x in units.split_list(gpus)]
    stages = [units.parse_count(x, "--zero", minimum=0, maximum=3) for x in units.split_list(zero)]
    if not counts:
        arguments.refuse_unused(
            "there is no --gpus",
            zero=zero,
            link=link,
            link_gpus=link_gpus,
            link_bandwidth=link_bandwidth,
            network=network,
        )
    links = LinkFlags(link, link_gpus, link_bandwidth, network)
    chips = [links.applied(x) for x in arguments.several_chips(arguments.or_present(chip, measure))]
    for each in chips if max(counts, default=1) > 1 else ():
        each.need("link_bandwidth", "--link-bandwidth")
    need_torch("perfcalc model")
    import torch

    from perfcalc.api.model.report import build_report
    from perfcalc.api.model.runs import DataParallel, predicted_runs
    from perfcalc.workloads.readers.module.builder import builders
    from perfcalc.workloads.readers.module.step import Mode

    narrow_type = getattr(torch, str(narrow.torch_name)) if narrow else None
    mode = Mode(train, narrow_type, compile, cuda_graph, update)
    layouts = [DataParallel(*each) for each in dict.fromkeys(product(counts or [1], stages or [0]))]
    given = sizes if inputs is None else (inputs, *sizes)
    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the report
        if measure:
            arguments.refuse_unused("--measure runs a few steps only", sustained=sustained)
            arguments.refuse_unused(
                "--measure launches on one card", gpus=gpus, cuda_graph=cuda_graph
            )
            from perfcalc.api.model.measured import measured_report

            sized = builders(module, given, train=train)
            return measured_report(sized, arguments.one_chip(chips), mode, by)
        sized = builders(module, given, train=train)
        return build_report(predicted_runs(sized, chips, mode, sustained, layouts), by)
