"""Supplies NVIDIA's `libdevice` to Triton's interpreter, which has none."""

import inspect
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch

from perfcalc.kernels.common.toolchain import tl

_AS_IN_TORCH = (
    "abs acos acosh add asin asinh atan atan2 atanh ceil copysign cos cosh div divide erf erfc "
    "erfinv exp exp2 expm1 floor fmod hypot isinf isnan ldexp lgamma log log10 log1p log2 mul pow "
    "rsqrt signbit sin sinh sqrt sub tan tanh trunc"
)


def _half_away(x: torch.Tensor) -> torch.Tensor:
    return (x.double().abs() + 0.5).floor().copysign(x).to(x.dtype)


_FUNCTIONS: dict[str, Callable[..., torch.Tensor]] = {
    **{name: getattr(torch, name) for name in _AS_IN_TORCH.split()},
    **{"rint": torch.round, "nearbyint": torch.round, "llrint": lambda x: x.round().long()},
    **{"round": _half_away, "llround": lambda x: _half_away(x).long()},
    **{"finitef": torch.isfinite, "rcp": torch.reciprocal, "normcdf": torch.special.ndtr},
    "float2int": lambda x: x.round().int(),
    "fma": lambda a, b, c: a * b + c,
}


def supply_libdevice(names: dict[str, Any], stack: ExitStack) -> None:
    """Replaces its functions among these names until the stack closes: compiling needs them."""
    for key, real in names.items():
        if inspect.isfunction(real) and str(real.__module__).endswith(".libdevice"):
            names[key] = partial(_by_torch, real.__name__)
            stack.callback(names.__setitem__, key, real)


def _by_torch(name: str, *arguments: Any) -> Any:
    function = _FUNCTIONS.get(re.sub(r"^fast_(\w+)f$|_rn$", r"\1", name))
    if function is None:
        raise NotImplementedError(f"libdevice.{name} is missing")
    values = (x.handle.data if hasattr(x, "handle") else getattr(x, "value", x) for x in arguments)
    result = function(*(torch.tensor(np.array(each)) for each in values)).numpy()
    x = max((x for x in arguments if hasattr(x, "handle")), key=lambda x: x.handle.data.size)
    kind = {"bool": tl.int1, "int32": tl.int32, "int64": tl.int64}.get(result.dtype.name, x.dtype)
    data = result if kind is not x.dtype else result.astype(x.handle.data.dtype)
    whole = tl.block_type(kind, x.type.shape) if x.type.is_block() else kind
    return tl.tensor(type(x.handle)(data, kind), whole)
