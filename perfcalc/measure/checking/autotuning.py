"""Runs a function with its autotuners held to one config, or tuning as on a first call."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from perfcalc.kernels.common.toolchain import triton
from perfcalc.measure.inspecting.autotuners import Choice, config_label, forcing_configs


class Autotuning:
    """Learns how many configs a function's autotuners have, as it runs them."""

    def __init__(self) -> None:
        self.most_configs = 0
        self.labels: dict[str, None] = {}
        """The configs that the last call was held to."""

    @contextmanager
    def held_to(self, place: int) -> Iterator[None]:
        """Meanwhile each autotuner runs its config at this place, or else its last."""
        self.labels = {}

        def choose(_: str, configs: list[Any]) -> list[Any]:
            self.most_configs = max(self.most_configs, len(configs))
            config = configs[min(place, len(configs) - 1)]
            self.labels[f"{config_label(config)} num_warps={config.num_warps}".strip()] = None
            return [config]

        with _forcing(choose):
            yield

    def tuning(self, places: list[int]) -> Any:
        """Meanwhile each autotuner tries these configs, each twice, on the caller's own tensors."""
        return _forcing(lambda _, own: [own[min(x, len(own) - 1)] for x in places][: len(own)])


def _forcing(choose: Choice) -> Any:
    return forcing_configs(choose) if triton else nullcontext()


def is_out_of_resources(error: BaseException) -> bool:
    """Says whether an autotuner would skip a config that raises this."""
    names = ("OutOfResources", "CompileTimeAssertionFailure", "PTXASError")
    return type(error).__name__ in names or isinstance(error.__cause__, AssertionError)
