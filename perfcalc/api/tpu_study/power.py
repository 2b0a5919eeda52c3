"""`tpu-study watts` and `tpu-study area`: what the TPU's speed costs in power and in silicon."""

from perfcalc import display
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.tpu_paper import paper

_HOST = "haswell"
_MEANS, _KINDS = ("geometric", "weighted"), ("total", "incremental")


def _per_watt(chip: str, mean: str, kind: str) -> float:
    """Returns a server's speed for a rated watt, over that of the Haswell server that hosts it."""
    if chip == _HOST:
        return 1
    own, host = (paper()["servers"][name] for name in (chip, _HOST))
    die = next(x for x in paper()["speedups"] if (x["chip"], x["baseline"]) == (chip, _HOST))
    power_w = own["power_w"] - host["power_w"] * (kind == "incremental")
    return float(die[mean] * own["dies"] / host["dies"] / (power_w / host["power_w"]))


def watts_report() -> Report:
    rows: list[Row] = [
        {"chip": each["chip"], "baseline": each["baseline"], "mean": mean}
        | {
            key: value
            for kind in _KINDS
            for own, other in [[_per_watt(each[name], mean, kind) for name in ("chip", "baseline")]]
            for key, value in (
                (f"{kind}_per_watt", own / other),
                (f"paper_{kind}_per_watt", each[kind][index]),
            )
        }
        for each in paper()["per_watt"]
        for index, mean in enumerate(_MEANS)
    ]
    tpu = [row for row in rows if (row["chip"], row["baseline"]) == ("tpuv1", _HOST)]
    total, incremental = (
        " to ".join(display.times(row[f"{kind}_per_watt"]) for row in tpu) for kind in _KINDS
    )
    names = [f"{row['chip']} over\n{row['baseline']}" for row in rows[::2]]
    series = [
        Series(
            f"{kind}, {mean}",
            list(enumerate(row[f"{kind}_per_watt"] for row in rows if row["mean"] == mean)),
            "points",
        )
        for kind in _KINDS
        for mean in _MEANS
    ]
    return Report(
        "tpu-study",
        {"part": "watts"},
        list(rows),
        f"A TPU server does {total} a Haswell server's work for each watt, and {incremental} "
        "without its host's power.",
        View(
            "TPU v1 paper: performance for a rated watt, of whole servers",
            columns=list(rows[0]),
            labels=3,
            notes=["Total power includes the Haswell host; incremental power leaves it out."],
            chart=Chart("", "performance per watt", series, log_y=True, x_names=names),
        ),
        explanation=[
            "per watt = speed-up of a die × dies / Haswell's dies / (watts / Haswell's watts)",
            *(
                f"{name}: {server['dies']} dies in a server of {display.watts(server['power_w'])}"
                for name, server in paper()["servers"].items()
            ),
        ],
    )


def area_report() -> Report:
    percents = dict(paper()["die_percent"])
    percents["not labelled"] = 100 - sum(percents.values())
    shares = {name: display.percent(percent / 100) for name, percent in percents.items()}
    bars = Series("TPU v1", list(enumerate(percents.values())), "bars", list(percents))
    return Report(
        "tpu-study",
        {"part": "area"},
        [{"name": name, "share": percent / 100} for name, percent in percents.items()],
        f"Buffers take {shares['data buffers']} of the die and arithmetic {shares['compute']}; "
        f"control takes {shares['control']}, as the compiler schedules what a CPU's hardware does.",
        View(
            "TPU v1 paper: shares of the die",
            columns=("name", "share"),
            chart=Chart("", "% of the die", [bars]),
        ),
        explanation=["not labelled = 100% − the four shares that the paper's Figure 2 gives"],
    )
