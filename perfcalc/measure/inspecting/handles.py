"""Stands in for the compiled kernel that a launch or a `warmup` returns."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import triton

from perfcalc.measure.inspecting.absent import gpu_target
from perfcalc.measure.inspecting.compiling import CompileFailure, compile_launch
from perfcalc.measure.inspecting.launches import CaughtLaunch
from perfcalc.models.inspection.records import Binary, CompileTarget

_WORD_BYTES = 4


class KernelHandle:
    """Code reads its resources, or launches it again. It is compiled only if it is read."""

    def __init__(
        self,
        launch: CaughtLaunch,
        target: CompileTarget,
        relaunch: Callable[["KernelHandle", Any, Any], None],
    ) -> None:
        self._launch, self._target, self._relaunch = launch, target, relaunch
        self.name, self.src = launch.name, launch.source

    def __getitem__(self, grid: Any) -> Callable[..., None]:
        return lambda *args, stream=None: self._relaunch(self, args, grid)

    def _init_handles(self) -> None:
        """There is no GPU to load it into."""

    def run(self, *_: object) -> None:
        raise RuntimeError("a compiled kernel's run() cannot be followed; call kernel[grid](...)")

    @cached_property
    def _binary(self) -> Binary:
        made = compile_launch(self._launch, self._target, with_sass=False)
        if isinstance(made, CompileFailure):
            raise RuntimeError(made.reason)
        return made

    @property
    def n_regs(self) -> int:
        return self._binary.registers

    @property
    def n_spills(self) -> int:
        return self._binary.spilled_bytes // _WORD_BYTES

    @cached_property
    def _compiled(self) -> Any:
        return triton.compile(self.src, gpu_target(self._target), vars(self._launch.options))

    def __getattr__(self, name: str) -> Any:
        """The rest, such as `asm` and `metadata`, is the compiler's own."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._compiled, name)
