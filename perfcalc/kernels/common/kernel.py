"""What a kernel file declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from perfcalc.dtypes import DType
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.toolchain import CannotRunError, need_triton
from perfcalc.workloads.ops.base import Op, Tensor

OURS = "triton"
PORTABLE = "portable"
"""Our path for any GPU, where Hopper has its own. It runs only when it is named."""
FORWARD_ONLY = "ours is forward only"
Function = Callable[..., Any]


class Target(NamedTuple):
    """Where, and in what type, an op is to run."""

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
        """Normal values. Never zeros: they hide faults, and draw less power than real data."""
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
    """The contender for a launcher that needs only its inputs, and its form for autograd."""

    def build(op: Op, target: Target) -> Function:
        need_triton(target.device)
        if not op.is_backward:
            return function
        if trainable is None:
            raise CannotRunError(FORWARD_ONLY)
        return trainable

    return build


@dataclass(frozen=True)
class Kernel:
    """The runnable side of an op in the catalogue. Every function gets that op first."""

    reference: Callable[..., torch.Tensor]
    """Gets the op and its inputs in float64."""
    contenders: Mapping[str, Callable[[Any, Target], Function]]
    """Each builds a function of the inputs, or raises CannotRunError."""
    default_sizes: Mapping[str, int]
    scaled_sizes: tuple[str, ...]
    """The default sizes that are halved to suit a small device."""
    inputs: Callable[[Any, Target], tuple[torch.Tensor, ...]] = declared_inputs
    edge_sizes: tuple[str, ...] = ()
    """Those that `check` varies, if not all that have defaults."""
    default_elements: int | None = None
    """For `[m,n]` ops: the default `m` is as many rows as make this many."""
    dtypes: tuple[str, ...] = ("bf16", "fp16", "fp32")
    split_inputs: tuple[int, ...] = (0,)
    """Inputs whose first axis is the output's, so that checking can go a slice at a time."""
    typical_output: float = 0.0
    """Errors are judged against at least this magnitude, however small a few outputs are."""
    error_spread: float = 1
    """How far the largest error may pass the usual, where outputs differ widely in size."""
    off_cuda: tuple[str, ...] = ()
    """Contenders that would repeat another on a CUDA GPU, and run there only when named."""
    notes: Callable[[Any], list[str]] = lambda _: []
    """Lines for `--explain`."""
