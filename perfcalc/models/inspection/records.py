"""A launch, the GPU that it is compiled for, and what the compiler made of it."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from perfcalc.models.occupancy import Occupancy, Sm

SLOT_BITS = 48
"""Each buffer gets made-up addresses in a slot of its own, which the top bits name."""
_TENSOR_MEMORY_COLUMNS, _LONGEST_SIDE = 512, 65_535


class CannotFollowError(Exception):
    """A kernel does something that cannot be followed with no data. The message says what."""


class CompileTarget(NamedTuple):
    """What compiling and following a kernel need to know of a chip."""

    name: str
    architecture: int | str
    """NVIDIA's compute capability as a number, such as 90, or AMD's name, such as gfx942."""
    sm: Sm
    sms: int
    l2_bytes: int
    memory_bytes: int
    macs_per_clock: Mapping[str, float]
    """The multiply-adds of one SM's tensor cores, by data type."""

    @property
    def is_nvidia(self) -> bool:
        return isinstance(self.architecture, int)


class KernelLine(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{PurePath(self.file).name}:{self.line}"


class Buffer(NamedTuple):
    """The memory behind a tensor."""

    address: int
    size_bytes: int
    contents: Any = None
    """A numpy array of its bytes, if it holds integers whose values are known."""


class TensorMap(NamedTuple):
    """A tensor descriptor, through which the TMA copies tiles. Strides count elements."""

    address: Any
    shape: tuple[Any, ...]
    strides: tuple[Any, ...]


class LaunchArguments(NamedTuple):
    grid: tuple[int, ...]
    values: tuple[float | TensorMap, ...]
    """The arguments that are not compiled in. A pointer is its made-up address."""
    buffers: Mapping[int, Buffer]
    """The buffers of the whole call, by slot."""

    def misfit(self, target: CompileTarget) -> str | None:
        if target.is_nvidia and max(self.grid[1:]) > _LONGEST_SIDE:
            return f"its grid is {self.grid}, and only its first side may pass {_LONGEST_SIDE:,}"
        return None


class Binary(NamedTuple):
    """A compiled kernel's resources, and the texts that it is followed in."""

    threads: int
    registers: int
    spilled_bytes: int
    smem_bytes: int
    tensor_memory_columns: int = 0
    ttgir: str = ""
    ptx: str = ""
    sass: str = ""
    most_threads: int | None = None
    """The limit that its `__launch_bounds__` sets."""

    def occupancy(self, sm: Sm) -> Occupancy:
        return Occupancy(sm, self.threads, self.registers, self.smem_bytes)

    def blocks_per_sm(self, sm: Sm) -> int:
        blocks, columns = self.occupancy(sm).blocks, self.tensor_memory_columns
        if self.threads > (self.most_threads or self.threads):
            return 0
        return min(blocks, _TENSOR_MEMORY_COLUMNS // columns) if columns else blocks

    def misfit(self, sm: Sm) -> str | None:
        """Says why the kernel cannot be launched, if it cannot."""
        if self.blocks_per_sm(sm):
            return None
        needs = (
            (self.smem_bytes, sm.smem_per_block, "bytes of shared memory"),
            (self.threads, self.most_threads or sm.max_threads_per_block, "threads"),
            (self.tensor_memory_columns, _TENSOR_MEMORY_COLUMNS, "columns of tensor memory"),
        )
        registers = (self.threads * self.registers, sm.registers, "registers")
        needed, most, what = next((need for need in needs if need[0] > need[1]), registers)
        return f"it needs {needed:,} {what}, and a block may have {most:,}"
