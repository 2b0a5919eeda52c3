"""Watches the launches of a user's function in the interpreter, for what a GPU would refuse."""

import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np

from perfcalc.models.inspection.records import CompileTarget, KernelLine


class LaunchWatch:
    """Keeps each launch to be compiled for `target`, and notes an access outside its tensors."""

    def __init__(self, target: CompileTarget) -> None:
        self._target, self._launches = target, list[Any]()
        self._spans: list[tuple[int, int]] = []
        self.makes_pointers = False
        """The launch has made a pointer of a number, so it may reach tensors not known here."""
        self.is_tuning, self.keeps_launches = False, True
        self.has_tf32, self.used_tf32 = target.is_nvidia and "tf32" in target.macs_per_clock, False
        self._stray: str | None = None

    def launching(
        self, kernel: Any, args: Any, kwargs: Mapping[str, Any], grid: Any, is_warmup: bool
    ) -> Any:
        """Returns what stands in for the compiled kernel."""
        from perfcalc.measure.inspecting.absent import AddressBook
        from perfcalc.measure.inspecting.handles import KernelHandle
        from perfcalc.measure.inspecting.launches import Catcher

        def relaunch(_: object, args: Any, grid: Any) -> None:
            options = {key: x for key, x in kwargs.items() if key not in kernel.arg_names}
            kernel.run(*args, grid=grid, warmup=False, **options)

        catcher = Catcher(self._target, book := AddressBook())
        launch = catcher.catch(kernel, args, kwargs, () if is_warmup else grid)
        if self.keeps_launches and not is_warmup:
            self._launches.append(launch._replace(config="" if self.is_tuning else None))
        if misfit := launch.arguments.misfit(self._target):  # interpreting it would take hours
            raise ValueError(misfit)
        self._spans = [(x.data_ptr(), x.data_ptr() + x.nbytes()) for x in book.slots]
        self.makes_pointers = False
        return KernelHandle(launch, self._target, relaunch)

    def allowed(self, kind: str, addresses: Any, mask: Any) -> Any:
        """Returns the mask of an access, less the elements outside all the launch's tensors."""
        at, mask = np.broadcast_arrays(addresses.view(np.int64), mask)
        if self.makes_pointers or not mask.any():
            return mask
        first, last = at[mask].min(), at[mask].max()
        if any(low <= first and last < high for low, high in self._spans):
            return mask
        gaps = np.min([np.maximum(low - at, at + 1 - high) for low, high in self._spans], 0)
        strays = mask & (gaps > 0)
        if strays.any() and not self._stray:
            self._stray = (
                f"the {kind} at {kernel_line(traceback.extract_stack())} "
                f"{'reads' if kind == 'load' else 'writes'} up to {gaps[strays].max():,} bytes "
                "outside its tensor; check its mask and its offsets"
            )
        return mask & ~strays

    def take_stray(self) -> str | None:
        found, self._stray = self._stray, None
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


def kernel_line(frames: traceback.StackSummary) -> KernelLine:
    """Returns the innermost line that is a kernel's, and no library's."""
    libraries = ("/triton/", "/numpy/", "/perfcalc/measure/")
    own = (x for x in reversed(frames) if not any(part in x.filename for part in libraries))
    frame = next(own, frames[-1])
    return KernelLine(frame.filename, frame.lineno or 0)
