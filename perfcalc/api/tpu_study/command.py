"""`perfcalc tpu-study`: the TPU v1 paper (Jouppi et al. 2017), recomputed."""

import statistics
from typing import Any

from perfcalc import display, units
from perfcalc.api.common.charts import roofline_chart
from perfcalc.api.common.inputs import refuse_unused
from perfcalc.api.tpu_study.design import design_report
from perfcalc.api.tpu_study.power import area_report, watts_report
from perfcalc.errors import choose
from perfcalc.hardware.catalogue import load_chip
from perfcalc.hardware.chip import FLOPS_PER_FMA
from perfcalc.models.gpu import Gpu
from perfcalc.report.chart import Chart, Series
from perfcalc.report.report import Report, View
from perfcalc.units import Quantity
from perfcalc.workloads.readers.tpu_paper import applications, paper

PARTS = ("dies", "cycles", "latency", "speedups", "watts", "area", "design")
_STATES = ("useful", "unused", "weight_stall", "weight_shift", "non_matrix")

Rows = list[dict[str, Any]]


def tpu_study(
    part: str = "dies",
    *,
    max_latency: Quantity | None = None,
    bandwidth: Quantity | None = None,
    clock: Quantity | None = None,
    array: str | tuple[int, int] | None = None,
) -> Report:
    """Recomputes one `part` of the paper. Only `latency` and `design` take further arguments."""
    part = choose(part, PARTS, "part")
    if part != "latency":
        refuse_unused("it belongs to `tpu-study latency`", max_latency=max_latency)
    if part == "design":
        return design_report(bandwidth, clock, array)
    refuse_unused("it belongs to `tpu-study design`", bandwidth=bandwidth, clock=clock, array=array)
    if part == "latency":
        return _latency(max_latency)
    parts = {"dies": _dies, "cycles": _cycles, "speedups": _speedups}
    return (parts | {"watts": watts_report, "area": area_report})[part]()


def _dies() -> Report:
    rows: Rows = []
    roofs, working = [], []
    for name, power in paper()["dies"].items():
        chip = load_chip(name)
        roof = Gpu(chip, chip.dtype()).roof()
        roofs.append((Series(name, (), "line"), roof))
        ridge = roof.ridge_flops_per_byte / FLOPS_PER_FMA
        rows.append(
            {
                "chip": name,
                "dtype": chip.dtype().name,
                "peak_flops_per_s": roof.flops_per_s,
                "peak_bytes_per_s": roof.bytes_per_s,
                "ridge_macs_per_byte": ridge,
                "power_w": chip.need("power"),
                "flops_per_s_per_w": roof.flops_per_s / chip.need("power"),
                "ridge_flops_per_byte": roof.ridge_flops_per_byte,
                "idle_power_w": power["idle_w"],
                "busy_power_w": power["busy_w"],
            }
        )
        working.append(
            f"{name}: ridge = {display.rate(roof.flops_per_s)} / 2 / "
            f"{display.bandwidth(roof.bytes_per_s)} = {display.number(ridge)} multiply-adds a byte"
        )
    apps = applications()
    points = [(app.flops_per_byte, app.measured_flops_per_s) for app in apps]
    measured = Series("measured on tpuv1", points, "points", [app.name for app in apps], colour=2)
    gpu, tpu = rows[1:]
    ratio = {key: display.times(tpu[key] / gpu[key]) for key in list(tpu)[2:]}
    return Report(
        "tpu-study",
        {"part": "dies"},
        list(rows),
        f"The TPU has {ratio['peak_flops_per_s']} the K80's peak and {ratio['flops_per_s_per_w']} "
        f"its peak per watt, but {ratio['peak_bytes_per_s']} its bandwidth, so it needs "
        f"{ratio['ridge_macs_per_byte']} the reuse to get there.",
        View(
            "TPU v1 paper: the three dies",
            columns=[key for key in list(tpu)[:7] if key != "dtype"],
            chart=roofline_chart(roofs, [measured], "int8", in_terminal=True),
        ),
        explanation=working,
    )


def _cycles() -> Report:
    rows: Rows = []
    for app in applications():
        shares = app.cycle_shares | {
            "unused": app.cycle_shares["active"] - app.cycle_shares["useful"]
        }
        rows.append(
            {"name": app.name, "active_share": shares["active"]}
            | {f"{state}_share": round(shares[state], 9) for state in _STATES}
            | {"measured_flops_per_s": app.measured_flops_per_s}
        )
    means = {f"{s}_share": statistics.mean(row[f"{s}_share"] for row in rows) for s in _STATES}
    names = [row["name"] for row in rows]
    bars = [
        Series(
            s.replace("_", " "), list(enumerate(100 * r[f"{s}_share"] for r in rows)), "bars", names
        )
        for s in _STATES
    ]
    weights = display.percent(means["weight_stall_share"] + means["weight_shift_share"])
    return Report(
        "tpu-study",
        {"part": "cycles", "dtype": "int8", **means},
        list(rows),
        f"On average {weights} of cycles go to waiting for weights or shifting them in, and "
        f"{display.percent(means['useful_share'])} to useful work; faster memory would change "
        "that.",
        View(
            "TPU v1 paper: where the cycles go",
            columns=("name", *means, "measured_flops_per_s"),
            chart=Chart("application", "% of cycles", bars),
            notes=[
                "The counters and the measured rates come from different runs, and differ a little."
            ],
        ),
        explanation=["unused = cycles in which the array is active − those that are useful"],
    )


def _latency(max_latency: Quantity | None) -> Report:
    limit_s = paper()["latency_limit_ms"] / 1e3
    if max_latency is not None:
        limit_s = units.parse_quantity(max_latency, units.TIME, "--max-latency")
    runs = paper()["latency"]
    best = {run["chip"]: max(r["per_s"] for r in runs if r["chip"] == run["chip"]) for run in runs}
    rows: Rows = [
        {
            "chip": run["chip"],
            "batch": run["batch"],
            "latency_s": run["ms"] / 1e3,
            "inferences_per_s": run["per_s"],
            "fraction_of_best": run["per_s"] / best[run["chip"]],
            "fits": run["ms"] / 1e3 <= limit_s,
        }
        for run in runs
    ]
    kept = {row["chip"]: row for row in rows if row["fits"]}
    outcomes = [
        f"{chip} keeps {display.percent(kept[chip]['fraction_of_best'])} of its best"
        if chip in kept
        else f"{chip} has no measured batch that fits"
        for chip in reversed(best)
    ]
    series = [
        Series(
            chip,
            [
                (row["latency_s"] * 1e3, row["inferences_per_s"])
                for row in rows
                if row["chip"] == chip
            ],
            names=[f"batch {row['batch']}" for row in rows if row["chip"] == chip],
        )
        for chip in best
    ]
    series.append(Series("limit", [(limit_s * 1e3, 4e3), (limit_s * 1e3, 4e5)], "dashed", colour=7))
    return Report(
        "tpu-study",
        {"part": "latency", "max_latency_s": limit_s},
        list(rows),
        f"Within {display.seconds(limit_s)}, {display.listing(outcomes)}; a looser limit allows "
        "larger batches.",
        View(
            "TPU v1 paper: MLP0's throughput against its 99th-percentile response time",
            columns=list(rows[0]),
            labels=2,
            notes=["The paper counts Haswell's 7.2 ms as meeting its 7 ms limit."],
            chart=Chart("response time, ms", "inferences a second", series, log_y=True),
        ),
        explanation=["of best = a batch's throughput / the highest measured on that chip"],
    )


def _speedups() -> Report:
    apps = applications()
    names, shares = [app.name for app in apps], [app.deployed_share for app in apps]
    rows: Rows = [
        {"chip": each["chip"], "baseline": each["baseline"]}
        | {f"{name.lower()}_speedup": x for name, x in zip(names, each["each"], strict=True)}
        | {
            "geometric_mean": statistics.geometric_mean(each["each"]),
            "paper_geometric_mean": each["geometric"],
            "weighted_mean": statistics.fmean(each["each"], shares),
            "paper_weighted_mean": each["weighted"],
        }
        for each in paper()["speedups"]
    ]
    gpu, tpu = rows[:2]
    marks = [
        Series(f"{each['chip']} over {each['baseline']}", list(enumerate(each["each"])), "points")
        for each in paper()["speedups"]
    ]
    return Report(
        "tpu-study",
        {"part": "speedups"},
        list(rows),
        f"By geometric mean the TPU is {display.times(tpu['geometric_mean'])} as fast as Haswell "
        f"and the K80 {display.times(gpu['geometric_mean'])}, since the latency limit keeps the "
        "GPU's batches small.",
        View(
            "TPU v1 paper: speed-ups per die, host time included",
            columns=list(tpu),
            labels=2,
            chart=Chart("application", "speed-up", marks, log_y=True, x_names=names),
        ),
        warnings=[
            "Our weighted means differ from the paper's: it gives deployed shares only for each "
            "pair of applications, and we split those evenly."
        ],
        explanation=[
            f"weights = {', '.join(map(display.percent, shares))}, for {', '.join(names)}"
        ],
    )
