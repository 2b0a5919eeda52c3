"""How fast can this run on this accelerator, why, and did it?

The names in `__all__` are the whole public interface. Each loads on first use, so that a
calculation never pays for numpy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from perfcalc.api.bench import bench as bench
    from perfcalc.api.benchmark import benchmark as benchmark
    from perfcalc.api.chips import chips as chips
    from perfcalc.api.compare import compare as compare
    from perfcalc.api.energy import energy as energy
    from perfcalc.api.inputs import load_chip as load_chip
    from perfcalc.api.little import little as little
    from perfcalc.api.llm import llm as llm
    from perfcalc.api.occupancy import occupancy as occupancy
    from perfcalc.api.overlap import overlap as overlap
    from perfcalc.api.peak import peak as peak
    from perfcalc.api.pipeline import pipeline as pipeline
    from perfcalc.api.predict import predict as predict
    from perfcalc.api.probe import probe as probe
    from perfcalc.api.roofline import roofline as roofline
    from perfcalc.api.systolic import systolic as systolic
    from perfcalc.api.tile import tile as tile
    from perfcalc.api.tpu_study import tpu_study as tpu_study
    from perfcalc.errors import InputError as InputError
    from perfcalc.errors import PerfcalcError as PerfcalcError
    from perfcalc.errors import UnavailableError as UnavailableError
    from perfcalc.report.report import Report as Report

_COMMANDS = (
    *("chips", "peak", "roofline", "tile", "occupancy", "little", "pipeline", "overlap"),
    *("systolic", "tpu_study", "energy", "bench", "benchmark", "compare", "probe"),
    *("predict", "llm"),
)
_MODULES = {
    **{name: f"api.{name}" for name in _COMMANDS},
    "InputError": "errors",
    "PerfcalcError": "errors",
    "UnavailableError": "errors",
    "load_chip": "api.inputs",
    "Report": "report.report",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # type checkers would otherwise accept any name

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'perfcalc' has no attribute {name!r}")
        return getattr(import_module(f"perfcalc.{_MODULES[name]}"), name)
