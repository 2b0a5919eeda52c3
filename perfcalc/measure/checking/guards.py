"""Guard bytes around a call's inputs and around what it allocates, to catch stray accesses."""

from typing import Any, NamedTuple

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from perfcalc.measure.tensors import poison, shares_memory

NAN_BYTE, FINITE_BYTE = 0xFF, 0x3D
"""These surround inputs. NaN spoils a result that read it; the other shows an update in place."""
_ALLOCATION_BYTE = 0xA5  # unlike both, so that copying one guard into another shows
_GUARD_BYTES = 2**17  # a multiple of every allocator's alignment
_ADDRESSED = {"cpu": "CPU", "cuda": "CUDA", "xpu": "XPU"}
_UNWRITTEN = ("empty", "new_empty")
_FILLED = ("zeros", "ones", "full", "new_zeros", "new_ones", "new_full")


class _Guarded(NamedTuple):
    label: str
    buffer: torch.Tensor
    byte: int


class Guards(TorchDispatchMode):
    """While it is entered, new tensors lie between guards, and `torch.empty` gives poison.

    The results of ordinary ops are moved too, until `spare_bytes` are held: a kernel's output
    may well start as `x.clone()`.
    """

    supports_higher_order_operators = True

    def __init__(self, input_byte: int = NAN_BYTE, spare_bytes: int = 0) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._input_byte, self._spare_bytes = input_byte, spare_bytes
        self._held: list[_Guarded] = []

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # or `torch.compile` would run eagerly, and its kernels go unchecked

    def around_input(self, x: torch.Tensor) -> torch.Tensor:
        return self._around(x, "an input", self._input_byte)

    @property
    def damage(self) -> str | None:
        """Describes the first guard that was overwritten, if one was."""
        for label, buffer, byte in self._held:
            before, after = buffer[:_GUARD_BYTES] != byte, buffer[-_GUARD_BYTES:] != byte
            if (before | after).any():
                is_after = bool(after.any())
                reach = int((after if is_after else before.flip(0)).nonzero()[-1]) + 1
                side = "past the end of" if is_after else "before"
                return f"it wrote up to {reach:,} bytes {side} {label}"
        return None

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if not isinstance(func, torch._ops.OpOverload):
            return func(*args, **kwargs)
        name = func.overloadpacket.__name__
        if func.namespace != "aten":
            return self._inside(func, args, kwargs)
        if name == "resize_" and not args[0].untyped_storage().resizable():
            args[0].set_(args[0].clone())
        result = func(*args, **kwargs)
        if name.startswith(_UNWRITTEN):
            poison(result)
        is_wanted = name.startswith(_UNWRITTEN + _FILLED) or self._spare_bytes > 0
        if not is_wanted or any(each.alias_info for each in func._schema.returns):
            return result

        def moved(x: torch.Tensor) -> torch.Tensor:
            if not _is_movable(x) or shares_memory(x, (args, kwargs)):
                return x
            self._spare_bytes -= x.nbytes + 2 * _GUARD_BYTES
            return self._around(x, f"a {list(x.shape)} tensor that it allocated", _ALLOCATION_BYTE)

        result = tree_map_only(torch.Tensor, moved, result)
        is_queued = name.startswith(_UNWRITTEN) and result.is_cuda
        if is_queued and (stream := torch.cuda.current_stream()) == torch.cuda.default_stream():
            stream.synchronize()  # a real `empty` queues nothing, so other streams need not wait
        return result

    def _inside(self, func: Any, args: Any, kwargs: Any) -> Any:
        """A `torch.library` op allocates within its own body, where a mode does not reach."""
        kinds = [x.device.type for x in args if isinstance(x, torch.Tensor) and _is_movable(x)]
        if not kinds:
            return func(*args, **kwargs)
        key = getattr(torch._C.DispatchKey, _ADDRESSED[max(kinds, key=lambda kind: kind != "cpu")])
        with self:
            return func.redispatch(torch._C.DispatchKeySet(key), *args, **kwargs)

    def _around(self, x: torch.Tensor, label: str, byte: int) -> torch.Tensor:
        """The copy has a storage of its own, so its offset and alignment are those of `x`."""
        if not _is_movable(x):
            return x
        size = x.untyped_storage().nbytes()
        buffer = x.new_empty(size + 2 * _GUARD_BYTES, dtype=torch.uint8)
        buffer[:_GUARD_BYTES], buffer[-_GUARD_BYTES:] = byte, byte
        inner = buffer.untyped_storage()[_GUARD_BYTES : _GUARD_BYTES + size]
        inner.copy_(x.untyped_storage())
        self._held.append(_Guarded(label, buffer, byte))
        return x.new_empty(0).set_(inner, x.storage_offset(), x.shape, x.stride())


def _is_movable(x: torch.Tensor) -> bool:
    is_plain = type(x) is torch.Tensor and x.layout == torch.strided and not x.is_nested
    if not is_plain or x.is_quantized or x.is_conj() or x.is_neg() or x._is_zerotensor():
        return False
    is_captured = x.is_cuda and torch.cuda.is_current_stream_capturing()
    return x.device.type in _ADDRESSED and x.numel() > 0 and not is_captured
