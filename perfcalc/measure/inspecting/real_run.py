"""Follows the launches of a real call on the GPU present, so that `bench` can show an estimate."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import triton
from triton.compiler import CompiledKernel

from perfcalc.measure.inspecting.absent import AddressBook
from perfcalc.measure.inspecting.dry_run import CallItem
from perfcalc.measure.inspecting.inspector import compiled, followed
from perfcalc.measure.inspecting.launches import Catcher
from perfcalc.models.inspection.records import CompileTarget
from perfcalc.models.inspection.work import KernelWork


def launched_work(call: Callable[[], object], target: CompileTarget) -> list[KernelWork | None]:
    """Returns the work of each Triton launch, or None for one that cannot be followed."""
    catcher, launches = Catcher(target, AddressBook(), lambda x: x.cpu()), []
    real_run, real_runner = triton.JITFunction.run, CompiledKernel.__getitem__
    items: list[CallItem] = []

    def run(kernel: Any, /, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Any:
        if not warmup:
            launches.append(catcher.catch(kernel, args, kwargs, grid))
        return real_run(kernel, *args, grid=grid, warmup=warmup, **kwargs)

    def runner(made: Any, grid: Any) -> Callable[..., None]:
        def run_compiled(*args: Any, **options: Any) -> None:
            launches.append(catcher.catch_compiled(made, args, grid))
            real_runner(made, grid)(*args, **options)

        return run_compiled

    with (
        patch.object(triton.JITFunction, "run", run),
        patch.object(CompiledKernel, "__getitem__", runner),
    ):
        call()
    items += [[each] for each in launches if all(each.arguments.grid)]
    found = followed(items, compiled(launches, target), target)
    return [
        x.followed and x.followed.work for item in found if isinstance(item, list) for x in item
    ]
