"""What an estimator gives, how it registers, and the few formulas that estimators share."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.loaded_memory import busy_share
from perfcalc.workloads.ops.base import Op

Array = NDArray[np.float64]
Constants = Any
"""One kernel's constants, as attributes."""


class Walk(NamedTuple):
    times_s: Mapping[str, Array]
    """The time once each further cost is counted, in order. The last is the estimate."""
    facts: Mapping[str, Array] = {}
    """The shape that the kernel is taken to have, such as its tile and its waves."""


class KernelModel(NamedTuple):
    """The library kernel that an op runs. Its name is that of its constants in a spec."""

    name: str
    walk: Callable[[list[Any], Gpu, Constants], Walk]
    is_usual: bool = True
    """The op is like those that the constants were fitted on."""
    is_on_a_link: bool = False
    """A link sets its time, and neither the SMs nor the L2."""


Estimator = Callable[[Any, DType], KernelModel | None]
"""An estimator returns None to leave the op to the general model."""
ESTIMATORS: dict[str, Estimator] = {}


def estimates(*op_names: str) -> Callable[[Estimator], Estimator]:
    def register(estimator: Estimator) -> Estimator:
        ESTIMATORS.update(dict.fromkeys(op_names, estimator))
        return estimator

    return register


def ceil_div(size: Any, unit: Any) -> Array:
    found: Array = np.ceil(size / unit - 1e-9)
    return found


def evened(waves: Array, blocks_per_sm: Array, odds: float) -> Array:
    """A library has more tile sizes than a model of it, and so evens out part of a last wave."""
    return np.asarray(waves - odds / (1 + odds) * (waves - np.maximum(blocks_per_sm, 0.5)))


def queued(own_s: Any, shared_s: Any, queue: float) -> Array:
    """Work that alone would take `own_s` also waits for something shared, busy for `shared_s`.

    It is Little's law under load, with the wait at half load as a share of the round trip.
    """
    found: Array = shared_s / busy_share(shared_s, own_s, queue * own_s)
    return found


def joined(*times_s: Any, power: float) -> Array:
    """Limits that act at once: more than the largest, and the nearer it the higher the power."""
    exponent, largest = 1 + power, reduce(np.maximum, times_s)
    found: Array = largest * sum((each / largest) ** exponent for each in times_s) ** (1 / exponent)
    return found


def columns(ops: Sequence[Op], *names: str, dtype: DType | None = None) -> list[Array]:
    """Returns the named attributes of each op as arrays. With a type, the bytes come last."""
    found = [[getattr(op, name) for op in ops] for name in names]
    found += [[op.bytes_moved(dtype) for op in ops]] if dtype else []
    return [np.array(each, dtype=np.float64) for each in found]
