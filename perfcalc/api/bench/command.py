"""`perfcalc bench`: real kernels on the device present, against peers and the ceiling."""

import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from perfcalc import display, units
from perfcalc.api.bench.run import run_job
from perfcalc.api.common.device_checks import need_torch
from perfcalc.api.common.inputs import Chips, one_chip
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.measure.bench.records import Job
from perfcalc.measure.bench.targets import Word, parse_selections
from perfcalc.measure.timings import TimingMode
from perfcalc.report.report import Report
from perfcalc.units import split_list
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import Workload

_WORST_OPS = 20
_TIMEOUT = units.Dimension(
    "time", "30s or 5min", {"ms": 1e-3, "s": 1, "m": 60, "min": 60, "h": 3600}
)


def bench(
    *op: Word,
    ops: FilePath | None = None,
    reference: FilePath | None = None,
    dtype: str | Iterable[str] | None = None,
    impl: str | Iterable[str] | None = None,
    device: str | None = None,
    chip: Chips = None,
    warm: bool = False,
    sustained: bool = False,
    profile: bool = False,
    backward: bool = False,
    seed: int | str | None = None,
    timeout: units.Quantity | None = None,
    quiet: bool = False,
) -> Report:
    """A row per op, data type and contender. Each is checked before it is timed.

    `op` holds ops, paths of Python files, or marked functions, each followed by its sizes.
    """
    selections = parse_selections(op, reference) if op or ops is None else []
    listed = read_workload((), ops)
    if any(call.in_step for call in listed.calls):
        listed = _worst_ops(listed)
    spec = one_chip(chip) if chip is not None else None
    dtypes, named = names_of(dtype, impl)
    job = Job(selections, listed.calls, dtypes, named, device, Path.cwd())
    job = job._replace(mode=TimingMode(warm, sustained), backward=backward, seed=seed_of(seed))
    job = job._replace(estimates_launches=not (warm or sustained))
    timeout_s = timeout_of(timeout)
    need_torch()
    report = run_job(job, timeout_s, spec, profile, quiet)
    return replace(report, warnings=listed.warnings + report.warnings)


def names_of(*lists: str | Iterable[str] | None) -> list[list[str]]:
    return [[str(name) for name in split_list(each)] for each in lists]


def seed_of(given: int | str | None) -> int:
    """Each run draws other inputs unless it is given a seed, so no luck lasts."""
    if given is None:
        return random.SystemRandom().randrange(10**6)
    return units.parse_count(given, "--seed", minimum=0)


def timeout_of(given: units.Quantity | None) -> float | None:
    return None if given is None else units.parse_quantity(given, _TIMEOUT, "--timeout")


def _worst_ops(profiled: Workload) -> Workload:
    """Returns the ops of a trace that took longest in all, as one would type them."""
    known = [call for call in profiled.calls if not isinstance(call.op, Custom | Collective)][
        :_WORST_OPS
    ]
    if not known:
        raise InputError("--ops: the trace has no op that bench can run; see `perfcalc trace`")
    own_s, all_s = (
        sum(c.calls * (c.time_s or 0) for c in each) for each in (known, profiled.calls)
    )
    note = (
        f"These are the trace's {display.counted(len(known), 'longest op')} that can run alone, "
        f"with {display.percent(own_s / all_s)} of its counted time."
    )
    typed = [call._replace(op=parse_ops(str(call.op))[0]) for call in known]
    return Workload(typed, [*profiled.warnings, note])
