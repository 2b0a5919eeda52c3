"""`perfcalc overlap`: what overlapping matmul and exp gains in attention."""

from collections.abc import Iterable
from typing import Any

from perfcalc import display, units
from perfcalc.api.common.inputs import Chips, chips_with_dtype, several_chips
from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.overlap import Overlap
from perfcalc.report.chart import Chart, Series
from perfcalc.report.report import Report, View

_USUAL_DTYPES = ("tf32", "fp8", "fp4")


def overlap(
    *,
    chip: Chips = None,
    dtype: str | Iterable[str] | None = None,
    head_dim: int | str | Iterable[int] = 128,
    exp_rate: units.Quantity | None = None,
) -> Report:
    """Returns times per score by chip, data type and head size. The summary is the first row."""
    chips, warnings = several_chips(chip), list[str]()
    sizes = [units.parse_count(size, "--head-dim") for size in units.split_list(head_dim) or [128]]
    pairs: list[tuple[Chip, DType]] = []
    for name in units.split_list(dtype) or [None]:
        able, left_out = chips_with_dtype(chips, name)
        pairs, warnings = pairs + able, warnings + left_out
    if dtype is None:
        pairs += [
            (each, kind)
            for each in chips
            for kind in each.dtypes
            if kind.name in _USUAL_DTYPES and kind != each.dtype()
        ]
    rows, working = [], []
    for each, kind in sorted(pairs, key=lambda pair: chips.index(pair[0])):
        peak = each.peak(kind)
        exp_per_s, origin = _exp_rate(each, kind, exp_rate)
        warnings += each.caveats(peak.keys)
        for size in sizes:
            model = Overlap(size, peak.flops_per_s, exp_per_s)
            rows.append(_row(each, kind, model))
            working.append(
                f"{each.name} {kind.name}: matmul = 4 × {size} FLOP / "
                f"{display.rate(peak.flops_per_s)} = {display.seconds(model.matmul_s)}; exp = 1 / "
                f"({origin}) = {display.seconds(model.exp_s)}; serial is their sum, ping-pong the "
                "larger"
            )
    labels = [key for key in ("chip", "dtype", "head_dim") if len({row[key] for row in rows}) > 1]
    subject = chips[0].title if len(chips) == 1 else display.listing(each.name for each in chips)
    heads = f", heads of {sizes[0]}" * (len(sizes) == 1)
    labels = labels or ["dtype"]
    firsts = {row["chip"]: row for row in reversed(rows)}.values()
    return Report(
        "overlap",
        dict(rows[0]) if len(chips) == 1 else {"chips": len(chips)},
        list(rows),
        _verdict(max(firsts, key=lambda row: (row["overlapped_flops_per_s"], row["chip"]))),
        View(
            f"{subject}: time per attention score{heads}",
            columns=(*labels, "matmul_s", "exp_s", "serial_s", "overlapped_s", "speedup", "limit"),
            labels=len(labels),
            chart=_chart(rows),
        ),
        warnings=list(dict.fromkeys(warnings)),
        explanation=working,
    )


def _exp_rate(chip: Chip, dtype: DType, given: object) -> tuple[float, str]:
    if given is not None:
        rate = units.parse_quantity(given, units.RATE._replace(example="4.5e12"), "--exp-rate")
        return rate, f"{rate:.4g} a second"
    if rate := chip.scalar_exp_per_s:
        return rate, f"{rate:.4g} a second, in the scalar engines"
    gpu, per_clock = Gpu(chip, dtype), display.number(chip.need("sm.exp_per_clock", "--exp-rate"))
    return (
        gpu.exp_per_s,
        f"{gpu.sms} SMs × {per_clock} a clock × {display.hertz(gpu.busy_clock_hz)}",
    )


def _row(chip: Chip, dtype: DType, model: Overlap) -> dict[str, Any]:
    return {
        "chip": chip.name,
        "dtype": dtype.name,
        "head_dim": model.head_dim,
        "peak_flops_per_s": model.flops_per_s,
        "exp_per_s": model.exp_per_s,
        "matmul_s": model.matmul_s,
        "exp_s": model.exp_s,
        "serial_s": model.serial_s,
        "overlapped_s": model.overlapped_s,
        "speedup": model.speedup,
        "serial_flops_per_s": model.rate(model.serial_s),
        "overlapped_flops_per_s": model.rate(model.overlapped_s),
        "limit": "matmul" if model.matmul_s >= model.exp_s else "exp",
    }


def _verdict(row: dict[str, Any]) -> str:
    serial, overlapped = (display.rate(row[f"{k}_flops_per_s"]) for k in ("serial", "overlapped"))
    return (
        f"On {row['chip']} in {row['dtype']}, ping-pong lifts attention's limit from {serial} to "
        f"{overlapped}; after that, only a faster {row['limit']} helps."
    )


def _chart(rows: list[dict[str, Any]]) -> Chart:
    curves = {
        f"{row['chip']} {row['dtype']}": [
            (size, Overlap(size, row["peak_flops_per_s"], row["exp_per_s"]).speedup)
            for size in range(16, 513, 4)
        ]
        for row in rows
    }
    series = [Series(label, points, "line") for label, points in curves.items()]
    return Chart("head size", "speed-up from ping-pong", series, log_x=True)
