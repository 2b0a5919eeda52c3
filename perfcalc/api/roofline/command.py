"""`perfcalc roofline`: the bound for some work, and what limits it."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from perfcalc import display, units
from perfcalc.api.common import inputs
from perfcalc.api.common.inputs import Chips
from perfcalc.api.roofline.report import chart, ridge_working, verdict, working
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.hardware.chip import FLOPS_PER_FMA
from perfcalc.models.gpu import LEVEL_KEYS, Gpu
from perfcalc.models.placement import Placed, Total, place, total_of
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.readers.tpu_paper import applications
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OpCall

_MOST_EXPLAINED = 100
_TYPICAL_OPS = "gelu n=2^28 softmax m=8192 n=4096 matmul m=1,4096 n=4096 k=4096"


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
        for each in inputs.several_chips(chip)
    ]
    chosen, warnings = inputs.chips_with_dtype(named, dtype)
    levels = list(
        dict.fromkeys(choose(x, LEVEL_KEYS, "--level") for x in units.split_list(level) or ["dram"])
    )
    workload = read_workload(op, ops)
    layers = workload.calls
    inputs.check_row_count(len(layers) * len(chosen) * len(levels), "chips or levels")
    mains = [Gpu(each, kind) for each, kind in chosen]
    for gpu in mains:
        gpu.roof(flag="--bandwidth")
        warnings += gpu.chip.caveats([*gpu.peak.keys, *(LEVEL_KEYS[name] for name in levels)])
    labels = ["chip"] * (len(chosen) > 1) + ["level"] * (levels != ["dram"])
    summary: Record = {"chips": len(chosen)} if len(chosen) > 1 else _roof_record(mains[0])
    placed, rows, totals = list[Placed](), list[Record](), dict[str, Total]()
    for gpu, name in product(mains, levels):
        calls = inputs.with_dtypes(layers, gpu.chip, gpu.dtype)
        group = [*place(calls, gpu.chip, name), *_given(gpu, name, intensity, flops, bytes)]
        total = total_of(group) if 0 < len(calls) == len(group) else None
        placed += (group := group or _typical(gpu, name, len(named) == 1))
        rows += [_row(each) | (total._asdict() if total else {}) for each in group]
        warnings += inputs.too_large(calls, gpu.chip, name)
        if total and len(calls) > 1:
            totals[" ".join(str(rows[-1][key]) for key in labels)] = total
    if total and len(mains) == len(levels) == 1:
        summary |= total._asdict()
    subject = chosen[0][0].title if len(chosen) == 1 else display.listing(c.name for c, _ in chosen)
    kinds = display.listing(dict.fromkeys(each.gpu.dtype.name for each in placed))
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
            notes=[_describe(*each) for each in totals.items() if len(totals) > 1],
            chart=chart(mains, levels, placed),
        ),
        warnings=warnings + workload.warnings,
        explanation=[ridge_working(main) for main in mains]
        + [working(each) for each in placed[:_MOST_EXPLAINED]],
    )


def _given(
    gpu: Gpu, level: str, intensity: object, flops: object, moved: object
) -> Iterator[Placed]:
    placed, dtype = partial(Placed, gpu, level, gpu.roof(level)), gpu.dtype.name
    for text in units.split_list(intensity):
        value = units.parse_quantity(text, units.INTENSITY, "--intensity")
        yield placed(display.in_ops(display.intensity(value), dtype), value)
    if (flops is None) != (moved is None):
        raise InputError("--flops and --bytes go together, like --flops 1.4e11 --bytes 96MiB")
    if flops is not None:
        count = units.parse_quantity(flops, units.FLOPS, "--flops")
        size = units.parse_quantity(moved, units.BYTES, "--bytes")
        name = f"{display.in_ops(display.flops(count), dtype)}, {display.size(size)}"
        yield placed(name, count / size, count, size)


def _typical(gpu: Gpu, level: str, is_alone: bool) -> list[Placed]:
    """The paper's applications for a lone TPU v1; otherwise ops that every chip can share."""
    if not is_alone or gpu.chip.name != "tpuv1":
        calls = [OpCall(op, gpu.dtype) for op in parse_ops(_TYPICAL_OPS)]
        return list(place(calls, gpu.chip, level))
    # The measurements belong to the chip as it was built, and not to a what-if.
    as_built = not any((each.source or "").startswith("--") for each in gpu.chip.figures.values())
    return [
        Placed(gpu, level, gpu.roof(level), app.name, app.flops_per_byte)._replace(
            measured_flops_per_s=app.measured_flops_per_s if as_built else None
        )
        for app in applications()
    ]


def _describe(label: str, total: Total) -> str:
    summed, averaged = map(display.seconds, total)
    return f"{label}: the bounds sum to {summed}; the bound of the average is {averaged}"


def _roof_record(gpu: Gpu) -> Record:
    chip, peak, roof = gpu.chip, gpu.peak, gpu.roof()
    record: Record = {
        "chip": chip.name,
        "dtype": peak.dtype.name,
        "peak_flops_per_s": roof.flops_per_s,
        "peak_bytes_per_s": roof.bytes_per_s,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte,
        "ridge_macs_per_byte": roof.ridge_flops_per_byte / FLOPS_PER_FMA,
    }
    ceiling = gpu.ceiling_roof()
    record["ceiling_flops_per_s"] = ceiling.flops_per_s if ceiling else None
    record["ceiling_bytes_per_s"] = ceiling.bytes_per_s if ceiling else None
    for level in ("l2", "smem"):
        inner = gpu.roof(level) if chip.get(LEVEL_KEYS[level]) and peak.parts else None
        record[f"{level}_bytes_per_s"] = inner.bytes_per_s if inner else None
        record[f"{level}_ridge_flops_per_byte"] = inner.ridge_flops_per_byte if inner else None
    return record


def _row(placed: Placed) -> Record:
    roof, measured = placed.roof, placed.measured_flops_per_s
    op = placed.call.op if placed.call else None
    unfused = op.unfused_bytes(placed.gpu.dtype) if op else None
    unfused_s = roof.bound_s(placed.flops, unfused) if placed.flops and unfused else None
    return {
        "chip": placed.gpu.chip.name,
        "level": placed.level,
        "name": placed.name,
        "op": op.name if op else None,
        "shape": op.shape if op else None,
        "dtype": placed.gpu.dtype.name,
        "unit": placed.gpu.peak.unit,
        "flops": placed.flops,
        "bytes": placed.bytes,
        "flops_per_byte": placed.flops_per_byte,
        "macs_per_byte": placed.flops_per_byte / FLOPS_PER_FMA,
        "peak_flops_per_s": roof.flops_per_s,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte,
        "bound_flops_per_s": placed.bound_flops_per_s,
        "fraction_of_peak": roof.fraction_of_peak(placed.flops_per_byte),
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
    if placed[0].measured_flops_per_s:
        return [*columns, "measured_flops_per_s", "fraction_of_bound", "limit"]
    columns += ["fraction_of_peak", "bound_s", "limit"]
    if are_given_ops and any(each.call and each.call.op.elements_spilled for each in placed):
        columns += ["bytes", "unfused_bytes", "fusion_speedup"]
    return columns
