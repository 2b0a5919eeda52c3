"""One thing to measure: inputs, a reference, counts and contenders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch

from perfcalc.dtypes import DType
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target, torch_dtype_of
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.measure.checking.tolerance import (
    EXACT,
    TOLERANCES,
    Tolerance,
    Tolerances,
    for_gradients,
)
from perfcalc.measure.tensors import Inputs
from perfcalc.measure.timing.backward import Backward
from perfcalc.report.saved import LIBRARY, PERFCALC
from perfcalc.workloads.ops.base import Op


class Contender(NamedTuple):
    name: str
    build: Callable[[], Function]
    origin: str = LIBRARY
    """A library contender that raises is skipped; ours or a user's is an error."""
    tolerance: Tolerances = None
    is_arbiter: bool = False
    """This contender decides whether a draw counts, so further draws would show nothing."""
    may_refuse: bool = False
    """The contender was not written for these sizes, so raising an exception is no fault."""
    source: str = ""
    """Where a user's function is defined."""


class OutputSpec(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype
    is_summed: bool = False
    """The output is a sum over the rows, as a weight's gradient is."""


@dataclass(frozen=True)
class Case:
    op: str
    shape: str
    dtype: DType
    flops: float | None
    """The FLOPs are None when they could not be counted."""
    bytes: float
    unit: str
    inputs: Callable[[], Inputs]
    reference: Function | None
    contenders: Sequence[Contender]
    tolerance: Tolerance
    outputs: Sequence[OutputSpec] = ()
    """Where no outputs are declared, the reference is run in the inputs' types to find them."""
    output_names: Sequence[str] = ()
    arbiter: Callable[[], Function] | None = None
    """Builds torch's own op."""
    is_backward: bool = False
    is_edge: bool = False
    is_heavy: bool = False
    """The case is too slow in the interpreter for more than one call."""
    least_bytes: float | None = None
    """The lower limit, where `bytes` is only an upper one."""
    split_inputs: tuple[int, ...] = ()
    typical_output: float = 0.0
    flops_source: str = "op"
    bytes_source: str = "op"
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    work: Op | None = None
    """The op, if the case is one of the catalogue."""
    calls: int | None = None
    """How often a list of ops calls it."""


def catalogue_case(
    op: Op, kernel: Kernel, target: Target, named: Sequence[str], own: Sequence[Contender] = ()
) -> Case:
    """Returns the case for one of our ops, with a user's `own` functions as contenders too."""

    kernel = kernel.adapted(op, target.dtype)
    declared, results = op.inputs(target.dtype), op.outputs(target.dtype)
    wanted = [index for index, x in enumerate(declared) if x.has_gradient]

    def passed(function: Function) -> Function:
        return Backward(function, wanted) if op.is_backward else function

    def build(name: str) -> Function:
        if name == "compile" and target.device.type == "cpu" and not named:
            raise CannotRunError("compiling for a CPU is slow; ask for it with --impl compile")
        return passed(kernel.contenders[name](op, target))

    def inputs() -> Inputs:
        if op.is_backward and target.dtype.bits < 16:
            raise CannotRunError(f"torch has no backward pass in {target.dtype.name}")
        return kernel.inputs(op, target) + ((target.filled(results[0]),) if op.is_backward else ())

    usual = Tolerance(*(kernel.rounding * limit for limit in TOLERANCES[target.dtype.name][:2]))
    usual = for_gradients(usual) if op.is_backward else usual
    own = [each._replace(build=partial(lambda made: passed(made()), each.build)) for each in own]
    is_cuda = target.device.type == "cuda"
    tolerance = usual._replace(max_error=usual.max_error * kernel.error_spread)
    loose = Tolerance(4 * tolerance.max_error, 4 * tolerance.rms_error)  # it rounds at every step
    arbiter = "torch" if "torch" in kernel.contenders else "unfused"
    split, differentiated = kernel.split_inputs, wanted if op.is_backward else []
    outputs = [
        OutputSpec(declared[i].shape, target.output_dtype, bool(split) and i not in split)
        for i in differentiated
    ]
    names = [f"the gradient of {declared[index].name}" for index in differentiated]
    built_in = [
        Contender(
            name,
            partial(build, name),
            PERFCALC if name in (OURS, PORTABLE) else LIBRARY,
            loose if name == "unfused" else None,
            is_arbiter=name == arbiter,
        )
        for name in kernel.contenders
        if named
        or not (
            name == PORTABLE or (is_cuda and name in kernel.off_cuda and target.dtype.bits == 16)
        )
    ]
    return Case(
        op.name,
        op.shape,
        target.dtype,
        op.flops,
        op.bytes_moved(target.dtype),
        op.unit,
        inputs=inputs,
        reference=passed(partial(kernel.reference, op)),
        contenders=[each for each in (*own, *built_in) if each.name in named or not named],
        tolerance=tolerance,
        outputs=[*outputs, *(OutputSpec(x.shape, torch_dtype_of(x.dtype)) for x in results)],
        output_names=[*names, "the forward pass"] if names else (),
        arbiter=partial(build, arbiter),
        is_backward=op.is_backward,
        split_inputs=(*split, len(declared)) if split and op.is_backward else split,
        typical_output=max(
            kernel.typical_output * (not op.is_backward), torch.finfo(target.output_dtype).tiny
        ),
        notes=kernel.notes(op),
        work=op,
    )


def unrunnable_case(op: Op, dtype: DType, reason: str) -> Case:
    """Returns a case that is reported as skipped, so that the other rows of a list go on."""

    def refuse() -> Any:
        raise CannotRunError(reason)

    counts = (op.flops, op.bytes_moved(dtype), op.unit)
    return Case(
        op.label,
        op.shape,
        dtype,
        *counts,
        refuse,
        None,
        [Contender("torch", refuse)],
        EXACT,
        work=op,
    )
