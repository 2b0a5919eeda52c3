"""Takes the choice of a config away from Triton's autotuners."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from perfcalc.kernels.common.toolchain import triton

Choice = Callable[[str, list[Any]], list[Any]]
"""Takes a kernel's name and its autotuner's configs, and returns those to keep."""


def config_label(config: Any) -> str:
    return " ".join(f"{name}={value}" for name, value in config.kwargs.items())


def candidate_configs(tuner: Any, args: Any, kwargs: dict[str, Any]) -> list[Any]:
    tuner.nargs = dict(zip(tuner.arg_names, args, strict=False))
    return list(tuner.prune_configs(kwargs) if len(tuner.configs) > 1 else tuner.configs)


def _run_twice(call: Callable[[], None], **_: Any) -> list[float]:
    call()
    call()
    return [1.0] * 3


def is_forced(tuner: Any) -> bool:
    return vars(tuner).get("do_bench") is _run_twice


@contextmanager
def forcing_configs(choose: Choice) -> Iterator[None]:
    """Meanwhile an autotuner has only the configs that `choose` picks. It times none of them."""

    def run(tuner: Any, /, *args: Any, **kwargs: Any) -> Any:
        configs = choose(tuner.base_fn.__name__, candidate_configs(tuner, args, kwargs))
        own = {"configs": configs, "cache": {}}
        unused = {"early_config_prune": None, "perf_model": None, "cache_results": False}
        with patch.dict(vars(tuner), own | unused | {"do_bench": _run_twice}):
            found, best = real_run(tuner, *args, **kwargs), tuner.best_config
        tuner.best_config = best
        return found

    real_run = triton.runtime.Autotuner.run
    with patch.object(triton.runtime.Autotuner, "run", run):
        yield
