"""What PyTorch's CUDA allocator would count as allocated."""

import math
import weakref

from torch import Tensor

_BLOCK_BYTES = 512


def rounded(size_bytes: int) -> int:
    return math.ceil(size_bytes / _BLOCK_BYTES) * _BLOCK_BYTES


class Allocations:
    def __init__(self) -> None:
        self.held_bytes = 0
        self._live: dict[int, weakref.ref[object]] = {}

    def add(self, tensor: Tensor) -> None:
        """Its storage counts until the last view of it, or the graph that saved it, is gone."""
        storage = tensor.untyped_storage()
        if (key := id(storage)) not in self._live:
            size_bytes = rounded(storage.nbytes())

            def free(_: object) -> None:
                self.held_bytes -= size_bytes
                del self._live[key]

            self.held_bytes += size_bytes
            self._live[key] = weakref.ref(storage, free)
