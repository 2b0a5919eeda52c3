"""Turns the arguments of `bench` into cases, and refuses bad ones before anything is timed."""

from collections.abc import Sequence

import torch

from perfcalc import display
from perfcalc.dtypes import DTYPES, DType, parse_dtype
from perfcalc.errors import InputError, quoted, suggest
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.kernel import Kernel, Target
from perfcalc.measure.case import Case, catalogue_case
from perfcalc.measure.device import Device
from perfcalc.workloads.ops import Op
from perfcalc.workloads.parse import Sizes, sweep

# Checking and timing each hold the operands. A CPU gets more room: it is killed, not refused.
_GPU_ROOM, _CPU_ROOM = 2, 4
_DEFAULT_ROOM = 12  # default sizes also leave space for every contender's temporaries
_CPU_DEFAULT_BYTES = 2**24
_CPU_DEFAULT_FLOPS = 2**29


def plan_cases(
    requests: Sequence[tuple[type[Op], Sizes]],
    dtype_names: Sequence[object],
    named: Sequence[str],
    device: Device,
) -> list[Case]:
    kernels = {kind: load_kernel(kind.name) for kind, _ in requests}
    known = [name for kernel in kernels.values() for name in kernel.contenders]
    for name in named:
        if name not in known:
            raise InputError(f"--impl: unknown contender {quoted(name)}; {suggest(name, known)}")
    dtypes = [parse_dtype(name) for name in dtype_names] or [_default_dtype(device)]
    planned = {
        (op, dtype): kernels[kind]
        for kind, sizes in requests
        for dtype in dtypes
        for op in _ops(kind, sizes, kernels[kind], dtype, device)
    }
    return [
        catalogue_case(op, kernel, Target(dtype, device.handle), named)
        for (op, dtype), kernel in planned.items()
    ]


def _default_dtype(device: Device) -> DType:
    lacks_bf16 = device.is_nvidia and torch.cuda.get_device_capability()[0] < 8
    return DTYPES["fp16" if lacks_bf16 or device.kind == "mps" else "bf16"]


def _ops(kind: type[Op], sizes: Sizes, kernel: Kernel, dtype: DType, device: Device) -> list[Op]:
    if dtype.name not in kernel.dtypes:
        raise InputError(
            f"--dtype: {kind.name} does not run in {dtype.name}; "
            f"choose from {', '.join(kernel.dtypes)}"
        )
    defaults = {key: size for key, size in kernel.default_sizes.items() if key not in sizes}
    while True:
        ops = sweep(kind, {**{key: [size] for key, size in defaults.items()}, **sizes})
        scalable = [key for key in kernel.scaled_sizes if defaults.get(key, 1) > 1]
        if not scalable or all(_is_comfortable(op, dtype, device) for op in ops):
            break
        defaults[max(scalable, key=defaults.__getitem__)] //= 2
    room = _CPU_ROOM if device.kind == "cpu" else _GPU_ROOM
    for op in ops:
        if (needed := room * op.bytes_moved(dtype)) > device.free_bytes():
            raise InputError(
                f"{display.op_sizes(str(op))}: does not fit in memory; it needs "
                f"{display.size(needed)} and {device.kind} has {display.size(device.free_bytes())} "
                "free, so choose smaller sizes"
            )
    return ops


def _is_comfortable(op: Op, dtype: DType, device: Device) -> bool:
    if device.kind == "cpu":
        return op.bytes_moved(dtype) <= _CPU_DEFAULT_BYTES and op.flops <= _CPU_DEFAULT_FLOPS
    return _DEFAULT_ROOM * op.bytes_moved(dtype) <= device.free_bytes()
