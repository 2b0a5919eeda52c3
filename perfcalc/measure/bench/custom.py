"""Cases for a user's function that brings its own inputs."""

from collections.abc import Callable, Mapping
from typing import Any

import torch

from perfcalc import units
from perfcalc.dtypes import BY_TORCH_NAME, DType
from perfcalc.errors import InputError, first_line
from perfcalc.kernels.common.kernel import Target
from perfcalc.measure import tensors
from perfcalc.measure.bench.counting import FlopCount
from perfcalc.measure.bench.marks import Benchmark, Count
from perfcalc.measure.bench.records import LostError, StepError
from perfcalc.measure.bench.survey import MovedBytes, survey
from perfcalc.measure.checking.case import Case, Contender
from perfcalc.measure.checking.draws import vary_constant_parameters
from perfcalc.measure.checking.tolerance import (
    EXACT,
    TOLERANCES,
    Tolerance,
    Tolerances,
    for_gradients,
)
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs
from perfcalc.measure.timing.backward import Backward, NoGradientError, differentiable
from perfcalc.report.saved import USER
from perfcalc.workloads.readers.python_file import parameters_of

REFERENCE = "reference"
_MATRIX_FLOPS_PER_BYTE = 16  # about the ridge of a GPU's fp32 units
_SETTINGS = ("dtype", "device")


def size_defaults(entry: Benchmark) -> dict[str, Any]:
    """Returns the sizes that `inputs=` takes, each with its default or `Parameter.empty`."""
    return {
        name: parameter.default
        for name, parameter in parameters_of(entry.inputs).items()
        if name not in _SETTINGS
    }


def _call(function: Callable[..., Any], values: Mapping[str, object]) -> Any:
    return function(**{name: values[name] for name in parameters_of(function) if name in values})


def _tolerance(name: str, dtype: DType, *given: Any) -> Tolerance | None:
    rtol, atol = (
        None
        if value is None
        else units.parse_quantity(value, units.NUMBER, f"{name}: {key}", allow_zero=True)
        for key, value in zip(("rtol", "atol"), given, strict=True)
    )
    if rtol is None and atol is None:
        return None
    usual = TOLERANCES.get(dtype.name, EXACT).max_error
    return Tolerance(usual if rtol is None else rtol, rtol or 0, atol)


def own_contender(entry: Benchmark, dtype: DType) -> Contender:
    limits = (entry.rtol, entry.atol)
    counts = {len(each) for each in limits if isinstance(each, tuple | list)}
    if len(counts) > 1:
        raise InputError(f"{entry.name}: rtol and atol differ in length; give one for each output")
    tolerance: Tolerances = [
        _tolerance(
            entry.name, dtype, *(x[index] if isinstance(x, tuple | list) else x for x in limits)
        )
        for index in range(max(counts, default=0))
    ] or _tolerance(entry.name, dtype, *(x if x != () else None for x in limits))
    code = getattr(entry.function, "__code__", None)
    source = f"{code.co_filename}:{code.co_firstlineno}" if code else repr(entry.function)
    return Contender(entry.name, lambda: entry.function, USER, tolerance, source=source)


def custom_case(
    entry: Benchmark,
    sizes: Mapping[str, object],
    target: Target,
    is_chosen: bool,
    is_backward: bool,
    is_surveyed: bool = True,
) -> Case:
    """`is_chosen` says that the user asked for `target.dtype`, and it is not just the default."""
    values, device = {**sizes, "device": target.device}, Device(target.device)
    wanted = parameters_of(entry.inputs).get("dtype")
    if is_chosen or wanted is None or wanted.default is wanted.empty:
        values["dtype"] = target.torch_dtype

    def forward_inputs() -> Inputs:
        made = _call(entry.inputs, values) if callable(entry.inputs) else entry.inputs
        arguments = tuple(made) if isinstance(made, tuple | list) else (made,)
        moved: Inputs = tensors.mapped(lambda x: x.to(target.device), arguments)
        for module in tensors.modules_in(moved) if entry.varies_weights else ():
            statistics = (x for name, x in module.named_buffers() if "running_" in name)
            vary_constant_parameters([*module.parameters(), *statistics])
        return tensors.cloned(moved) if is_surveyed else moved

    shape, inputs, names = _shape(sizes, is_backward), forward_inputs, list[str]()
    where = f"{entry.name} {shape}".strip()
    try:
        if is_backward:
            entry, inputs, names = differentiated(entry, forward_inputs, device)
        sample = inputs()
        traffic, count = survey(entry, sample, device) if is_surveyed else (MovedBytes(0, ""), None)
        moved = traffic.bytes
    except (Exception, SystemExit) as error:
        need_working(device)
        return broken_case(entry, sizes, target.dtype, is_backward, first_line(error))
    obeys = is_chosen and any(x.dtype == target.torch_dtype for x in tensors.tensors_in(sample))
    dtype = target.dtype if obeys else _dtype_of(sample, target.dtype)
    if is_chosen and dtype != target.dtype:
        raise InputError(
            f"--dtype: {where} makes {dtype.name} inputs; give its inputs= a dtype argument"
        )
    known = values | {"dtype": Target(dtype, target.device).torch_dtype}
    flops, flops_source, warnings = _flops(entry, known, count, where)
    if (given_bytes := _given(entry.bytes, known, f"{where}: bytes")) is not None:
        traffic = MovedBytes(given_bytes, "given")
    contenders = [own_contender(entry, dtype)]
    if reference := entry.reference:
        contenders.append(Contender(REFERENCE, lambda: reference, is_arbiter=True))
    else:
        warnings.append(f"{entry.name} has no reference=, so its result is checked only for nan.")
    tolerance = TOLERANCES.get(dtype.name, EXACT)
    return Case(
        entry.name,
        shape,
        dtype,
        flops,
        traffic.bytes,
        "matrix" if _is_matrix_work(flops, moved, count) else "vector",
        inputs,
        entry.reference,
        contenders,
        for_gradients(tolerance) if is_backward else tolerance,
        output_names=names,
        is_backward=is_backward,
        least_bytes=traffic.least_bytes,
        flops_source=flops_source,
        bytes_source=traffic.source,
        warnings=warnings,
    )


def _shape(sizes: Mapping[str, object], is_backward: bool) -> str:
    return " ".join(
        [*(f"{key}={value}" for key, value in sizes.items()), *["backward=1"] * is_backward]
    )


def differentiated(
    entry: Benchmark, make: Callable[[], Inputs], device: Device
) -> tuple[Benchmark, Callable[[], Inputs], list[str]]:
    """Returns a function's backward pass, with its inputs and the names of its outputs.

    Given counts are the forward pass's, and are dropped.
    The gradients are those of a module's parameters, and of the tensors that ask for one; or, if
    none does, of every floating-point tensor that the reference uses.
    """
    sample = make()
    given = list(tensors.tensors_in(sample))
    if not any(x.requires_grad and not isinstance(x, torch.nn.Parameter) for x in given):
        modules = tensors.modules_in(sample)
        for x in given:
            if x.is_floating_point() and not tensors.shares_memory(x, modules):
                x.requires_grad_()
    wanted = [index for index, x in enumerate(given) if x.requires_grad]
    with torch.enable_grad():
        outputs = differentiable((entry.reference or entry.function)(*sample))
    if not (roots := [y.sum() for y in outputs if y.requires_grad]):
        raise NoGradientError("autograd finds no path from its result to its inputs")
    found = torch.autograd.grad(roots, [given[index] for index in wanted], allow_unused=True)
    wanted = [index for index, each in zip(wanted, found, strict=True) if each is not None]
    forms = [(y.shape, y.dtype) for y in outputs]

    def inputs() -> Inputs:
        incoming = [torch.randn(shape, dtype=kind, device=device.handle) for shape, kind in forms]
        return (*make(), incoming)

    backward = entry._replace(
        function=Backward(entry.function, wanted),
        reference=Backward(entry.reference, wanted) if entry.reference else None,
        flops=None,
        bytes=None,
    )
    names = [f"the gradient of input tensor {index + 1}" for index in wanted]
    return backward, inputs, names + ["the forward pass"] * len(outputs)


def _is_matrix_work(flops: float | None, moved: float, count: FlopCount | None) -> bool:
    """A function with no reference is judged by its arithmetic intensity alone."""
    return bool(flops and (count.matrix if count else flops > _MATRIX_FLOPS_PER_BYTE * moved))


def broken_case(
    entry: Benchmark,
    sizes: Mapping[str, object],
    dtype: DType,
    is_backward: bool,
    reason: str,
    is_fatal: bool = False,
) -> Case:
    """Returns a case that reports this error when it is run, so that other cases go on."""

    def fail() -> Any:
        raise StepError("error", reason) if is_fatal else UserCodeError(reason)

    shape, contender = _shape(sizes, is_backward), Contender(entry.name, fail, USER)
    return Case(entry.name, shape, dtype, None, 0, "vector", tuple, None, [contender], EXACT)


class UserCodeError(Exception):
    """A user's inputs, reference or function raised."""


def need_working(device: Device, prefix: str = "") -> None:
    """After a bad memory access, CUDA refuses all work in this process."""
    try:
        device.synchronize()
    except RuntimeError as error:
        raise LostError(prefix + first_line(error)) from None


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
