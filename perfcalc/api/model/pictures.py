"""The pictures of `model`, which are those of its first run."""

import numpy as np

from perfcalc.api.common import step_charts
from perfcalc.api.model.runs import ModelRun
from perfcalc.report.chart import BLUE, DARK, GREEN, ORANGE, SKY, Chart, Series
from perfcalc.workloads.dry_run import Holder

_GIB, _MOST_POINTS = 2**30, 400
_COLOURS = {
    Holder.WEIGHTS: BLUE,
    Holder.OPTIMIZER: GREEN,
    Holder.GRADIENTS: ORANGE,
    Holder.ACTIVATIONS: SKY,
}


def pictures(run: ModelRun) -> list[Chart]:
    if not run.estimate_s:
        return []
    roof = step_charts.under_the_roof(run.costs, run.pricer)
    return [*step_charts.flame_graphs(run.costs), memory_chart(run), *filter(None, [roof])]


def memory_chart(run: ModelRun) -> Chart:
    """Each point is the fullest of a run of ops, so that the peak is never left out."""
    held_gib, ends_ms = run.held_bytes / _GIB, 1e3 * np.cumsum([c.estimate_s for c in run.costs])
    parts = np.array_split(np.arange(len(held_gib)), min(_MOST_POINTS, len(held_gib)))
    shown = [part[held_gib[part].sum(axis=1).argmax()] for part in parts]
    series = [
        Series(
            holder.name.lower(),
            [(float(ends_ms[i]), float(held_gib[i, holder])) for i in shown],
            "area",
            colour=colour,
        )
        for holder, colour in _COLOURS.items()
        if held_gib[:, holder].any()
    ]
    if run.room_bytes:
        room = [(float(x), run.room_bytes / _GIB) for x in (0, ends_ms[-1])]
        series.append(Series(f"room on {run.chip.name}", room, "dashed", colour=DARK))
    return Chart("GPU time, ms", "GiB", series, title="What holds the memory during the step")
