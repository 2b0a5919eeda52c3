"""One thing to measure: inputs, a reference, counts and contenders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import torch

from perfcalc.dtypes import DType
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.measure.checking.tolerance import TOLERANCES, Tolerance
from perfcalc.measure.tensors import Inputs
from perfcalc.workloads.ops.base import Op

USER, PERFCALC, LIBRARY = "user", "perfcalc", "library"


class Contender(NamedTuple):
    name: str
    build: Callable[[], Function]
    origin: str = LIBRARY
    """A library's that raises is skipped; ours or a user's is an error."""
    tolerance: Tolerance | None = None


@dataclass(frozen=True)
class Case:
    op: str
    shape: str
    dtype: DType
    flops: float | None
    """None when they could not be counted."""
    bytes: float
    unit: str
    inputs: Callable[[], Inputs]
    reference: Function | None
    contenders: Sequence[Contender]
    tolerance: Tolerance
    output_dtype: torch.dtype | None = None
    """Without it, the reference is also run in the inputs' own types, to find out."""
    split_inputs: tuple[int, ...] = ()
    typical_output: float = 0.0
    flops_source: str = "op"
    bytes_source: str = "op"
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    work: Op | None = None
    """If it is an op of the catalogue."""


def catalogue_case(
    op: Op, kernel: Kernel, target: Target, named: Sequence[str], own: Sequence[Contender] = ()
) -> Case:
    """An op of ours and a user's `own` functions for it: those `named`, or else all."""

    def build(name: str) -> Function:
        if name == "compile" and target.device.type == "cpu" and not named:
            raise CannotRunError("compiling for a CPU is slow; ask for it with --impl compile")
        return kernel.contenders[name](op, target)

    usual = TOLERANCES[target.dtype.name]
    tolerance = usual._replace(max_error=usual.max_error * kernel.error_spread)
    loose = Tolerance(4 * tolerance.max_error, 4 * tolerance.rms_error)  # it rounds at every step
    built_in = [
        Contender(
            name,
            partial(build, name),
            PERFCALC if name in (OURS, PORTABLE) else LIBRARY,
            loose if name == "unfused" else None,
        )
        for name in kernel.contenders
        if name != PORTABLE or named
    ]
    return Case(
        op.name,
        op.shape,
        target.dtype,
        op.flops,
        op.bytes_moved(target.dtype),
        op.unit,
        inputs=partial(kernel.inputs, op, target),
        reference=partial(kernel.reference, op),
        contenders=[each for each in (*own, *built_in) if each.name in named or not named],
        tolerance=tolerance,
        output_dtype=target.output_dtype,
        split_inputs=kernel.split_inputs,
        typical_output=max(kernel.typical_output, torch.finfo(target.output_dtype).tiny),
        notes=kernel.notes(op),
        work=op,
    )
