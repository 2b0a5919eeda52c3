"""`perfcalc warp`: what a stride costs in sectors and bank conflicts, and what a branch costs."""

from collections.abc import Iterable

from perfcalc import display, units
from perfcalc.api.common.inputs import Chips, gpu, or_present
from perfcalc.api.warp import pictures
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError
from perfcalc.models import warp as model
from perfcalc.models.warp import StridedAccess
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View

Counts = int | str | Iterable[int | str] | None

_USUAL_STRIDES = (1, 2, 8, 32, 33)
_LONGEST_STRIDE, _MOST_ROWS, _MOST_DRAWN = 2**32, 1024, 8
_OF_A_STRIDE = ("stride", "sectors", "efficiency", "dram_slowdown", "bank_ways")


def warp(
    *,
    chip: Chips = None,
    dtype: str = "fp32",
    stride: Counts = None,
    paths: Counts = None,
    measure: bool = False,
) -> Report:
    """Returns a row for each `stride` between lanes, in elements, and each count of `paths`."""
    named = or_present(chip, measure)
    spec = gpu(named, "warp") if units.split_list(named) else None
    lanes = int(spec.need("sm.warp_size")) if spec else model.WARP_LANES
    kind = parse_dtype(dtype, "--dtype")
    if kind.bits < 8:
        raise InputError(f"--dtype: a lane loads whole bytes, and not one {kind.name}; try int8")
    if measure and kind.bits != 32:
        raise InputError("--measure: its kernels load 4 bytes a lane; drop --dtype")
    counts = units.parse_counts(paths, "--paths", lanes)
    strides = _strides(_USUAL_STRIDES if stride is None and not counts else stride)
    accesses = [StridedAccess(each, kind.bytes_of(1), lanes) for each in strides]
    rows = [*map(_stride_row, accesses), *map(_paths_row, counts)]
    if not rows:
        raise InputError("--stride: give one or more, like 1,2,32")
    drawing = [line for each in accesses[:_MOST_DRAWN] for line in pictures.of_stride(each)]
    drawing += [line for each in counts[:_MOST_DRAWN] for line in pictures.of_paths(each, lanes)]
    warnings = []
    if spec and accesses and not spec.get("compute_capability"):
        warnings.append(f"The sectors and banks are NVIDIA's, and those of {spec.name} may differ.")
    subject = f"{spec.title}: a" if spec else "A"
    report = Report(
        "warp",
        {"chip": spec.name if spec else None, "dtype": kind.name, "threads": lanes},
        list(rows),
        _verdict(accesses, counts),
        View(
            f"{subject} warp of {lanes} lanes" + f", each loading one {kind.name}" * bool(accesses),
            columns=(*_OF_A_STRIDE, "paths", "active_share", "slowdown"),
            chart=pictures.stride_chart(accesses) if accesses else _paths_chart(counts),
            drawing=[pictures.KEY, *drawing],
        ),
        warnings=warnings,
        explanation=[
            *map(_working, accesses),
            *(f"{n} paths: 1 / {n} of the lanes" for n in counts),
        ],
    )
    if measure and spec:
        from perfcalc.api.warp.measured import with_measurements

        return with_measurements(report, spec)
    return report


def _strides(given: object) -> list[int]:
    strides: list[int] = []
    for item in units.split_list(given):
        ends = str(item).replace("..", "-").split("-", 1) if str(item)[:1] != "-" else [item]
        first, *rest = (
            units.parse_count(end, "--stride", minimum=0, maximum=_LONGEST_STRIDE) for end in ends
        )
        span = range(first, (rest or [first])[0] + 1)
        if not 0 < len(span) <= _MOST_ROWS - len(strides):
            raise InputError(f"--stride: give 1 to {_MOST_ROWS:,} strides, like 1,2,32 or 1-8")
        strides += span
    return list(dict.fromkeys(strides))


def _stride_row(access: StridedAccess) -> Row:
    return {key: getattr(access, key) for key in _OF_A_STRIDE}


def _paths_row(paths: int) -> Row:
    return {"paths": paths, "active_share": model.active_share(paths), "slowdown": paths}


def _paths_chart(counts: list[int]) -> Chart:
    shares = [(paths, 100 * model.active_share(paths)) for paths in counts]
    return Chart("paths", "active lanes, %", [Series("one warp", shares)], log_x=True)


def _working(access: StridedAccess) -> str:
    return (
        f"stride {access.stride:,}: {access.useful_bytes} B wanted / ({access.sectors} sectors × "
        f"{model.SECTOR_BYTES} B) = {display.percent(access.efficiency)}; the busiest of "
        f"{model.BANKS} banks has {display.counted(access.bank_ways, 'word')} to give"
    )


def _verdict(accesses: list[StridedAccess], counts: list[int]) -> str:
    clauses = []
    if spread := [each for each in accesses if each.stride > 1]:
        worst = max(spread, key=lambda each: (each.bank_ways, each.sectors))
        text = (
            f"a stride of {worst.stride:,} uses {display.percent(worst.efficiency)} of each sector "
            "from global memory, which only neighbouring lanes on neighbouring elements would mend"
        )
        if worst.bank_ways > 1:
            text += (
                f"; in shared memory it takes {worst.bank_ways} turns, and padding it to "
                f"{_padded(worst):,} takes one"
            )
        clauses.append(text)
    elif accesses:
        clauses.append("the lanes share their sectors and meet no bank conflict")
    if counts and counts[-1] > 1:
        share = display.percent(model.active_share(counts[-1]))
        clauses.append(
            f"{counts[-1]} paths run in turn with {share} of the lanes active, unless each warp's "
            "lanes are sorted onto one path"
        )
    elif counts:
        clauses.append("with one path, every lane is active")
    return " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in clauses)


def _padded(access: StridedAccess) -> int:
    """An odd number of words is free of conflicts, so the search is short."""
    strides = range(access.stride + 1, access.stride + 2 * model.BANK_BYTES + 1)
    return next(s for s in strides if StridedAccess(s, access.element_bytes).bank_ways == 1)
