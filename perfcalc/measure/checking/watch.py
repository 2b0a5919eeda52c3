"""Watches the launches of a user's function in the interpreter, for what a GPU would refuse."""

import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from perfcalc.measure.tensors import leaves_in
from perfcalc.models.inspection.records import CompileTarget, KernelLine

_NEAR_BYTES = 2**16


class LaunchWatch:
    """Keeps each launch to be compiled for `target`, and notes a load outside its tensors."""

    def __init__(self, target: CompileTarget) -> None:
        self._target, self._launches = target, list[Any]()
        self._spans: list[tuple[int, int]] = []
        self._may_hold_pointers = False
        self.is_tuning, self.keeps_launches = False, True
        self._stray_load: str | None = None

    def launching(self, kernel: Any, args: Any, kwargs: Mapping[str, Any], grid: Any) -> None:
        from perfcalc.measure.inspecting.absent import AddressBook
        from perfcalc.measure.inspecting.launches import Catcher

        launch = Catcher(self._target, book := AddressBook()).catch(kernel, args, kwargs, grid)
        if self.keeps_launches:
            self._launches.append(launch._replace(config="" if self.is_tuning else None))
        self._spans = [(x.data_ptr(), x.data_ptr() + x.nbytes()) for x in book.slots]
        self._may_hold_pointers = any(
            x.dtype in (torch.int64, torch.uint64)
            if isinstance(x, torch.Tensor)
            else type(x) is int and x > 2**32
            for x in leaves_in((args, dict(kwargs)))
        )

    def allowed(self, addresses: Any, mask: Any) -> Any:
        """Returns the mask of a load, less the elements outside all the launch's tensors."""
        at = addresses.astype(np.int64)
        if not mask.any() or any(
            low <= at[mask].min() and at[mask].max() < high for low, high in self._spans
        ):
            return mask
        gaps = np.min([np.maximum(low - at, at + 1 - high) for low, high in self._spans], 0)
        # A kernel that is given addresses may follow them to tensors that are not known here.
        strays = mask & (gaps > 0) & ((gaps < _NEAR_BYTES) | (not self._may_hold_pointers))
        if strays.any() and not self._stray_load:
            frames = (x for x in reversed(traceback.extract_stack()) if _is_users(x.filename))
            line = next(KernelLine(x.filename, x.lineno or 0) for x in frames)
            self._stray_load = (
                f"the load at {line} reads up to {gaps[strays].max():,} bytes outside its tensor; "
                "give it a mask"
            )
        return mask & ~strays

    def take_stray_load(self) -> str | None:
        found, self._stray_load = self._stray_load, None
        return found

    def compile_fault(self) -> str | None:
        """Returns why the launches so far would not run. Interpreting must have ended by now."""
        if not self._launches:
            return None
        from perfcalc.measure.inspecting.compiling import CompileFailure
        from perfcalc.measure.inspecting.inspector import compiled

        binaries, name = compiled(self._launches, self._target, with_sass=False), self._target.name
        skipped, runnable = {}, set()
        for launch in self._launches:
            binary, is_tolerated = binaries[launch.binary_key], launch.config is not None
            if isinstance(binary, CompileFailure):
                fault = f"{launch.name} does not compile for the {name}: {binary.reason}"
                is_tolerated &= binary.is_tolerated
            elif misfit := binary.misfit(self._target.sm) or launch.arguments.misfit(self._target):
                fault = f"{launch.name} does not fit the {name}: {misfit}"
            else:
                runnable.add(launch.kernel)
                continue
            if not is_tolerated:
                return fault
            skipped[launch.kernel] = fault
        return next((fault for kernel, fault in skipped.items() if kernel not in runnable), None)


def _is_users(file: str) -> bool:
    return not any(part in file for part in ("/triton/", "/perfcalc/measure/"))
