"""The probes by name, and running them so that one failure loses nothing else."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from perfcalc.errors import first_line
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.measure.probes import compute, energy, memory, simt
from perfcalc.measure.probes.runner import ProbeRunner, Reading, Trial

PROBES: dict[str, Callable[[ProbeRunner], Iterator[Trial]]] = {
    "dram": memory.dram,
    "l2": memory.l2,
    "smem": memory.smem,
    "caches": memory.caches,
    "matrix": compute.matrix,
    "matmul": compute.matmul,
    "vector": compute.vector,
    "launch": compute.launch,
    "divergence": simt.divergence,
    "stride": simt.stride,
    "banks": simt.banks,
    # These come last: they leave the card hot.
    "energy": energy.energy,
    "sustained": compute.sustained,
}


class Finding(NamedTuple):
    probe: str
    trial: Trial
    reading: Reading | None
    reason: str | None = None
    """The reason that there is no reading."""


def attempt(probe: str, trial: Trial) -> Finding:
    try:
        return Finding(probe, trial, trial.take())
    except CannotRunError as reason:
        return Finding(probe, trial, None, str(reason))
    except Exception as error:  # a compiler or a driver that lacks something: the kind varies
        return Finding(probe, trial, None, first_line(error))


def run_probes(
    runner: ProbeRunner, names: Iterable[str], progress: Callable[[str], None]
) -> Iterator[Finding]:
    for name in (name for name in PROBES if name in names):
        progress(name)
        yield from (attempt(name, trial) for trial in PROBES[name](runner))
