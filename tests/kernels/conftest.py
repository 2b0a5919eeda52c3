from contextlib import suppress
from dataclasses import replace

import pytest
import torch

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common.kernel import Target
from perfcalc.measure.checking import draws
from perfcalc.measure.checking.case import catalogue_case
from perfcalc.measure.checking.checker import Checker
from perfcalc.measure.device import Device
from perfcalc.workloads.readers.words import parse_ops


@pytest.fixture(autouse=True)
def _no_overflow_checks(monkeypatch):
    """The interpreter works out whether each integer overflows, and then ignores the answer."""
    with suppress(ImportError):
        from triton.runtime.interpreter import interpreter_builder as builder

        monkeypatch.setattr(builder, "options", replace(builder.options, sanitize_overflow=False))


@pytest.fixture
def check(kernel_device, monkeypatch):
    hard_draws = draws.HARD_DRAWS

    def run(text, dtype="fp16", impl="triton"):
        torch.manual_seed(0)
        ops = list(parse_ops(text))
        for place, op in enumerate(ops):
            # The interpreter is slow, so there only one size gets every draw.
            is_thorough = kernel_device.type != "cpu" or place == len(ops) // 2
            monkeypatch.setattr(draws, "HARD_DRAWS", hard_draws if is_thorough else {})
            target = Target(DTYPES[dtype], kernel_device)
            case = catalogue_case(op, load_kernel(op.name), target, [impl])
            checker, (contender,) = (
                Checker(case, case.inputs(), Device(kernel_device)),
                case.contenders,
            )
            assert checker.check(contender, contender.build()).comparison.fault is None, op

    return run
