"""The flags of the commands that calculate."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

GROUP = "Calculate"


@command(GROUP, "chips h100")
def chips(words: shared.ChipNames = None, chip: shared.Chips = None) -> Report:
    """List the chips, or one chip's figures and sources."""
    return call("chips", locals())


@command(GROUP, "peak a100 h100 --explain", plots=True)
def peak(
    words: shared.ChipNames = None,
    chip: shared.Chips = None,
    dtype: Annotated[Text, flag("--dtype", "TYPE", "Show only this data type.")] = None,
    sparse: Annotated[
        bool, switch("--sparse", "Give the peaks for 2:4 structured sparsity.")
    ] = False,
    clock: shared.Clock = None,
    measure: shared.Measure = False,
) -> Report:
    """Derive each data type's peak from units × clock."""
    return call("peak", locals())


@command(GROUP, "roofline --chip h100 matmul m=16 n=4096 k=4096", plots=True)
def roofline(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chips = None,
    dtype: shared.Dtype = None,
    intensity: Annotated[
        Texts,
        flag("--intensity", "X,...", "The work does this many FLOPs a byte, like 64 or 200MAC/B."),
    ] = None,
    flops: Annotated[
        Text, flag("--flops", "N", "Set the work's FLOPs, like 1.4e11, with --bytes.")
    ] = None,
    bytes: Annotated[Text, flag("--bytes", "SIZE", "Set the memory traffic, like 96MiB.")] = None,
    level: Annotated[
        Texts, flag("--level", "NAME,...", "Operands lie in dram (the default), l2 or smem.")
    ] = None,
    bandwidth: shared.Bandwidth = None,
    clock: shared.Clock = None,
    time: Annotated[
        Text, flag("--time", "TIME", "Compare with this measured time, like 250us.")
    ] = None,
    by: shared.By = None,
    link: shared.Link = None,
    link_gpus: shared.LinkGpus = None,
    link_bandwidth: shared.LinkBandwidth = None,
    network: shared.Network = None,
) -> Report:
    """Find the bound for some work, and what limits it."""
    return call("roofline", locals())


@command(GROUP, "tile --chip h100 matmul m=4096 n=4096 k=4096", plots=True)
def tile(
    words: shared.Op = None,
    chip: shared.Chip = None,
    block: shared.Block = None,
    dtype: shared.Dtype = None,
    stages: Annotated[Text, flag("--stages", "N", "Set the pipeline's depth. Default: 3.")] = None,
    warps: shared.Warps = None,
    registers: shared.Registers = None,
    warp_tile: Annotated[
        Text, flag("--warp-tile", "MxN", "Set a warp's outputs, like 64x32.")
    ] = None,
    thread_tile: Annotated[
        Text, flag("--thread-tile", "MxN", "Set a thread's outputs, like 8x8.")
    ] = None,
    mma: Annotated[
        Text, flag("--mma", "SHAPE", "Use this matrix instruction, like m16n8k16.")
    ] = None,
    cluster: Annotated[
        Text, flag("--cluster", "MxN", "So many blocks share loads, like 2x1.")
    ] = None,
    group: Annotated[
        Text, flag("--group", "N", "Blocks run in groups of N tile rows. Default: 8.")
    ] = None,
    measure: shared.Measure = False,
) -> Report:
    """Check that a GEMM tile fits and is fed, or rank tiles."""
    return call("tile", locals())


@command(GROUP, "occupancy --chip a100 --threads 256 --registers 92", plots=True)
def occupancy(
    chip: shared.Chip = None,
    cc: Annotated[Text, flag("--cc", "X.Y", "Use a compute capability in place of a chip.")] = None,
    threads: Annotated[Text, flag("--threads", "N", "Set a block's threads. Default: 256.")] = None,
    registers: Annotated[
        Text, flag("--registers", "N", "Set a thread's registers. Default: 32.")
    ] = None,
    smem: Annotated[
        Text, flag("--smem", "SIZE", "Set a block's shared memory. Default: 0.")
    ] = None,
    barriers: Annotated[
        Text, flag("--barriers", "N", "Set a block's named barriers. Default: 1.")
    ] = None,
) -> Report:
    """Count resident blocks and warps, and find their limit."""
    return call("occupancy", locals())


@command(GROUP, "warp --chip h100 --stride 1,2,32,33", plots=True)
def warp(
    chip: shared.Chip = None,
    dtype: Annotated[
        Text, flag("--dtype", "TYPE", "Each lane loads one of these. Default: fp32.")
    ] = None,
    stride: Annotated[
        Texts, flag("--stride", "N,...", "Lanes load elements this far apart, like 1,2,32 or 1-8.")
    ] = None,
    paths: Annotated[
        Texts, flag("--paths", "N,...", "Lanes take this many different paths at a branch.")
    ] = None,
    measure: shared.Measure = False,
) -> Report:
    """Find what a stride or a branch costs a warp."""
    return call("warp", locals())


@command(GROUP, "little --chip h100 --latency 700ns", plots=True)
def little(
    chip: shared.Chip = None,
    latency: shared.Latency = None,
    bandwidth: shared.Bandwidth = None,
    access: Annotated[
        Texts, flag("--access", "KIND,...", "A load is so many bytes, cp.async, tma or tma:16KiB.")
    ] = None,
    loads_per_thread: Annotated[
        Text, flag("--loads-per-thread", "N", "A thread keeps N loads in flight. Default: 1.")
    ] = None,
    warps: Annotated[
        Texts,
        flag("--warps", "N,...", "Estimate the bandwidth for so many warps an SM: 4,16 or 1-8."),
    ] = None,
    measure: shared.Measure = False,
) -> Report:
    """Count the bytes and warps that must be in flight."""
    return call("little", locals())


@command(GROUP, "pipeline --chip h100 --stages 2,5 --trace", plots=True)
def pipeline(
    words: shared.Op = None,
    chip: shared.Chip = None,
    block: shared.Block = None,
    dtype: shared.Dtype = None,
    stages: Annotated[
        Texts, flag("--stages", "N,...", "Try these depths, like 2,4 or 1-12.")
    ] = None,
    warps: shared.Warps = None,
    registers: shared.Registers = None,
    source: Annotated[
        Text, flag("--source", "l2|dram", "Tiles come from this memory. Default: l2.")
    ] = None,
    latency: shared.Latency = None,
    transfer: Annotated[Text, flag("--transfer", "TIME", "Set the time to move one tile.")] = None,
    compute: Annotated[Text, flag("--compute", "TIME", "Set the time to compute one tile.")] = None,
    jitter: Annotated[
        Text, flag("--jitter", "SHARE", "Set the latency's standard deviation, like 30%.")
    ] = None,
    seed: shared.Seed = None,
    trace: Annotated[bool, switch("--trace", "Draw the timeline.")] = False,
    measure: shared.Measure = False,
) -> Report:
    """Find how many stages hide the latency."""
    return call("pipeline", locals())


@command(GROUP, "overlap --chip h100,b200 --head-dim 64,128", plots=True)
def overlap(
    chip: shared.Chips = None,
    dtype: Annotated[
        Texts, flag("--dtype", "TYPE,...", "Show these data types. Default: the usual ones.")
    ] = None,
    head_dim: Annotated[
        Texts, flag("--head-dim", "N,...", "Set the head size. Default: 128.")
    ] = None,
    exp_rate: Annotated[
        Text, flag("--exp-rate", "N", "Set the chip's exponentials a second, like 4.5e12.")
    ] = None,
) -> Report:
    """Find what attention gains by overlapping matmul and exp."""
    return call("overlap", locals())


@command(GROUP, "systolic --array 3x3 --batch 4 --trace", plots=True)
def systolic(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chip = None,
    array: Annotated[
        Texts, flag("--array", "RxC,...", "Set the array's shape, like 256x256.")
    ] = None,
    batch: Annotated[
        Texts, flag("--batch", "N,...", "Multiply each op's batch. With no op, run one full tile.")
    ] = None,
    dataflow: Annotated[
        Texts,
        flag("--dataflow", "NAME,...", "Choose the dataflow: ws (the default), os, is, rs or all."),
    ] = None,
    dtype: shared.Dtype = None,
    clock: shared.Clock = None,
    bandwidth: shared.Bandwidth = None,
    buffer: Annotated[
        Text, flag("--buffer", "SIZE", "Set the on-chip buffer's size, like 24MiB.")
    ] = None,
    accumulators: Annotated[
        Text, flag("--accumulators", "SIZE", "Set the accumulators' size, like 4MiB.")
    ] = None,
    energy_table: shared.EnergyTable = None,
    convention: Annotated[
        Text,
        flag("--convention", "NAME", "Count cycles as perfcalc (the default) or scalesim does."),
    ] = None,
    scalesim_config: Annotated[
        Text,
        flag("--scalesim-config", "FILE", "Read a SCALE-Sim .cfg, and count as SCALE-Sim does."),
    ] = None,
    simulate: Annotated[
        bool, switch("--simulate", "Move real numbers through the array, and check the result.")
    ] = False,
    trace: Annotated[bool, switch("--trace", "Simulate, and draw the wavefront.")] = False,
    seed: shared.Seed = None,
    by: shared.By = None,
) -> Report:
    """Count a systolic array's cycles and stalls."""
    return call("systolic", locals())


@command(GROUP, "what-if --chip tpuv1 matmul m=200 n=2048 k=2048", plots=True)
def what_if(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chip = None,
    dtype: shared.Dtype = None,
    factor: Annotated[
        Texts,
        flag("--factor", "X,...", "Multiply each resource by these, like 0.5,2,4. Default: 2."),
    ] = None,
    by: Annotated[Text, flag("--by", "phase|op", "Rank the resources within each group.")] = None,
) -> Report:
    """Double each resource in turn, and rank the gains."""
    return call("what_if", locals())


@command(GROUP, "tpu-study design --bandwidth 180GB/s", plots=True)
def tpu_study(
    part: Annotated[
        Text,
        shared.argument(
            "PART", "Choose dies (the default), cycles, latency, speedups, watts, area or design."
        ),
    ] = None,
    max_latency: Annotated[
        Text,
        flag("--max-latency", "TIME", "Set the response-time limit of `latency`. Default: 7ms."),
    ] = None,
    bandwidth: shared.Bandwidth = None,
    clock: shared.Clock = None,
    array: shared.Array = None,
) -> Report:
    """Recompute the TPU v1 paper."""
    return call("tpu_study", locals())


@command(GROUP, "energy --batch 1,16,256", plots=True)
def energy(
    dtype: Annotated[Text, flag("--dtype", "TYPE", "Set the data type. Default: fp16.")] = None,
    array: shared.Array = None,
    batch: Annotated[
        Texts, flag("--batch", "N,...", "So many inputs share each weight. Default: 256.")
    ] = None,
    energy_table: shared.EnergyTable = None,
) -> Report:
    """Break down the energy of a multiply-add."""
    return call("energy", locals())
