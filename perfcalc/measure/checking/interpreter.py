"""Runs Triton kernels on a CPU, in Triton's interpreter, whenever they were defined.

The interpreter of Triton 3.6 does bf16 arithmetic on the raw bits, has no `libdevice` and cannot
autotune. Each would fail a right kernel, so each is supplied here.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.toolchain import CannotRunError, tl, triton
from perfcalc.measure.checking.watch import LaunchWatch
from perfcalc.measure.inspecting.autotuners import is_forced

_LIBDEVICE = (
    "acos acosh asin asinh atan atan2 atanh ceil cos cosh erf erfc erfinv exp exp2 expm1 floor "
    "fmod lgamma log log10 log1p log2 pow rsqrt sin sinh sqrt tan tanh trunc"
)


@contextmanager
def interpreting(watch: LaunchWatch | None = None) -> Iterator[None]:
    with ExitStack() as stack:
        for owner, name, value in _patches(watch) if triton else ():
            stack.enter_context(patch.object(owner, name, value, create=True))
        stack.enter_context(np.errstate(all="ignore"))  # a GPU overflows in silence too
        # On such small tensors, torch's threads would mostly spin while they wait for each other.
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
        yield


def _patches(watch: LaunchWatch | None) -> Iterator[tuple[object, str, object]]:
    from triton.language.extra import libdevice
    from triton.language.extra.cuda import libdevice as cuda_libdevice
    from triton.runtime import interpreter

    interpreted, builder = cache(interpreter.InterpretedFunction), interpreter.InterpreterBuilder
    patch_tensor = interpreter._patch_lang_tensor

    tune = triton.runtime.Autotuner.run

    def run(kernel: Any, /, *arguments: Any, **options: Any) -> None:
        if watch and not options["warmup"]:
            given = {key: x for key, x in options.items() if key not in ("grid", "warmup")}
            watch.launching(kernel, arguments, given, options["grid"])
        scope = interpreter._patch_lang(tl.sum.fn)  # for the library functions that it calls
        try:
            interpreted(kernel.fn).run(*arguments, **options)
        except interpreter.InterpreterError as error:
            if "not supported in interpreter" in str(error):
                raise CannotRunError(f"it needs a GPU: {error}") from None
            raise
        finally:
            scope.restore()

    def run_tuned(tuner: Any, /, *arguments: Any, **options: Any) -> Any:
        """On a CPU nothing is timed, so an autotuner that is left to choose takes the first."""
        with (
            nullcontext() if is_forced(tuner) else patch.object(tuner, "_bench", untimed),
            patch.object(watch, "is_tuning", True) if watch else nullcontext(),
        ):
            return tune(tuner, *arguments, **options)

    def untimed(*_: Any, **__: Any) -> list[float]:
        return [1.0] * 3

    def index_as_newer_numpy_asks(tensor: Any, scope: Any) -> None:
        patch_tensor(tensor, scope)
        scope.set_attr(tensor, "__index__", lambda x: int(x.handle.data.item()))

    yield toolchain, "is_interpreting", True
    yield triton.JITFunction, "run", run
    yield triton.JITFunction, "__call__", lambda f, *a, **k: interpreted(f.fn).rewrite()(*a, **k)
    yield triton.runtime.Autotuner, "run", run_tuned
    yield interpreter, "_patch_lang_tensor", index_as_newer_numpy_asks
    for name in ("binary_op", "create_fma", "create_clampf", "create_dot"):
        yield builder, name, _in_fp32(getattr(builder, name), rounds=name != "create_dot")
    yield builder, "create_masked_load", _with_bool_mask(builder.create_masked_load, 1, watch)
    yield builder, "create_masked_store", _with_bool_mask(builder.create_masked_store, 2)
    yield builder, "cast_impl", _casting(builder.cast_impl)
    yield builder, "get_bf16", lambda self, value: _narrowed(self.get_fp32(value))
    yield interpreter.ReduceOps, "sum", _summing(interpreter.ReduceOps.sum)
    for module in (libdevice, cuda_libdevice):
        for name in _LIBDEVICE.split():
            for alias in (name, f"fast_{name}f"):
                yield module, alias, partial(_by_torch, getattr(torch, name))


def _is_bf16(handle: Any) -> bool:
    return getattr(handle, "dtype", None) is tl.bfloat16 and handle.data.dtype == np.uint16


def _widened(handle: Any) -> Any:
    if not _is_bf16(handle):
        return handle
    return type(handle)(
        np.asarray(handle.data.astype(np.uint32) << 16).view(np.float32), tl.float32
    )


def _narrowed(handle: Any) -> Any:
    rounded = torch.from_numpy(np.array(handle.data, np.float32)).bfloat16()
    return type(handle)(rounded.view(torch.uint16).numpy(), tl.bfloat16)


def _in_fp32(method: Callable[..., Any], rounds: bool) -> Callable[..., Any]:
    def run(builder: Any, *arguments: Any) -> Any:
        result = method(builder, *map(_widened, arguments))
        is_narrow = rounds and any(map(_is_bf16, arguments)) and result.data.dtype == np.float32
        return _narrowed(result) if is_narrow else result

    return run


def _with_bool_mask(
    method: Callable[..., Any], place: int, watch: LaunchWatch | None = None
) -> Callable[..., Any]:
    """Triton 3.9's interpreter makes integers of some masks, and then refuses them."""

    def access(builder: Any, *arguments: Any, **options: Any) -> Any:
        allowed = arguments[place].data.astype(bool)
        allowed = watch.allowed(arguments[0].data, allowed) if watch else allowed
        mask = type(arguments[place])(allowed, tl.int1)
        return method(builder, *arguments[:place], mask, *arguments[place + 1 :], **options)

    return access


def _casting(method: Callable[..., Any]) -> Callable[..., Any]:
    def cast(builder: Any, source: Any, kind: Any) -> Any:
        wide = _widened(source)
        return _narrowed(wide) if kind.scalar == tl.bfloat16 else method(builder, wide, kind)

    return cast


def _summing(method: Callable[..., Any]) -> Callable[..., Any]:
    def total(reduction: Any, x: Any) -> Any:
        if x.dtype != tl.bfloat16:
            return method(reduction, x)
        return method(reduction, x.to(tl.float32)).to(tl.bfloat16)

    return total


def _by_torch(function: Callable[..., torch.Tensor], x: Any, *others: Any) -> Any:
    values = (each.handle.data if hasattr(each, "handle") else each for each in (x, *others))
    result = function(*(torch.tensor(np.array(each)) for each in values))
    return tl.tensor(type(x.handle)(result.numpy().astype(x.handle.data.dtype), x.dtype), x.type)
