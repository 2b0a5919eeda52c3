"""Catches a Triton launch, specialized as Triton would specialize it for a GPU."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import torch
import triton
from torch.utils._pytree import tree_map_only
from triton.compiler import make_backend

from perfcalc.measure.inspecting.absent import AddressBook, absent_driver
from perfcalc.models.inspection.records import (
    SLOT_BITS,
    Buffer,
    CompileTarget,
    KernelLine,
    LaunchArguments,
    TensorMap,
)

_MOST_INDEX_BYTES = 2**26


class CaughtLaunch(NamedTuple):
    kernel: Any
    source: Any
    """What Triton compiles: the kernel with its types, constants and alignments."""
    options: Any
    arguments: LaunchArguments
    config: str | None = None
    """An autotuner's config, by its own arguments."""

    @property
    def name(self) -> str:
        return str(self.kernel.fn.__name__)

    @property
    def binary_key(self) -> tuple[str, str]:
        """Launches that share this key share their compiled code."""
        return self.source.hash(), self.options.hash()

    @property
    def identity(self) -> tuple[object, ...]:
        """Launches that share this differ only in their floating-point arguments."""
        numbers = tuple(x for x in self.arguments.values if not isinstance(x, float))
        return self.binary_key, self.config, self.arguments.grid, numbers

    @property
    def definition(self) -> KernelLine:
        lines, number = inspect.getsourcelines(self.kernel.fn)
        number += next(i for i, line in enumerate(lines) if line.lstrip().startswith("def "))
        return KernelLine(self.kernel.fn.__code__.co_filename, number)


class Catcher:
    """`value_of` returns a tensor's values on the CPU, or None where they are not known."""

    def __init__(
        self,
        target: CompileTarget,
        addresses: AddressBook,
        value_of: Callable[[torch.Tensor], torch.Tensor | None] = lambda _: None,
    ) -> None:
        self._target, self._addresses, self._value_of = target, addresses, value_of
        self._contents: dict[int, Any] = {}

    def catch(self, kernel: Any, args: Any, kwargs: Mapping[str, Any], grid: Any) -> CaughtLaunch:
        if not grid:  # a warm-up may name only the types of its tensors
            args, kwargs = tree_map_only(
                triton.runtime.jit.MockTensor,
                lambda x: torch.empty(1, dtype=x.dtype),
                (args, kwargs),
            )
        kwargs = {"debug": kernel.debug or triton.knobs.runtime.debug, **kwargs}
        with absent_driver(self._target):
            *_, backend, bind = kernel.create_binder()
        bound, kinds, _ = bind(*args, **kwargs)
        options, signature, constants, hints = kernel._pack_args(backend, kwargs, bound, kinds, {})
        source = kernel.ASTSource(kernel, signature, constants, hints)
        sides = grid(bound) if callable(grid) else grid or ()
        arguments = self._arguments(source, tuple(bound.values()), sides)
        return CaughtLaunch(kernel, source, options, arguments)

    def catch_compiled(self, made: Any, args: tuple[Any, ...], grid: Any) -> CaughtLaunch:
        """A compiled kernel stays as it was specialized, whatever it is launched with."""
        if len(args) != (count := len(made.src.signature)):
            raise TypeError(
                f"the compiled {made.name} takes all its {count} arguments, "
                f"constants included, and was given {len(args)}"
            )
        saved = {k: tuple(x) if type(x) is list else x for k, x in made.metadata._asdict().items()}
        options = make_backend(made.metadata.target).parse_options(saved)
        return CaughtLaunch(made.src.fn, made.src, options, self._arguments(made.src, args, grid))

    def _arguments(self, source: Any, args: tuple[Any, ...], grid: Any) -> LaunchArguments:
        self._contents = {}
        values = tuple(self._flattened(tuple(source.signature.values()), args))
        buffers = {
            slot: Buffer(self._addresses.start_of(each), each.nbytes(), self._contents.get(slot))
            for each, slot in self._addresses.slots.items()
        }
        return LaunchArguments((*map(int, grid), 1, 1, 1)[:3], values, buffers)

    def _flattened(self, kind: Any, value: Any) -> Iterator[float | TensorMap]:
        if isinstance(kind, tuple):
            for pair in zip(kind, value, strict=True):
                yield from self._flattened(*pair)
        elif kind.startswith("tensordesc"):
            yield TensorMap(self._pointer(value.base), tuple(value.shape), tuple(value.strides))
        elif kind != "constexpr":
            yield self._pointer(value) if kind.startswith("*") else value

    def _pointer(self, given: Any) -> int:
        if isinstance(given, int):  # a compiled kernel also takes a `data_ptr()`
            return given
        x = given if isinstance(given, torch.Tensor) else given.base  # from triton.reinterpret
        address, size_bytes = self._addresses.address_of(x), x.untyped_storage().nbytes()
        may_index = not x.is_floating_point() and size_bytes <= _MOST_INDEX_BYTES
        if may_index and x.numel():
            whole = x.as_strided((size_bytes // x.element_size(),), (1,), 0)
            if (known := self._value_of(whole)) is not None:
                self._contents[address >> SLOT_BITS] = known.view(torch.uint8).numpy().copy()
        return address
