"""The last sentence of `model`."""

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.api.model.runs import ModelRun
from perfcalc.models.step.host import HOST_DOUBT
from perfcalc.report.columns import Row

_SETTING = ("sizes", "gpus", "zero")
_RANGE = ("step_s", "step_low_s", "step_high_s")


def verdict(runs: list[ModelRun], rows: list[Row], varying: list[str]) -> str:
    def named(row: Row) -> str:
        cards = f"{row['gpus']:,} of " * (row["gpus"] > 1)
        sizes = f" at {row['sizes']}" * ("sizes" in varying)
        return f"{cards}{row['chip']}{sizes}" + f" with ZeRO {row['zero']}" * ("zero" in varying)

    def samples(row: Row) -> int:
        return int((row["batch"] or 1) * row["gpus"])

    if not (fitting := [row for row in rows if row["fits"] is not False]):
        row = min(rows, key=lambda each: each["peak_memory_bytes"])
        fix = (
            "shard it with --gpus and --zero 3" if runs[0].mode.train else "it needs a larger card"
        )
        fix = "it needs more cards, or fewer activations" if row["zero"] == 3 else fix
        fix = f"a batch of {row['max_batch']:,} would" if row["max_batch"] else fix
        needed = display.size(row["peak_memory_bytes"])
        return f"It needs {needed}, and does not fit on {named(row)}; {fix}."
    if not (timed := [row for row in fitting if row["step_s"]]):
        return "None of its ops can be counted, so perfcalc cannot say how long a step takes."
    best, *others = sorted(timed, key=lambda row: row["step_s"] / samples(row))
    run = runs[rows.index(best)]
    took = display.seconds(best["step_s"])
    took += " without its uncounted ops" * any(not call.is_counted for call in run.step.calls)
    if len(rows) == 1:
        kernels = display.seconds(best["estimate_s"])
        return f"A step takes about {took}, of which {kernels} is GPU time; {_pace(run)}."
    ranked = [
        trust.Ranked(
            named(row),
            *(row[key] / samples(row) for key in _RANGE),
        )._replace(family=runs[rows.index(row)].chip.family, setting=[row[k] for k in _SETTING])
        for row in (best, *others)
    ]
    fastest = "fastest" if len(set(map(samples, rows))) == 1 else "fastest for each sample"
    scope = "Of those that fit, " * (len(fitting) < len(rows))
    if doubt := trust.too_close(ranked[0], ranked):
        return (
            f"{scope}{named(best)} looks {fastest}, with {took} a step, but {doubt}; {_pace(run)}."
        )
    return f"{scope}{named(best)} is {fastest}, with {took} a step; {_pace(run)}."


def _pace(run: ModelRun) -> str:
    if run.mode.cuda_graph:
        return "the host launches it all at once"
    pace = "keeps up" if run.host_s <= run.estimate_s else "cannot keep up"
    pace = "may not keep up" if 1 / HOST_DOUBT < run.host_s / run.estimate_s < HOST_DOUBT else pace
    return (
        f"the host {pace}, needing about {display.seconds(float(f'{run.host_s:.2g}'))} to launch it"
    )
