"""Works out the addresses that a copy through a tensor descriptor touches."""

from typing import Any

import numpy as np

from perfcalc.models.inspection.arithmetic import Certainty, IrValue, with_rank
from perfcalc.models.inspection.records import (
    CannotFollowError,
    TensorMap,
)
from perfcalc.models.inspection.sites import AccessSite


def tensor_map(operands: list[IrValue]) -> TensorMap:
    """Reads a map that the kernel makes, whose axes come innermost first, with strides in bytes."""
    address, *sizes = (each.array for each in operands)
    rank = (len(sizes) + 1) // 4
    shape, strides = sizes[rank : 2 * rank], sizes[2 * rank : 3 * rank - 1]
    return TensorMap(address, tuple(shape[::-1]), (*strides[::-1], None))


def tile_addresses(
    site: AccessSite, tensor: object, coordinates: list[IrValue], is_whole: bool
) -> tuple[IrValue, Any]:
    """Returns the addresses of a tile that the TMA copies, and which lie inside the tensor."""
    if not isinstance(tensor, TensorMap):
        raise CannotFollowError("it uses a tensor descriptor whose contents are not known")
    rank = 1 + len(site.shape)
    unit_bytes = 1 if tensor.strides[-1] is None else site.element_bytes
    strides = [*(stride * unit_bytes for stride in tensor.strides[:-1]), site.element_bytes]

    def spread(value: Any) -> Any:
        return with_rank(np.atleast_1d(value), rank)

    addresses, inside = spread(tensor.address), spread(True)
    for axis, start in enumerate(coordinates):
        steps = np.arange(site.shape[axis] if is_whole else 1)
        places = spread(start.array) + with_rank(steps.reshape([1] * (axis + 1) + [-1]), rank)
        addresses = addresses + places * spread(strides[axis])
        if start.certainty < Certainty.GUESSED:
            inside = inside & (places >= 0) & (places < spread(tensor.shape[axis]))
    return IrValue(addresses, max(each.certainty for each in coordinates)), inside
