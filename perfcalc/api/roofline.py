"""`perfcalc roofline`: the bound for some work, and what limits it."""

from collections.abc import Iterable

from perfcalc import display, units
from perfcalc.api.inputs import (
    Chips,
    check_row_count,
    chips_with_dtype,
    given_layers,
    several_chips,
)
from perfcalc.api.roofline_view import chart, ridge_working, verdict, working
from perfcalc.api.roofline_work import Placed, Total, Work, given_work, typical_work
from perfcalc.errors import choose
from perfcalc.files import FilePath
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip, Peak
from perfcalc.models.chip_rates import LEVEL_KEYS, ceiling_roof, level_roof, memory_roof
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View

_MOST_EXPLAINED = 100


def roofline(
    *op: str,
    ops: FilePath | None = None,
    chip: Chips = None,
    dtype: str | None = None,
    intensity: units.Quantity | Iterable[units.Quantity] | None = None,
    flops: units.Quantity | None = None,
    bytes: units.Quantity | None = None,
    level: str | Iterable[str] = "dram",
    bandwidth: units.Quantity | None = None,
    clock: units.Quantity | None = None,
) -> Report:
    """A row per chip, `level` and piece of work: ops, an `intensity`, or `flops` with `bytes`."""
    named = [
        each.with_clock(clock).with_figure("memory.bandwidth", bandwidth, "--bandwidth")
        for each in several_chips(chip)
    ]
    chosen, warnings = chips_with_dtype(named, dtype)
    levels = list(
        dict.fromkeys(choose(x, LEVEL_KEYS, "--level") for x in units.split_list(level) or ["dram"])
    )
    layers, remarks = given_layers(op, ops)
    check_row_count(len(layers) * len(chosen) * len(levels), "chips or levels")
    groups = [
        _place(each, name, work or typical_work(each, kind, named))
        for each, kind in chosen
        for work in [given_work(layers, intensity, flops, bytes, kind)]
        for name in levels
    ]
    placed = [each for group in groups for each in group]
    mains = [(each, each.peak(kind)) for each, kind in chosen]
    for each, peak in mains:
        warnings += each.caveats([*peak.keys, *(LEVEL_KEYS[name] for name in levels)])
    labels = ["chip"] * (len(chosen) > 1) + ["level"] * (levels != ["dram"])
    sums = [_total(group, labels) for group in groups if len(layers) == len(group)]
    totals = sums if len(layers) > 1 else []
    summary: Record = {"chips": len(chosen)} if len(chosen) > 1 else _roof_record(*mains[0])
    rows = [
        _row(each) | (_total_record(sums[index]) if sums else {})
        for index, group in enumerate(groups)
        for each in group
    ]
    if len(sums) == 1:
        summary |= _total_record(sums[0])
    if layers:
        warnings += [text for group in groups for text in _too_large(group)]
    subject = chosen[0][0].title if len(chosen) == 1 else display.listing(c.name for c, _ in chosen)
    kinds = display.listing(dict.fromkeys(each.work.dtype.name for each in placed))
    hidden = ("chip", "dtype", *(name for name in LEVEL_KEYS if name not in levels))
    if not totals:
        hidden += ("total_bound_s", "average_bound_s")
    return Report(
        "roofline",
        summary,
        rows,
        verdict(placed, totals),
        View(
            f"{subject}: roofline in {kinds}",
            summary=[key for key in summary if not key.startswith(hidden)],
            columns=_columns(placed, labels, bool(layers)),
            labels=1 + len(labels),
            notes=[_describe(total) for total in totals if len(totals) > 1],
            chart=chart(mains, levels, placed),
        ),
        warnings=warnings + remarks,
        explanation=[ridge_working(*main) for main in mains]
        + [working(each) for each in placed[:_MOST_EXPLAINED]],
    )


def _place(chip: Chip, level: str, works: list[Work]) -> list[Placed]:
    kinds = dict.fromkeys((work.dtype, work.unit) for work in works)
    peaks = {(kind, unit): chip.peak(chip.dtype(kind, "--ops"), unit) for kind, unit in kinds}
    roofs = {key: (peak, level_roof(chip, peak, level)) for key, peak in peaks.items()}
    return [Placed(chip, level, work, *roofs[work.dtype, work.unit]) for work in works]


def _total(group: list[Placed], labels: list[str]) -> Total:
    compute_s = sum(each.roof.compute_s(each.work.flops or 0) for each in group)
    memory_s = sum(each.roof.memory_s(each.work.bytes or 0) for each in group)
    names = {"chip": group[0].chip.name, "level": group[0].level}
    label = " ".join(names[key] for key in labels)
    return Total(label, sum(each.bound_s or 0 for each in group), max(compute_s, memory_s))


def _total_record(total: Total) -> Record:
    return {"total_bound_s": total.bound_s, "average_bound_s": total.average_bound_s}


def _too_large(group: list[Placed]) -> list[str]:
    chip, level = group[0].chip, group[0].level
    room = chip.get({"dram": "memory.size", "l2": "l2.size", "smem": "sm.smem"}[level], 0)
    room *= chip.get("cores", 1) if level == "smem" else 1
    largest = max(group, key=lambda each: each.work.bytes or 0).work
    if not room or not largest.op or (largest.bytes or 0) <= room:
        return []
    place = chip.get("memory.kind", "memory") if level == "dram" else level
    return [
        f"{display.op_sizes(largest.name)} holds {display.size(largest.bytes or 0)}, and does not "
        f"fit in the {display.size(room)} of {chip.name}'s {place}."
    ]


def _describe(total: Total) -> str:
    return (
        f"{total.label}: the bounds sum to {display.seconds(total.bound_s)}; the bound of the "
        f"average is {display.seconds(total.average_bound_s)}"
    )


def _roof_record(chip: Chip, peak: Peak) -> Record:
    roof = memory_roof(chip, peak)
    record: Record = {
        "chip": chip.name,
        "dtype": peak.dtype.name,
        "peak_flops_per_s": roof.flops_per_s,
        "peak_bytes_per_s": roof.bytes_per_s,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte,
        "ridge_macs_per_byte": roof.ridge_flops_per_byte / FLOPS_PER_FMA,
    }
    ceiling = ceiling_roof(chip, peak)
    record["ceiling_flops_per_s"] = ceiling.flops_per_s if ceiling else None
    record["ceiling_bytes_per_s"] = ceiling.bytes_per_s if ceiling else None
    for level in ("l2", "smem"):
        inner = (
            level_roof(chip, peak, level) if chip.get(LEVEL_KEYS[level]) and peak.parts else None
        )
        record[f"{level}_bytes_per_s"] = inner.bytes_per_s if inner else None
        record[f"{level}_ridge_flops_per_byte"] = inner.ridge_flops_per_byte if inner else None
    return record


def _row(placed: Placed) -> Record:
    work, roof, measured = placed.work, placed.roof, placed.work.measured_flops_per_s
    unfused = work.op.unfused_bytes(work.dtype) if work.op else None
    unfused_s = roof.bound_s(work.flops, unfused) if work.flops and unfused else None
    return {
        "chip": placed.chip.name,
        "level": placed.level,
        "name": work.name,
        "op": work.op.name if work.op else None,
        "shape": work.op.shape if work.op else None,
        "dtype": work.dtype.name,
        "unit": placed.peak.unit,
        "flops": work.flops,
        "bytes": work.bytes,
        "flops_per_byte": work.flops_per_byte,
        "macs_per_byte": work.flops_per_byte / FLOPS_PER_FMA,
        "peak_flops_per_s": roof.flops_per_s,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte,
        "bound_flops_per_s": placed.bound_flops_per_s,
        "fraction_of_peak": roof.fraction_of_peak(work.flops_per_byte),
        "bound_s": placed.bound_s,
        "limit": placed.limit,
        "unfused_bytes": unfused,
        "unfused_bound_s": unfused_s,
        "fusion_speedup": unfused_s / placed.bound_s if unfused_s and placed.bound_s else None,
        "measured_flops_per_s": measured,
        "fraction_of_bound": measured / placed.bound_flops_per_s if measured else None,
    }


def _columns(placed: list[Placed], labels: list[str], are_given_ops: bool) -> list[str]:
    columns = ["name", *labels, "flops_per_byte", "bound_flops_per_s"]
    if placed[0].work.measured_flops_per_s:
        return [*columns, "measured_flops_per_s", "fraction_of_bound", "limit"]
    columns += ["fraction_of_peak", "bound_s", "limit"]
    if are_given_ops and any(each.work.op and each.work.op.elements_spilled for each in placed):
        columns += ["bytes", "unfused_bytes", "fusion_speedup"]
    return columns
