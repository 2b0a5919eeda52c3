"""Runs a user's reference, or else their function, to count its bytes and its FLOPs."""

from typing import NamedTuple

import torch

from perfcalc.measure import tensors
from perfcalc.measure.bench.counting import FlopCount, count_flops
from perfcalc.measure.bench.marks import Benchmark
from perfcalc.measure.bench.touched import touched_bytes
from perfcalc.measure.checking.calls import call_once
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs
from perfcalc.measure.timing.backward import Backward, bound
from perfcalc.report.saved import UPPER_LIMIT, WHOLE_TENSORS


class MovedBytes(NamedTuple):
    bytes: float
    source: str
    least_bytes: float | None = None
    """The lower limit, where `bytes` is only an upper one."""


def survey(entry: Benchmark, sample: Inputs, device: Device) -> tuple[MovedBytes, FlopCount | None]:
    function = entry.reference or entry.function
    count = count_flops(bound(function, tensors.cloned(sample))) if entry.reference else None
    if isinstance(function, Backward):  # which inputs its backward pass reads again is unknown
        written = tensors.size_bytes(bound(function, tensors.cloned(sample))())
        return MovedBytes(tensors.size_bytes(sample) + written, UPPER_LIMIT, written), count
    call, given = call_once(function, sample, device), list(tensors.tensors_in(sample))
    read = whole = [tensors.size_bytes(x) for x in given]
    if entry.reference:
        read = touched_bytes(entry.reference, tensors.cloned(sample))
    in_place = [index for index in call.written if index not in call.side_effects]
    returned = tensors.size_bytes(call.outputs([])) - sum(whole[index] for index in in_place)
    moved = sum(read) + max(0, returned) + sum(read[index] for index in call.written)
    for index in call.written:  # an `out=` buffer is not read: poison in it changes nothing
        spoilt = tensors.cloned(sample)
        if (buffer := list(tensors.tensors_in(spoilt))[index]).is_floating_point():
            tensors.poison(buffer)
            if not tensors.has_nan(call_once(function, spoilt, device).outputs([index])):
                moved -= read[index]
    kinds = {x.dtype for x in given}
    if read != whole or (len(given) > 1 and kinds & {torch.int32, torch.int64}):
        return MovedBytes(moved, UPPER_LIMIT, max(0, returned)), count
    return MovedBytes(moved, WHOLE_TENSORS), count
