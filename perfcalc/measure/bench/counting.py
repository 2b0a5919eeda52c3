"""Works out the FLOPs of a reference function, and knows when it cannot."""

from typing import Any, NamedTuple

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode, flop_registry

from perfcalc.measure.tensors import tensors_in
from perfcalc.measure.timing.stopwatch import Work

# These move or relabel data, and do no arithmetic.
_FREE = frozenset(
    [
        "_to_copy",
        "_unsafe_view",
        "_local_scalar_dense",
        "arange",
        "cat",
        "clone",
        "constant_pad_nd",
        "contiguous",
        "copy",
        "embedding",
        "empty",
        "empty_like",
        "empty_strided",
        "fill",
        "flip",
        "full",
        "full_like",
        "gather",
        "index",
        "index_select",
        "lift_fresh",
        "new_empty",
        "new_full",
        "new_ones",
        "new_zeros",
        "ones",
        "ones_like",
        "repeat",
        "roll",
        "scalar_tensor",
        "stack",
        "tril",
        "triu",
        "zero",
        "zeros",
        "zeros_like",
    ]
)
_REDUCTIONS = frozenset(("sum", "mean", "amax", "amin", "max", "min", "prod", "cumsum"))


class FlopCount(NamedTuple):
    matrix: int
    """The FLOPs of matmuls, convolutions and attention, by torch's counter."""
    vector: int
    """The other FLOPs: one for each element of an elementwise op or a simple reduction."""
    uncounted: list[str]


class _Others(TorchDispatchMode):
    """Sees the ops that torch's counter would silently take as free."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.flops = 0
        self.uncounted: dict[str, None] = {}

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        name = func.overloadpacket.__name__.removesuffix("_")
        if func.overloadpacket in flop_registry or func.is_view or name in _FREE:
            return result
        if name in _REDUCTIONS:
            self.flops += args[0].numel()
        elif torch.Tag.pointwise in func.tags:
            self.flops += sum(x.numel() for x in tensors_in(result))
        else:
            self.uncounted[name.lstrip("_")] = None
        return result


def count_flops(work: Work) -> FlopCount:
    with _Others() as others, FlopCounterMode(display=False) as counter:
        work()
    return FlopCount(counter.get_total_flops(), others.flops, list(others.uncounted))
