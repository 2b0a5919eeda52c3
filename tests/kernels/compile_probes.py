"""Compiles each probe for a GPU that is not there, and prints the instruction found in its SASS.

Run as `python compile_probes.py 90`, in a process of its own.
"""

import json
import sys
from functools import partial

import torch
from compile_for import GPUS, only_compile

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.kernels.probes import arithmetic, chase, lanes, streams
from perfcalc.kernels.probes.micro import checked_opcode


def main():
    gpu, cpu = GPUS[int(sys.argv[1])], torch.device("cpu")
    only_compile(int(sys.argv[1]))
    x = torch.empty(2**20, dtype=torch.int32)
    builders = {
        **{
            f"read {width}": partial(streams.read, x, streams.Reads(4, width, 4), 8, 8)
            for width in (4, 8, 16)
        },
        "write": partial(streams.fill, x),
        "chase": partial(chase.chase, torch.zeros(1, dtype=torch.int64), 0, 64),
        "smem": partial(lanes.shared_loads, cpu, gpu.sms, 16, 1, 8),
        "banks": partial(lanes.shared_loads, cpu, gpu.sms, 4, 2, 8),
        "branches": partial(lanes.branches, cpu, gpu.sms, 4, 8),
        "exp": partial(arithmetic.exponentials, Target(DTYPES["fp32"], cpu), gpu, 8),
        **{
            f"matrix {name}": partial(arithmetic.dots, Target(DTYPES[name], cpu), gpu, 8)
            for name in arithmetic.MATRIX_OPCODES
        },
        **{
            f"vector {name}": partial(arithmetic.multiply_adds, Target(DTYPES[name], cpu), gpu, 8)
            for name in arithmetic.VECTOR_STEPS
        },
        "false claim": lambda: streams.fill(x)._replace(opcode="HGMMA"),
    }
    found = {}
    for name, build in builders.items():
        try:
            found[name] = checked_opcode(build())
        except CannotRunError as reason:
            found[name] = f"skipped: {reason}"
    print(json.dumps(found))


if __name__ == "__main__":
    main()
