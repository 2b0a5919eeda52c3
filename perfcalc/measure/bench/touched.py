"""Works out how much of each input a reference touches: a gather reads little of its table."""

from collections import Counter
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.tensors import Inputs, address_of, size_bytes, tensors_in

_GATHERS = ("embedding", "index", "index_select", "gather", "take")
_SCATTERS = (
    *("index_put_", "_index_put_impl_", "index_add_", "index_copy_"),
    *("scatter_", "scatter_add_", "scatter_reduce_"),
)


class _Touches(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.by_address: Counter[int] = Counter()

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result, name = func(*args, **kwargs or {}), func.overloadpacket.__name__
        operands = [] if func.is_view else list(tensors_in((args, kwargs)))
        sizes = [size_bytes(x) for x in operands]
        if name in _GATHERS:
            sizes[0] = size_bytes(result)
        elif name in _SCATTERS:
            sizes[0] = max(x.numel() for x in operands[1:]) * operands[0].element_size()
            if name.endswith(("put_", "put_impl_")):  # one value may fill whole rows
                sizes[0] = max(sizes[0], size_bytes(torch.ops.aten.index(*args[:2])))
        elif "embedding_bag" in name:
            sizes[0] = operands[1].numel() * size_bytes(operands[0][0])
        for x, size in zip(operands, sizes, strict=True):
            self.by_address[address_of(x)] += size
        return result


def touched_bytes(reference: Function, inputs: Inputs) -> list[int]:
    """Returns the bytes touched in each input tensor. An element picked twice counts twice."""
    with _Touches() as touches:
        reference(*inputs)
    whole = [(size_bytes(x), touches.by_address[address_of(x)]) for x in tensors_in(inputs)]
    return [min(size, touched or size) for size, touched in whole]  # unseen ones count whole
