"""A list of ops with the times that were measured for them: a CSV, or a result of `bench`."""

from dataclasses import dataclass, field
from pathlib import Path

from perfcalc import display
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.kernels.catalogue import LIBRARY_KERNELS
from perfcalc.models.library.forecast import PREDICTED_OPS
from perfcalc.report.saved import read_result
from perfcalc.workloads.layers import Layer, read_layers
from perfcalc.workloads.parse import parse_ops


@dataclass
class TimedOps:
    layers: list[Layer] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    chip: str | None = None
    """The one that a result was measured on."""
    is_usual_timing: bool = True


def check_predicted(layer: Layer, where: str) -> None:
    if layer.op.name not in PREDICTED_OPS:
        raise InputError(
            f"{where}: there is no model of {layer.op.name}, only of "
            f"{display.listing(PREDICTED_OPS)}; `perfcalc roofline` gives its bound"
        )


def read_timed_ops(path: FilePath) -> TimedOps:
    if Path(path).suffix.lower() == ".json":
        return _from_result(path)
    layers, warnings = read_layers(path, with_times=True)
    for layer in layers:
        check_predicted(layer, f"{path}, line {layer.line}")
    return TimedOps(layers, warnings)


def _from_result(path: FilePath) -> TimedOps:
    """The fastest library kernel of each case, since that is what is predicted."""
    result, fastest, others = read_result(path), dict[tuple[str, str, str], float](), set()
    for (op, shape, dtype, impl), row in result.rows.items():
        if op not in PREDICTED_OPS:
            others.add(op)
        elif impl in LIBRARY_KERNELS and row["status"] == "ok":
            case = (op, shape, dtype)
            fastest[case] = min(row["time_s"], fastest.get(case, row["time_s"]))
    if not fastest:
        raise InputError(
            f"{path}: it has no time of a library kernel for {', '.join(PREDICTED_OPS)}; "
            "make one with `perfcalc bench --ops FILE.csv --output FILE.json`"
        )
    chip = result.summary.get("chip")
    found = TimedOps(chip=chip and str(chip))
    for (name, shape, dtype), time_s in fastest.items():
        try:
            work, *_ = parse_ops(f"{name} {shape}")
            found.layers.append(Layer(str(work), work, parse_dtype(dtype, "dtype"), None, time_s))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    if others:
        found.warnings.append(f"{path}: {display.listing(sorted(others))} left out, with no model.")
    if result.summary.get("cache") == "warm" or result.summary.get("load") == "sustained":
        found.is_usual_timing = False
        found.warnings.append(f"{path} is --warm or --sustained; estimates are for cold bursts.")
    return found
