"""The report of `systolic`: one design layer by layer, or several designs side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from perfcalc import display
from perfcalc.models.systolic.costs import spent_cycles, total
from perfcalc.models.systolic.machine import Machine
from perfcalc.models.systolic.schedule import DATAFLOWS, Array, ScaleSimSchedule, Schedule
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.workload import OpCall

_MOST_EXPLAINED = 20
_MOST_BARS = 400
_MOST_NAMED_BARS = 60
_MOST_CURVES = 8
_SHOWN = ("cycles", "utilization", "stall_cycles", "estimate_s", "limit", "energy_j")
_SRAM = ("sram_input_reads", "sram_weight_reads", "sram_output_writes")
_FITS = ("fits_buffer", "fits_accumulators")


@dataclass
class Design:
    array: Array
    dataflow: str
    batch: int
    layers: Sequence[OpCall]
    schedules: list[Schedule]
    figures: list[Row]

    def __str__(self) -> str:
        batch = f" at batch {self.batch:,}" * (self.batch > 1)
        return f"{display.shape(self.array)} {DATAFLOWS[self.dataflow]}-stationary{batch}"


def build_report(
    machine: Machine, designs: list[Design], warnings: list[str], energies: list[str]
) -> Report:
    totals = [_total(machine, design) for design in designs]
    best, best_total = min(zip(designs, totals, strict=True), key=lambda pair: _cost(pair[1]))
    summary = {
        "chip": machine.chip.name or None,
        "dtype": machine.dtype.name,
        "convention": "scalesim" if machine.scalesim else "perfcalc",
        "arrays": machine.arrays,
        "layers": len(best.layers),
        **best_total,
    }
    stall_free = machine.scalesim and not summary["limit"]
    shown = [key for key in _SHOWN if not (stall_free and key == "stall_cycles")]
    if len(designs) > 1:
        rows, verdict, view = totals, _compare(designs, totals, best), _sweep_view(totals, shown)
    else:
        rows = best.figures
        verdict, view = _verdict(best, summary), _layers_view(best, rows, shown)
    chip = f"{machine.chip.title}: " * bool(machine.chip.name)
    counts = ", as SCALE-Sim counts" * machine.scalesim
    explained = [
        each for d in designs for each in zip(d.layers, d.schedules, d.figures, strict=True)
    ]
    explanation = [
        line
        for layer, schedule, figures in explained[:_MOST_EXPLAINED]
        for line in _working(layer.label, schedule, figures, machine)
    ]
    if energies:
        explanation.append(f"energy, at 45 nm: {'; '.join(energies)}")
    view = view._replace(title=f"{chip}{view.title}, {machine.dtype.name}{counts}")
    if machine.arrays > 1:
        view = view._replace(summary=["arrays", *view.summary])
    return Report("systolic", summary, rows, verdict, view, warnings, explanation)


def _total(machine: Machine, design: Design) -> Row:
    figures = total(design.figures, machine.arrays * design.array.cells)
    return {
        "array": display.shape(design.array),
        "dataflow": design.dataflow,
        "batch": design.batch,
        **figures,
        "cycles_per_input": spent_cycles(figures) / design.batch,
        "break_even_batch": machine.break_even_batch(design.array)
        if design.dataflow == "ws"
        else None,
    }


def _cost(figures: Row) -> tuple[float, float]:
    return spent_cycles(figures) / figures["macs"], (figures["energy_j"] or 0) / figures["macs"]


def _working(name: str, schedule: Schedule, figures: Row, machine: Machine) -> list[str]:
    extent, array = schedule.extent, schedule.array
    groups = f"{schedule.groups} groups × " if schedule.groups > 1 else ""
    shared = f", {schedule.passes:,} on each of {schedule.arrays} arrays" * (schedule.arrays > 1)
    formula = (
        f"({schedule.passes:,} − 1) × max({extent.steps:,} steps, "
        f"{array.rows * extent.depth:,} to load) + {extent.steps:,} + {array.rows} + "
        f"{array.columns} − 1"
    )
    if schedule.splits_batch:
        formula = (
            f"max({schedule.tiles:,} × {extent.steps:,} steps / {schedule.arrays} arrays, "
            f"{schedule.passes:,} × {array.rows:,} to load) + {array.rows} + {array.columns} − 1"
        )
    if isinstance(schedule, ScaleSimSchedule):
        rows = array.rows if schedule.dataflow == "os" else f"2 × {array.rows}"
        formula = f"{schedule.passes:,} × ({extent.steps:,} + {rows} + {array.columns} − 2)"
        formula += f" − {min(schedule.groups, schedule.passes)}"
    lines = [
        f"{name}, {schedule.dataflow}: tiles = {groups}ceil({extent.rows:,} / {array.rows}) × "
        f"ceil({extent.columns:,} / {array.columns}) = {schedule.tiles:,}{shared}",
        f"cycles = {formula} = {schedule.cycles:,}",
        f"utilization = {schedule.macs:,} multiply-adds / ({schedule.cycles:,} cycles × "
        f"{schedule.arrays * array.cells:,} cells) = {display.percent(schedule.utilization)}",
    ]
    if figures["pieces"] > 1:
        lines.append(
            f"the batch overflows the {'accumulators' if figures['fits_buffer'] else 'buffer'}, "
            f"so it is cut into {figures['pieces']:,} pieces"
        )
    if figures["limit"]:
        bandwidth, stalled = machine.chip.get("memory.bandwidth"), figures["stall_cycles"]
        cycles_per_s = (schedule.cycles + stalled) / figures["estimate_s"]
        lines.append(
            f"DRAM = {display.size(figures['dram_bytes'])} / {display.bandwidth(bandwidth)} = "
            f"{display.seconds(figures['dram_bytes'] / bandwidth)}; time = ({schedule.cycles:,} + "
            f"{display.number(stalled)} stalled) / {display.hertz(cycles_per_s)} = "
            f"{display.seconds(figures['estimate_s'])}"
        )
    return lines


def _layers_view(design: Design, rows: list[Row], shown: list[str]) -> View:
    title = f"{display.shape(design.array)} {DATAFLOWS[design.dataflow]}-stationary array"
    sizes = ["buffer_bytes", "fits_buffer", "accumulator_bytes", "fits_accumulators"]
    summary = ["macs", "tiles", "padding", *shown, "break_even_batch", "weight_bytes"]
    pieces = ["pieces"] * any(row["pieces"] > 1 for row in rows)
    summary += [*_SRAM, *sizes, *pieces * (len(rows) == 1)]
    if len(rows) == 1:
        return View(title, summary, chart=_batch_curve(design.schedules[0]))
    columns = [
        "name",
        *["calls"] * any(row["calls"] > 1 for row in rows),
        *shown,
        "share",
        *_SRAM,
        *_overflows(rows),
        *pieces,
    ]
    return View(title, ["layers", *summary], columns, chart=_layer_bars(rows[:_MOST_BARS]))


def _overflows(rows: list[Row]) -> list[str]:
    return [key for key in _FITS if any(row[key] is False for row in rows)]


def _batch_curve(schedule: Schedule) -> Chart:
    m, n, k = schedule.gemm
    sizes = [2**power for power in range(max(m, 16 * sum(schedule.array)).bit_length() + 1)]
    others = (
        type(schedule)(schedule.array, Matmul(size, n, k), schedule.dataflow, schedule.arrays)
        for size in sizes
    )
    curve = [(size, 100 * other.utilization) for size, other in zip(sizes, others, strict=True)]
    here = Series("this work", [(m, 100 * schedule.utilization)], "points")
    series = [Series(f"matmul n={n} k={k}", curve, "line"), here]
    return Chart("inputs (m)", "utilization with no stalls, %", series, log_x=True)


def _layer_bars(rows: list[Row]) -> Chart:
    names = [row["name"] for row in rows] if len(rows) <= _MOST_NAMED_BARS else []
    parts = {
        "useful": [row["cycles"] * row["utilization"] for row in rows],
        "padding, fill and drain": [row["cycles"] * (1 - row["utilization"]) for row in rows],
        "waiting for DRAM": [row["stall_cycles"] or 0 for row in rows],
    }
    series = [
        Series(label, list(enumerate(ys, 1)), "bars", names)
        for label, ys in parts.items()
        if any(ys)
    ]
    return Chart("layer", "cycles", series)


def _sweep_view(totals: list[Row], shown: list[str]) -> View:
    swept = [k for k in ("array", "dataflow", "batch") if len({row[k] for row in totals}) > 1]
    by_batch = "batch" in swept
    curves: dict[str, list[tuple[float, float]]] = {}
    for row in totals:
        label = " ".join(row[key] for key in ("array", "dataflow")[not by_batch :])
        rows, columns = map(int, row["array"].split("x"))
        point = (row["batch"] if by_batch else rows * columns, row["cycles_per_input"])
        curves.setdefault(label, []).append(point)
    series = [Series(label, sorted(points)) for label, points in curves.items()][:_MOST_CURVES]
    chart = Chart("batch" if by_batch else "cells", "cycles per input", series, True, True)
    if swept == ["dataflow"]:
        bars = list(enumerate(row["cycles_per_input"] for row in totals))
        names = [row["dataflow"] for row in totals]
        chart = Chart(
            "dataflow", "cycles per input", [Series(totals[0]["array"], bars, "bars", names)]
        )
    columns_shown = [*swept, *shown, *["cycles_per_input"] * by_batch, *_overflows(totals)]
    if "array" in swept and totals[0]["limit"]:
        columns_shown.append("weight_bytes")
    return View("systolic arrays compared", (), columns_shown, len(swept), chart=chart)


def _compare(designs: list[Design], totals: list[Row], best: Design) -> str:
    pairs = list(zip(designs, totals, strict=True))
    busiest = max(pairs, key=lambda pair: pair[1]["utilization"])[0]
    others = [f"{busiest} keeps its cells busiest"] * (busiest is not best)
    if all(row["energy_j"] for row in totals):
        frugal = min(pairs, key=lambda pair: _cost(pair[1])[::-1])[0]
        others += [f"{frugal} takes the least energy"] * (frugal is not best)
    but = f", but {display.listing(others)}" if others else ", and it is the busiest too"
    return f"Fastest for its work is {best}{but}."


def _verdict(design: Design, figures: Row) -> str:
    stalled = figures["stall_cycles"] or 0
    if figures["limit"] == "memory":
        waiting = display.percent(stalled / (stalled + figures["cycles"]))
        remedy = "a larger batch"
        is_cut = figures["pieces"] > 1
        if figures["dram_bytes"] > 2 * figures["weight_bytes"] or is_cut:
            remedy = "a larger buffer" if figures["fits_buffer"] is False else "more accumulators"
        elif batch := figures["break_even_batch"]:
            remedy = f"{math.ceil(batch):,} inputs a tile"
        return f"DRAM stalls take {waiting} of the time; {remedy} or more bandwidth would end them."
    busy = f"The array does useful work {display.percent(figures['utilization'])} of the time"
    idle = 1 - figures["utilization"] / figures["mapping_efficiency"]
    if figures["utilization"] > 0.9:
        return f"{busy}, so only more cells or a faster clock would help."
    is_split = any(schedule.splits_batch for schedule in design.schedules)
    if figures["tiles"] < figures["arrays"] * figures["layers"] and not is_split:
        return f"{busy}; there are fewer tiles than arrays, so only larger weights would fill them."
    if figures["padding"] > idle:
        return (
            f"{busy}; padding is the main loss, and an array that divides the sizes would cut it."
        )
    remedy = "a larger batch" if design.dataflow == "ws" else "another dataflow"
    return f"{busy}; the rest goes to filling it, which {remedy} or a smaller array would cut."
