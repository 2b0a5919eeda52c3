"""`@perfcalc.benchmark`: marks a function for `perfcalc bench`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from perfcalc.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])
Count = float | Callable[..., float] | None
Limits = float | Sequence[float | None] | None

_ATTRIBUTE = "_perfcalc_benchmarks"


class Benchmark(NamedTuple):
    function: Callable[..., Any]
    name: str
    op: str | None
    inputs: Any
    reference: Callable[..., Any] | None
    flops: Count = None
    bytes: Count = None
    dtype: str | None = None
    rtol: Limits = None
    atol: Limits = None
    varies_weights: bool = True
    """A module among the inputs gets random values for its constant parameters."""


def benchmark(
    op: str | None = None,
    *,
    inputs: Any = None,
    reference: Callable[..., Any] | None = None,
    flops: Count = None,
    bytes: Count = None,
    dtype: str | None = None,
    rtol: Limits = None,
    atol: Limits = None,
    name: str | None = None,
) -> Callable[[Function], Function]:
    """Marks a function, and returns it unchanged.

    `op` ("gelu", "matmul m=16") borrows that op's inputs, reference, counts and contenders.
    Otherwise `inputs` is a function that makes the arguments. Its own arguments are sizes, and
    `dtype` and `device` if it wants them. `flops` and `bytes` are numbers, or functions of sizes.
    `rtol` and `atol` are numbers, or tuples with one for each output, where None is the default.
    """
    if callable(op) or (op is None) == (inputs is None):
        raise InputError('@perfcalc.benchmark needs either op="gelu" or inputs=..., in brackets')
    if op is not None and any(given is not None for given in (reference, flops, bytes)):
        raise InputError("@perfcalc.benchmark: op= brings its own reference and counts; drop them")

    def mark(function: Function) -> Function:
        label = name or getattr(function, "__name__", type(function).__name__)
        entry = Benchmark(function, label, op, inputs, reference, flops, bytes, dtype, rtol, atol)
        if not hasattr(function, "__dict__") or hasattr(function, "__self__"):
            raise InputError(f"@perfcalc.benchmark cannot mark {label}; wrap it in a function")
        setattr(function, _ATTRIBUTE, (entry, *benchmarks_of(function)))
        return function

    return mark


def benchmarks_of(value: object) -> tuple[Benchmark, ...]:
    """A wrapper that copied the marks of the function inside it is what gets timed."""
    marks = getattr(value, "__dict__", {}).get(_ATTRIBUTE, ()) if callable(value) else ()
    return tuple(entry._replace(function=value) for entry in marks)
