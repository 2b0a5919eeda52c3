"""The flags of the commands that measure."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.registry import call, command
from perfcalc.report.report import CheckError, Report

GROUP = "Measure"

Device = Annotated[
    Text, flag("--device", "NAME", "cuda, cuda:1, xpu, mps or cpu. Default: the best present.")
]
Quiet = Annotated[bool, switch("--quiet", "Show no progress.")]
Targets = Annotated[
    Texts,
    shared.argument("OP|FILE.py SIZE=N", "An op, or FILE.py[:name] with your own. A comma sweeps."),
]
Dtypes = Annotated[Texts, flag("--dtype", "TYPE,...", "Data types. Default: bf16.")]
Impl = Annotated[Texts, flag("--impl", "NAME,...", "Run only these contenders.")]
Backward = Annotated[bool, switch("--backward", "Run the backward pass, with every gradient.")]
Reference = Annotated[
    Text, flag("--reference", "FILE.py", "The problem, for a KernelBench or GPU MODE answer.")
]
Seed = Annotated[Text, flag("--seed", "N", "The seed of the inputs. Default: a new one.")]
Timeout = Annotated[
    Text, flag("--timeout", "TIME", "The longest that your code may hang. Default: 10min.")
]


@command(GROUP, "trace trace.json.gz --by op", plots=True)
def trace(
    words: Annotated[
        list[str],
        shared.argument(
            "FILE...", "Traces of PyTorch, Nsight Systems, rocprofv3 or JAX, or a folder of them."
        ),
    ],
    chip: Annotated[
        Texts, flag("--chip", "CHIP", "The card that the trace ran on. Default: the one it names.")
    ] = None,
    by: Annotated[
        Text,
        flag(
            "--by",
            "GROUP",
            "Group by op, kind, kernel, source, module, range, phase, step or rank; or by idle, "
            "for the causes of idle time.",
        ),
    ] = None,
) -> Report:
    """Where a profiled run lost its time, and what to change."""
    return call("trace", locals())


@command(GROUP, "bench gelu n=2^24 form=erf --dtype fp32", plots=True)
def bench(
    words: Targets = None,
    ops: shared.Ops = None,
    reference: Reference = None,
    dtype: Dtypes = None,
    impl: Impl = None,
    device: Device = None,
    chip: Annotated[
        Texts, flag("--chip", "CHIP", "The spec to score against. Default: the device's own.")
    ] = None,
    warm: Annotated[bool, switch("--warm", "Leave the inputs in the L2 cache.")] = False,
    sustained: Annotated[bool, switch("--sustained", "Run for seconds, not in bursts.")] = False,
    profile: Annotated[bool, switch("--profile", "Add counters from Nsight Compute.")] = False,
    backward: Backward = False,
    seed: Seed = None,
    timeout: Timeout = None,
    quiet: Quiet = False,
) -> Report:
    """Run real kernels here, against peers and the ceiling."""
    return call("bench", locals())


@command(GROUP, "check kernels.py --backward")
def check(
    words: Targets = None,
    reference: Reference = None,
    dtype: Dtypes = None,
    impl: Impl = None,
    device: Device = None,
    chip: Annotated[
        Texts, flag("--chip", "CHIP", "The GPU to compile for when none is here. Default: h100.")
    ] = None,
    backward: Backward = False,
    strict: Annotated[
        bool, switch("--strict", "Fail on a wrong answer for strided or masked inputs too.")
    ] = False,
    seed: Seed = None,
    timeout: Timeout = None,
    quiet: Quiet = False,
) -> Report:
    """Check kernels with no timing, on edge sizes, GPU or not."""
    try:
        return call("check", locals())
    except CheckError as failed:
        return failed.report


@command("Predict", "inspect kernels.py:softmax warps=2,4,8 --chip h100", plots=True)
def inspect(
    words: Annotated[
        Texts,
        shared.argument(
            "FILE SIZE=N", "FILE.py[:name], or a .cu, .ptx or .cubin file. A comma sweeps a size."
        ),
    ] = None,
    chip: shared.Chips = None,
    dtype: Dtypes = None,
    reference: Reference = None,
    threads: Annotated[Text, flag("--threads", "N", "Threads in a block of a CUDA file.")] = None,
    smem: Annotated[
        Text, flag("--smem", "BYTES", "Dynamic shared memory in a block of a CUDA file.")
    ] = None,
    measure: shared.Measure = False,
    timeout: Timeout = None,
    quiet: Quiet = False,
) -> Report:
    """What your kernel will do on a GPU that you do not have."""
    return call("inspect", locals())


@command(GROUP, "probe --save my-gpu.yaml", plots=True)
def probe(
    words: Annotated[
        Texts,
        shared.argument(
            "NAME",
            "dram, l2, smem, caches, matrix, sustained, matmul, vector, launch, divergence, "
            "stride, banks or energy. Default: all.",
        ),
    ] = None,
    save: Annotated[Text, flag("--save", "FILE.yaml", "Write the results as a spec.")] = None,
    force: Annotated[bool, switch("--force", "Let --save replace a file.")] = False,
    calibrate: Annotated[
        Text, flag("--calibrate", "RESULT.json", "Refit predict to the times of bench --ops.")
    ] = None,
    device: Device = None,
    chip: Annotated[
        Texts, flag("--chip", "CHIP", "The spec to compare with and extend. Default: the device's.")
    ] = None,
    quiet: Quiet = False,
) -> Report:
    """Measure this device's ceilings and latencies."""
    return call("probe", locals())


@command(GROUP, "compare main.json branch.json --output report.md", plots=True)
def compare(
    old: Annotated[
        str, shared.argument("OLD", "The baseline: a FILE.py, a bench result or a trace.")
    ],
    new: Annotated[str, shared.argument("NEW", "The version to judge, of the same kind.")],
    sizes: Annotated[
        Texts, shared.argument("SIZE=N", "Sizes at which to time two Python files.")
    ] = None,
    threshold: Annotated[
        Text, flag("--threshold", "SHARE", "The smallest change that counts. Default: 2%.")
    ] = None,
    gate: Annotated[
        Text,
        flag("--gate", "user|all", "Which rows can fail the comparison. Default: yours, if any."),
    ] = None,
    force: Annotated[
        bool, switch("--force", "Compare even across devices or timing modes.")
    ] = False,
    strict: Annotated[bool, switch("--strict", "An inconclusive row fails too.")] = False,
    dtype: Dtypes = None,
    device: Device = None,
    backward: Backward = False,
    timeout: Timeout = None,
    quiet: Quiet = False,
) -> Report:
    """Whether two files, results or traces differ past noise."""
    return call("compare", locals())
