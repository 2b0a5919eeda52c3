"""Reads the shapes that `tile` takes."""

import re

from perfcalc import display, units
from perfcalc.errors import InputError
from perfcalc.models.tile.block import Patch
from perfcalc.workloads.ops.matmul import Gemm, Matmul
from perfcalc.workloads.readers.words import parse_ops

Shape = str | tuple[int, ...]


def one_gemm(words: tuple[str, ...], command: str) -> Gemm | None:
    ops = parse_ops(words)
    if len(ops) > 1 or not all(
        isinstance(op, Matmul) and op.groups == 1 and not op.backward for op in ops
    ):
        raise InputError(f"op: {command} takes one matmul, like matmul m=4096 n=4096 k=4096")
    if any(op.out or op.layout != "nt" for op in ops if isinstance(op, Matmul)):
        raise InputError(f"op: {command} models the usual layout and output; drop layout= and out=")
    return next((op.gemm for op in ops if isinstance(op, Matmul)), None)


def parse_mma(value: Shape) -> Gemm:
    match = re.search(r"m(\d+)n(\d+)k(\d+)", str(value), re.IGNORECASE)
    return Gemm(*units.parse_shape(match.groups() if match else value, "16x8x16", "--mma"))


def parse_patch(value: Shape, outer: Patch, flag: str) -> Patch:
    patch = Patch(*units.parse_shape(value, "64x32", flag))
    if outer.m % patch.m or outer.n % patch.n:
        raise InputError(
            f"{flag}: {display.shape(patch)} does not divide {display.shape(outer)}; choose one "
            "that does"
        )
    return patch
