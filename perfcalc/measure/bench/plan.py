"""Turns the arguments of `bench` into cases, and refuses bad ones before anything is timed."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from perfcalc import display
from perfcalc.dtypes import DTYPES, DType, parse_dtype
from perfcalc.errors import InputError, quoted, suggest
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common.kernel import Kernel, Target
from perfcalc.measure.bench.custom import REFERENCE, custom_case, own_contender, size_defaults
from perfcalc.measure.bench.marks import Benchmark
from perfcalc.measure.bench.targets import Selection, load_benchmarks
from perfcalc.measure.checking.case import Case, Contender, catalogue_case, unrunnable_case
from perfcalc.measure.device import Device
from perfcalc.report.saved import LIBRARY_KERNELS
from perfcalc.units import parse_count, split_list
from perfcalc.workloads.ops.base import Op, sizes_of
from perfcalc.workloads.readers.python_file import typed_sizes
from perfcalc.workloads.readers.words import Sizes, build_op, combinations, op_class, split_ops
from perfcalc.workloads.workload import OpCall

# Checking and timing each hold the operands. A CPU gets more room: it is killed, not refused.
_GPU_ROOM, _CPU_ROOM, _BACKWARD_ROOM = 3, 5, 4
_DEFAULT_ROOM = 12  # default sizes also leave space for every contender's temporaries
_CPU_DEFAULT_BYTES = 2**24
_CPU_DEFAULT_FLOPS = 2**29


class Job(NamedTuple):
    selections: list[Selection]
    listed: list[OpCall]
    dtypes: list[str]
    named: list[str]
    device_name: str | None
    folder: Path


class Planner:
    def __init__(self, job: Job, device: Device) -> None:
        self._job, self._dtypes = job, [parse_dtype(name) for name in job.dtypes]
        self._named, self._device = job.named, device
        self._known: list[str] = []
        self._ops: dict[tuple[Op, DType], list[Contender]] = {}
        self._raced: set[tuple[Op, DType]] = set()
        self._calls: Counter[tuple[Op | None, DType]] = Counter()
        self._refused: dict[tuple[Op, DType], str] = {}
        self._custom: dict[tuple[str, str, DType], Case] = {}
        self._functions: dict[tuple[str, object], object] = {}

    def cases(self) -> list[Case]:
        for target, sizes in self._job.selections:
            if isinstance(target, type):
                self._add_op(target, sizes, None)
            else:
                self._add_functions(load_benchmarks(target, self._job.folder), sizes)
        for call in self._job.listed:
            for dtype in [call.dtype] if call.dtype else self._dtypes_for(None):
                self._add_listed(call, dtype)
        for name in self._named:
            if name not in self._known:
                fix = suggest(name, self._known)
                raise InputError(f"--impl: unknown contender {quoted(name)}; {fix}")
        cases = [self._case(op, dtype, own) for (op, dtype), own in self._ops.items()]
        cases += [unrunnable_case(*key, reason) for key, reason in self._refused.items()]
        if self._refused and not self._ops and not self._custom:
            raise InputError(next(iter(self._refused.values())))
        cases = [replace(case, calls=self._calls.get((case.work, case.dtype))) for case in cases]
        return [case for case in (*cases, *self._custom.values()) if case.contenders]

    def _add_listed(self, call: OpCall, dtype: DType) -> None:
        self._calls[call.op, dtype] += call.calls
        try:
            self._known += (kernel := load_kernel(call.op.name)).contenders
            self._ops.setdefault((_runnable(call.op, kernel, dtype, self._device), dtype), [])
        except InputError as error:
            self._refused[call.op, dtype] = str(error)

    def _case(self, op: Op, dtype: DType, own: list[Contender]) -> Case:
        """A list's rows get only the library's kernels: compiling others for each takes long."""
        target = Target(dtype, self._device.handle)
        case = catalogue_case(op, load_kernel(op.name), target, self._named, own)
        if self._named or (op, dtype) in self._raced:
            return case
        library = [each for each in case.contenders if each.name in LIBRARY_KERNELS]
        return replace(case, contenders=library)

    def _dtypes_for(self, entry: Benchmark | None) -> list[DType]:
        own = [parse_dtype(name, "dtype=") for name in split_list(entry.dtype if entry else None)]
        return self._dtypes or own or [_default_dtype(self._device)]

    def _add_op(self, kind: type[Op], sizes: Sizes, entry: Benchmark | None) -> None:
        kernel = load_kernel(kind.name)
        self._known += kernel.contenders
        if entry and entry.name in kernel.contenders:
            raise InputError(
                f"{entry.name}: {kind.name} has a contender of that name; rename yours"
            )
        for dtype in self._dtypes_for(entry):
            for given in combinations(_by_full_name(kind, sizes), kind.name):
                op = _runnable(
                    _filled(kind, given, kernel, dtype, self._device), kernel, dtype, self._device
                )
                own = self._ops.setdefault((op, dtype), [])
                self._raced.add((op, dtype))
                if entry and self._is_new(entry, (op, dtype)):
                    own.append(own_contender(entry, dtype))

    def _add_functions(self, entries: list[Benchmark], sizes: Sizes) -> None:
        """Each size on the command line goes to those functions that have it."""
        offered: list[str] = []
        for entry in entries:
            self._known.append(entry.name)
            if entry.op is None:
                offered += [name.lower() for name in size_defaults(entry)]
                self._add_custom(entry, sizes)
            for name, defaults in split_ops(entry.op or ""):
                kind = op_class(name, f"{entry.name}: op")
                offered += (takes := [*sizes_of(kind.name), *kind.aliases])
                given = {key: values for key, values in sizes.items() if key in takes}
                self._add_op(
                    kind, _by_full_name(kind, defaults) | _by_full_name(kind, given), entry
                )
        if unknown := next((key for key in sizes if key not in offered), None):
            fix = suggest(unknown, offered) if offered else "give inputs= an argument of that name"
            raise InputError(f"{entries[0].name}: unknown size {quoted(unknown)}; {fix}")

    def _add_custom(self, entry: Benchmark, sizes: Sizes) -> None:
        self._known += [REFERENCE] * bool(entry.reference)
        if self._named and not {entry.name, REFERENCE} & {*self._named}:
            return
        is_chosen = bool(self._dtypes or entry.dtype)
        for values in combinations(
            dict(typed_sizes(size_defaults(entry), sizes, entry.name)), entry.name
        ):
            for dtype in self._dtypes_for(entry):
                if dtype.torch_name is None:
                    raise InputError(f"--dtype: torch has no {dtype.name}; choose another")
                target = Target(dtype, self._device.handle)
                case = custom_case(entry, values, target, is_chosen, self._named)
                if self._is_new(entry, (case.shape, case.dtype)):
                    self._custom[case.op, case.shape, case.dtype] = case

    def _is_new(self, entry: Benchmark, case: object) -> bool:
        """False when asked for twice. Two functions under one name would share a row."""
        key, code = (entry.name, case), getattr(entry.function, "__code__", entry.function)
        is_new = key not in self._functions
        if self._functions.setdefault(key, code) != code or entry.name == REFERENCE:
            raise InputError(f"{entry.name}: that name is taken; give one another with name=")
        return is_new


def _by_full_name(kind: type[Op], sizes: Sizes) -> Sizes:
    return {kind.aliases.get(key, key): values for key, values in sizes.items()}


def _default_dtype(device: Device) -> DType:
    lacks_bf16 = device.is_nvidia and torch.cuda.get_device_capability()[0] < 8
    return DTYPES["fp16" if lacks_bf16 or device.kind == "mps" else "bf16"]


def _runnable(op: Op, kernel: Kernel, dtype: DType, device: Device) -> Op:
    if dtype.name not in kernel.dtypes:
        raise InputError(
            f"--dtype: {op.name} does not run in {dtype.name}; {suggest('', kernel.dtypes)}"
        )
    for tensor in op.outputs(dtype):
        if tensor.dtype.torch_name is None or tensor.dtype.name.startswith("int"):
            raise InputError(f"{op}: no contender writes {tensor.dtype.name}; choose another out=")
    room = _CPU_ROOM if device.kind == "cpu" else _GPU_ROOM
    if (needed := room * _held_bytes(op, dtype)) > device.free_bytes():
        raise InputError(
            f"{display.op_sizes(str(op))}: does not fit in memory; it needs "
            f"{display.size(needed)} and {device.kind} has {display.size(device.free_bytes())} "
            "free, so choose smaller sizes"
        )
    return op


def _filled(
    kind: type[Op], given: dict[str, object], kernel: Kernel, dtype: DType, device: Device
) -> Op:
    """With defaults for the sizes that were left out, halved until they suit the device."""
    defaults = {key: size for key, size in kernel.default_sizes.items() if key not in given}
    if "m" in defaults and kernel.default_elements:
        width = parse_count(given.get("n", defaults.get("n")), f"{kind.name} n")
        defaults["m"] = max(1, kernel.default_elements // width)
    while True:
        op = build_op(kind, {**defaults, **given})
        scalable = [key for key in kernel.scaled_sizes if defaults.get(key, 1) > 1]
        if not scalable or _is_comfortable(op, dtype, device):
            return op
        defaults[max(scalable, key=defaults.__getitem__)] //= 2


def _held_bytes(op: Op, dtype: DType) -> int:
    """Whole tensors, read or not. A backward pass is checked in float64, all at once."""
    whole = sum(x._replace(touched=None).bytes for x in op.tensors(dtype))
    return whole * (_BACKWARD_ROOM if op.is_backward else 1)


def _is_comfortable(op: Op, dtype: DType, device: Device) -> bool:
    if device.kind == "cpu":
        return _held_bytes(op, dtype) <= _CPU_DEFAULT_BYTES and op.flops <= _CPU_DEFAULT_FLOPS
    return _DEFAULT_ROOM * _held_bytes(op, dtype) <= device.free_bytes()
