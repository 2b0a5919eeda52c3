"""Runs a function on tensors that take no memory, and lists its launches and its torch ops."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
import triton

from perfcalc.measure import tensors
from perfcalc.measure.inspecting.absent import AddressBook, absent_gpu
from perfcalc.measure.inspecting.autotuners import candidate_configs, config_label
from perfcalc.measure.inspecting.handles import KernelHandle
from perfcalc.measure.inspecting.launches import Catcher, CaughtLaunch
from perfcalc.measure.tensors import Inputs
from perfcalc.measure.timing.backward import bound
from perfcalc.models.inspection.records import CompileTarget
from perfcalc.workloads.readers.module.recorder import Recorder
from perfcalc.workloads.readers.module.values import Values
from perfcalc.workloads.workload import OpCall

CallItem = OpCall | list[CaughtLaunch]
"""One of torch's own ops, or a launch in each of its autotuner's configs."""


class DryRunner:
    """Files are imported, and inputs made, inside `running`: both may ask for a GPU."""

    def __init__(self, target: CompileTarget) -> None:
        self._target, self._addresses, self.values = target, AddressBook(), Values(guess=1)
        self._recorder = Recorder(self.values)
        self._catcher = Catcher(target, self._addresses, self.values.of)
        self._items: list[CallItem] = []
        self._configs: list[CaughtLaunch] | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        with (
            torch.random.fork_rng([]),
            absent_gpu(self._target, self._addresses),
            patch.object(triton.JITFunction, "run", lambda *a, **k: self._launch(*a, **k)),
            patch.object(triton.runtime.Autotuner, "run", lambda *a, **k: self._tune(*a, **k)),
            self._recorder,
        ):
            yield

    def items_of(
        self, function: Callable[..., Any], make: Callable[[], Inputs], guess: int = 1
    ) -> tuple[list[CallItem], Inputs]:
        """A number that the function reads from a tensor with no data is taken to be `guess`."""
        torch.default_generator.manual_seed(0)
        self.values._guess = guess
        self._recorder.phase = None
        self.values.forget_guesses()
        self._addresses.slots.clear()
        self._items = []  # the last call keeps its list, and making this one's inputs may launch
        call = bound(function, inputs := tensors.mapped(self.values.twin, make()))
        self._items, self._recorder.phase = [], "forward"
        self._recorder.take_calls()
        call()
        self._take_torch_ops()
        return self._items, inputs

    def _take_torch_ops(self) -> None:
        self._items += self._recorder.take_calls()

    def _launch(self, kernel: Any, /, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Any:
        for hook in kernel.pre_run_hooks:
            hook(*args, **kwargs)
        launch = self._catcher.catch(kernel, args, kwargs, () if warmup else grid)
        if not warmup:
            if self._configs is None:
                self._add([launch], (args, kwargs))
            else:
                self._configs.append(launch)
        return KernelHandle(launch, self._target, self._relaunch)

    def _relaunch(self, handle: KernelHandle, args: Any, grid: Any) -> None:
        self._add([self._catcher.catch_compiled(handle, args, grid)], args)

    def _tune(self, tuner: Any, /, *args: Any, **kwargs: Any) -> Any:
        configs = candidate_configs(tuner, args, kwargs)
        tuner.best_config, self._configs = configs[0], []
        handles = []
        try:
            for config in configs:
                if config.pre_hook:
                    config.pre_hook(tuner.nargs | kwargs | config.all_kwargs())
                handles.append(tuner.fn.run(*args, **kwargs, **config.all_kwargs()))
                self._configs[-1] = self._configs[-1]._replace(config=config_label(config))
            self._add(self._configs, (args, kwargs))
        finally:
            self._configs = None
        return handles[0]

    def _add(self, configs: list[CaughtLaunch], arguments: object) -> None:
        self._take_torch_ops()
        self._items += [configs] * all(configs[0].arguments.grid)  # an empty grid is not launched
        # A tensor of zeros is most likely there to be written, so its values are no longer known.
        for x in tensors.tensors_in(arguments):
            with torch.utils._python_dispatch._disable_current_modes():
                if x.is_meta and (known := self.values.of(x)) is not None and not known.any():
                    self.values.follow(torch.ops.aten.empty_like.default, (), {}, [], [x])
