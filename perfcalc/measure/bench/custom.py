"""Cases for a user's function that brings its own inputs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from perfcalc import units
from perfcalc.dtypes import BY_TORCH_NAME, DType
from perfcalc.errors import InputError, first_line
from perfcalc.kernels.common.kernel import Target
from perfcalc.measure import tensors
from perfcalc.measure.bench.counting import FlopCount, count_flops
from perfcalc.measure.bench.marks import Benchmark, Count
from perfcalc.measure.checking.case import USER, Case, Contender
from perfcalc.measure.checking.checker import call_once
from perfcalc.measure.checking.tolerance import EXACT, TOLERANCES, Tolerance
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs
from perfcalc.workloads.readers.python_file import parameters_of

REFERENCE = "reference"
_MATRIX_FLOPS_PER_BYTE = 16  # about the ridge of a GPU's fp32 units
_SETTINGS = ("dtype", "device")


def size_defaults(entry: Benchmark) -> dict[str, Any]:
    """The sizes that its `inputs` takes. One with no default maps to `inspect.Parameter.empty`."""
    return {
        name: parameter.default
        for name, parameter in parameters_of(entry.inputs).items()
        if name not in _SETTINGS
    }


def _call(function: Callable[..., Any], values: Mapping[str, object]) -> Any:
    return function(**{name: values[name] for name in parameters_of(function) if name in values})


def own_contender(entry: Benchmark, dtype: DType) -> Contender:
    tolerance = None
    if entry.rtol is not None or entry.atol is not None:
        usual = TOLERANCES.get(dtype.name, EXACT).max_error
        rtol, atol = (
            None
            if value is None
            else units.parse_quantity(value, units.NUMBER, f"{entry.name}: {key}", allow_zero=True)
            for key, value in (("rtol", entry.rtol), ("atol", entry.atol))
        )
        tolerance = Tolerance(usual if rtol is None else rtol, rtol or 0, atol)
    return Contender(entry.name, lambda: entry.function, USER, tolerance)


def custom_case(
    entry: Benchmark,
    sizes: Mapping[str, object],
    target: Target,
    is_chosen: bool,
    named: Sequence[str],
) -> Case:
    """`is_chosen` says that the user asked for `target.dtype`, and it is not just the default."""
    values = {**sizes, "device": target.device}
    wanted = parameters_of(entry.inputs).get("dtype")
    if is_chosen or wanted is None or wanted.default is wanted.empty:
        values["dtype"] = target.torch_dtype

    def inputs() -> Inputs:
        made = _call(entry.inputs, values) if callable(entry.inputs) else entry.inputs
        arguments = tuple(made) if isinstance(made, tuple | list) else (made,)
        return tensors.cloned(tensors.mapped(lambda x: x.to(target.device), arguments))

    shape = " ".join(f"{key}={value}" for key, value in sizes.items())
    where = f"{entry.name} {shape}".strip()
    try:
        sample = inputs()
        moved, count = _survey(entry, sample, Device(target.device))
    except (Exception, SystemExit) as error:
        return _broken_case(entry, shape, target.dtype, error)
    obeys = is_chosen and any(x.dtype == target.torch_dtype for x in tensors.tensors_in(sample))
    dtype = target.dtype if obeys else _dtype_of(sample, target.dtype)
    if is_chosen and dtype != target.dtype:
        raise InputError(
            f"--dtype: {where} makes {dtype.name} inputs; give its inputs= a dtype argument"
        )
    values["dtype"] = Target(dtype, target.device).torch_dtype
    flops, flops_source, warnings = _flops(entry, values, count, where)
    given_bytes = _given(entry.bytes, values, f"{where}: bytes")
    contenders = [own_contender(entry, dtype)]
    if reference := entry.reference:
        contenders.append(Contender(REFERENCE, lambda: reference))
    else:
        warnings.append(f"{entry.name} has no reference=, so its result is checked only for nan.")
    return Case(
        entry.name,
        shape,
        dtype,
        flops,
        moved if given_bytes is None else given_bytes,
        "matrix" if _is_matrix_work(flops, moved, count) else "vector",
        inputs,
        entry.reference,
        [each for each in contenders if each.name in named or not named],
        TOLERANCES.get(dtype.name, EXACT),
        flops_source=flops_source,
        bytes_source="inputs and outputs" if given_bytes is None else "given",
        warnings=warnings,
    )


def _is_matrix_work(flops: float | None, moved: int, count: FlopCount | None) -> bool:
    """With no reference to look into, only its intensity can tell."""
    return bool(flops and (count.matrix if count else flops > _MATRIX_FLOPS_PER_BYTE * moved))


def _survey(entry: Benchmark, sample: Inputs, device: Device) -> tuple[int, FlopCount | None]:
    """Runs the reference, or else the function, to count the bytes and the FLOPs."""
    function = entry.reference or entry.function
    call = call_once(function, sample, device)
    moved = tensors.size_bytes(sample) + tensors.size_bytes(call.outputs(call.side_effects))
    for index in call.written:  # an `out=` buffer is not read: poison in it changes nothing
        spoilt = tensors.cloned(sample)
        if (buffer := list(tensors.tensors_in(spoilt))[index]).is_floating_point():
            tensors.poison(buffer)
            again = call_once(function, spoilt, device)
            if not tensors.has_nan(again.outputs([index])):
                moved -= tensors.size_bytes(buffer)
    return moved, count_flops(entry.reference, tensors.cloned(sample)) if entry.reference else None


def _broken_case(entry: Benchmark, shape: str, dtype: DType, error: BaseException) -> Case:
    """One that reports this error when it is run, so that other cases go on."""
    message = first_line(error)

    def fail() -> Any:
        raise UserCodeError(message)

    contender = Contender(entry.name, fail, USER)
    return Case(entry.name, shape, dtype, None, 0, "vector", tuple, None, [contender], EXACT)


class UserCodeError(Exception):
    """A user's inputs, reference or function raised."""


def _dtype_of(inputs: Inputs, asked: DType) -> DType:
    """The type of the largest floating-point input, or else of the largest: it sets the roof."""
    ranked = sorted(tensors.tensors_in(inputs), key=lambda x: (x.is_floating_point(), x.numel()))
    if not ranked:
        return asked
    name = str(ranked[-1].dtype)
    if ranked[-1].dtype == torch.float32 and asked.name == "tf32":
        return asked
    return BY_TORCH_NAME.get(name) or DType(
        name.removeprefix("torch."), 8 * ranked[-1].element_size(), name.removeprefix("torch.")
    )


def _given(count: Count, values: Mapping[str, object], where: str) -> float | None:
    try:
        value = _call(count, values) if callable(count) else count
    except Exception as error:
        raise InputError(
            f"{where}= failed with {first_line(error)}; it gets sizes by name"
        ) from None
    if value is None:
        return None
    number = units.parse_quantity(value, units.NUMBER, where, allow_zero=True)
    return int(number) if number.is_integer() else number


def _flops(
    entry: Benchmark, values: Mapping[str, object], count: FlopCount | None, where: str
) -> tuple[float | None, str, list[str]]:
    if (given := _given(entry.flops, values, f"{where}: flops")) is not None:
        return given, "given", []
    if count and not count.uncounted:
        # As for the ops in the catalogue, elementwise work runs beside a matmul, on other units.
        return count.matrix or count.vector, "counted", []
    cause = f"{', '.join(count.uncounted)} cannot be counted" if count else "there is no reference"
    if count and count.matrix:
        return (
            count.matrix,
            "partly counted",
            [f"{entry.name}: its FLOPs leave some out, since {cause}; pass flops=."],
        )
    return None, "unknown", [f"{entry.name}: its FLOPs are unknown, since {cause}; pass flops=."]
