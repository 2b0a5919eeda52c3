"""`perfcalc peak`: the peak rate of each data type, from units × clock."""

from perfcalc import display
from perfcalc.api.common import inputs
from perfcalc.api.common.inputs import Chips
from perfcalc.dtypes import DTYPES, DType
from perfcalc.errors import InputError
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip, Peak
from perfcalc.hardware.schema import UNITS
from perfcalc.models.roofline import Roof
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View
from perfcalc.units import Quantity

_SHOWN = (
    *("matrix_flops_per_s", "vector_flops_per_s", "matrix_to_vector"),
    *("flops_per_clock_per_sm", "ridge_flops_per_byte"),
)


def peak(
    *chips: Chips,
    chip: Chips = None,
    dtype: str | None = None,
    sparse: bool = False,
    clock: Quantity | None = None,
    measure: bool = False,
) -> Report:
    """Returns a row for each chip and data type. `clock` runs every unit at that one frequency."""
    if measure:
        inputs.refuse_unused(
            "--measure runs dense work at the card's own clock", sparse=sparse, clock=clock
        )
    named = [
        each.with_clock(clock)
        for each in inputs.several_chips(inputs.or_present([*chips, chip], measure))
    ]
    if measure and len(named) > 1:
        raise InputError("--measure: it runs on the one GPU present; name one chip, or none")
    chosen, warnings = inputs.chips_with_dtype(named, dtype)
    pairs = [
        (each, kind)
        for kind in DTYPES.values()
        for each, main in chosen
        if (kind == main if dtype else kind in each.dtypes)
    ]
    for each, _ in chosen:
        used = [key for other, kind in pairs if other is each for key in each.peak(kind).keys]
        warnings += each.caveats([*used, "memory.bandwidth"]) + each.datasheet_disagreements()
        if sparse and all(_sparse_factor(each, p, sparse) == 1 for p in each.peaks):
            warnings.append(f"{each.name} has no sparse rate; these are its dense ones.")

    several = len(chosen) > 1
    summary: Record = {"chips": len(chosen), "sparse": sparse}
    if not several:
        summary = {"chip": chosen[0][0].name, "sparse": sparse}
    subject = display.listing(each.name for each, _ in chosen) if several else chosen[0][0].title
    at_clock = f" at {display.hertz(named[0].get('clock'))}" if clock is not None else ""
    rows = [_row(each, kind, sparse) for each, kind in pairs]
    report = Report(
        "peak",
        summary,
        rows,
        _compare(chosen, sparse) if several else _verdict(*chosen[0], sparse),
        View(
            f"{subject}: {'sparse' if sparse else 'dense'} peak rates{at_clock}",
            columns=("dtype", *["chip"] * several, *_SHOWN),
            labels=1 + several,
            notes=[] if several else _against_fp32(chosen[0][0], chosen[0][1], sparse),
            chart=_chart(rows),
        ),
        warnings=warnings,
        explanation=[
            f"{each.name} " * several + line
            for each, kind in pairs
            for line in _working(each, kind, sparse)
        ],
    )
    if measure:
        from perfcalc.api.peak.measured import with_measurements

        return with_measurements(report, named[0])
    return report


def _against_fp32(chip: Chip, dtype: DType, sparse: bool) -> list[str]:
    """The ratio that is usually quoted sets a narrow matrix rate against fp32's vector rate."""
    matrix, own, fp32 = (
        chip.peak_on(unit, kind)
        for unit, kind in (("matrix", dtype), ("vector", dtype), ("vector", DTYPES["fp32"]))
    )
    if not (matrix and own and fp32) or own.flops_per_s == fp32.flops_per_s:
        return []
    rate = _rate(chip, matrix, sparse)
    return [
        f"The {dtype.name} matrix rate is {display.times(rate / own.flops_per_s)} the {dtype.name} "
        f"vector rate, and {display.times(rate / fp32.flops_per_s)} fp32's, which is the ratio "
        "that is usually quoted."
    ]


def _chart(rows: list[Record]) -> Chart:
    dtypes = list(dict.fromkeys(str(row["dtype"]) for row in rows))
    points: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        point = (dtypes.index(str(row["dtype"])), float(row["peak_flops_per_s"] or 0) / 1e12)
        points.setdefault(f"{row['chip']} peak", []).append(point)
    series = [Series(label, own, "points") for label, own in points.items()]
    return Chart("data type", "TFLOP/s or TOP/s", series, log_y=True, x_names=dtypes)


def _sparse_factor(chip: Chip, peak: Peak, sparse: bool) -> float:
    return chip.sparse_factor(peak) if sparse else 1


def _rate(chip: Chip, peak: Peak, sparse: bool) -> float:
    return peak.flops_per_s * _sparse_factor(chip, peak, sparse)


def _roof(chip: Chip, dtype: DType, sparse: bool) -> Roof | None:
    bandwidth = chip.get("memory.bandwidth")
    return Roof(_rate(chip, chip.peak(dtype), sparse), bandwidth) if bandwidth else None


def _row(chip: Chip, dtype: DType, sparse: bool) -> Record:
    best, roof = chip.peak(dtype), _roof(chip, dtype, sparse)
    matrix, vector = (
        _rate(chip, on_unit, sparse) if (on_unit := chip.peak_on(unit, dtype)) else None
        for unit in UNITS
    )
    factor, parts = _sparse_factor(chip, best, sparse), best.parts
    published = best.datasheet_flops_per_s
    return {
        "chip": chip.name,
        "dtype": dtype.name,
        "unit": best.unit,
        "sparse": factor != 1,
        "peak_flops_per_s": _rate(chip, best, sparse),
        "matrix_flops_per_s": matrix,
        "vector_flops_per_s": vector,
        "matrix_to_vector": matrix / vector if matrix and vector else None,
        "datasheet_flops_per_s": published * factor if published else None,
        "flops_per_clock_per_sm": parts.flops_per_clock_per_core * factor if parts else None,
        "clock_hz": parts.clock_hz if parts else None,
        "peak_bytes_per_s": roof.bytes_per_s if roof else None,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte if roof else None,
    }


def _working(chip: Chip, dtype: DType, sparse: bool) -> list[str]:
    lines = [_derivation(chip, p, sparse) for unit in UNITS if (p := chip.peak_on(unit, dtype))]
    if roof := _roof(chip, dtype, sparse):
        lines.append(
            f"ridge: {display.rate(roof.flops_per_s)} / {display.bandwidth(roof.bytes_per_s)} = "
            f"{display.intensity(roof.ridge_flops_per_byte)}"
        )
    return [display.in_ops(f"{dtype.name}  {line}", dtype.name) for line in lines]


def _derivation(chip: Chip, peak: Peak, sparse: bool) -> str:
    if parts := peak.parts:
        factors = [display.counted(parts.cores, chip.core_name)]
        if parts.array:
            factors.append(display.counted(parts.units_per_core, "array"))
            factors.append(f"{display.shape(parts.array)} cells")
        elif peak.unit == "matrix" or parts.units_per_core > 1:
            is_tensor = peak.unit == "matrix" and chip.core_name == "SM"
            noun = "tensor core" if is_tensor else f"{peak.unit} unit"
            factors.append(display.counted(parts.units_per_core, noun))
        factors.append(f"{display.number(parts.fma_per_clock)} FMA/clock")
        factors += [str(FLOPS_PER_FMA), display.hertz(parts.clock_hz)]
    else:
        factors = [f"{display.rate(peak.flops_per_s)} ({peak.unit}, given directly)"]
    if (factor := _sparse_factor(chip, peak, sparse)) != 1:
        factors.append(f"{display.number(factor)} (sparse)")
    total = f" = {display.rate(_rate(chip, peak, sparse))}" if len(factors) > 1 else ""
    return " × ".join(factors) + total


def _verdict(chip: Chip, dtype: DType, sparse: bool) -> str:
    rate = display.rate(_rate(chip, chip.peak(dtype), sparse))
    condition = "; give its spec a memory.bandwidth to see the ridge"
    if roof := _roof(chip, dtype, sparse):
        condition = (
            f", but only on work with {display.intensity(roof.ridge_flops_per_byte)} or more; "
            f"below that, its {display.bandwidth(roof.bytes_per_s)} memory sets the pace"
        )
    return display.in_ops(f"{chip.name} reaches {rate} in {dtype.name}{condition}.", dtype.name)


def _compare(chosen: list[tuple[Chip, DType]], sparse: bool) -> str:
    chosen = sorted(chosen, key=lambda pair: pair[0].name)
    shared = [kind for _, kind in chosen if all(kind in chip.dtypes for chip, _ in chosen)]
    rated = [
        (_rate(chip, chip.peak(kind), sparse), chip.name, kind.name)
        for chip, main in chosen
        for kind in [shared[0] if shared else main]
    ]
    (slow_rate, slow, slow_type), *_, (fast_rate, fast, fast_type) = sorted(rated)
    rate = display.in_ops(display.rate(fast_rate), fast_type)
    if fast_rate == slow_rate:
        return (
            f"All reach {rate} in {fast_type}, so the one with the lowest ridge is easiest to feed."
        )
    other_type = "" if shared else f" in {slow_type}"
    return (
        f"{fast} is fastest, with {rate} in {fast_type}, {display.times(fast_rate / slow_rate)} "
        f"{slow}{other_type}; work below the ridge follows bandwidth instead."
    )
