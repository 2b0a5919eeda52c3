"""Estimates ops: which kernel each would run, its model, and the range around it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.hardware.borrowing import Basis, Calibration
from perfcalc.hardware.calibration import LONG_S, Shares
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimators import collectives  # importing one fills ESTIMATORS
from perfcalc.models.predict.general import GENERAL
from perfcalc.models.predict.on_arrays import array_time, has_arrays
from perfcalc.models.predict.walk import ESTIMATORS, Array, Constants, KernelModel, Walk, columns
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.custom import HostCopy
from perfcalc.workloads.workload import OpCall

_PAST_THE_PROBE = 1.06
_SHARED_ERROR = 0.6
"""This share of an op's range is assumed to be left once errors cancel over a step."""
_FIXED_LAUNCHES = 2
"""So many launches of a kernel's time are assumed not to shrink on a faster chip."""
_REAL_OVER_IDEAL = 2
"""A real compiler's code is assumed to take up to this multiple of an ideal schedule's time."""
_SCHEDULE = Basis("ideal schedule", (), is_sustained=True)


class KernelPart(NamedTuple):
    """A kernel's part is its share of an estimate, where an op runs as several kernels."""

    bound_s: float
    walk: Walk
    """The walk is of all the ops that share the kernel, and `place` is this op's index in it."""
    place: int
    basis: Basis

    @property
    def steps_s(self) -> dict[str, float]:
        walked_s = [float(times_s[self.place]) for times_s in self.walk.times_s.values()]
        # An early step is a rough one, and may not overshoot a later one, nor fall below the bound.
        times_s = [max(self.bound_s, min(walked_s[index:])) for index in range(len(walked_s))]
        pairs = zip(self.walk.times_s, pairwise([self.bound_s, *times_s]), strict=True)
        return {cause: after - before for cause, (before, after) in pairs}


class Estimate(NamedTuple):
    kernel: str
    bound_s: float
    limit: str
    estimate_s: float
    low_s: float
    high_s: float
    is_calibrated: bool
    pieces: tuple[KernelPart, ...]
    matrix_s: float = 0
    """The tensor cores are busy for this long."""
    throttling_s: float = 0

    def throttled(self, added_share: float) -> "Estimate":
        """Slows the tensor cores' time, unless the constants rest on times that were throttled."""
        if not self.matrix_s or any(piece.basis.is_sustained for piece in self.pieces):
            return self
        added_s = added_share * self.matrix_s
        estimate_s, low_s, high_s = (
            s + added_s for s in (self.estimate_s, self.low_s, self.high_s)
        )
        return self._replace(
            estimate_s=estimate_s, low_s=low_s, high_s=high_s, throttling_s=added_s
        )

    @property
    def steps_s(self) -> dict[str, float]:
        """Returns what each cost adds to the bound, in order."""
        steps_s: dict[str, float] = defaultdict(float)
        if len(self.pieces) > 1:
            steps_s["separate kernels"] = sum(p.bound_s for p in self.pieces) - self.bound_s
        for piece in self.pieces:
            for cause, step_s in piece.steps_s.items():
                steps_s[cause] += step_s
        return steps_s | {"the power limit": self.throttling_s}

    @property
    def summed_range(self) -> tuple[float, float]:
        """Returns the range as factors. Among many ops, only calibrated errors partly cancel."""
        kept = _SHARED_ERROR if self.is_calibrated else 1
        low, high = (1 + kept * (s / self.estimate_s - 1) for s in (self.low_s, self.high_s))
        return low, high

    @property
    def bases(self) -> list[Basis]:
        return list(dict.fromkeys(piece.basis for piece in self.pieces))

    @property
    def is_general(self) -> bool:
        return "general" in self.kernel

    @property
    def facts(self) -> dict[str, int]:
        (_, walk, place, _), *others = self.pieces
        return {name: int(values[place]) for name, values in walk.facts.items() if not others}


def model_of(op: Op, dtype: DType, chip: Chip | None = None) -> KernelModel:
    """Chooses the op's kernel. Only a collective's kernel depends on the chip."""
    if chip and isinstance(op, Collective):
        return collectives.choose(op, chip)
    estimator = ESTIMATORS.get(op.name)
    return (estimator and estimator(op, dtype)) or GENERAL[op.unit]


def _reachable_s(ops: list[Op], gpu: Gpu) -> Array:
    (flops,), rates = columns(ops, "flops"), gpu.reachable
    moved = np.array([gpu.dram_bytes(op) for op in ops], float)
    return np.asarray(np.maximum(flops / rates.flops_per_s, moved / rates.bytes_per_s))


def walk_of(
    model: KernelModel, ops: list[Op], gpu: Gpu, constants: Mapping[str, float], in_step: bool
) -> Walk:
    """Prices ops that all run one kernel. The walk's last time is the estimate."""
    (flops, moved), reachable = columns(ops, "flops", dtype=gpu.dtype), gpu.reachable
    walk = model.walk(ops, gpu, SimpleNamespace(**constants))
    *_, (last, busy_s) = walk.times_s.items()
    # Borrowed constants must not promise much more than the best matmul that the chip has run.
    best_flops_per_s = min(gpu.peak.flops_per_s, _PAST_THE_PROBE * reachable.flops_per_s)
    busy_s = np.maximum(busy_s, flops / best_flops_per_s)
    final_s = busy_s + gpu.launch_s
    if in_step and not model.is_on_a_link:
        final_s = in_a_step_s(busy_s, moved, gpu, SimpleNamespace(**constants))
    return walk._replace(times_s={**walk.times_s, last: busy_s, "launch": final_s})


def in_a_step_s(busy_s: Array, moved: Array, gpu: Gpu, c: Constants) -> Array:
    """A kernel in a step has no gap before it, and finds part of its inputs in the L2."""
    warm = 1 / (1 + (moved / (c.warm_l2_share * max(1, gpu.l2_bytes))) ** 2)
    # A changed chip keeps its parent's rate here, or faster memory would seem to cool the L2.
    fitted_on = replace(gpu, chip=gpu.chip.base) if gpu.chip.base else gpu
    memory_share = np.minimum(1, moved / fitted_on.reachable.bytes_per_s / busy_s)
    step_s = busy_s * c.step_share / (1 + c.warm_gain * warm * memory_share**2)
    return np.asarray(step_s + c.start_launches * gpu.launch_s)


def by_kernel(
    calls: Sequence[OpCall], chip: Chip, shares: Shares
) -> dict[tuple[KernelModel, Gpu, bool], list[int]]:
    """Groups the indexes of the calls by the kernel that they run."""
    places, gpu_for = defaultdict(list), cache(partial(Gpu, chip, shares=shares))
    for place, call in enumerate(calls):
        gpu = gpu_for(call.dtype or chip.dtype(), call.op.unit)
        places[model_of(call.op, gpu.dtype, chip), gpu, call.in_step].append(place)
    return places


def estimate(calls: Sequence[OpCall], chip: Chip, calibration: Calibration) -> list[Estimate]:
    """Estimates one call of each op, alone and from cold caches unless it is `in_step`."""
    split = [call.op.parts for call in calls]
    kernels = [
        call._replace(op=op) for call, parts in zip(calls, split, strict=True) for op in parts
    ]
    found = iter(_estimate_kernels(kernels, chip, calibration))
    return [
        next(found) if len(parts) == 1 else _in_turn(call, chip, [next(found) for _ in parts])
        for call, parts in zip(calls, split, strict=True)
    ]


def _in_turn(call: OpCall, chip: Chip, parts: list[Estimate]) -> Estimate:
    gpu, flops = Gpu(chip, call.dtype or chip.dtype(), call.op.unit), call.op.flops
    roof, moved = gpu.roof(), gpu.dram_bytes(call.op)
    bound_s = min(roof.bound_s(flops, moved), sum(part.bound_s for part in parts))
    return Estimate(
        " + ".join(part.kernel for part in parts),
        bound_s,
        roof.limit(flops / moved),
        sum(part.estimate_s for part in parts),
        sum(part.low_s for part in parts),
        sum(part.high_s for part in parts),
        all(part.is_calibrated for part in parts),
        tuple(piece for part in parts for piece in part.pieces),
        sum(part.matrix_s for part in parts),
    )


def _like_the_reference(
    model: KernelModel, ops: list[Op], gpu: Gpu, calibration: Calibration, in_step: bool
) -> Walk:
    """A chip with no SMs is taken to be as far from its limits as the reference card is.

    Most kernels are far from it, so the limit alone would let such a chip win by being unknown.
    """
    chip = calibration.reference
    lender = Gpu(chip, chip.nearest_dtype(gpu.dtype), gpu.unit)
    constants = replace(calibration, chip=chip).in_use(model.name, gpu.unit)
    lent_s = walk_of(model, ops, lender, constants, in_step).times_s["launch"]
    own_s, lenders_s = _reachable_s(ops, gpu), _reachable_s(ops, lender)
    fixed_s = np.minimum(lent_s, _FIXED_LAUNCHES * lender.launch_s)
    final_s = fixed_s + np.maximum(1, (lent_s - fixed_s) / lenders_s) * own_s
    return Walk({"reachable rates": own_s, "feeding the SMs": final_s - fixed_s, "launch": final_s})


def _on_arrays(op: Op, gpu: Gpu, in_step: bool, lent_s: float) -> Estimate:
    """The range reaches `lent_s`, so that a chip never wins only because its model is ideal."""
    least_bytes, times_s = array_time(op, gpu, in_step)
    roof = gpu.roof()
    bound_s = roof.bound_s(op.flops, least_bytes)
    # A compiler fuses the ops of a step, but an op on its own takes at least a launch.
    shortest_s = 1 / gpu.peak.flops_per_s if in_step else gpu.launch_s
    times_s["launch"] = estimate_s = max(bound_s, *times_s.values(), shortest_s)
    bound_s = bound_s or estimate_s
    walk = Walk({cause: np.array([time_s]) for cause, time_s in times_s.items()})
    return Estimate(
        "vector" if gpu.peak.unit == "vector" else "systolic",
        bound_s,
        roof.limit(op.flops / max(1, least_bytes)),
        estimate_s,
        bound_s,
        max(_REAL_OVER_IDEAL * estimate_s, lent_s),
        False,
        (KernelPart(bound_s, walk, 0, _SCHEDULE),),
    )


def _estimate_kernels(calls: list[OpCall], chip: Chip, calibration: Calibration) -> list[Estimate]:
    found: list[Any] = [None] * len(calls)
    for (model, gpu, in_step), places in by_kernel(calls, chip, calibration.shares).items():
        ops, kernel = [calls[place].op for place in places], model.name
        is_crude = gpu.sm is None and not model.is_on_a_link
        if is_crude:
            walk = _like_the_reference(model, ops, gpu, calibration, in_step)
        else:
            walk = walk_of(model, ops, gpu, calibration.in_use(kernel, gpu.unit), in_step)
        if is_crude and has_arrays(chip) and not isinstance(ops[0], HostCopy):
            for place, op, lent_s in zip(places, ops, walk.times_s["launch"].tolist(), strict=True):
                found[place] = _on_arrays(op, gpu, in_step, lent_s)
            continue
        fitted_dtype = gpu.dtype.name if model.is_usual else None
        short, long = calibration.spreads(kernel, fitted_dtype, has_model=bool(gpu.sm))
        basis = calibration.basis(kernel)
        for index, (op, time_s) in enumerate(
            zip(ops, walk.times_s["launch"].tolist(), strict=True)
        ):
            flops, moved, roof = op.flops, gpu.dram_bytes(op), gpu.roof_of(op)
            bound_s, limit = roof.bound_s(flops, moved), roof.limit(flops / moved)
            estimate_s = max(time_s, bound_s)
            spread = long if estimate_s >= LONG_S else short
            low_s, high_s = max(bound_s, spread.low * estimate_s), spread.high * estimate_s
            if is_crude:  # it may be spared all that slows the reference
                low_s = min(low_s, max(bound_s, walk.times_s["reachable rates"][index]))
            found[places[index]] = Estimate(
                kernel,
                bound_s,
                limit,
                estimate_s,
                low_s,
                high_s,
                spread.is_calibrated,
                (KernelPart(bound_s, walk, index, basis),),
                flops / gpu.reachable.flops_per_s * (op.unit == "matrix"),
            )
    return found
