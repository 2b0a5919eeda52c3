"""Joins each GPU kernel of a trace to the host op that launched it, its module and its phase."""

import marshal
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from perfcalc.workloads.readers.trace.arguments import RECORDED
from perfcalc.workloads.readers.trace.events import Event
from perfcalc.workloads.step import module_label
from perfcalc.workloads.workload import KernelRun

_GPU = {"kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset"}
_LAUNCHES = {"cuda_runtime", "cuda_driver", "runtime", "xpu_runtime"}
_HOST_OPS = {"cpu_op", "operator"}
_KEPT = (*RECORDED, "Collective name", "In msg nelems", "Out msg nelems", "Group size", "dtype")
_MODULE = "nn.Module: "
_TICK_US = 1e-4  # a span that starts as another ends lies beside it, and not inside


class Span(NamedTuple):
    """Something that a host thread was inside of for a while."""

    start_us: float
    minus_duration_us: float
    """So that, sorted, a span comes before those inside it."""
    kind: str
    name: str
    recorded: Mapping[str, Any] | None = None
    """One object for all spans of the same op and arguments."""
    sequence: int | None = None
    """Shared by a forward op and its backward pass."""


class Launch(NamedTuple):
    """One host op's kernels; or one kernel whose op is not known."""

    kernels: list[KernelRun]
    op: Span | None = None
    phase: str | None = None
    module: str | None = None
    gradients: int = 0
    """The elements of the weights that the last backward pass reached."""


class Timeline:
    def __init__(self, events: Iterable[Event]) -> None:
        self.steps, self.devices, self.has_graphs = 0, set[object](), False
        self._kernels: dict[object, list[KernelRun]] = defaultdict(list)
        self._spans: dict[object, list[Span]] = defaultdict(list)
        self._calls: dict[object, tuple[object, float]] = {}
        self._recorded: dict[bytes, Mapping[str, Any]] = {}
        for event in events:
            if event.get("ph") == "X":
                self._add(event, str(event.get("cat", "")).lower(), event.get("args") or {})

    def _add(self, event: Event, category: str, args: Mapping[str, Any]) -> None:
        name, thread = sys.intern(str(event["name"])), (event.get("pid"), event.get("tid"))
        start_us, duration_us = float(event["ts"]), float(event["dur"])
        if category in _GPU:
            if not (0 <= duration_us < 1e15 and math.isfinite(start_us)):
                raise ValueError(f"a kernel starts at {start_us} and lasts {duration_us}")
            self.devices.add(args.get("device", thread[0]))
            kernel = KernelRun(
                start_us,
                duration_us,
                name,
                math.prod(args.get("grid") or ()),
                args.get("bytes"),
                args if "Collective name" in args else None,
            )
            self._kernels[args.get("correlation")].append(kernel)
        elif category in _LAUNCHES:
            self.has_graphs |= "GraphLaunch" in name
            if "GraphLaunch" not in name and "correlation" in args:
                self._calls[args["correlation"]] = thread, start_us
        elif name.startswith("ProfilerStep#") and not category.startswith("gpu"):
            self.steps += 1
        elif category in _HOST_OPS and not name.startswith("Optimizer."):
            values = tuple(map(args.get, _KEPT))
            # Nested lists cannot be a key, and this is the fastest way to one.
            if (key := marshal.dumps((name, values), 2)) not in self._recorded:
                self._recorded[key] = {each: args[each] for each in _KEPT if each in args}
            recorded = self._recorded[key]
            span = Span(start_us, -duration_us, "op", name, recorded, args.get("Sequence number"))
            self._spans[thread].append(span)
        elif name.startswith((_MODULE, "Optimizer.")) and not category.startswith("gpu"):
            kind = "module" if name.startswith(_MODULE) else "optimizer"
            self._spans[thread].append(Span(start_us, -duration_us, kind, name))

    def launches(self) -> list[Launch]:
        """In the order that they ran."""
        found: list[Launch] = []
        for correlation, kernels in self._kernels.items():
            if correlation in self._calls:
                thread, at_us = self._calls[correlation]
                self._spans[thread].append(Span(at_us, 0, "launch", "", {"kernels": kernels}))
            else:
                found += (Launch([kernel]) for kernel in kernels)
        in_order = sorted(
            ((span, thread) for thread, spans in self._spans.items() for span in spans),
            key=lambda pair: pair[0][:2],
        )
        found += _attributed(in_order)
        return sorted(found, key=lambda launch: launch.kernels[0].start_us)


def _attributed(in_order: list[tuple[Span, object]]) -> Iterator[Launch]:
    stacks: dict[object, list[Span]] = defaultdict(list)
    by_op: dict[int, Launch] = {}
    modules: dict[int | None, str | None] = {}
    gradients, was_updated = 0, False
    for span, thread in in_order:
        stack = stacks[thread]
        now_us = span.start_us + _TICK_US * (span.kind != "launch")
        while stack and stack[-1].start_us - stack[-1].minus_duration_us < now_us:
            stack.pop()
        if span.kind == "launch":
            assert span.recorded
            op = next((each for each in reversed(stack) if each.kind == "op"), None)
            if op is None:
                yield from (Launch([kernel]) for kernel in span.recorded["kernels"])
                continue
            if id(op) not in by_op:
                phase, module = _place(stack, modules)
                by_op[id(op)] = Launch([], op, phase, module, gradients)
            by_op[id(op)].kernels.extend(span.recorded["kernels"])
            continue
        stack.append(span)
        if span.kind == "optimizer":
            was_updated = True
        elif span.name == "torch::autograd::AccumulateGrad":
            shapes = (span.recorded or {}).get("Input Dims") or [[0]]
            gradients, was_updated = gradients * (not was_updated) + math.prod(shapes[0]), False
        elif span.sequence is not None and span.name.startswith("aten::"):
            modules[span.sequence] = _module(stack) or modules.get(span.sequence)
    yield from by_op.values()


def _module(stack: list[Span]) -> str | None:
    names = (span.name.removeprefix(_MODULE) for span in stack if span.kind == "module")
    return module_label([re.sub(r"_\d+$", "", name) for name in names])


def _place(stack: list[Span], modules: Mapping[int | None, str | None]) -> tuple[str, str | None]:
    for span in stack:
        if span.kind == "optimizer":
            return "optimizer", None
        if span.name.startswith("autograd::engine::evaluate_function"):
            return "backward", _module(stack) or modules.get(span.sequence)
    return "forward", _module(stack)
