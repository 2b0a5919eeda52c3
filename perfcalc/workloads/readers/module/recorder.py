"""Watches every op of a dry run: counts it, and follows its tensors and their values."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from perfcalc.dtypes import DTYPES
from perfcalc.workloads.dry_run import Dispatch
from perfcalc.workloads.ops.custom import Uncounted
from perfcalc.workloads.readers.aten import count_op, plain_name
from perfcalc.workloads.readers.aten.operands import Counted
from perfcalc.workloads.readers.module.compiler.lowering import is_generated, lowered
from perfcalc.workloads.readers.module.errors import (
    EndlessRun,
    depends_on_data,
    users_function,
    users_line,
)
from perfcalc.workloads.readers.module.flow import DataFlow, FlowNode, TensorUse
from perfcalc.workloads.readers.module.inner_kernels import (
    EXPERT_LOOP,
    inner_kernels,
    laid_out,
    workspace_bytes,
)
from perfcalc.workloads.readers.module.recurrent import RECURRENT_OPS
from perfcalc.workloads.readers.module.stand_ins import STAND_INS
from perfcalc.workloads.readers.module.tensors import ResultShapes, described, signature, tensors_in
from perfcalc.workloads.readers.module.values import Values
from perfcalc.workloads.step import module_label
from perfcalc.workloads.timeline import Place
from perfcalc.workloads.workload import OpCall

aten = torch.ops.aten
MOST_OPS = 500_000
_FIRST_PROGRESS = 1024
_NO_KERNEL = (
    *("empty", "new_empty", "_unsafe_view", "resize_", "set_", "_assert", "lift_fresh"),
    *("as_strided_", "squeeze_", "unsqueeze_", "transpose_", "unsafe_split", "_linalg_check"),
)
_TAKES_ONLY_A_SHAPE = ("copy_", "fill_", "zero_", "uniform_", "normal_", "bernoulli_", "random_")
_TAKES_HOST_TENSORS = ("to_copy", "copy", "index", "index_put", "index_put_impl")
_MOST_HOST_BYTES = 2**18
"""A larger copy to or from the host takes far longer than a kernel, at a rate that is not known."""
_ON_THE_CPU = (
    "uses a tensor that is on the CPU, where ops are not counted; if the code falls back on the "
    'CPU, set its device to "cuda"'
)
_NOT_ON_CUDA = "asks for is_cuda, which is False in a dry run; a GPU may take another path"
_counted = cache(count_op)
_is_generated = cache(is_generated)


def _on_tensor_cores(counted: Counted | None, name: str) -> Counted | None:
    """By PyTorch's defaults, cuDNN runs fp32 in tf32, and cuBLAS does not."""
    if not counted or counted[0].unit != "matrix" or counted[1].name != "fp32":
        return counted
    flags = torch.backends.cudnn.conv if "conv" in counted[0].label else torch.backends.cuda.matmul  # type: ignore[attr-defined]
    flags = torch.backends.cudnn.rnn if name in RECURRENT_OPS else flags
    is_allowed = flags.fp32_precision == "tf32" and counted[0].name != "attention"
    return (counted[0], DTYPES["tf32"]) if is_allowed else counted


class Recorder(TorchDispatchMode):
    def __init__(self, values: Values, on_progress: Callable[[int], None] = lambda _: None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.flow = DataFlow()
        self.phase: str | None = None
        """It is None while the module is built."""
        self.is_compiled: Callable[[], bool] = lambda: False
        """It says whether the forward op that is running now is part of compiled code."""
        self.ops = 0
        self.logits = 0
        self._doubts: dict[str, str] = {}
        """Each is a warning, with the first line that it is about."""
        self._values, self._shapes, self._on_progress = values, ResultShapes(), on_progress
        self._modules: list[str] = []
        self._is_given_up = [False]
        """The caller and each open module have a flag, set if the compiler leaves them eager."""
        self._ranges: list[str] = []
        self._made_in: dict[int, tuple[Place, bool]] = {}
        self._host = Dispatch()
        self._alike: dict[object, list[TensorUse]] = {}

    def enter(self, module: nn.Module, _: Any) -> None:
        """The compiler gives up on the rest of a function that calls a recurrent layer.

        It starts afresh in each module that is not torch's own.
        """
        self._is_given_up[-1] |= isinstance(module, nn.RNNBase)
        is_torchs = type(module).__module__.startswith("torch.")
        self._is_given_up.append(self._is_given_up[-1] and is_torchs)
        self._modules.append(type(module).__name__)
        self._host = self._host._replace(modules=self._host.modules + 1)

    def leave(self, *_: Any) -> None:
        self._modules.pop()
        self._is_given_up.pop()

    def is_compiling(self) -> bool:
        """A backward op is compiled if its forward op was. Keeping a gradient ends no graph."""
        if node := torch._C._current_autograd_node():
            if made := self._made_in.get(node._sequence_nr()):
                return made[1]
            return bool(self.flow.nodes and self.flow.nodes[-1].dispatch.is_compiled)
        return self.phase == "forward" and not self._is_given_up[-1] and self.is_compiled()

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, values = kwargs or {}, self._values
        self.ops += 1
        if self.ops > MOST_OPS:
            raise EndlessRun(f"it has run {MOST_OPS:,} ops, which is perfcalc's limit")
        if op.namespace == "profiler":
            is_entering = "enter" in op._schema.name
            self._ranges = [*self._ranges, args[0]] if is_entering else self._ranges[:-1]
        self._host = self._host._replace(ops=self._host.ops + bool(self.phase))
        read, device = [*tensors_in((args, [*kwargs.values()]))], kwargs.get("device")
        if not any(x.is_meta for x in read) and str(device) != "meta":
            return op(*args, **kwargs)  # the host's own work
        if op.is_view:
            if self.phase:
                self._place()  # its backward pass may run kernels
            return op(*args, **kwargs)
        result: Any
        waits = True
        if op is aten._local_scalar_dense.default:
            result = values.read(args[0]).item()
        elif op is aten._to_copy.default and device and device.type == "cpu":
            result = values.read(args[0]).to(kwargs.get("dtype") or args[0].dtype, copy=False)
        else:
            result, waits = self._without_data(op, args, kwargs, read)
        if self.phase:
            later = op._schema.arguments[len(args) :]
            given = (*args, *(kwargs.get(each.name, each.default_value) for each in later))
            self._record(op._schema.name.replace("perfcalc::", "aten::"), given, result, waits)
        return result

    def _without_data(
        self, op: Any, args: Any, kwargs: Any, read: list[Tensor]
    ) -> tuple[Any, bool]:
        """Returns the result, and whether the host waits for the GPU to get it."""
        values, shown, name = self._values, (args, kwargs), op.overloadpacket.__name__
        if op.overloadpacket in STAND_INS:
            if name == "_pack_padded_sequence":  # a caller keeps its lengths on the CPU
                args = args[0], values.read(args[1]), *args[2:]
            waits = name == "_grouped_mm" and args[0].dtype != torch.bfloat16
            return STAND_INS[op.overloadpacket](*args, **kwargs), waits
        if is_from_the_host := any(x.dim() and not x.is_meta for x in read):
            shown = tree_map_only(Tensor, lambda x: x.to("meta") if x.dim() else x, shown)
            if self.phase == "forward" and name.strip("_") not in _TAKES_HOST_TENSORS:
                self._doubts.setdefault(_ON_THE_CPU, users_line())
                is_from_the_host = False
        try:
            result = laid_out(op, shown[0], self._shapes.call(op, *shown))
        except (RuntimeError, NotImplementedError):
            if torch.Tag.dynamic_output_shape not in op.tags:
                raise
            values.rely_on(read)
            try:
                return tree_map_only(Tensor, values.twin, values.on_the_cpu(op, args, kwargs)), True
            except (RuntimeError, NotImplementedError):
                raise depends_on_data(users_line()) from None
        if written := [*tensors_in([result])]:
            values.follow(op, args, kwargs, read, written)
        is_blocking = is_from_the_host and not kwargs.get("non_blocking")
        return result, is_blocking and not self.is_compiling()

    def _record(self, name: str, given: tuple[Any, ...], result: Any, waits: bool = False) -> None:
        place, is_compiled = self._place()
        is_compiled &= not waits  # a value that the host reads breaks the graph
        plain, module = plain_name(name), module_label(place.modules)
        results = [x for x in tensors_in([result]) if x.is_meta]
        if name.removeprefix("aten::").startswith(_NO_KERNEL):
            for x in results if "empty" in name else ():
                self.flow.write(x, module, is_planned=is_compiled)
            return
        if is_compiled and self._without_bias(name, given, result):
            return
        if plain.startswith("nll_loss"):
            self.logits = max(self.logits, *(x.numel() for x in tensors_in(given)))
        is_in_place = bool(results) and results[0] is given[0]
        is_sent = plain in ("to_copy", "copy") and any(
            not x.is_meta and x.nbytes > _MOST_HOST_BYTES for x in tensors_in((given, result))
        )
        has_result = results and results[0].numel() and not is_sent
        if is_compiled and has_result and _is_generated(plain, results[0].dtype):
            self._record_loops(name, given, results, place, is_in_place)
            return
        kernels = [
            (plain_name(kernel), _on_tensor_cores(_counted(kernel, described(arguments)), plain))
            for kernel, arguments in inner_kernels(name, given, result)
            if any(sizes := [x.numel() for x in tensors_in(arguments[:1])]) or not sizes
        ]
        kernels = [("copy to or from the host", None)] if is_sent else kernels
        node = self._node(plain, kernels, place, is_compiled, waits or name.startswith(EXPERT_LOOP))
        node.reads = [self.flow.read(x) for x in tensors_in(given) if x.is_meta]
        node.writes = [self.flow.write(x, module, is_planned=is_compiled) for x in results]
        node.workspace_bytes = workspace_bytes(name, given, result)
        if kernels:
            self._add(node)

    def _record_loops(
        self, name: str, given: Any, results: list[Tensor], place: Place, is_in_place: bool
    ) -> None:
        """A compiled graph does an op once, however often it is asked to on the same tensors."""
        node = self._node(plain_name(name), [(name, None)], place, is_compiled=True)
        reads = [self.flow.read(x) for x in tensors_in(given) if x.is_meta]
        is_blind = name.endswith((*_TAKES_ONLY_A_SHAPE, "_like")) or node.name.startswith("new_")
        node.reads = reads[is_blind:]
        key = name, self.phase, signature(given), *((x.version, x.offset) for x in node.reads)
        if earlier := self._alike.get(key):
            for x, access in zip(results, earlier, strict=True):
                self.flow.assign(x, access.version)
            return
        node.writes = [self.flow.write(x, node.calls[0].module, is_planned=True) for x in results]
        is_drawn = "rand" in name or "dropout" in name
        if not (is_in_place or is_drawn) and (node.reads or not results[0].dim()):
            self._alike[key] = node.writes
        for each in lowered(node, described(given), reads[0] if is_in_place else None):
            self._add(each)

    def _without_bias(self, name: str, given: tuple[Any, ...], result: Any) -> bool:
        """Inductor takes a convolution's bias out of it, to fuse it with its neighbours."""
        if name == "aten::convolution" and given[2] is not None:
            self._record(name, (*given[:2], None, *given[3:]), result)
            self._record("aten::bias_", (result, given[2]), result)
        elif name == "aten::convolution_backward" and given[10][2]:
            self._record(name, (*given[:10], [*given[10][:2], False]), (*result[:2], None))
            self._record("aten::sum", given[:1], result[2])
        else:
            return False
        return True

    def _place(self) -> tuple[Place, bool]:
        """A backward op belongs to the module and the function whose forward op left it behind."""
        own = Place(users_function(), tuple(self._ranges), tuple(self._modules))
        node, is_compiled = torch._C._current_autograd_node(), self.is_compiling()
        if self._modules or not node:
            self._made_in.setdefault(torch._C._autograd._get_sequence_nr() - 1, (own, is_compiled))
            return own, is_compiled
        mirrored, _ = self._made_in.get(node._sequence_nr(), (own, False))
        return mirrored._replace(source=own.source or mirrored.source), is_compiled

    def _node(
        self,
        name: str,
        kernels: list[tuple[str, Counted | None]],
        place: Place,
        is_compiled: bool = False,
        waits: bool = False,
    ) -> FlowNode:
        where = {
            "module": module_label(place.modules),
            "modules": place.modules,
            "source": place.source,
        }
        calls = [
            OpCall(op, dtype, phase=self.phase, in_step=True, ranges=place.ranges, **where)  # type: ignore[arg-type]
            for label, counted in kernels
            for op, dtype in [counted or (Uncounted(label), None)]
        ]
        # Only checkpointing turns gradients on again inside the backward pass.
        is_recomputed = self.phase == "backward" and torch.is_grad_enabled()
        dispatch = (Dispatch() if is_compiled else self._host)._replace(
            waits=waits, is_compiled=is_compiled, is_recomputed=is_recomputed
        )
        return FlowNode(name, calls, dispatch, [], [])

    def _add(self, node: FlowNode) -> None:
        self.flow.add(node)
        self._host = Dispatch()
        if not node.dispatch.is_compiled:
            self._alike.clear()
        if (count := len(self.flow.nodes)) >= _FIRST_PROGRESS and count.bit_count() == 1:
            self._on_progress(count)

    def warnings(self) -> list[str]:
        return [f"{line} {text}." for text, line in self._doubts.items()]

    def asks_for_cuda(self, x: Tensor) -> bool:
        """Stands in for `is_cuda`. PyTorch's own layers are sent down their paths already."""
        if (
            x.is_meta
            and self.phase
            and not sys._getframe(1).f_globals["__name__"].startswith("torch.")
        ):
            self._doubts.setdefault(_NOT_ON_CUDA, users_line())
        return x.device.type == "cuda"

    def wait(self, *_: object, **__: object) -> None:
        """Makes the host wait for all that it has launched."""
        for node in self.flow.nodes[-1:]:
            node.dispatch = node.dispatch._replace(waits=True)

    def take_calls(self) -> list[OpCall]:
        """Returns the eager calls so far, and starts afresh. Memory is then no longer followed."""
        calls = [call for node in self.flow.nodes for call in node.calls]
        self.flow, self.ops = DataFlow(), 0
        return calls

    def add_update(self, counted: Counted, weights: int) -> None:
        """Adds an optimizer's one op on a list of so many weights."""
        self._host = Dispatch(weights=weights)
        self._add(self._node("update", [("", counted)], Place()))
