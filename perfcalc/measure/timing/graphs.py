"""Captures work in a CUDA graph, and reads its kernels' launch settings from the driver."""

import ctypes
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import torch

from perfcalc.errors import first_line
from perfcalc.measure.timings import LaunchSettings

_KERNEL_NODE, _COPY_NODE, _SET_NODE = 0, 1, 2
_SHARED_BYTES, _LOCAL_BYTES, _REGISTERS = 1, 3, 4  # CUfunction_attribute


class CaptureError(Exception):
    """A graph cannot stand in for this work. The message says why."""


class _KernelParameters(ctypes.Structure):
    _fields_ = (
        ("function", ctypes.c_void_p),
        ("grid", ctypes.c_uint * 3),
        ("block", ctypes.c_uint * 3),
        ("smem_bytes", ctypes.c_uint),
        ("unread", ctypes.c_void_p * 4),
    )


@cache
def _stream(_device_index: int) -> torch.cuda.Stream:
    return torch.cuda.Stream()  # one for all captures: cuBLAS keeps a workspace for each it sees


@contextmanager
def on_capture_stream() -> Iterator[None]:
    torch.cuda.synchronize()
    with torch.cuda.stream(_stream(torch.cuda.current_device())):
        yield
    torch.cuda.synchronize()


def capture(work: Callable[[], Any], pool: Any) -> tuple[torch.cuda.CUDAGraph, Any]:
    """Returns the graph, and what `work` returned while it was captured."""
    # `torch.cuda.graph` would also collect garbage and empty the allocator: 0.1 s or more.
    graph, cause = torch.cuda.CUDAGraph(keep_graph=True), None
    with on_capture_stream(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The CUDA Graph is empty")
        graph.capture_begin(pool=pool)
        try:
            with _watching_streams() as escapes:
                result = work()
        except torch.OutOfMemoryError:
            raise
        except Exception as error:  # most often it waits for the GPU, or copies to the host
            cause = first_line(error)
        finally:
            cause = _end_capture(graph, pool, cause)
    if cause or escapes:
        raise CaptureError(f"capture failed with {cause}" if cause else "it uses a side stream")
    graph.instantiate()
    return graph, result


def _end_capture(graph: torch.cuda.CUDAGraph, pool: Any, cause: str | None) -> str | None:
    try:
        graph.capture_end()
    except RuntimeError as error:
        # torch's allocator and random generator now think that the capture goes on. The first is
        # told otherwise, and a capture that succeeds resets the second.
        with suppress(RuntimeError):
            torch._C._cuda_endAllocateToPool(torch.cuda.current_device(), pool)
        empty = torch.cuda.CUDAGraph()
        empty.capture_begin()
        empty.capture_end()
        return cause or first_line(error)
    return cause


@contextmanager
def _watching_streams() -> Iterator[list[bool]]:
    """Notes each stream that is left while outside the capture: its work is not in the graph."""
    escapes: list[bool] = []
    set_stream = torch.cuda.set_stream

    def watched(stream: torch.cuda.Stream) -> None:
        if not torch.cuda.is_current_stream_capturing():
            escapes.append(True)
        set_stream(stream)

    torch.cuda.set_stream = watched
    try:
        yield escapes
    finally:
        torch.cuda.set_stream = set_stream


@cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")


def launches_in(graph: torch.cuda.CUDAGraph) -> list[LaunchSettings | None]:
    """Returns the settings of each kernel in a graph, and None for each copy or fill."""
    driver, handle, count = _driver(), ctypes.c_void_p(graph.raw_cuda_graph()), ctypes.c_size_t()
    driver.cuGraphGetNodes(handle, None, ctypes.byref(count))
    nodes = (ctypes.c_void_p * count.value)()
    driver.cuGraphGetNodes(handle, nodes, ctypes.byref(count))
    found = []
    for node in map(ctypes.c_void_p, nodes):
        kind = ctypes.c_int(-1)
        driver.cuGraphNodeGetType(node, ctypes.byref(kind))
        if kind.value in (_KERNEL_NODE, _COPY_NODE, _SET_NODE):
            found.append(_launch(driver, node) if kind.value == _KERNEL_NODE else None)
    return found


def _launch(driver: ctypes.CDLL, node: ctypes.c_void_p) -> LaunchSettings | None:
    parameters = _KernelParameters()
    if driver.cuGraphKernelNodeGetParams_v2(node, ctypes.byref(parameters)):
        return None
    registers, static_bytes, local_bytes = values = [ctypes.c_int() for _ in range(3)]
    for value, attribute in zip(values, (_REGISTERS, _SHARED_BYTES, _LOCAL_BYTES), strict=True):
        if driver.cuFuncGetAttribute(
            ctypes.byref(value), attribute, ctypes.c_void_p(parameters.function)
        ):
            return None
    (x, y, z), (across, down, deep) = parameters.grid, parameters.block
    smem_bytes = parameters.smem_bytes + static_bytes.value
    return LaunchSettings(
        x * y * z, across * down * deep, registers.value, smem_bytes, local_bytes.value
    )
