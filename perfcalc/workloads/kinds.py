"""What kind of work an op or a kernel is, and a short name for a kernel."""

import re
from functools import cache

import yaml

from perfcalc.files import data_path
from perfcalc.hardware.yaml_tree import SafeLoader
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.custom import Streaming
from perfcalc.workloads.ops.gather import CrossEntropy, Embedding
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.ops.rows import Copy, LayerNorm, Reduction, RmsNorm, RowWise, Softmax
from perfcalc.workloads.ops.streams import Fused
from perfcalc.workloads.workload import OpCall, Role

PRODUCTS = ("matmul", "attention", "convolution")
_BY_CLASS: dict[str, tuple[type[Op], ...]] = {
    "matmul": (Matmul, QuantizedLinear, Moe),
    "attention": (Attention,),
    "convolution": (Conv2d,),
    "norm": (LayerNorm, RmsNorm),
    "reduction": (Softmax, Reduction, CrossEntropy),
    "copy": (Copy, Embedding),
    "elementwise": (RowWise,),
}
_BY_PATTERN = {
    "norm": ("batchnorm", "groupnorm"),
    "reduction": ("reduce", "loss", "pool", "sort"),
    "copy": ("cat", "shuffle", "resize", "scatter", "embedding", "transfer"),
}
_LONGEST_NAME = 56
_WRAPPERS = re.compile(
    r"elementwise_kernel\w*$|^(Kernel2?|device_kernel|kentry|(reduce|multi_tensor_apply)_kernel)$"
)
_TELLING = re.compile(
    r"cutlass_\w+_\w+_\w+|\w+(?:Functor\w*|_kernel\w*|Ops)\b|\w*(?:Gemm|Attn|Fmha|norm)\w*"
)


def kind_of(call: OpCall) -> str:
    op, kernel = call.op, call.main_kernel
    if call.role == Role.EXCHANGE:
        return "communication"
    if kind := next((kind for kind, classes in _BY_CLASS.items() if isinstance(op, classes)), None):
        return kind
    if isinstance(op, Streaming) and op.pattern != "compiled":
        found = (kind for kind, starts in _BY_PATTERN.items() if op.pattern.startswith(starts))
        if op.called.endswith("rmsnorm"):
            return "norm"
        return next(found, "copy" if op.called in ("copy", "fill", "zero") else "elementwise")
    kinds = [kind_of_name(name) for name in (kernel.name if kernel else "", op.label)]
    if isinstance(op, Fused):  # a dry run's kernel has no name from the compiler
        kinds.append("reduction" if op.kernel.endswith(("rows", "transposed")) else "elementwise")
    return next((kind for kind in kinds if kind not in ("other", "communication")), "other")


@cache
def kind_of_name(name: str) -> str:
    """A name's own words say more than the types among its arguments, so they are tried first."""
    texts = readable_name(name), name
    return next((kind for x in texts for kind, pattern in _kinds() if pattern.search(x)), "other")


@cache
def _kinds() -> list[tuple[str, re.Pattern[str]]]:
    rules = yaml.load(data_path("reference", "kernel_kinds.yaml").read_text("utf-8"), SafeLoader)
    return [(rule["kind"], re.compile(rule["pattern"], re.IGNORECASE)) for rule in rules]


@cache
def readable_name(name: str) -> str:
    """A kernel's name can run to thousands of letters of C++. This keeps what says what it does."""
    text = name.replace("(anonymous namespace)::", "")[:2000]
    if mangled := re.match(r"_ZN?(\d.*)", text):
        own, rest = _mangled_names(mangled[1])
        others = " ".join(rest[m.end() :][: int(m[0])] for m in re.finditer(r"\d{1,3}", rest))
    elif declared := re.match(
        r"(?:(?:std::enable_if.*?::type|void) )?(?:\w+::)*(\w+)([<(].*)", text
    ):
        own, others = declared.groups()
    else:
        own, others = text, ""
    if _WRAPPERS.search(own):
        telling = (each for each in _TELLING.findall(others) if not each.startswith("gpu_kernel"))
        own = next((each for each in telling if not each.endswith("naryFunctor")), own)
    return own if len(own) <= _LONGEST_NAME else f"{own[: _LONGEST_NAME - 3]}..."


def _mangled_names(text: str) -> tuple[str, str]:
    """The last of the names that each follow their length, and the rest of the text."""
    name = text
    while length := re.match(r"\d+", text):
        end = length.end() + int(length[0])
        name, text = text[length.end() : end], text[end:]
    return name, text
