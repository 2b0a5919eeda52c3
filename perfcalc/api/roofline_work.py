"""The work that `roofline` sets under a roof."""

from collections.abc import Sequence
from typing import NamedTuple

from perfcalc import display, units
from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.hardware.chip import Chip, Peak
from perfcalc.models.roofline import Roof
from perfcalc.workloads.layers import Layer
from perfcalc.workloads.ops import Op
from perfcalc.workloads.parse import parse_ops
from perfcalc.workloads.tpu_paper import applications

_TYPICAL_OPS = "gelu n=2^28 softmax m=8192 n=4096 matmul m=1,4096 n=4096 k=4096"
_PAPER_CHIP = "tpuv1"


class Work(NamedTuple):
    name: str
    dtype: DType
    flops_per_byte: float
    flops: float | None = None
    bytes: float | None = None
    op: Op | None = None
    measured_flops_per_s: float | None = None

    @property
    def unit(self) -> str:
        return self.op.unit if self.op else "matrix"


class Placed(NamedTuple):
    """Work under the roof of the unit that does it, fed from one level of memory."""

    chip: Chip
    level: str
    work: Work
    peak: Peak
    roof: Roof

    @property
    def bound_flops_per_s(self) -> float:
        return self.roof.bound_flops_per_s(self.work.flops_per_byte)

    @property
    def limit(self) -> str:
        return self.roof.limit(self.work.flops_per_byte)

    @property
    def bound_s(self) -> float | None:
        work = self.work
        return self.roof.bound_s(work.flops or 0, work.bytes) if work.bytes else None


class Total(NamedTuple):
    """A list of ops on one chip and level."""

    label: str
    bound_s: float
    average_bound_s: float
    """If arithmetic and traffic could overlap across the whole list."""


def op_work(op: Op, dtype: DType, name: str | None = None) -> Work:
    flops, moved = op.flops, op.bytes_moved(dtype)
    return Work(name or str(op), dtype, flops / moved, flops, moved, op)


def given_work(
    layers: Sequence[Layer], intensity: object, flops: object, moved: object, dtype: DType
) -> list[Work]:
    work = [op_work(layer.op, layer.dtype or dtype, layer.name) for layer in layers]
    for text in units.split_list(intensity):
        value = units.parse_quantity(text, units.INTENSITY, "--intensity")
        work.append(Work(display.in_ops(display.intensity(value), dtype.name), dtype, value))
    if (flops is None) != (moved is None):
        raise InputError("--flops and --bytes go together, like --flops 1.4e11 --bytes 96MiB")
    if flops is not None:
        count = units.parse_quantity(flops, units.FLOPS, "--flops")
        size = units.parse_quantity(moved, units.BYTES, "--bytes")
        name = f"{display.in_ops(display.flops(count), dtype.name)}, {display.size(size)}"
        work.append(Work(name, dtype, count / size, count, size))
    return work


def typical_work(chip: Chip, dtype: DType, all_chips: Sequence[Chip]) -> list[Work]:
    """The paper's applications for a lone TPU v1; otherwise ops that every chip can share."""
    if len(all_chips) > 1 or chip.name != _PAPER_CHIP:
        return [op_work(op, dtype) for op in parse_ops(_TYPICAL_OPS)]
    # The measurements belong to the chip as it was built, and not to a what-if.
    as_built = not any((figure.source or "").startswith("--") for figure in chip.figures.values())
    return [
        Work(app.name, dtype, app.flops_per_byte)._replace(
            measured_flops_per_s=app.measured_flops_per_s if as_built else None
        )
        for app in applications()
    ]
