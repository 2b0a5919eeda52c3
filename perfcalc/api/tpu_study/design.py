"""`tpu-study design`: what more bandwidth, a faster clock or another array would have gained."""

import statistics

from perfcalc import display, units
from perfcalc.api.common.charts import speedup_chart, speedup_curve
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import load_chip
from perfcalc.hardware.changes import scaled
from perfcalc.hardware.chip import FLOPS_PER_FMA, Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.systolic.tpu_design import Redesign, counter_speedup, roofline_speedup
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.tpu_paper import applications, paper

_SCALES = (0.25, 0.5, 2, 4)
_KNOBS = Redesign._fields
_MODELS = ("roofline", "counter")
_MEANS = ("geometric", "weighted")


def design_report(bandwidth: object, clock: object, array: object) -> Report:
    chip = load_chip("tpuv1")
    gddr5 = paper()["gddr5_gb_per_s"] * 1e9 / chip.need("memory.bandwidth")
    changes = {
        f"{knob} ×{scale}": Redesign(**{knob: scale}) for knob in _KNOBS for scale in _SCALES
    }
    changes |= {
        "clock ×1.5": Redesign(clock=1.5),
        "GDDR5": Redesign(bandwidth=gddr5),
        "GDDR5, clock ×1.5": Redesign(bandwidth=gddr5, clock=1.5),
    }
    if any(value is not None for value in (bandwidth, clock, array)):
        changes["yours"] = _own_change(chip, bandwidth, clock, array)
    rows = {name: _row(chip, name, change) for name, change in changes.items()}
    subject = "yours" if "yours" in rows else "GDDR5"
    low, high = sorted(rows[subject][f"{model}_weighted_mean"] for model in _MODELS)
    gain = f"{display.times(low)} to {display.times(high)}"
    verdict = f"Your design would run at {gain} the speed, weighted by deployment."
    if subject == "GDDR5":
        verdict = (
            f"Bandwidth is the lever: GDDR5 gains {gain} in our two models, and "
            f"{display.times(rows[subject]['paper_weighted_mean'])} in the paper's."
        )
    return Report(
        "tpu-study",
        {"part": "design", **rows[subject]},
        list(rows.values()),
        verdict,
        View(
            "TPU v1 paper: speed-up of other designs, by a roofline and a counter model",
            columns=(
                "change",
                *(f"{x}_{mean}_mean" for mean in _MEANS for x in (*_MODELS, "paper")),
            ),
            notes=[f"Paper, {name}: {row['paper']}." for name, row in rows.items() if row["paper"]],
            chart=_chart(rows),
        ),
        warnings=_disagreements(rows),
        explanation=[
            "roofline: min(peak × clock × side², intensity × bandwidth), over the same as built",
            "counter: 1 / (weight stalls / bandwidth + all other cycles / clock); another array "
            f"re-tiles a {paper()['matrix_side']}-square matrix, the only shape published",
        ],
    )


def _own_change(chip: Chip, bandwidth: object, clock: object, array: object) -> Redesign:
    changed = chip.with_clock(clock).with_figure("memory.bandwidth", bandwidth, "--bandwidth")
    side = chip.need("matrix.array")[0]
    rows, columns = units.parse_shape(array or (side, side), "512x512", "--array")
    if rows != columns:
        raise InputError("--array: these models scale a square array; write it like 512x512")
    faster = {key: changed.need(key) / chip.need(key) for key in ("memory.bandwidth", "clock")}
    return Redesign(faster["memory.bandwidth"], faster["clock"], rows / side)


def _row(chip: Chip, name: str, change: Redesign) -> Row:
    changed = chip
    for resource, factor in change._asdict().items():
        changed = scaled(changed, resource, factor)
    roof, new_roof = (Gpu(each, each.dtype()).roof() for each in (chip, changed))
    apps = applications()
    tiles_across = paper()["matrix_side"] / chip.need("matrix.array")[0]
    speedups = {
        "roofline": [roofline_speedup(roof, new_roof, app.flops_per_byte) for app in apps],
        "counter": [counter_speedup(app.cycle_shares, change, tiles_across) for app in apps],
    }
    finding, shares = paper()["findings"].get(name, {}), [app.deployed_share for app in apps]
    return {
        "change": name,
        "bandwidth_scale": change.bandwidth,
        "clock_scale": change.clock,
        "array_scale": change.array,
        "ridge_macs_per_byte": new_roof.ridge_flops_per_byte / FLOPS_PER_FMA,
        **{f"{m}_geometric_mean": statistics.geometric_mean(speedups[m]) for m in _MODELS},
        **{f"{m}_weighted_mean": statistics.fmean(speedups[m], shares) for m in _MODELS},
        **{f"paper_{mean}_mean": finding.get(mean) for mean in _MEANS},
        "paper": finding.get("text"),
    }


def _disagreements(rows: dict[str, Row]) -> list[str]:
    def gain(name: str, model: str = "counter") -> str:
        return display.times(rows[name][f"{model}_weighted_mean"])

    return [
        f"The counter model credits a faster clock ({gain('clock ×4')} for clock ×4; "
        f"{gain('GDDR5')} to {gain('GDDR5, clock ×1.5')} on top of GDDR5), where the paper finds "
        "little: it takes all cycles but stalls to follow the clock, though many overlap a fetch.",
        f"For array ×2 the paper says slightly slower. The roofline ignores padding and gives "
        f"{gain('array ×2', 'roofline')}; the counter model pads every layer like LSTM1's and "
        f"gives {gain('array ×2')}.",
    ]


def _chart(rows: dict[str, Row]) -> Chart:
    series = [
        speedup_curve(
            f"{knob}, {model}",
            ((s, rows[f"{knob} ×{s}"][f"{model}_weighted_mean"]) for s in _SCALES),
            "line" if model == "roofline" else "dashed",
            colour,
        )
        for colour, knob in enumerate(_KNOBS)
        for model in _MODELS
    ]
    series.append(
        Series("paper", [(4, rows["bandwidth ×4"]["paper_weighted_mean"])], "points", colour=0)
    )
    return speedup_chart("weighted speed-up", series)
