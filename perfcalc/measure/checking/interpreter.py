"""Runs Triton kernels on a CPU, in Triton's interpreter, whenever they were defined.

The interpreter of Triton 3.6 does bf16 arithmetic on the raw bits, rounds to fp8 wrongly, has no
`libdevice` and cannot autotune. Each would fail a right kernel, so each is supplied here.
"""

import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, partial, partialmethod
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from perfcalc.errors import first_line
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.toolchain import CannotRunError, tl, triton
from perfcalc.measure.checking.autotuning import is_out_of_resources
from perfcalc.measure.checking.libdevice import supply_libdevice
from perfcalc.measure.checking.watch import LaunchWatch, kernel_line
from perfcalc.measure.inspecting.autotuners import is_forced

_NARROW = {"bf16": torch.bfloat16, "fp8e4nv": torch.float8_e4m3fn, "fp8e5": torch.float8_e5m2}
_TF32_BITS = np.uint32(0xFFFFE000)


@contextmanager
def interpreting(watch: LaunchWatch | None = None) -> Iterator[None]:
    with ExitStack() as stack:
        for owner, name, value in (*_launching(watch), *_computing(watch)) if triton else ():
            stack.enter_context(patch.object(owner, name, value, create=True))
        stack.enter_context(np.errstate(all="ignore"))  # a GPU overflows in silence too
        # On such small tensors, torch's threads would mostly spin while they wait for each other.
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
        yield


def _launching(watch: LaunchWatch | None) -> Iterator[tuple[object, str, object]]:
    from triton.language.extra import libdevice
    from triton.language.extra.cuda import libdevice as cuda_libdevice
    from triton.runtime import interpreter

    interpreted, tune = cache(interpreter.InterpretedFunction), triton.runtime.Autotuner.run
    launch, supplied = ExitStack(), set[int]()

    def supply(*namespaces: dict[str, Any]) -> None:
        for names in (each for each in namespaces if id(each) not in supplied):
            supplied.add(id(names))
            supply_libdevice(names, launch)

    def run(kernel: Any, /, *arguments: Any, grid: Any, warmup: bool, **options: Any) -> Any:
        handle = watch and watch.launching(kernel, arguments, options, grid, warmup)
        if warmup:
            return handle
        with launch:
            launch.callback(supplied.clear)
            supply(vars(libdevice), vars(cuda_libdevice), kernel.fn.__globals__)
            launch.callback(interpreter._patch_lang(tl.sum.fn).restore)  # for library functions
            sides = grid if callable(grid) else tuple(grid)
            try:
                interpreted(kernel.fn).run(*arguments, grid=sides, warmup=False, **options)
            except interpreter.InterpreterError as error:
                cause = error.__cause__ or error
                if isinstance(cause, AssertionError):
                    raise
                line = kernel_line(traceback.extract_tb(cause.__traceback__))
                raise CannotRunError(
                    f"it needs a GPU: Triton's interpreter stops at {line} with {first_line(cause)}"
                ) from None
        return handle

    def call(function: Any, /, *arguments: Any, **options: Any) -> Any:
        supply(function.fn.__globals__)
        return interpreted(function.fn).rewrite()(*arguments, **options)

    def run_tuned(tuner: Any, /, *arguments: Any, **options: Any) -> Any:
        """Nothing is timed on a CPU, so an autotuner takes the first config that will run."""
        refused: list[Any] = []

        def untimed(*_: Any, config: Any, **__: Any) -> list[float]:
            return [float(config in refused)] * 3

        with (
            nullcontext() if is_forced(tuner) else patch.object(tuner, "_bench", untimed),
            patch.object(watch, "is_tuning", True) if watch else nullcontext(),
        ):
            while True:
                try:
                    return tune(tuner, *arguments, **options)
                except interpreter.InterpreterError as error:
                    if is_forced(tuner) or not is_out_of_resources(error):
                        raise
                    if tuner.best_config in refused:
                        raise
                    refused.append(tuner.best_config)
                    tuner.cache.clear()

    yield toolchain, "is_interpreting", True
    yield triton.JITFunction, "run", run
    yield triton.JITFunction, "__call__", call
    yield triton.runtime.Autotuner, "run", run_tuned


def _computing(watch: LaunchWatch | None) -> Iterator[tuple[object, str, object]]:
    from triton.runtime import interpreter

    builder, patch_tensor = interpreter.InterpreterBuilder, interpreter._patch_lang_tensor

    def index_as_newer_numpy_asks(tensor: Any, scope: Any) -> None:
        patch_tensor(tensor, scope)
        scope.set_attr(tensor, "__index__", lambda x: int(x.handle.data.item()))

    def noting_pointers(*arguments: Any) -> Any:
        if watch:
            watch.makes_pointers = True
        return to_pointer(*arguments)

    to_pointer = builder.create_int_to_ptr
    yield builder, "create_int_to_ptr", noting_pointers
    yield interpreter, "_patch_lang_tensor", index_as_newer_numpy_asks
    for name, value in vars(tl.tensor).items():
        if isinstance(value, triton.JITFunction):  # such as x.sigmoid()
            yield tl.tensor, name, partialmethod(partial(value))
    for name in ("binary_op", "create_fma", "create_clampf"):
        yield builder, name, _in_fp32(getattr(builder, name))
    yield builder, "create_dot", _multiplying(builder.create_dot, watch)
    for name, kind, pointers, mask in (
        ("create_masked_load", "load", 0, 1),
        ("create_masked_store", "store", 0, 2),
        ("create_atomic_rmw", "atomic", 1, 3),
    ):
        yield builder, name, _accessing(getattr(builder, name), kind, pointers, mask, watch)
    for name in ("cast_impl", "create_fp_to_fp"):
        yield builder, name, _casting(getattr(builder, name))
    yield builder, "get_bf16", lambda self, value: _narrowed(self.get_fp32(value), tl.bfloat16)
    yield interpreter.ReduceOps, "sum", _summing(interpreter.ReduceOps.sum)


def _is_narrow(handle: Any) -> bool:
    kind = getattr(getattr(handle, "dtype", None), "name", None)
    return kind in _NARROW and handle.data.dtype.kind == "u"


def _widened(handle: Any) -> Any:
    if not _is_narrow(handle):
        return handle
    bits = torch.from_numpy(np.array(handle.data))
    return type(handle)(bits.view(_NARROW[handle.dtype.name]).float().numpy(), tl.float32)


def _narrowed(handle: Any, kind: Any) -> Any:
    values, dtype = torch.from_numpy(np.array(handle.data, np.float32)), _NARROW[kind.name]
    if dtype.itemsize == 1:  # a GPU saturates
        values = values.clamp(torch.finfo(dtype).min, torch.finfo(dtype).max)
    bits = torch.uint8 if dtype.itemsize == 1 else torch.uint16
    return type(handle)(values.to(dtype).view(bits).numpy(), kind)


def _in_fp32(method: Callable[..., Any]) -> Callable[..., Any]:
    def run(builder: Any, *arguments: Any) -> Any:
        result = method(builder, *map(_widened, arguments))
        narrow = (
            next(filter(_is_narrow, arguments), None) if result.data.dtype == np.float32 else None
        )
        return result if narrow is None else _narrowed(result, narrow.dtype)

    return run


def _multiplying(method: Callable[..., Any], watch: LaunchWatch | None) -> Callable[..., Any]:
    """Tensor cores drop the last 13 bits of fp32 operands, unless another precision is asked."""

    def dot(builder: Any, a: Any, b: Any, sums: Any, precision: Any, *rest: Any) -> Any:
        if watch and watch.has_tf32 and precision.name == "TF32" and a.data.dtype == np.float32:
            watch.used_tf32 = True
            a, b = (
                type(x)((x.data.view(np.uint32) & _TF32_BITS).view(np.float32), x.dtype)
                for x in (a, b)
            )
        return method(builder, *map(_widened, (a, b, sums)), precision, *rest)

    return dot


def _accessing(
    method: Callable[..., Any], kind: str, pointers: int, place: int, watch: LaunchWatch | None
) -> Callable[..., Any]:
    """Triton 3.9 makes integers of some masks, and a block pointer's is a bare array."""

    def access(builder: Any, *arguments: Any, **options: Any) -> Any:
        allowed = np.asarray(arguments[place].data, bool)
        allowed = watch.allowed(kind, arguments[pointers].data, allowed) if watch else allowed
        mask = type(arguments[pointers])(allowed, tl.int1)
        return method(builder, *arguments[:place], mask, *arguments[place + 1 :], **options)

    return access


def _casting(method: Callable[..., Any]) -> Callable[..., Any]:
    def cast(builder: Any, source: Any, kind: Any, *rounding: Any) -> Any:
        wide = _widened(source)
        if any(getattr(each, "name", None) == "RTZ" for each in rounding):
            return method(builder, source, kind, *rounding)
        if kind.scalar.name in _NARROW:
            return _narrowed(wide, kind.scalar)
        if rounding and _is_narrow(source):
            return builder.cast_impl(wide, kind)
        return method(builder, wide, kind, *rounding)

    return cast


def _summing(method: Callable[..., Any]) -> Callable[..., Any]:
    def total(reduction: Any, x: Any) -> Any:
        if x.dtype != tl.bfloat16:
            return method(reduction, x)
        return method(reduction, x.to(tl.float32)).to(tl.bfloat16)

    return total
