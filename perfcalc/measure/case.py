"""One thing to measure: inputs, a reference, counts and contenders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.kernels.kernel import OURS, Function, Kernel, Target
from perfcalc.kernels.toolchain import CannotRunError
from perfcalc.measure.check import TOLERANCES, Tolerance
from perfcalc.measure.timers import Inputs
from perfcalc.workloads.ops import Op


class Contender(NamedTuple):
    name: str
    build: Callable[[], Function]
    is_peer: bool = True
    """A library's. If it raises it is skipped, where one of our own is an error."""


@dataclass(frozen=True)
class Case:
    op: str
    shape: str
    dtype: DType
    flops: int
    bytes: int
    unit: str
    inputs: Callable[[], Inputs]
    reference: Function
    contenders: Sequence[Contender]
    tolerance: Tolerance
    split_inputs: tuple[int, ...] = ()
    typical_output: float = 0.0
    notes: Sequence[str] = ()


def catalogue_case(op: Op, kernel: Kernel, target: Target, named: Sequence[str]) -> Case:
    """An op of ours, with the contenders that are `named`, or all of them."""

    def build(name: str) -> Function:
        if name == "compile" and target.device.type == "cpu" and not named:
            raise CannotRunError("compiling for a CPU is slow; ask for it with --impl compile")
        return kernel.contenders[name](op, target)

    return Case(
        op.name,
        op.shape,
        target.dtype,
        op.flops,
        op.bytes_moved(target.dtype),
        op.unit,
        inputs=partial(kernel.inputs, op, target),
        reference=partial(kernel.reference, op),
        contenders=[
            Contender(name, partial(build, name), is_peer=name != OURS)
            for name in kernel.contenders
            if name in named or not named
        ],
        tolerance=TOLERANCES[target.dtype.name],
        split_inputs=kernel.split_inputs,
        typical_output=kernel.typical_output,
        notes=kernel.notes(op),
    )
