"""The time of any op on a chip with systolic arrays, as an ideal compiler would schedule it.

Products run weight-stationary on the arrays, as in `systolic`. All else runs on the vector unit.
"""

import math
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimators.quantized import _loads
from perfcalc.models.systolic.machine import Machine
from perfcalc.models.systolic.memory import Operands, memory_use, stall_cycles
from perfcalc.models.systolic.schedule import Array, ArrayOp, Schedule
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.custom import Streaming
from perfcalc.workloads.ops.matmul import Bmm, Matmul
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.ops.rows import Gelu, RowWise, Silu, Softmax, SwiGlu

_EXPONENTIAL_OPS = (Softmax, Gelu, Silu, SwiGlu)
_READS_STATE = ("optimizer", "foreach", "embedding", "embedding_backward", "scatter", "scatter_add")
"""These patterns work on weights or tables, which no earlier op has left in the buffer."""


class ArrayTime(NamedTuple):
    least_bytes: float
    """No schedule moves less than this to and from DRAM."""
    times_s: dict[str, float]
    """This is the time once each further cost is counted, in order. The last is the estimate."""


def has_arrays(chip: Chip) -> bool:
    return "matrix.array" in chip.figures and any(peak.unit == "matrix" for peak in chip.peaks)


def array_time(op: Op, gpu: Gpu, in_step: bool) -> ArrayTime:
    """Inside a step, activations that fit the buffer stay there. Alone, an op starts cold."""
    chip, dtype = gpu.chip, gpu.dtype
    is_warm = (in_step and not op.is_backward) or chip.get("memory.holds") == "weights"
    least_bytes = op.bytes_moved(dtype)
    if is_warm and (passed := _passed_bytes(op, dtype)) <= chip.get("on_chip.buffer", math.inf):
        least_bytes -= passed
    least_bytes = min(least_bytes, gpu.dram_bytes(op))
    if op.unit == "matrix" and chip.peak_on("matrix", dtype):
        machine = Machine(chip, [Array(*chip.need("matrix.array"))], ["ws"], False, dtype)
        if isinstance(op, Attention):
            return ArrayTime(least_bytes, _attention_s(op, machine, least_bytes))
        if found := _as_product(op, dtype):
            return ArrayTime(least_bytes, _product_s(*found, machine, not is_warm))
    is_product = op.unit == "matrix"
    compute_s = op.flops / gpu.peak.flops_per_s if is_product else _vector_s(op, chip, dtype)
    memory_s = gpu.roof().memory_s(least_bytes)
    return ArrayTime(least_bytes, {"the vector unit": max(compute_s, memory_s)})


def _passed_bytes(op: Op, dtype: DType) -> int:
    """Returns the bytes that an op takes from the one before it, and hands to the one after it."""
    if isinstance(op, Streaming):
        return 0 if op.pattern in _READS_STATE else op.bytes
    if isinstance(op, RowWise):
        return sum(x.bytes for x in op.tensors(dtype) if x.name not in op.parameters)
    names = "qkvy" if isinstance(op, Attention) and op.q_len == op.kv_len else "qxy"
    return sum(x.bytes for x in op.tensors(dtype) if x.name in tuple(names))


def _vector_s(op: Op, chip: Chip, dtype: DType) -> float:
    """A scalar engine takes the exponentials, beside the vector unit."""
    flops_per_s = chip.peak(dtype, "vector").flops_per_s
    if isinstance(op, _EXPONENTIAL_OPS) and (exp_per_s := chip.scalar_exp_per_s):
        return max((op.flops - op.elements) / flops_per_s, op.elements / exp_per_s)
    return op.flops / flops_per_s


def _as_product(op: Op, dtype: DType) -> tuple[ArrayOp, Operands | None] | None:
    """Returns the product that the arrays run, and its operands if they are not the product's."""
    if isinstance(op, Conv2d) and op.backward:
        (product,), (saved, gradient, result) = op.products, op.tensors(dtype)
        assert isinstance(product, Matmul)
        return product, Operands(gradient.bytes, saved.bytes, result.bytes)
    if isinstance(op, ArrayOp):
        return op, None
    if not isinstance(op, QuantizedLinear | Moe):
        return None
    x, w, y = (each.bytes for each in op.tensors(dtype))
    if isinstance(op, QuantizedLinear):
        return Matmul(op.m, op.n, op.k), Operands(x, w, y)
    read = max(op.fewest_read, round(op.experts * _loads(op)[0] / op.ep))
    columns = op.expert_elements // op.width
    product = Bmm(math.ceil(op.rows / read), columns, op.width, batch=read)
    return product, Operands(x, w * read // op.fewest_read, y)


def _product_s(
    op: ArrayOp, operands: Operands | None, machine: Machine, is_cold: bool
) -> dict[str, float]:
    dtype, schedule = machine.dtype, Schedule(machine.shapes[0], op, "ws", machine.arrays)
    cycles_per_s, bytes_per_cycle = machine.speed(dtype)
    assert cycles_per_s and bytes_per_cycle
    use = memory_use(schedule, dtype, machine.memories(dtype), operands, is_cold=is_cold)
    padded = schedule.tiles * schedule.gemm.m / machine.arrays
    cycles = {"padding": padded, "filling the array": schedule.cycles}
    cycles["waiting for DRAM"] = schedule.cycles + stall_cycles(schedule, use, bytes_per_cycle)
    return {cause: count / cycles_per_s for cause, count in cycles.items()}


def _attention_s(op: Attention, machine: Machine, least_bytes: float) -> dict[str, float]:
    """The scores never leave the chip, and the softmax overlaps the products."""
    chip, dtype, groups = machine.chip, machine.dtype, op.batch * op.kv_heads
    queries = op.q_len * op.heads // op.kv_heads
    keys = math.ceil(op.scores / (groups * queries))  # a query sees so many, on average
    products = (Bmm(queries, keys, op.head_dim), Bmm(queries, op.head_dim, keys))
    schedules = [
        Schedule(machine.shapes[0], Bmm(*each.gemm, batch=groups), "ws", machine.arrays)
        for each in products
    ]
    cycles_per_s = machine.speed(dtype).cycles_per_s
    assert cycles_per_s
    arrays_s = sum(each.cycles for each in schedules) * op.flops / op.forward_flops / cycles_per_s
    softmaxes = [Softmax(n=op.scores), *[Softmax(n=op.scores, backward=True)] * op.backward]
    busy_s = max(arrays_s, sum(_vector_s(each, chip, dtype) for each in softmaxes))
    # A head's keys and values are read again for each piece of its queries, unless they fit.
    room = chip.get("on_chip.buffer", math.inf)
    query_bytes, key_bytes = (dtype.bytes_of(2 * n * op.head_dim) for n in (queries, keys))
    again = max(1, math.ceil(query_bytes / room)) - 1 if key_bytes > room else 0
    memory_s = (least_bytes + again * groups * key_bytes) / chip.need("memory.bandwidth")
    return {
        "filling the array": arrays_s,
        "the vector unit": busy_s,
        "waiting for DRAM": max(busy_s, memory_s),
    }
