"""`llm --measure` times a real decoder of the model's shape, beside the estimate."""

import statistics
from dataclasses import replace

from perfcalc import display
from perfcalc.api.common.device_checks import measured_on, nvidia_runner, progress_printer
from perfcalc.errors import InputError, UnavailableError, first_line
from perfcalc.models.accuracy import error_of, error_summary
from perfcalc.models.llm.batch import Point
from perfcalc.report.chart import Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report
from perfcalc.workloads.llm.dense import DenseDecoder, as_dense

_PHASES = {"prefill": "ttft", "decode": "tpot"}
_SHOWN = (
    *("batch", "ttft_s", "measured_ttft_s", "ttft_error"),
    *("tpot_s", "measured_tpot_s", "tpot_error"),
)


def _runnable(points: list[Point]) -> DenseDecoder:
    server = points[0].server
    decoder, types = as_dense(server.weights.decoder), server.types
    if decoder is None:
        raise InputError("--measure: it runs dense models, with plain attention in every layer")
    refusals = {
        "it runs on the one GPU present; name one chip and length, and drop --tp and the like": any(
            point.gpus > 1 or point.server is not server for point in points
        ),
        "it runs weights and KV cache in bf16 or fp16; use one of those for every type": (
            {*types[:3], server.weights.format.dtype} != {types.matmul} or types.matmul.bits != 16
        ),
        f"it takes prompts within the model's window; use --prompt {decoder.window} or less": (
            decoder.windowed_layers and points[0].prompt > (decoder.window or 0)
        ),
        "it needs heads of an even size": decoder.head_dim % 2,
        "the model does not fit this GPU at any of these batches": not any(p.fits for p in points),
    }
    if reason := next((text for text, applies in refusals.items() if applies), None):
        raise InputError(f"--measure: {reason}")
    return decoder


def with_measurements(report: Report, points: list[Point]) -> Report:
    decoder = _runnable(points)
    runner, server = nvidia_runner(), points[0].server
    from perfcalc.kernels.decoder import RandomDecoder
    from perfcalc.measure.timing.decoder import time_passes

    try:
        target = runner.target(server.types.matmul.name)
        model = RandomDecoder(decoder, target, server.context)
    except RuntimeError as error:
        raise UnavailableError(
            f"--measure: no room for the weights ({first_line(error)})"
        ) from None
    rows: list[Row] = [row | {key: row.get(key) for key in _SHOWN} for row in report.rows]
    notes, samples = [], []
    for row, point in zip(rows, points, strict=True):
        if not point.fits:
            notes.append(f"Batch {point.batch:,} does not fit, and was not run.")
            continue
        progress_printer()(runner.device.name, f"batch {point.batch:,}")
        runner.device.make_room(server.room_bytes)
        try:
            taken = time_passes(runner.stopwatch, model, point.batch, point.prompt, server.context)
        except Exception as error:  # most often, no memory is left for the prompts' activations
            notes.append(f"Batch {point.batch:,} could not run: {first_line(error)}")
            continue
        for phase, key in _PHASES.items():
            row[f"measured_{key}_s"] = time_s = statistics.mean(taken[phase])
            row[f"{key}_error"] = error_of(row[f"{key}_s"], time_s)
            samples.append({"batch": point.batch, "phase": phase, "times_s": taken[phase]})
    if not samples:
        raise UnavailableError(f"--measure: nothing ran. {' '.join(notes)}")
    errors = error_summary({"error": r[f"{key}_error"]} for r in rows for key in _PHASES.values())
    timed = [(1 / s, r["batch"] / s) for r in rows if (s := r["measured_tpot_s"])]
    chart = report.view.drawn_chart()
    assert chart
    return replace(
        measured_on(runner.device, server.chip, report, samples),
        summary=report.summary | errors,
        rows=list(rows),
        verdict=f"The estimates are within {display.percent(float(errors['worst_error'] or 0))} of "
        "this bare decoder; a server adds scheduling and sampling, and may fuse more.",
        view=report.view._replace(
            columns=_SHOWN,
            labels=1,
            notes=notes,
            chart=chart._replace(series=[*chart.series, Series("measured", timed, "points")]),
        ),
    )
