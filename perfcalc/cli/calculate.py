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


@command(GROUP, "peak a100 h100 --explain", plots=True)
def peak(
    words: shared.ChipNames = None,
    chip: shared.Chips = None,
    dtype: Annotated[Text, flag("--dtype", "TYPE", "Only this data type.")] = None,
    sparse: Annotated[bool, switch("--sparse", "With 2:4 structured sparsity.")] = False,
    clock: shared.Clock = None,
    measure: shared.Measure = False,
) -> Report:
    """Peak rate per data type, from units × clock."""
    return call("peak", locals())


@command(GROUP, "roofline --chip h100 matmul m=16 n=4096 k=4096", plots=True)
def roofline(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chips = None,
    dtype: shared.Dtype = None,
    intensity: Annotated[
        Texts, flag("--intensity", "X,...", "FLOPs a byte, like 64, or 200MAC/B.")
    ] = None,
    flops: Annotated[Text, flag("--flops", "N", "Work, like 1.4e11. Needs --bytes.")] = None,
    bytes: Annotated[Text, flag("--bytes", "SIZE", "Memory traffic, like 96MiB.")] = None,
    level: Annotated[
        Texts, flag("--level", "NAME,...", "Where operands are: dram (the default), l2 or smem.")
    ] = None,
    bandwidth: shared.Bandwidth = None,
    clock: shared.Clock = None,
    time: Annotated[Text, flag("--time", "TIME", "What it really took, like 250us.")] = None,
    by: shared.By = None,
    link: shared.Link = None,
    link_gpus: shared.LinkGpus = None,
    link_bandwidth: shared.LinkBandwidth = None,
    network: shared.Network = None,
) -> Report:
    """The bound for some work, and what limits it."""
    return call("roofline", locals())


@command(GROUP, "tile --chip h100 matmul m=4096 n=4096 k=4096", plots=True)
def tile(
    words: shared.Op = None,
    chip: shared.Chip = None,
    block: shared.Block = None,
    dtype: shared.Dtype = None,
    stages: Annotated[Text, flag("--stages", "N", "Pipeline depth. Default: 3.")] = None,
    warps: shared.Warps = None,
    registers: shared.Registers = None,
    warp_tile: Annotated[Text, flag("--warp-tile", "MxN", "A warp's outputs, like 64x32.")] = None,
    thread_tile: Annotated[Text, flag("--thread-tile", "MxN", "A thread's, like 8x8.")] = None,
    mma: Annotated[Text, flag("--mma", "SHAPE", "A matrix instruction, like m16n8k16.")] = None,
    cluster: Annotated[Text, flag("--cluster", "MxN", "Blocks that share loads, like 2x1.")] = None,
    group: Annotated[Text, flag("--group", "N", "Tile rows in grouped order. Default: 8.")] = None,
    measure: shared.Measure = False,
) -> Report:
    """Whether a GEMM tile is fed and fits; which tile is best."""
    return call("tile", locals())


@command(GROUP, "occupancy --chip a100 --threads 256 --registers 92", plots=True)
def occupancy(
    chip: shared.Chip = None,
    cc: Annotated[Text, flag("--cc", "X.Y", "A compute capability, in place of a chip.")] = None,
    threads: Annotated[Text, flag("--threads", "N", "Threads in a block. Default: 256.")] = None,
    registers: Annotated[Text, flag("--registers", "N", "Of a thread. Default: 32.")] = None,
    smem: Annotated[Text, flag("--smem", "SIZE", "Shared memory of a block. Default: 0.")] = None,
    barriers: Annotated[Text, flag("--barriers", "N", "Named barriers. Default: 1.")] = None,
) -> Report:
    """Resident blocks and warps, and what limits them."""
    return call("occupancy", locals())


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
    warps: Annotated[
        Texts,
        flag("--warps", "N,...", "Estimate the bandwidth with these on each SM: 4,16 or 1-8."),
    ] = None,
    measure: shared.Measure = False,
) -> Report:
    """Bytes, requests and warps that must be in flight."""
    return call("little", locals())


@command(GROUP, "pipeline --chip h100 --stages 2,5 --trace", plots=True)
def pipeline(
    words: shared.Op = None,
    chip: shared.Chip = None,
    block: shared.Block = None,
    dtype: shared.Dtype = None,
    stages: Annotated[Texts, flag("--stages", "N,...", "Depths, like 2,4 or 1-12.")] = None,
    warps: shared.Warps = None,
    registers: shared.Registers = None,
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
    measure: shared.Measure = False,
) -> Report:
    """How many stages hide the latency."""
    return call("pipeline", locals())


@command(GROUP, "overlap --chip h100,b200 --head-dim 64,128", plots=True)
def overlap(
    chip: shared.Chips = None,
    dtype: Annotated[Texts, flag("--dtype", "TYPE,...", "Default: the usual ones.")] = None,
    head_dim: Annotated[Texts, flag("--head-dim", "N,...", "Head size. Default: 128.")] = None,
    exp_rate: Annotated[
        Text, flag("--exp-rate", "N", "Exponentials a second, like 4.5e12.")
    ] = None,
) -> Report:
    """What overlapping matmul and exp gains in attention."""
    return call("overlap", locals())


@command(GROUP, "systolic --array 3x3 --batch 4 --trace", plots=True)
def systolic(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chip = None,
    array: Annotated[Texts, flag("--array", "RxC,...", "Rows and columns, like 256x256.")] = None,
    batch: Annotated[
        Texts, flag("--batch", "N,...", "Multiplies the work; alone, it runs one full tile.")
    ] = None,
    dataflow: Annotated[
        Texts, flag("--dataflow", "NAME,...", "What stays: ws (the default), os, is, rs or all.")
    ] = None,
    dtype: shared.Dtype = None,
    clock: shared.Clock = None,
    bandwidth: shared.Bandwidth = None,
    buffer: Annotated[Text, flag("--buffer", "SIZE", "On-chip buffer, like 24MiB.")] = None,
    accumulators: Annotated[Text, flag("--accumulators", "SIZE", "Their SRAM, like 4MiB.")] = None,
    energy_table: shared.EnergyTable = None,
    convention: Annotated[
        Text, flag("--convention", "NAME", "How to count: perfcalc (the default) or scalesim.")
    ] = None,
    scalesim_config: Annotated[
        Text, flag("--scalesim-config", "FILE", "A SCALE-Sim .cfg; implies its convention.")
    ] = None,
    simulate: Annotated[
        bool, switch("--simulate", "Move real numbers through it, and check the result.")
    ] = False,
    trace: Annotated[bool, switch("--trace", "Simulate, and draw the wavefront.")] = False,
    seed: shared.Seed = None,
    by: shared.By = None,
) -> Report:
    """Cycles, utilization and stalls of a systolic array."""
    return call("systolic", locals())


@command(GROUP, "tpu-study design --bandwidth 180GB/s", plots=True)
def tpu_study(
    part: Annotated[
        Text, shared.argument("PART", "dies (the default), cycles, latency, speedups or design.")
    ] = None,
    max_latency: Annotated[
        Text, flag("--max-latency", "TIME", "For latency. Default: 7ms.")
    ] = None,
    bandwidth: shared.Bandwidth = None,
    clock: shared.Clock = None,
    array: shared.Array = None,
) -> Report:
    """The TPU v1 paper, recomputed."""
    return call("tpu_study", locals())


@command(GROUP, "energy --batch 1,16,256", plots=True)
def energy(
    dtype: Annotated[Text, flag("--dtype", "TYPE", "Data type. Default: fp16.")] = None,
    array: shared.Array = None,
    batch: Annotated[Texts, flag("--batch", "N,...", "The array's inputs. Default: 256.")] = None,
    energy_table: shared.EnergyTable = None,
) -> Report:
    """Energy per multiply-add, and where it goes."""
    return call("energy", locals())
