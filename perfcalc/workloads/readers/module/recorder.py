"""Watches every op of a dry run: counts it, and follows its memory and its values."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.ops.custom import Uncounted, list_update
from perfcalc.workloads.readers.aten import count_op, plain_name
from perfcalc.workloads.readers.aten.operands import Arguments, Counted, Operand
from perfcalc.workloads.readers.module.errors import depends_on_data, users_function, users_line
from perfcalc.workloads.readers.module.inner_kernels import inner_kernels, laid_out, workspace_bytes
from perfcalc.workloads.readers.module.memory import Allocations
from perfcalc.workloads.readers.module.values import Values
from perfcalc.workloads.step import module_label
from perfcalc.workloads.timeline import Place
from perfcalc.workloads.workload import OpCall

aten = torch.ops.aten
_NAMES = {"float64": "fp64", "float32": "fp32", "float16": "fp16", "bfloat16": "bf16"}
_NAMES |= {"int8": "int8", "uint8": "int8"}
_NO_KERNEL = ("empty", "new_empty", "_unsafe_view", "resize_", "set_", "_assert", "lift_fresh")


@cache
def _dtype(dtype: torch.dtype) -> DType:
    name = str(dtype).removeprefix("torch.")
    name = "fp8" if name.startswith("float8") else _NAMES.get(name, name)
    return DTYPES.get(name) or DType(name, 8 * dtype.itemsize)


def described(value: Any) -> Any:
    """As a profile would show it."""
    if isinstance(value, Tensor):
        return Operand(tuple(value.shape), value.stride(), _dtype(value.dtype))
    if isinstance(value, list | tuple):
        return tuple(map(described, value))
    return value if isinstance(value, bool | int | float | str) else None


def _tensors(values: Any) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from _tensors(value)


_counted = cache(count_op)


def _on_tensor_cores(counted: Counted | None) -> Counted | None:
    """By PyTorch's defaults, fp32 convolutions run in tf32, and fp32 matmuls do not."""
    if not counted or counted[0].unit != "matrix" or counted[1].name != "fp32":
        return counted
    flags = torch.backends.cudnn.conv if "conv" in counted[0].label else torch.backends.cuda.matmul  # type: ignore[attr-defined]
    is_allowed = flags.fp32_precision == "tf32" and counted[0].name != "attention"
    return (counted[0], DTYPES["tf32"]) if is_allowed else counted


class Recorder(TorchDispatchMode):
    def __init__(self, values: Values) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.calls: list[OpCall] = []
        self.held_bytes: list[int] = []
        self.phase: str | None = None
        """None while the module is built."""
        self._values, self._memory = values, Allocations()
        self._modules: list[str] = []
        self._made_in: dict[int, Place] = {}
        self._ranges: list[str] = []

    def start(self, held: Any) -> None:
        self.phase = "forward"
        for x in _tensors(tree_leaves(held)):
            self._memory.add(x)

    def enter(self, module: nn.Module, _: Any) -> None:
        self._modules.append(type(module).__name__)

    def leave(self, *_: Any) -> None:
        self._modules.pop()

    def update(self, weights: list[nn.Parameter]) -> None:
        """Fused AdamW."""
        self.phase, elements = "optimizer", Counter[DType]()
        for weight in weights:
            elements[_dtype(weight.dtype)] += weight.numel()
        for dtype, count in elements.items():
            self._add("adamw", (list_update("adamw", count, dtype), dtype), Place())

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, values = kwargs or {}, self._values
        if op.namespace == "profiler":
            is_entering = "enter" in op._schema.name
            self._ranges = [*self._ranges, args[0]] if is_entering else self._ranges[:-1]
        read, device = [*_tensors((args, [*kwargs.values()]))], kwargs.get("device")
        if not any(x.is_meta for x in read) and str(device) != "meta":
            return op(*args, **kwargs)  # the host's own work
        if op.is_view:
            return op(*args, **kwargs)
        result: Any
        if op is aten._local_scalar_dense.default:
            result = values.read(args[0]).item()
        elif op is aten.equal.default:
            result = values.are_known(read) and values.on_the_cpu(op, args, kwargs)
        elif op is aten._to_copy.default and device and device.type == "cpu":
            result = values.read(args[0]).to(kwargs.get("dtype") or args[0].dtype, copy=False)
        else:
            result = self._without_data(op, args, kwargs, read)
        if self.phase:
            self._record(op, args, kwargs, result)
        return result

    def _without_data(self, op: Any, args: Any, kwargs: Any, read: list[Tensor]) -> Any:
        values, shown = self._values, (args, kwargs)
        if any(x.dim() and not x.is_meta for x in read):
            shown = tree_map_only(Tensor, lambda x: x.to("meta") if x.dim() else x, shown)
        try:
            result = laid_out(op, shown[0], op(*shown[0], **shown[1]))
        except (RuntimeError, NotImplementedError):
            if torch.Tag.dynamic_output_shape not in op.tags:
                raise
            try:
                return tree_map_only(Tensor, values.twin, values.on_the_cpu(op, args, kwargs))
            except (RuntimeError, NotImplementedError):
                raise depends_on_data(users_line()) from None
        if written := [*_tensors([result])]:
            values.follow(op, args, kwargs, read, written)
        return result

    def _record(self, op: Any, args: Any, kwargs: Any, result: Any) -> None:
        for x in _tensors([result]):
            if x.is_meta:
                self._memory.add(x)
        if op._schema.name.removeprefix("aten::").startswith(_NO_KERNEL):
            return
        later = op._schema.arguments[len(args) :]
        given = (*args, *(kwargs.get(each.name, each.default_value) for each in later))
        place = self._place()
        for name, arguments in inner_kernels(
            op._schema.name.replace("perfcalc::", "aten::"), given, result
        ):
            shown: Arguments = described(arguments)
            if all(x.numel() for x in _tensors(arguments[:1])) or name == "aten::cat":
                self._add(plain_name(name), _on_tensor_cores(_counted(name, shown)), place)
                self.held_bytes[-1] += workspace_bytes(name, arguments, result)

    def _place(self) -> Place:
        """A backward op belongs to the module and the function whose forward op left it behind."""
        own = Place(users_function(), tuple(self._ranges), tuple(self._modules[-2:]))
        node = torch._C._current_autograd_node()
        if self._modules or not node:
            self._made_in.setdefault(torch._C._autograd._get_sequence_nr() - 1, own)
            return own
        mirrored = self._made_in.get(node._sequence_nr(), own)
        return mirrored._replace(source=own.source or mirrored.source)

    def _add(self, label: str, counted: Counted | None, place: Place) -> None:
        op, dtype = counted or (Uncounted(label), None)
        call = OpCall(op, dtype, phase=self.phase, module=module_label(place.modules), in_step=True)
        self.calls.append(call._replace(source=place.source, ranges=place.ranges))
        self.held_bytes.append(self._memory.held_bytes)
