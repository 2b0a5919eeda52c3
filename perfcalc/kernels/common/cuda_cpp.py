"""Compiles CUDA C++ with the NVRTC that comes with torch, and launches it through the driver."""

import ctypes
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

import torch

from perfcalc.kernels.common.toolchain import GpuLimits

PTX_TYPES = {torch.bfloat16: "bf16", torch.float16: "f16", torch.float8_e4m3fn: "e4m3"}
_MAX_DYNAMIC_SMEM, _CLUSTER_DIMENSION, _MAY_START_EARLY = 8, 4, 6  # the driver's attributes
_TMA_TYPES = {1: 0, 2: 1}  # unsigned integers of as many bytes
_SWIZZLE_128, _L2_FETCH_128, _MAP_BYTES = 3, 2, 128


class _LaunchAttribute(ctypes.Structure):
    _fields_ = (("id", c_uint64), ("value", c_uint * 16))


class _LaunchConfig(ctypes.Structure):
    _fields_ = (
        ("grid", c_uint * 3),
        ("block", c_uint * 3),
        ("smem_bytes", c_uint),
        ("stream", c_void_p),
        ("attributes", ctypes.POINTER(_LaunchAttribute)),
        ("attribute_count", c_uint),
    )


@cache
def nvrtc() -> Any:
    """Gives None if the library is not there."""
    try:
        return ctypes.CDLL(f"libnvrtc.so.{(torch.version.cuda or '').partition('.')[0]}")
    except OSError:
        return None


def can_run(x: torch.Tensor, gpu: GpuLimits) -> bool:
    return gpu.is_hopper and x.is_cuda and nvrtc() is not None


@cache
def _driver() -> Any:
    return ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: Any) -> None:
    if status := getattr(_driver(), name)(*arguments):
        raise RuntimeError(f"{name} failed with CUDA error {status}")


@contextmanager
def current(device: torch.device) -> Iterator[None]:
    """The driver needs the device's context, which a thread lacks until it first uses CUDA."""
    with torch.cuda.device(device):
        _call("cuCtxSetCurrent", _context(device.index))
        yield


@cache
def _context(index: int) -> c_void_p:
    device, context = c_int(), c_void_p()
    _call("cuDeviceGet", byref(device), index)
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    return context


def wgmma(tokens: int, dtype: torch.dtype, a_in_registers: bool = False) -> str:
    """Gives the text of the macro `WGMMA(sums, a, b, adds)`.

    The instruction names each of its sums, so no template can write it for every width.
    """
    kind, count = PTX_TYPES[dtype], tokens // 2
    registers = ", ".join(f"%{i}" for i in range(count))
    sums = ", ".join(f'"+f"(sums[{i}])' for i in range(count))
    a, a_values, transposes = f"%{count + 2}", '"l"(a)', ", 0, 0" * (dtype.itemsize == 2)
    if a_in_registers:
        a = "{" + ", ".join(f"%{count + 2 + i}" for i in range(4)) + "}"
        a_values, transposes = ", ".join(f'"r"(a[{i}])' for i in range(4)), ", 0"
    text = (
        f"{{ .reg .pred adds; setp.ne.b32 adds, %{count + 1}, 0; "
        f"wgmma.mma_async.sync.aligned.m64n{tokens}k{32 // dtype.itemsize}.f32.{kind}.{kind} "
        f"{{{registers}}}, {a}, %{count}, adds, 1, 1{transposes}; }}"
    )
    return f'asm volatile("{text}" : {sums} : "l"(b), "r"(adds), {a_values})'


def source_of(path: Path, macros: Mapping[str, object]) -> str:
    texts = (each.read_text("utf-8") for each in (Path(__file__).with_name("hopper.cuh"), path))
    return "\n".join([*(f"#define {name} {value}" for name, value in macros.items()), *texts])


@cache
def compile_for_hopper(source: str) -> bytes:
    library, program, size = nvrtc(), c_void_p(), c_size_t()
    library.nvrtcCreateProgram(byref(program), source.encode(), b"kernel.cu", 0, None, None)
    options = (c_char_p * 2)(b"--gpu-architecture=sm_90a", b"--std=c++17")
    has_failed = library.nvrtcCompileProgram(program, len(options), options)
    wanted = "nvrtcGetProgramLog" if has_failed else "nvrtcGetCUBIN"
    getattr(library, f"{wanted}Size")(program, byref(size))
    found = ctypes.create_string_buffer(size.value)
    getattr(library, wanted)(program, found)
    library.nvrtcDestroyProgram(byref(program))
    if has_failed:
        raise RuntimeError(f"NVRTC failed: {found.value.decode()}")
    return found.raw


def tensor_map(x: torch.Tensor, rows: int) -> Any:
    """Describes a matrix to TMA, in swizzled blocks of so many rows by 128 bytes."""
    room = ctypes.create_string_buffer(2 * _MAP_BYTES)
    found = (ctypes.c_char * _MAP_BYTES).from_buffer(room, -ctypes.addressof(room) % _MAP_BYTES)
    size = x.element_size()
    _call(
        "cuTensorMapEncodeTiled",
        *(found, _TMA_TYPES[size], 2, c_void_p(x.data_ptr()), (c_uint64 * 2)(*x.shape[::-1])),
        *((c_uint64 * 1)(x.shape[1] * size), (c_uint * 2)(128 // size, rows), (c_uint * 2)(1, 1)),
        *(0, _SWIZZLE_128, _L2_FETCH_128, 0),
    )
    return found


class CudaFunction:
    """A kernel is built for the current device. It may start while the one before it ends."""

    def __init__(self, source: str, name: str, threads: int, smem_bytes: int) -> None:
        module, self._handle = c_void_p(), c_void_p()
        self._threads, self._smem_bytes = threads, smem_bytes
        _call("cuModuleLoadData", byref(module), compile_for_hopper(source))
        _call("cuModuleGetFunction", byref(self._handle), module, name.encode())
        _call("cuFuncSetAttribute", self._handle, _MAX_DYNAMIC_SMEM, smem_bytes)

    def _config(self, blocks: int, attribute: int, *value: int) -> Any:
        stream = torch.cuda.current_stream().cuda_stream
        own = ctypes.pointer(_LaunchAttribute(attribute, value))
        return byref(
            _LaunchConfig((blocks, 1, 1), (self._threads, 1, 1), self._smem_bytes, stream, own, 1)
        )

    def resident_clusters(self, size: int) -> int:
        count, config = c_int(), self._config(size, _CLUSTER_DIMENSION, size, 1, 1)
        _call("cuOccupancyMaxActiveClusters", byref(count), self._handle, config)
        return count.value

    def launch(self, blocks: int, *arguments: Any) -> None:
        pointers = (c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
        config = self._config(blocks, _MAY_START_EARLY, 1)
        _call("cuLaunchKernelEx", config, self._handle, pointers, None)
