"""Turns the arguments of `bench` into cases, and refuses bad ones before anything is timed."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, cast

import torch

from perfcalc import display
from perfcalc.dtypes import DTYPES, DType, parse_dtype
from perfcalc.errors import InputError, quoted, suggest
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common.kernel import Kernel, Target
from perfcalc.measure.bench.custom import (
    REFERENCE,
    broken_case,
    custom_case,
    own_contender,
    size_defaults,
)
from perfcalc.measure.bench.marks import Benchmark
from perfcalc.measure.bench.records import Job
from perfcalc.measure.bench.sizes import (
    FOR_EDGES,
    INTERPRETED,
    INTERPRETED_ONCE,
    ON_A_CPU,
    Budget,
    edges,
    halved,
    halved_own,
    held_bytes,
    is_within,
    with_defaults,
)
from perfcalc.measure.bench.targets import load_benchmarks
from perfcalc.measure.checking.case import Case, Contender, catalogue_case, unrunnable_case
from perfcalc.measure.device import Device
from perfcalc.report.saved import LIBRARY_KERNELS, PERFCALC, USER
from perfcalc.units import split_list
from perfcalc.workloads.ops.base import Differentiable, Op, sizes_of
from perfcalc.workloads.readers.python_file import existing_file, import_file, typed_sizes
from perfcalc.workloads.readers.words import Sizes, build_op, combinations, op_class, split_ops
from perfcalc.workloads.workload import OpCall

# Checking and timing each hold the operands. A CPU gets more room: it is killed, not refused.
_GPU_ROOM, _CPU_ROOM = 4, 6
_DEFAULT_ROOM = 12  # default sizes also leave space for every contender's temporaries

_Key = tuple[Op, DType]


class Planner:
    """A step in `broken` is not run again: it took a worker down, for the reason given."""

    def __init__(
        self, job: Job, device: Device, announce: Callable[[str], None], broken: Mapping[str, str]
    ) -> None:
        self._job, self._dtypes = job, [parse_dtype(name) for name in job.dtypes]
        self._named, self._device = job.named, device
        self._announce, self._broken = announce, broken
        self._free_bytes = job.free_bytes or device.free_bytes()
        self.known: list[str] = []
        self._modules: dict[Path, object] = {}
        self._ops: dict[_Key, list[Contender]] = {}
        self._raced: set[_Key] = set()
        self._asked: set[_Key] = set()
        self._heavy: set[_Key] = set()
        self._unchecked: dict[_Key, Op] = {}
        self._calls: Counter[tuple[Op | None, DType]] = Counter()
        self._refused: dict[_Key, str] = {}
        self._custom: dict[tuple[str, str, DType], Case] = {}
        self._functions: dict[tuple[str, object], object] = {}

    def cases(self) -> list[Case]:
        for target, sizes, reference in self._job.selections:
            if isinstance(target, type):
                self._add_op(target, sizes, {}, None)
            else:
                self._add_functions(load_benchmarks(target, self._load, reference), sizes)
        for call in self._job.listed:
            for dtype in [call.dtype] if call.dtype else self._dtypes_for(None):
                self._add_listed(call, dtype)
        cases = [self._case(op, dtype, own) for (op, dtype), own in self._ops.items()]
        cases += [unrunnable_case(*key, reason) for key, reason in self._refused.items()]
        if self._refused and not self._ops and not self._custom:
            raise InputError(next(iter(self._refused.values())))
        cases = [replace(case, calls=self._calls.get((case.work, case.dtype))) for case in cases]
        return [case for case in (*cases, *self._custom.values()) if case.contenders]

    def _load(self, path: Path) -> object:
        if (label := f"importing {path}") in self._broken:
            raise InputError(f"{path}: while it was imported, {self._broken[label]}")
        if (full := existing_file(path, self._job.folder)) not in self._modules:
            self._announce(label)
            self._modules[full] = import_file(path, self._job.folder)
        return self._modules[full]

    def _add_listed(self, call: OpCall, dtype: DType) -> None:
        op = call.op
        if self._job.backward and isinstance(op, Differentiable):
            op = replace(op, backward=True)
        self._calls[op, dtype] += call.calls
        try:
            self.known += (kernel := load_kernel(op.name)).contenders
            self._ops.setdefault((self._runnable(op, kernel, dtype), dtype), [])
            self._asked.add((op, dtype))
        except InputError as error:
            self._refused[op, dtype] = str(error)

    def _case(self, op: Op, dtype: DType, own: list[Contender]) -> Case:
        target = Target(dtype, self._device.handle)
        case = catalogue_case(op, load_kernel(op.name), target, self._named, own)
        chosen = case.contenders
        if not self._named and (op, dtype) not in self._raced:  # compiling for each takes long
            chosen = [each for each in chosen if each.name in LIBRARY_KERNELS]
        elif not self._named and not self._job.with_peers:
            by_origin = ([c for c in chosen if c.origin == origin] for origin in (USER, PERFCALC))
            chosen = next(filter(None, by_origin), chosen)
        if written := self._unchecked.get((op, dtype)):
            warning = f"{written} is too large for a CPU, and is checked at {op.shape} instead."
            case = replace(case, warnings=[warning])
        is_edge, is_heavy = (op, dtype) not in self._asked, (op, dtype) in self._heavy
        return replace(case, contenders=chosen, is_edge=is_edge, is_heavy=is_heavy)

    def _dtypes_for(self, entry: Benchmark | None) -> list[DType]:
        own = [parse_dtype(name, "dtype=") for name in split_list(entry.dtype if entry else None)]
        return self._dtypes or own or [_default_dtype(self._device)]

    def _add_op(self, kind: type[Op], typed: Sizes, marked: Sizes, entry: Benchmark | None) -> None:
        """`typed` sizes are from the command line, and override those `marked` on a function."""
        kernel, typed = load_kernel(kind.name), _by_full_name(kind, typed)
        self.known += kernel.contenders
        if entry and entry.name in kernel.contenders:
            raise InputError(
                f"{entry.name}: {kind.name} has a contender of that name; rename yours"
            )
        sizes = (
            _by_full_name(kind, marked) | typed | ({"backward": [1]} if self._job.backward else {})
        )
        for dtype, given in product(self._dtypes_for(entry), combinations(sizes, kind.name)):
            for op, is_edge in self._variants(kind, given, set(typed), kernel, dtype):
                own = self._ops.setdefault((op, dtype), [])
                self._raced.add((op, dtype))
                self._asked.update([] if is_edge else [(op, dtype)])
                if entry and self._is_new(entry, (op, dtype)):
                    meant = build_op(kind, {**kernel.default_sizes, **given})
                    is_other = any(getattr(op, key) != getattr(meant, key) for key in given)
                    own.append(own_contender(entry, dtype)._replace(may_refuse=is_other))

    def _variants(
        self, kind: type[Op], given: dict[str, Any], exact: set[str], kernel: Kernel, dtype: DType
    ) -> Iterator[tuple[Op, bool]]:
        """Yields the op as asked for, then its edge sizes for `check`, and says which are edges."""
        is_cpu, checks_only = self._device.kind == "cpu", self._job.checks_only
        budget = Budget(self._free_bytes / _DEFAULT_ROOM)
        if is_cpu:
            budget = FOR_EDGES if checks_only else ON_A_CPU
        sizes = with_defaults(kind, given, kernel, dtype, budget)
        free = [key for key in kernel.edge_sizes or kernel.default_sizes if key not in exact]
        shrinks = [key for key in (*kernel.scaled_sizes, *free) if key not in exact]
        unmarked = [key for key in shrinks if key not in given]
        if checks_only and is_cpu:
            sizes = halved(kind, sizes, unmarked, dtype, INTERPRETED)
        written = build_op(kind, sizes)
        light = build_op(kind, halved(kind, sizes, shrinks, dtype, INTERPRETED))
        if checks_only and is_cpu and light != written:
            if is_within(written, dtype, INTERPRETED_ONCE):
                self._heavy.add((written, dtype))
                yield self._runnable(written, kernel, dtype), False
            else:
                self._unchecked[light, dtype] = written
            written = light
        yield self._runnable(written, kernel, dtype), False
        if not checks_only:
            return
        small = with_defaults(kind, given, kernel, dtype, FOR_EDGES)
        small = halved(kind, small, shrinks, dtype, INTERPRETED) if is_cpu else small
        usual = build_op(kind, small)
        for edge in edges({key: getattr(usual, key) for key in free}):
            with suppress(InputError):  # such as a filter that is larger than its image
                yield self._runnable(build_op(kind, small | edge), kernel, dtype), True

    def _add_functions(self, entries: list[Benchmark], sizes: Sizes) -> None:
        """Each size on the command line goes to those functions that have it."""
        offered: list[str] = []
        for entry in entries:
            self.known.append(entry.name)
            if entry.op is None:
                offered += [name.lower() for name in size_defaults(entry)]
                self._add_custom(entry, sizes)
            for name, marked in split_ops(entry.op or ""):
                kind = op_class(name, f"{entry.name}: op")
                offered += (takes := [*sizes_of(kind.name), *kind.aliases])
                typed = {key: values for key, values in sizes.items() if key in takes}
                self._add_op(kind, typed, marked, entry)
        if unknown := next((key for key in sizes if key not in offered), None):
            fix = suggest(unknown, offered) if offered else "give inputs= an argument of that name"
            raise InputError(f"{entries[0].name}: unknown size {quoted(unknown)}; {fix}")

    def _add_custom(self, entry: Benchmark, typed: Sizes) -> None:
        self.known += [REFERENCE] * bool(entry.reference)
        if self._named and not {entry.name, REFERENCE} & {*self._named}:
            return
        sizes = dict(typed_sizes(size_defaults(entry), typed, entry.name))
        for given, dtype in product(combinations(sizes, entry.name), self._dtypes_for(entry)):
            if dtype.torch_name is None:
                raise InputError(f"--dtype: torch has no {dtype.name}; choose another")
            free = [k for k, v in given.items() if type(v) is int and v and k.lower() not in typed]
            free, base = free if self._job.checks_only else [], given
            if self._device.kind == "cpu":
                base = halved_own(given, free)
            for edge in ({}, *edges({key: cast(int, base[key]) for key in free})):
                case = self._surveyed(entry, base | edge, dtype)
                if self._is_new(entry, (case.shape, case.dtype)):
                    own = [
                        each._replace(may_refuse=base | edge != given)
                        for each in case.contenders
                        if each.name in self._named
                        or (not self._named and (self._job.with_peers or each.origin == USER))
                    ]
                    case = replace(case, contenders=own, is_edge=bool(edge))
                    if base != given and not edge:
                        warning = (
                            f"{entry.name} is checked at sizes smaller than its own, which would "
                            "be slow on a CPU; sizes on the command line stay as they are."
                        )
                        case = replace(case, warnings=[*case.warnings, warning])
                    self._custom[case.op, case.shape, case.dtype] = case

    def _surveyed(self, entry: Benchmark, sizes: Mapping[str, object], dtype: DType) -> Case:
        is_backward = self._job.backward
        if (label := f"{entry.name} {sizes} {dtype.name}") in self._broken:
            return broken_case(entry, sizes, dtype, is_backward, self._broken[label], is_fatal=True)
        self._announce(label)
        target, is_chosen = Target(dtype, self._device.handle), bool(self._dtypes or entry.dtype)
        return custom_case(
            entry, sizes, target, is_chosen, is_backward, not self._job.only_inspects
        )

    def _is_new(self, entry: Benchmark, case: object) -> bool:
        """Returns False for a repeated request, and refuses two functions under one name."""
        key, code = (entry.name, case), getattr(entry.function, "__code__", entry.function)
        is_new = key not in self._functions
        if self._functions.setdefault(key, code) != code or entry.name == REFERENCE:
            raise InputError(f"{entry.name}: that name is taken; give one another with name=")
        return is_new

    def _runnable(self, op: Op, kernel: Kernel, dtype: DType) -> Op:
        if dtype.name not in kernel.dtypes:
            raise InputError(
                f"--dtype: {op.name} does not run in {dtype.name}; {suggest('', kernel.dtypes)}"
            )
        for tensor in op.outputs(dtype):
            if tensor.dtype.torch_name is None or tensor.dtype.name.startswith("int"):
                raise InputError(
                    f"{op}: no contender writes {tensor.dtype.name}; choose another out="
                )
        room = _CPU_ROOM if self._device.kind == "cpu" else _GPU_ROOM
        if (
            needed := room * held_bytes(op, dtype)
        ) > self._free_bytes and not self._job.only_inspects:
            raise InputError(
                f"{display.op_sizes(str(op))}: does not fit in memory; it needs "
                f"{display.size(needed)} and {self._device.kind} has "
                f"{display.size(self._free_bytes)} free, so choose smaller sizes"
            )
        return op


def _by_full_name(kind: type[Op], sizes: Sizes) -> Sizes:
    return {kind.aliases.get(key, key): values for key, values in sizes.items()}


def _default_dtype(device: Device) -> DType:
    lacks_bf16 = device.is_nvidia and torch.cuda.get_device_capability()[0] < 8
    return DTYPES["fp16" if lacks_bf16 or device.kind == "mps" else "bf16"]
