"""Each kernel file declares a `Kernel`: an op's reference, inputs and contenders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any, NamedTuple

import torch

from perfcalc.dtypes import DType
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.toolchain import CannotRunError, need_triton
from perfcalc.workloads.ops.base import Op, Tensor

OURS = "triton"
PORTABLE = "portable"
"""This contender is our path for any GPU, even on Hopper. It runs only when it is named."""
FORWARD_ONLY = "ours is forward only"
Function = Callable[..., Any]


class Target(NamedTuple):
    """A target says where an op is to run, and in what type."""

    dtype: DType
    device: torch.device

    @property
    def torch_dtype(self) -> torch.dtype:
        if self.dtype.name == "fp8" and toolchain.gpu_of(self.device).amd_target[:5] == "gfx94":
            return torch.float8_e4m3fnuz  # the MI300 series has a format of its own
        return torch_dtype_of(self.dtype)

    @property
    def output_dtype(self) -> torch.dtype:
        return torch_dtype_of(self.dtype.product)

    def random(self, *shape: int) -> torch.Tensor:
        """Values are normal. Zeros would hide faults, and draw less power than real data."""
        if self.dtype.name == "int8":
            return torch.randint(-128, 128, shape, dtype=torch.int8, device=self.device)
        return torch.randn(shape, dtype=self.output_dtype, device=self.device).to(self.torch_dtype)

    def filled(self, tensor: Tensor) -> torch.Tensor:
        if tensor.indexes:
            return torch.randint(tensor.indexes, tensor.shape, device=self.device)
        order = tensor.order or range(len(tensor.shape))
        stored = self._replace(dtype=tensor.dtype).random(*(tensor.shape[axis] for axis in order))
        return stored.movedim(tuple(range(stored.ndim)), tuple(order))


def torch_dtype_of(dtype: DType) -> torch.dtype:
    if dtype.torch_name is None:
        raise CannotRunError(f"torch has no {dtype.name}")
    found: torch.dtype = getattr(torch, dtype.torch_name)
    return found


def declared_inputs(op: Op, target: Target) -> tuple[torch.Tensor, ...]:
    return tuple(map(target.filled, op.inputs(target.dtype)))


def ours(
    function: Function, trainable: Function | None = None
) -> Callable[[Any, Target], Function]:
    """Makes our contender from a launcher that needs only its inputs, and its autograd form."""

    def build(op: Op, target: Target) -> Function:
        need_triton(target.device)
        if not op.is_backward:
            return function
        if trainable is None:
            raise CannotRunError(FORWARD_ONLY)
        return trainable

    return build


def if_installed(package: str, **contenders: Callable[[Any, Target], Function]) -> dict[str, Any]:
    """Gives these contenders only if their package is there, for it is no dependency of ours."""
    return contenders if find_spec(package) else {}


@dataclass(frozen=True)
class Kernel:
    """A kernel is the runnable side of an op in the catalogue. Its functions get that op first."""

    reference: Callable[..., torch.Tensor]
    """The reference gets the op, and its inputs in float64."""
    contenders: Mapping[str, Callable[[Any, Target], Function]]
    """Each contender builds a function of the inputs, or raises CannotRunError."""
    default_sizes: Mapping[str, int]
    scaled_sizes: tuple[str, ...]
    """These default sizes are halved to suit a small device."""
    inputs: Callable[[Any, Target], tuple[torch.Tensor, ...]] = declared_inputs
    edge_sizes: tuple[str, ...] = ()
    """`check` varies these sizes, or else all that have defaults."""
    default_elements: int | None = None
    """An op on `[m,n]` by default has as many rows as make this many elements."""
    dtypes: tuple[str, ...] = ("bf16", "fp16", "fp32")
    split_inputs: tuple[int, ...] = (0,)
    """These inputs share the output's first axis, so checking can go a slice at a time."""
    typical_output: float = 0.0
    """Errors are judged against at least this magnitude, however small a few outputs are."""
    error_spread: float = 1
    """The largest error may be this many times the usual, if outputs differ widely in size."""
    off_cuda: tuple[str, ...] = ()
    """These contenders would repeat another on a CUDA GPU, and run there only when named."""
    notes: Callable[[Any], list[str]] = lambda _: []
    """`--explain` prints these lines."""
    rounding: float = 1
    """Every limit on the error is this many times the usual, if the op itself rounds coarsely."""
    for_op: Callable[[Any, DType], Mapping[str, Any]] = lambda *_: {}
    """This gives the fields above that are different for one op and type."""

    def adapted(self, op: Op, dtype: DType) -> "Kernel":
        return replace(self, **self.for_op(op, dtype))
