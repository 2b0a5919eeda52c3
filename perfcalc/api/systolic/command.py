"""`perfcalc systolic`: cycles, utilization, traffic and stalls of a systolic array."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from perfcalc import display, units
from perfcalc.api.common.grouping import grouped_report
from perfcalc.api.common.inputs import Chips, refuse_unused
from perfcalc.api.systolic.machine import build_machine
from perfcalc.api.systolic.report import Design, build_report
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.hardware.energy import load_energy_table
from perfcalc.models.systolic.costs import Costs
from perfcalc.models.systolic.machine import Machine
from perfcalc.models.systolic.schedule import Array, ArrayOp, ScaleSimSchedule, Schedule
from perfcalc.models.totals import add_shares
from perfcalc.report.report import Report
from perfcalc.units import Quantity
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Bmm, Matmul
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.workload import OpCall

MAX_EVALUATIONS = 250_000


def systolic(
    *op: str,
    ops: FilePath | None = None,
    chip: Chips = None,
    array: str | tuple[int, int] | Iterable[str] | None = None,
    batch: int | str | Iterable[int] | None = None,
    dataflow: str | Iterable[str] | None = None,
    dtype: str | None = None,
    clock: Quantity | None = None,
    bandwidth: Quantity | None = None,
    buffer: Quantity | None = None,
    accumulators: Quantity | None = None,
    energy_table: FilePath | None = None,
    convention: str | None = None,
    scalesim_config: FilePath | None = None,
    simulate: bool = False,
    trace: bool = False,
    seed: int | str = 0,
    by: str | None = None,
) -> Report:
    """Returns a row for each layer, or for each of several arrays, batches or dataflows.

    `batch` multiplies each op's own. With no op, it goes through weights that just fill the array.
    """
    machine, warnings = build_machine(
        chip,
        scalesim_config,
        array=array,
        dataflow=dataflow,
        convention=convention,
        dtype=dtype,
        clock=clock,
        bandwidth=bandwidth,
        buffer=buffer,
        accumulators=accumulators,
    )
    workload = read_workload(op, ops)
    warnings += workload.warnings
    layers = _products(workload.calls, warnings)
    batches = list(dict.fromkeys(units.parse_count(b, "--batch") for b in units.split_list(batch)))
    choices = list(product(machine.shapes, machine.dataflows, batches or [0]))
    if (count := len(choices) * max(1, len(layers))) > MAX_EVALUATIONS:
        raise InputError(
            f"--array, --dataflow, --batch: {count:,} layer runs are past the limit of "
            f"{MAX_EVALUATIONS:,}; sweep fewer values"
        )
    table = load_energy_table(energy_table)
    dtypes = dict.fromkeys([machine.dtype, *(layer.dtype for layer in layers if layer.dtype)])
    costs = {kind: Costs(machine, kind, table) for kind in dtypes}
    designs = [_design(machine, layers, *choice) for choice in choices]
    for design in designs:
        design.figures += [
            costs[layer.dtype or machine.dtype].of(layer.label, schedule)
            | {"op": layer.op.name, "phase": layer.phase, "calls": layer.calls}
            for layer, schedule in zip(design.layers, design.schedules, strict=True)
        ]
        add_shares(design.figures, "estimate_s" if design.figures[0]["estimate_s"] else "cycles")
    warnings += [
        f"No energy: the table lacks {key}; --energy-table supplies it."
        for each in costs.values()
        for key in each.lacking
    ]
    keys = dict.fromkeys(k for each in costs.values() if not each.lacking for k in each.energy_keys)
    warnings += _under_the_roofline(machine, designs)
    report = build_report(machine, designs, warnings, table.assumptions(keys))
    seed = units.parse_count(seed, "--seed", minimum=0)
    if len(designs) > 1:
        refuse_unused("a sweep has a row for each design; choose one design", by=by)
    report = _with_simulation(report, designs, seed, trace) if simulate or trace else report
    return grouped_report(report, by, ())


def _under_the_roofline(machine: Machine, designs: list[Design]) -> list[str]:
    """`roofline` takes an op alone, so its activations cross DRAM on all but a few chips."""
    chip = machine.chip
    if not chip.name or chip.get("memory.holds") == "weights" or not chip.get("memory.bandwidth"):
        return []
    is_under = any(
        row["estimate_s"] * chip.need("memory.bandwidth")
        < layer.op.bytes_moved(layer.dtype or machine.dtype)
        for design in designs
        for layer, row in zip(design.layers, design.figures, strict=True)
        if row["estimate_s"] and row["fits_buffer"]
    )
    text = "Activations stay in the buffer, as in a fused model, so this beats roofline's bound."
    return [text] * is_under


def _products(calls: list[OpCall], warnings: list[str]) -> list[OpCall]:
    """Keeps the ops that an array runs. A backward pass is a product for each gradient."""
    found, others = [], []
    for call in calls:
        op = call.op
        if not isinstance(op, ArrayOp):
            others.append(call)
        elif op.backward:
            parts = [
                p
                for p in (op.products if isinstance(op, Conv2d) else op.parts)
                if p.unit == "matrix"
            ]
            pairs = zip(
                parts, ["dw"] if getattr(op, "gradients", "") == "w" else ["dx", "dw"], strict=False
            )
            found += [call._replace(op=part, name=f"{call.label} {name}") for part, name in pairs]
        else:
            found.append(call)
    names = display.listing(dict.fromkeys(call.op.label for call in others)) if others else ""
    if others and not found:
        raise InputError(
            f"{others[0].origin}: a systolic array runs bmm, matmul and conv2d, and not {names}"
        )
    if others:
        warnings.append(
            f"{len(others):,} of {len(calls):,} rows are left out of every figure, since an array "
            f"does not run {names}; `perfcalc roofline` bounds them."
        )
    return found


def _design(
    machine: Machine, layers: Sequence[OpCall], array: Array, dataflow: str, batch: int
) -> Design:
    if not layers:
        batch = batch or array.rows
        layers = [OpCall(Matmul(m=1, n=array.columns, k=array.rows), name="one tile")]
    if dataflow == "rs" and (
        odd := [x for x in layers if isinstance(x.op, Conv2d) and x.op.dilation > 1]
    ):
        raise InputError(f"{odd[0].origin}: rs is not modelled with dilation; choose ws, os or is")
    kind = ScaleSimSchedule if machine.scalesim else Schedule
    schedules = [
        kind(array, _batched(layer, batch or 1, machine.scalesim), dataflow, machine.arrays)
        for layer in layers
    ]
    return Design(array, dataflow, batch or 1, layers, schedules, [])


def _batched(layer: OpCall, batch: int, round_up: bool) -> ArrayOp:
    op = layer.op
    if isinstance(op, Bmm):
        return replace(op, batch=op.batch * batch)
    if isinstance(op, Matmul):
        return replace(op, m=op.m * batch) if batch > 1 else op
    assert isinstance(op, Conv2d)
    same = batch == 1 and not round_up
    return op if same else replace(op, batch=op.batch * batch, ceil_mode=op.ceil_mode or round_up)


def _with_simulation(report: Report, designs: list[Design], seed: int, trace: bool) -> Report:
    from perfcalc.api.systolic.simulation import simulate_all

    schedules = [schedule for design in designs for schedule in design.schedules]
    results = simulate_all(schedules, seed, trace)
    per_row = len(results) // len(report.rows)
    groups = [results[start : start + per_row] for start in range(0, len(results), per_row)]
    for record, own in zip([*report.rows, report.summary], [*groups, results], strict=True):
        if record is not report.summary or len(designs) == 1:
            record["simulated_cycles"] = sum(result.cycles for result in own)
        record["matches_matmul"] = all(result.matches for result in own)
    failures, notes = [], list(report.view.notes)
    if not report.summary["matches_matmul"]:
        failures.append("the simulated array's result is not the exact one")
    if not all(result.agrees for result in results):
        failures.append("the simulator and the closed form count different cycles")
    if any(s.cycles != result.cycles for s, result in zip(schedules, results, strict=True)):
        notes.append(
            "The simulator runs one double-buffered array and one group, in our convention."
        )
    view = report.view._replace(
        summary=[*report.view.summary, "simulated_cycles", "matches_matmul"],
        notes=notes,
        drawing=[line for result in results if trace for line in ("", *result.drawing)][1:],
    )
    return replace(report, view=view, failures=failures)
