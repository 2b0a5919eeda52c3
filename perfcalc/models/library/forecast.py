"""From ops to estimates: which kernel each would run, its model, and the range around it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.hardware.calibration import KERNELS, LONG_S, Calibration
from perfcalc.hardware.chip import Chip
from perfcalc.models.chip_rates import memory_roof
from perfcalc.models.library import attention, matmul, rows
from perfcalc.models.library.machine import Array, Machine, Walk, columns, machine_of
from perfcalc.models.roofline import Roof
from perfcalc.workloads.ops import Attention, Matmul, Op, Softmax

PREDICTED_OPS = ("matmul", "gelu", "add", "softmax", "layernorm", "rmsnorm", "attention")
_PAST_THE_PROBE = 1.06
_MATMULS = {"bf16": "matmul", "fp16": "matmul", "fp32": "matmul_fp32"}
_MODELS: dict[str, Callable[..., Walk]] = {
    **{name: matmul.walk for name in KERNELS if name.startswith("matmul")},
    **{name: partial(rows.reducing, name) for name in KERNELS if name.startswith("softmax")},
    **{name: partial(rows.reducing, name) for name in ("layernorm", "rmsnorm")},
    "gelu": rows.elementwise,
    "add": rows.elementwise,
    "attention_prefill": attention.prefill,
    "attention_decode": attention.decode,
}

Work = tuple[Op, DType]


class Forecast(NamedTuple):
    kernel: str
    bound_s: float
    limit: str
    estimate_s: float
    low_s: float
    high_s: float
    is_calibrated: bool
    walk: Walk
    """Of all the ops that share its kernel; `place` is this one's."""
    place: int

    @property
    def steps_s(self) -> dict[str, float]:
        """What each cost adds to the bound, in order."""
        walked_s = [float(times_s[self.place]) for times_s in self.walk.times_s.values()]
        # An early step is a rough one, and may not overshoot a later one, nor fall below the bound.
        times_s = [max(self.bound_s, min(walked_s[index:])) for index in range(len(walked_s))]
        pairs = zip(self.walk.times_s, pairwise([self.bound_s, *times_s]), strict=True)
        return {cause: after - before for cause, (before, after) in pairs}

    @property
    def facts(self) -> dict[str, int]:
        return {name: int(values[self.place]) for name, values in self.walk.facts.items()}


def kernel_of(op: Op, dtype: DType) -> str:
    if isinstance(op, Matmul):
        if not matmul.is_aligned(op, dtype) and dtype.bits <= 16:
            return "matmul_unaligned"
        return _MATMULS.get(dtype.name, "matmul_fp8" if dtype.bits < 16 else "matmul_tf32")
    if isinstance(op, Attention):
        return "attention_decode" if attention.is_decode(op) else "attention_prefill"
    return rows.softmax_kernel(op) if isinstance(op, Softmax) else op.name


def walk_of(
    kernel: str, ops: list[Any], machine: Machine, constants: Mapping[str, float], **options: float
) -> Walk:
    """The ops all run `kernel`. Its last time is the estimate."""
    (flops,) = columns(ops, "flops")
    if machine.sm is None:
        weight_bytes = options.get("weight_bytes", 0)
        moved = np.array([_moved_bytes(op, machine.dtype, weight_bytes) for op in ops])
        busy_s = np.maximum(flops / machine.matmul_flops_per_s, moved / machine.copy_bytes_per_s)
        walk = Walk({"reachable rates": busy_s})
    else:
        walk = _MODELS[kernel](ops, machine, SimpleNamespace(**constants), **options)
    *_, (last, busy_s) = walk.times_s.items()
    # Borrowed constants must not promise much more than the best matmul that the chip has run.
    best_flops_per_s = min(machine.peak_flops_per_s, _PAST_THE_PROBE * machine.matmul_flops_per_s)
    busy_s = np.maximum(busy_s, flops / best_flops_per_s)
    return walk._replace(
        times_s={**walk.times_s, last: busy_s, "launch": busy_s + machine.launch_s}
    )


def by_kernel(works: Sequence[Work]) -> dict[tuple[str, DType], list[int]]:
    places = defaultdict(list)
    for place, (op, dtype) in enumerate(works):
        places[kernel_of(op, dtype), dtype].append(place)
    return places


def forecast(
    works: Sequence[Work], chip: Chip, calibration: Calibration, weight_bytes: float = 0
) -> list[Forecast]:
    """`weight_bytes` is the size of an element of every matmul's `w`, if it is quantized."""
    found: list[Any] = [None] * len(works)
    for (kernel, dtype), places in by_kernel(works).items():
        ops = [works[place][0] for place in places]
        unit, is_quantized = ops[0].unit, weight_bytes and isinstance(ops[0], Matmul)
        options = {"weight_bytes": weight_bytes} if is_quantized else {}
        machine = machine_of(chip, dtype, unit)
        walk = walk_of(kernel, ops, machine, calibration.constants(kernel), **options)
        roof = memory_roof(chip, chip.peak(dtype, unit), None)
        spreads = {
            is_usual: calibration.spreads(
                kernel, dtype.name if is_usual else None, has_model=bool(machine.sm)
            )
            for is_usual in (True, False)
        }
        estimates_s: Array = walk.times_s["launch"]
        for index, (op, estimate_s) in enumerate(zip(ops, estimates_s.tolist(), strict=True)):
            bound_s, limit = _bound(op, dtype, roof, weight_bytes)
            estimate_s = max(estimate_s, bound_s)
            short, long = spreads[not isinstance(op, Attention) or attention.is_usual(op)]
            spread = long if estimate_s >= LONG_S else short
            low_s, high_s = max(bound_s, spread.low * estimate_s), spread.high * estimate_s
            found[places[index]] = Forecast(
                kernel, bound_s, limit, estimate_s, low_s, high_s, spread.is_calibrated, walk, index
            )
    return found


def _moved_bytes(op: Op, dtype: DType, weight_bytes: float) -> float:
    if weight_bytes and isinstance(op, Matmul):
        return op.bytes_moved(dtype) + op.n * op.k * (weight_bytes - dtype.size_bytes)
    return op.bytes_moved(dtype)


def _bound(op: Op, dtype: DType, roof: Roof, weight_bytes: float) -> tuple[float, str]:
    flops, moved = op.flops, _moved_bytes(op, dtype, weight_bytes)
    return roof.bound_s(flops, moved), roof.limit(flops / moved)
