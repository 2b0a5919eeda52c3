"""Lets code that takes a GPU for granted run on CPU tensors."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode

from perfcalc.measure.device import CpuGenerator
from perfcalc.models.inspection.records import CompileTarget

_ON_A_GPU: dict[object, object] = {
    torch.Tensor.device.__get__: torch.device("cuda", 0),
    torch.Tensor.get_device: 0,
}


def _is_called_by_user(of_any_file: bool = False) -> bool:
    """Says whether the caller's own caller is a user's, and lies in a file that imports Triton."""
    names = sys._getframe(2).f_globals
    is_users = str(names.get("__name__")).partition(".")[0] not in ("torch", "triton", "perfcalc")
    return is_users and (of_any_file or "triton" in names or "tl" in names)


def _off_the_gpu(value: Any) -> Any:
    is_cuda = isinstance(value, str | torch.device) and str(value).startswith("cuda")
    return "cpu" if is_cuda else value


class _CpuAsCuda(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in _ON_A_GPU and _is_called_by_user():
            return _ON_A_GPU[func]
        if func is torch.Tensor.cuda:
            return args[0]
        if func is not torch.device:
            args = tuple(map(_off_the_gpu, args))
        return func(*args, **{key: _off_the_gpu(x) for key, x in (kwargs or {}).items()})


@contextmanager
def cpu_as_cuda(is_for_all: bool = False) -> Iterator[None]:
    """Tensors that are sent to a GPU stay on the CPU, and tell Triton code that they are there.

    A mode is off while it handles a call, as of a custom op or of a whole backward pass.
    """
    real = torch._C.TensorBase.is_cuda.__get__  # type: ignore[attr-defined]
    is_cuda = property(lambda x: _is_called_by_user(is_for_all) or real(x))
    with (
        patch.object(torch.Tensor, "is_cuda", is_cuda),
        patch.object(torch, "Generator", CpuGenerator),
        patch.object(torch.autograd, "has_torch_function", lambda _: False),
        _CpuAsCuda(),
    ):
        yield


@contextmanager
def pretending(target: CompileTarget) -> Iterator[None]:
    """Meanwhile Triton code is told that the target is here, so that it takes its GPU path."""
    from perfcalc.measure.inspecting.absent import absent_driver, cuda_answers, inert_streams

    def answering(real: Callable[..., Any], answer: object) -> Callable[..., Any]:
        return lambda *args, **named: answer if _is_called_by_user() else real(*args, **named)

    with ExitStack() as stack:
        for name, answer in cuda_answers(target).items():
            real = getattr(torch.cuda, name)
            stack.enter_context(patch.object(torch.cuda, name, answering(real, answer)))
        with inert_streams(), absent_driver(target), cpu_as_cuda():
            yield
