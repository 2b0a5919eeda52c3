"""How fast can this run on this accelerator, why, and did it?

The names in `__all__` are the whole public interface. Each loads on first use, so that a
calculation never pays for numpy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from perfcalc.version import __version__ as __version__

if TYPE_CHECKING:
    from perfcalc import ops as ops
    from perfcalc.api.bench.command import bench as bench
    from perfcalc.api.check import check as check
    from perfcalc.api.chips import chips as chips
    from perfcalc.api.common.inputs import load_chip as load_chip
    from perfcalc.api.compare.command import compare as compare
    from perfcalc.api.energy import energy as energy
    from perfcalc.api.inspect.command import inspect as inspect
    from perfcalc.api.little.command import little as little
    from perfcalc.api.llm.command import llm as llm
    from perfcalc.api.model.command import model as model
    from perfcalc.api.occupancy import occupancy as occupancy
    from perfcalc.api.overlap import overlap as overlap
    from perfcalc.api.peak.command import peak as peak
    from perfcalc.api.pipeline.command import pipeline as pipeline
    from perfcalc.api.predict.command import predict as predict
    from perfcalc.api.probe.command import probe as probe
    from perfcalc.api.roofline.command import roofline as roofline
    from perfcalc.api.systolic.command import systolic as systolic
    from perfcalc.api.tile.command import tile as tile
    from perfcalc.api.tpu_study.command import tpu_study as tpu_study
    from perfcalc.api.trace.command import trace as trace
    from perfcalc.api.warp.command import warp as warp
    from perfcalc.api.what_if.command import what_if as what_if
    from perfcalc.errors import InputError as InputError
    from perfcalc.errors import PerfcalcError as PerfcalcError
    from perfcalc.errors import UnavailableError as UnavailableError
    from perfcalc.measure.bench.marks import benchmark as benchmark
    from perfcalc.report.report import Report as Report

_FILES = ("check", "chips", "energy", "occupancy", "overlap")
_PACKAGES = (
    *("peak", "roofline", "tile", "little", "pipeline", "systolic", "tpu_study", "what_if", "warp"),
    *("bench", "probe", "predict", "llm", "trace", "model", "compare"),
    "inspect",
)
_MODULES = {
    **{name: f"api.{name}" for name in _FILES},
    **{name: f"api.{name}.command" for name in _PACKAGES},
    "benchmark": "measure.bench.marks",
    "InputError": "errors",
    "PerfcalcError": "errors",
    "UnavailableError": "errors",
    "load_chip": "api.common.inputs",
    "Report": "report.report",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # type checkers would otherwise accept any name

    def __getattr__(name: str) -> Any:
        if name == "ops":  # not in `__all__`: it needs torch, which a star import must not
            return import_module("perfcalc.ops")
        if name not in _MODULES:
            raise AttributeError(f"module 'perfcalc' has no attribute {name!r}")
        found = getattr(import_module(f"perfcalc.{_MODULES[name]}"), name)
        if name not in (*_FILES, *_PACKAGES):
            return found
        return import_module("perfcalc.api.common.settings").taking_set(found)
