"""`perfcalc model`: the time and memory of a PyTorch module's step, with no GPU."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from perfcalc.api.common import inputs as arguments
from perfcalc.api.common.device_checks import need_torch
from perfcalc.api.common.inputs import Chips
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.report.report import Report

if TYPE_CHECKING:
    from torch import nn

_GROUPS = ("shape", "op", "module", "phase", "source", "range", "kind")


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
) -> Report:
    """A row per chip and size: the GPU's time for one step, and its peak memory.

    Give a module and its inputs, which are left as they are. Or give a function that returns both,
    or `FILE.py:NAME`, and then its sizes, like `"batch=8,16"`.
    """
    by = by and choose(by, _GROUPS, "--by")
    narrow = parse_dtype(autocast, "--autocast") if autocast else None
    if narrow and narrow.name not in ("bf16", "fp16"):
        raise InputError(f"--autocast: torch has none for {narrow.name}; choose bf16 or fp16")
    chips = arguments.several_chips(arguments.or_present(chip, measure))
    need_torch("perfcalc model")
    import torch

    from perfcalc.api.model.report import build_report
    from perfcalc.api.model.runs import predicted_runs
    from perfcalc.workloads.readers.module.builder import builders
    from perfcalc.workloads.readers.module.step import Mode

    mode = Mode(train, getattr(torch, str(narrow.torch_name)) if narrow else None)
    given = sizes if inputs is None else (inputs, *sizes)
    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the report
        if measure:
            arguments.refuse_unused("--measure runs a few steps only", sustained=sustained)
            from perfcalc.api.model.measured import measured_report

            return measured_report(builders(module, given), arguments.one_chip(chips), mode, by)
        return build_report(predicted_runs(builders(module, given), chips, mode, sustained), by)
