"""The flags of the commands that calculate."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

GROUP = "Calculate"


@command(GROUP, "chips h100")
def chips(words: shared.ChipNames = None, chip: shared.Chips = None) -> Report:
    """The known chips, or one chip's figures with their sources."""
    return call("chips", locals())


@command(GROUP, "peak a100 h100 --explain")
def peak(
    words: shared.ChipNames = None,
    chip: shared.Chips = None,
    dtype: Annotated[Text, flag("--dtype", "TYPE", "Only this data type.")] = None,
    sparse: Annotated[bool, switch("--sparse", "With 2:4 structured sparsity.")] = False,
    clock: shared.Clock = None,
) -> Report:
    """Peak rate per data type, from units × clock."""
    return call("peak", locals())


@command(GROUP, "roofline --chip h100 matmul m=16 n=4096 k=4096", plots=True)
def roofline(
    words: shared.Op = None,
    chip: shared.Chips = None,
    dtype: shared.Dtype = None,
    intensity: Annotated[
        Texts, flag("--intensity", "X,...", "FLOPs a byte, like 64, or 200MAC/B.")
    ] = None,
    flops: Annotated[Text, flag("--flops", "N", "Work, like 1.4e11. Needs --bytes.")] = None,
    bytes: Annotated[Text, flag("--bytes", "SIZE", "Memory traffic, like 96MiB.")] = None,
    bandwidth: shared.Bandwidth = None,
    clock: shared.Clock = None,
) -> Report:
    """The bound for some work, and what limits it."""
    return call("roofline", locals())


@command(GROUP, "tile --chip h100 --block 128x128x64")
def tile(
    chip: shared.Chip = None,
    block: shared.Block = None,
    dtype: shared.Dtype = None,
    mma: Annotated[Text, flag("--mma", "SHAPE", "A matrix instruction, like m16n8k16.")] = None,
) -> Report:
    """Whether a GEMM tile feeds the tensor cores and fits."""
    return call("tile", locals())


@command(GROUP, "little --chip h100 --latency 700ns", plots=True)
def little(
    chip: shared.Chip = None,
    latency: shared.Latency = None,
    bandwidth: shared.Bandwidth = None,
    access: Annotated[
        Texts, flag("--access", "KIND,...", "Bytes a load, cp.async, tma or tma:16KiB.")
    ] = None,
    loads_per_thread: Annotated[
        Text, flag("--loads-per-thread", "N", "Independent loads in flight. Default: 1.")
    ] = None,
) -> Report:
    """Bytes, requests and warps that must be in flight."""
    return call("little", locals())


@command(GROUP, "pipeline --chip h100 --stages 2,5 --trace", plots=True)
def pipeline(
    chip: shared.Chip = None,
    block: shared.Block = None,
    dtype: shared.Dtype = None,
    stages: Annotated[Texts, flag("--stages", "N,...", "Depths, like 2,4 or 1-12.")] = None,
    source: Annotated[
        Text, flag("--source", "l2|dram", "Where tiles come from. Default: l2.")
    ] = None,
    latency: shared.Latency = None,
    transfer: Annotated[Text, flag("--transfer", "TIME", "Time to move one tile.")] = None,
    compute: Annotated[Text, flag("--compute", "TIME", "Time to compute one tile.")] = None,
    jitter: Annotated[
        Text, flag("--jitter", "SHARE", "The latency's standard deviation, like 30%.")
    ] = None,
    seed: shared.Seed = None,
    trace: Annotated[bool, switch("--trace", "Draw the timeline.")] = False,
) -> Report:
    """How many stages hide the latency."""
    return call("pipeline", locals())


@command(GROUP, "systolic --array 3x3 --batch 4 --trace")
def systolic(
    words: shared.Op = None,
    chip: shared.Chip = None,
    array: Annotated[Text, flag("--array", "RxC", "Rows and columns, like 256x256.")] = None,
    batch: Annotated[Text, flag("--batch", "N", "Inputs, for weights that fill the array.")] = None,
    simulate: Annotated[
        bool, switch("--simulate", "Move real numbers through it, and check the result.")
    ] = False,
    trace: Annotated[bool, switch("--trace", "Simulate, and draw the wavefront.")] = False,
    seed: shared.Seed = None,
) -> Report:
    """Cycles, utilization and stalls of a systolic array."""
    return call("systolic", locals())
