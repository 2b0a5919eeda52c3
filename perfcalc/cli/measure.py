"""The flags of the commands that measure."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

GROUP = "Measure"

Device = Annotated[
    Text, flag("--device", "NAME", "cuda, cuda:1, xpu, mps or cpu. Default: the best present.")
]
Quiet = Annotated[bool, switch("--quiet", "Show no progress.")]


@command(GROUP, "bench gelu n=2^24 form=erf --dtype fp32")
def bench(
    words: shared.Op = None,
    dtype: Annotated[Texts, flag("--dtype", "TYPE,...", "Data types. Default: bf16.")] = None,
    impl: Annotated[Texts, flag("--impl", "NAME,...", "Only these contenders.")] = None,
    device: Device = None,
    chip: Annotated[
        Texts, flag("--chip", "CHIP", "The spec to score against. Default: the device's own.")
    ] = None,
    quiet: Quiet = False,
) -> Report:
    """Run real kernels here, against peers and the ceiling."""
    return call("bench", locals())
