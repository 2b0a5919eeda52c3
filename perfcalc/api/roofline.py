"""`perfcalc roofline`: the bound for some work, and what limits it."""

from typing import NamedTuple

from perfcalc import display, units
from perfcalc.api.inputs import Chips, chips_with_dtype, several_chips
from perfcalc.api.roofline_work import Work, given_work, typical_work
from perfcalc.api.roofs import memory_roof, roofline_chart
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip, Peak
from perfcalc.models.roofline import Roof
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View

_MOST_NAMED_POINTS = 26


class Placed(NamedTuple):
    """Work under the roof of the unit that does it."""

    chip: Chip
    work: Work
    peak: Peak
    roof: Roof

    @property
    def bound_flops_per_s(self) -> float:
        return self.roof.bound_flops_per_s(self.work.flops_per_byte)

    @property
    def limit(self) -> str:
        return self.roof.limit(self.work.flops_per_byte)


def roofline(
    *op: str,
    chip: Chips = None,
    dtype: str | None = None,
    intensity: units.Quantity | None = None,
    flops: units.Quantity | None = None,
    bytes: units.Quantity | None = None,
    bandwidth: units.Quantity | None = None,
    clock: units.Quantity | None = None,
) -> Report:
    """A row per chip and piece of work: ops, an `intensity`, or `flops` with `bytes`."""
    named = [
        each.with_clock(clock).with_figure("memory.bandwidth", bandwidth, "--bandwidth")
        for each in several_chips(chip)
    ]
    chosen, warnings = chips_with_dtype(named, dtype)
    placed = [
        Placed(each, work, peak, memory_roof(each, peak))
        for each, kind in chosen
        for work in given_work(op, intensity, flops, bytes, kind) or typical_work(each, kind, named)
        for peak in [each.peak(work.dtype, work.unit)]
    ]
    mains = [(each, each.peak(kind)) for each, kind in chosen]
    for each, peak in mains:
        warnings += each.caveats([*peak.keys, "memory.bandwidth"])
    several = len(chosen) > 1
    summary: Record = {"chips": len(chosen)} if several else _roof_record(*mains[0])
    subject = display.listing(each.name for each, _ in chosen) if several else chosen[0][0].title
    kinds = display.listing(dict.fromkeys(p.work.dtype.name for p in placed))
    return Report(
        "roofline",
        summary,
        [_row(each) for each in placed],
        _verdict(placed),
        View(
            f"{subject}: roofline in {kinds}",
            summary=[key for key in summary if key not in ("chip", "chips", "dtype")],
            columns=_columns(placed, several),
            labels=1 + several,
            chart=_chart(mains, placed),
        ),
        warnings=warnings,
        explanation=[_ridge_working(*main) for main in mains] + [_working(p) for p in placed],
    )


def _roof_record(chip: Chip, peak: Peak) -> Record:
    roof = memory_roof(chip, peak)
    return {
        "chip": chip.name,
        "dtype": peak.dtype.name,
        "peak_flops_per_s": roof.flops_per_s,
        "peak_bytes_per_s": roof.bytes_per_s,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte,
        "ridge_macs_per_byte": roof.ridge_flops_per_byte / FLOPS_PER_FMA,
    }


def _row(placed: Placed) -> Record:
    work, roof, measured = placed.work, placed.roof, placed.work.measured_flops_per_s
    return {
        "chip": placed.chip.name,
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
        "bound_s": roof.bound_s(work.flops, work.bytes) if work.flops and work.bytes else None,
        "limit": placed.limit,
        "measured_flops_per_s": measured,
        "fraction_of_bound": measured / placed.bound_flops_per_s if measured else None,
    }


def _columns(placed: list[Placed], several: bool) -> list[str]:
    columns = ["name", *(["chip"] if several else []), "flops_per_byte", "bound_flops_per_s"]
    if placed[0].work.measured_flops_per_s:
        return [*columns, "measured_flops_per_s", "fraction_of_bound", "limit"]
    return [*columns, "fraction_of_peak", "bound_s", "limit"]


def _ridge_working(chip: Chip, peak: Peak) -> str:
    roof = memory_roof(chip, peak)
    line = (
        f"{display.rate(roof.flops_per_s)} / {display.bandwidth(roof.bytes_per_s)} = "
        f"{display.intensity(roof.ridge_flops_per_byte)} = "
        f"{display.number(roof.ridge_flops_per_byte / FLOPS_PER_FMA)} multiply-adds a byte"
    )
    return f"{chip.name} ridge: {display.in_ops(line, peak.dtype.name)}"


def _working(placed: Placed) -> str:
    work, roof = placed.work, placed.roof
    peak, bandwidth = display.rate(roof.flops_per_s), display.bandwidth(roof.bytes_per_s)
    if work.flops and work.bytes:
        line = (
            f"max({display.flops(work.flops)} / {peak} {placed.peak.unit}, "
            f"{display.size(work.bytes)} / {bandwidth}) = "
            f"max({display.seconds(roof.compute_s(work.flops))}, "
            f"{display.seconds(roof.memory_s(work.bytes))})"
        )
    else:
        line = (
            f"min({peak}, {display.intensity(work.flops_per_byte)} × {bandwidth}) = "
            f"{display.rate(placed.bound_flops_per_s)}"
        )
    name = display.op_sizes(work.name)
    return f"{name} on {placed.chip.name}: {display.in_ops(line, work.dtype.name)}"


def _verdict(placed: list[Placed]) -> str:
    first = placed[0]
    if len(placed) == 1:
        work, roof = first.work, first.roof
        best = display.rate(first.bound_flops_per_s)
        if work.flops and work.bytes:
            best = f"{display.seconds(roof.bound_s(work.flops, work.bytes))} ({best})"
        remedy = "only fewer FLOPs or a narrower data type would help"
        if first.limit == "memory":
            remedy = (
                f"it takes {display.times(roof.ridge_flops_per_byte / work.flops_per_byte)} the "
                f"reuse or the bandwidth to reach the {first.peak.unit} unit's peak"
            )
        text = f"This is {first.limit}-bound, at best {best}; {remedy}."
        return display.in_ops(text, work.dtype.name)
    starved = sum(each.limit == "memory" for each in placed)
    if not starved:
        return f"All {len(placed):,} are compute-bound, so more bandwidth would not help."
    return (
        f"{starved:,} of these {len(placed):,} {'is' if starved == 1 else 'are'} memory-bound, and "
        "only more reuse (a larger batch, fusion) or more bandwidth would speed that up."
    )


def _chart(mains: list[tuple[Chip, Peak]], placed: list[Placed]) -> Chart:
    roofs, marks = [], []
    for colour, (chip, main) in enumerate(mains):
        own = [each for each in placed if each.chip is chip]
        for peak in dict.fromkeys([main, *(each.peak for each in own if len(mains) == 1)]):
            label = f"{chip.name} {peak.dtype.name} {peak.unit}"
            line = Series(label, (), "line" if peak is main else "dashed", colour=colour)
            roofs.append((line, memory_roof(chip, peak)))
        points = [
            (p.work.flops_per_byte, p.work.measured_flops_per_s or p.bound_flops_per_s) for p in own
        ]
        names = (
            [display.op_sizes(p.work.name) for p in own] if len(own) <= _MOST_NAMED_POINTS else []
        )
        label = "measured" if own[0].work.measured_flops_per_s else f"bound on {chip.name}"
        marks.append(Series(label, points, "points", names, colour if len(mains) > 1 else 1))
    return roofline_chart(roofs, marks, mains[0][1].dtype.name, in_terminal=True)
