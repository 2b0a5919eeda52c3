"""A stand-in for a GPU that is not there: tensors with no memory, which say that they are on it."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import torch
import torch._dynamo  # it must not be imported while torch.cuda is replaced
import triton
from torch.overrides import TorchFunctionMode
from torch.utils._device import _device_constructors
from triton.backends.compiler import GPUTarget

from perfcalc.kernels.common import toolchain
from perfcalc.measure.device import CpuGenerator
from perfcalc.models.inspection.records import SLOT_BITS, CompileTarget
from perfcalc.workloads.readers.module.gpu_paths import as_on_a_gpu, seeing_inner_calls

CUDA = torch.device("cuda", 0)
_FACTORIES = _device_constructors() - {torch.tensor, torch.as_tensor, torch.asarray}
_ALIGNMENT = 256
_real_address = torch.UntypedStorage.data_ptr


def gpu_target(target: CompileTarget) -> Any:
    backend = "cuda" if target.is_nvidia else "hip"
    return GPUTarget(backend, target.architecture, target.sm.warp_size)


class AddressBook:
    """Gives each storage a slot of made-up addresses, aligned as it would really be."""

    def __init__(self) -> None:
        self.slots: dict[torch.UntypedStorage, int] = {}

    def start_of(self, storage: torch.UntypedStorage) -> int:
        slot = self.slots.setdefault(storage, len(self.slots) + 1)
        return (slot << SLOT_BITS) + (1 << SLOT_BITS - 1) + _real_address(storage) % _ALIGNMENT

    def pointer_of(self, storage: torch.UntypedStorage) -> int:
        """Storages with no memory all start at 0, so they would seem to be one and the same."""
        return self.start_of(storage) if storage.device.type == "meta" else _real_address(storage)

    def address_of(self, x: torch.Tensor) -> int:
        return self.start_of(x.untyped_storage()) + int(x.storage_offset()) * x.element_size()


class _AsIfOnCuda(TorchFunctionMode):
    def __init__(self, addresses: AddressBook) -> None:
        super().__init__()
        self._answers: dict[object, Any] = {
            torch.Tensor.is_cuda.__get__: lambda _: True,  # type: ignore[attr-defined]
            torch.Tensor.device.__get__: lambda _: CUDA,
            torch.Tensor.get_device: lambda _: 0,
            torch.Tensor.data_ptr: addresses.address_of,
        }

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func in self._answers and args[0].is_meta:
            return self._answers[func](args[0])
        if func in (torch.allclose, torch.Tensor.allclose) and args and args[0].is_meta:
            return bool(torch.isclose(*args, **kwargs).all())  # like any other test of a value
        if func in _FACTORIES and not isinstance(kwargs.get("device"), str | torch.device):
            kwargs = kwargs | {"device": "meta"}
        return func(*args, **kwargs)


class _AbsentDriver(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"Triton's {name} needs a real GPU; put timing and demos under "
            '`if __name__ == "__main__":`'
        )


@contextmanager
def absent_driver(target: CompileTarget) -> Iterator[None]:
    """Meanwhile Triton's driver describes the target, to the compiler and to the user's code."""
    properties = {
        "multiprocessor_count": target.sms,
        "max_num_regs": target.sm.registers,
        "max_shared_mem": target.sm.smem_per_block,
        "warpSize": target.sm.warp_size,
        "max_threads_per_sm": target.sm.max_warps * target.sm.warp_size,
    }
    driver = _AbsentDriver(
        get_current_target=lambda: gpu_target(target),
        get_current_device=lambda: 0,
        get_current_stream=lambda _=None: 0,
        get_active_torch_device=lambda: CUDA,
        get_benchmarker=lambda: None,
        utils=SimpleNamespace(get_device_properties=lambda _: properties),
    )
    # This is about a later Triton's default, which says nothing of the user's kernel.
    warnings.filterwarnings("ignore", "TRITON_DEFAULT_FP_FUSION")
    with patch.object(triton.runtime.driver, "_active", driver):
        yield


class _Inert(nullcontext[None]):
    """Stands in for torch's devices, streams and events, whose methods then do nothing."""

    def __init__(self, *_: object, **__: object) -> None:
        super().__init__()

    def __getattr__(self, name: str) -> Any:
        return lambda *_, **__: None


def inert_streams() -> Any:
    """Streams and events do nothing meanwhile. They stay classes, for `isinstance`."""
    return patch.multiple(torch.cuda, device=_Inert, Stream=_Inert, Event=_Inert)


def cuda_answers(target: CompileTarget) -> dict[str, Any]:
    sm, number = target.sm, str(target.architecture).removeprefix("gfx")
    major, minor = divmod(int(number), 10) if target.is_nvidia else map(int, number[:2])
    properties = SimpleNamespace(
        name=target.name,
        major=major,
        minor=minor,
        gcnArchName=str(target.architecture),
        multi_processor_count=target.sms,
        total_memory=target.memory_bytes,
        L2_cache_size=target.l2_bytes,
        warp_size=sm.warp_size,
        regs_per_multiprocessor=sm.registers,
        max_threads_per_multi_processor=sm.max_warps * sm.warp_size,
        shared_memory_per_multiprocessor=sm.smem,
        shared_memory_per_block_optin=sm.smem_per_block,
    )
    return {
        **{"is_available": True, "is_bf16_supported": major >= 8, "device_count": 1},
        **{"current_device": 0, "get_device_name": target.name},
        **{"get_device_capability": (major, minor), "get_device_properties": properties},
        **{"is_current_stream_capturing": False, "mem_get_info": (target.memory_bytes,) * 2},
        **dict.fromkeys(("synchronize", "set_device", "empty_cache", "manual_seed_all")),
        **{"set_stream": None, "default_stream": _Inert()},
        **{"stream": nullcontext(), "current_stream": _Inert()},
    }


@contextmanager
def absent_gpu(target: CompileTarget, addresses: AddressBook) -> Iterator[None]:
    """Meanwhile torch and Triton act as if the target were their GPU."""
    with ExitStack() as stack:
        for name, answer in cuda_answers(target).items():
            stack.enter_context(patch.object(torch.cuda, name, lambda *_, a=answer, **__: a))
        stack.enter_context(patch.object(torch.version, "hip", None if target.is_nvidia else "7"))
        stack.enter_context(inert_streams())
        stack.enter_context(patch.object(torch, "Generator", CpuGenerator))
        stack.enter_context(
            patch.object(torch.UntypedStorage, "data_ptr", lambda x: addresses.pointer_of(x))
        )
        toolchain.gpu_of.cache_clear()
        stack.callback(toolchain.gpu_of.cache_clear)
        with absent_driver(target), as_on_a_gpu(), _AsIfOnCuda(addresses), seeing_inner_calls():
            yield
