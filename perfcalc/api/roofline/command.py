"""`perfcalc roofline`: the bound for some work, and what limits it."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from perfcalc import display, units
from perfcalc.api.common import inputs
from perfcalc.api.common.grouping import grouped_report
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.links import LinkFlags, link_warnings
from perfcalc.api.roofline.report import chart, ridge_working, verdict, working
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.hardware.chip import FLOPS_PER_FMA
from perfcalc.models.gpu import LEVEL_KEYS, Gpu
from perfcalc.models.placement import Placed, Total, place, total_of
from perfcalc.models.totals import add_shares, total_of_key
from perfcalc.report.columns import Record, Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.readers.tpu_paper import applications
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OPTIONS, OpCall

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
    time: units.Quantity | None = None,
    by: str | None = None,
    link: str | None = None,
    link_gpus: int | str | None = None,
    link_bandwidth: units.Quantity | None = None,
    network: units.Quantity | None = None,
) -> Report:
    """Bounds ops, an `intensity`, or `flops` with `bytes`, on each chip and memory `level`.

    `time` is what one call of it took.
    """
    joined = LinkFlags(link, link_gpus, link_bandwidth, network).applied
    named = [
        joined(each).with_clock(clock).with_figure("memory.bandwidth", bandwidth, "--bandwidth")
        for each in inputs.several_chips(chip)
    ]
    chosen, warnings = inputs.chips_with_dtype(named, dtype)
    levels = list(
        dict.fromkeys(choose(x, LEVEL_KEYS, "--level") for x in units.split_list(level) or ["dram"])
    )
    workload = read_workload(op, ops, dtype)
    layers = inputs.without_missing_links(workload, [each for each, _ in chosen])
    inputs.check_row_count(len(layers) * len(chosen) * len(levels), "chips or levels")
    mains = [Gpu(each, kind) for each, kind in chosen]
    for gpu in mains:
        gpu.roof(flag="--bandwidth")
        warnings += gpu.chip.caveats([*gpu.peak.keys, *(LEVEL_KEYS[name] for name in levels)])
    labels = ["chip"] * (len(chosen) > 1) + ["level"] * (levels != ["dram"])
    summary: Record = {"chips": len(chosen)} if len(chosen) > 1 else _roof_record(mains[0])
    placed, rows, totals = list[Placed](), list[Row](), dict[str, Total]()
    for gpu, name in product(mains, levels):
        calls = inputs.with_dtypes(layers, gpu.chip, gpu.dtype)
        group = [*place(calls, gpu.chip, name), *_given(gpu, name, intensity, flops, bytes)]
        total = total_of(group) if 0 < len(calls) == len(group) else None
        placed += (group := _timed(group, time) or _typical(gpu, name, len(named) == 1))
        own = [_row(each) | (total._asdict() if total else {}) for each in group]
        add_shares(own, "bound_s")
        rows += own
        warnings += [*inputs.too_large(calls, gpu.chip, name), *link_warnings(gpu.chip, calls)]
        if total and len(calls) > 1:
            totals[" ".join(str(rows[-1][key]) for key in labels)] = total
    if total and len(mains) == len(levels) == 1:
        summary |= total._asdict() | {"total_time_s": total_of_key(rows, "time_s")}
    if beaten := [each for each in placed if each.time_s and (each.fraction_of_bound or 0) > 1]:
        warnings.append(
            f"{display.op_sizes(beaten[0].name)} beats its bound on {beaten[0].gpu.chip.name}; "
            "check the sizes, the data type and the unit, and whether its data was in a cache."
        )
    subject = chosen[0][0].title if len(chosen) == 1 else display.listing(c.name for c, _ in chosen)
    kinds = display.listing(dict.fromkeys(each.gpu.dtype.name for each in placed))
    hidden = ("chip", "dtype", *(name for name in LEVEL_KEYS if name not in levels))
    if not totals and not any(call.calls > 1 for call in layers):
        hidden += ("total_", "average_bound_s")
    report = Report(
        "roofline",
        summary,
        list(rows),
        verdict(placed, totals),
        View(
            f"{subject}: roofline in {kinds}",
            summary=[key for key in summary if not key.startswith(hidden)],
            columns=_columns(placed, labels, len(layers)),
            labels=1 + len(labels),
            notes=[_describe(*each) for each in totals.items() if len(totals) > 1],
            chart=chart(mains, levels, placed) if any(p.limit != "link" for p in placed) else None,
        ),
        warnings=list(dict.fromkeys(warnings + workload.warnings)),
        explanation=[ridge_working(main) for main in mains]
        + [working(each) for each in placed[:_MOST_EXPLAINED]],
    )
    return grouped_report(report, by, ("chip", "level"))


def _timed(group: list[Placed], time: units.Quantity | None) -> list[Placed]:
    if time is None:
        return group
    if len(group) != 1 or not group[0].bytes:
        raise InputError(
            "--time: it is the time of one op, or of --flops with --bytes; for several, give --ops "
            "a time_us column"
        )
    return [
        group[0].timed(units.parse_quantity(time, units.TIME._replace(example="250us"), "--time"))
    ]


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
    """The default work is the paper's applications on a lone TPU v1, and common ops elsewhere."""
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


def _row(placed: Placed) -> Row:
    roof, unfused_s, dtype = placed.roof, placed.unfused_bound_s, placed.gpu.dtype.name
    unnamed = dict.fromkeys(("op", "shape", *OPTIONS, "phase")) | {"dtype": dtype, "calls": 1}
    return {
        "chip": placed.gpu.chip.name,
        "level": placed.level,
        **(placed.call.record if placed.call else {"name": placed.name, **unnamed}),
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
        "unfused_bytes": placed.unfused_bytes,
        "unfused_bound_s": unfused_s,
        "fusion_speedup": unfused_s / placed.bound_s if unfused_s and placed.bound_s else None,
        "time_s": placed.time_s,
        "measured_flops_per_s": placed.measured_flops_per_s,
        "fraction_of_bound": placed.fraction_of_bound,
    }


def _columns(placed: list[Placed], labels: list[str], ops: int) -> list[str]:
    rates = ["flops_per_byte", "bound_flops_per_s"]
    counts = [*["calls"] * any(each.calls > 1 for each in placed), *["share"] * (ops > 1)]
    if any(each.time_s for each in placed):
        return ["name", *labels, "time_s", "bound_s", "fraction_of_bound", "limit", *counts]
    if placed[0].measured_flops_per_s:
        return ["name", *labels, *rates, "measured_flops_per_s", "fraction_of_bound", "limit"]
    columns = ["name", *labels, *rates, "fraction_of_peak", "bound_s", "limit", *counts]
    if ops and any(each.call and each.call.op.elements_spilled for each in placed):
        columns += ["bytes", "unfused_bytes", "fusion_speedup"]
    return columns
