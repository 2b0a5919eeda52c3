"""Reads ops as they are typed: `matmul m=4096 n=4096 k=4096`, `softmax m=8192 n=1024,4096`."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, replace
from typing import Any, cast

from perfcalc.errors import InputError, choose, quoted, suggest
from perfcalc.units import parse_count, parse_flag, split_list
from perfcalc.workloads.ops.base import OPS, Op, sizes_of
from perfcalc.workloads.ops.custom import Custom

MAX_SWEEP = 10_000
Words = str | Iterable[str]

Sizes = dict[str, list[object]]
_OTHER_NAMES = {
    **dict.fromkeys(("gemm", "linear", "mm"), "matmul"),
    **dict.fromkeys(("sdpa", "scaled_dot_product_attention", "flash_attention"), "attention"),
    **dict.fromkeys(("conv", "convolution"), "conv2d"),
    **dict.fromkeys(("reduce", "reduce_sum"), "sum"),
    **{"layer_norm": "layernorm", "rms_norm": "rmsnorm", "swish": "silu", "amax": "max"},
    **{"allreduce": "all_reduce", "allgather": "all_gather", "alltoall": "all_to_all"},
    **{"reducescatter": "reduce_scatter", "sendrecv": "send_recv"},
    **{"crossentropy": "cross_entropy", "rotary": "rope"},
}


def split_ops(words: Words) -> list[tuple[str | None, Sizes]]:
    """Each name with the `size=values` that follow it. Sizes before any name have None."""
    text = (
        words
        if isinstance(words, str)
        else " ".join(w if isinstance(w, str) else " ".join(w) for w in words)
    )
    groups: list[tuple[str | None, Sizes]] = []
    for word in re.sub(r" ?([=,]) ?", r"\1", " ".join(text.split())).split():
        key, equals, value = word.partition("=")
        if not equals:
            groups.append((word, {}))
            continue
        if not groups:
            groups.append((None, {}))
        name, sizes = groups[-1]
        if (key := key.lower().replace("-", "_")) in sizes:
            raise InputError(f"{name}: {key} is given twice; sweep with a comma, like {key}=1,2")
        sizes[key] = split_list(value)
    return groups


def parse_ops(words: Words) -> list[Op]:
    return [
        named_op(name, each)
        for name, sizes in split_ops(words)
        for each in combinations(sizes, str(name))
    ]


def find_op(name: str) -> type[Op] | None:
    key = re.sub(r"[\s-]+", "_", name.strip().lower())
    return OPS.get(_OTHER_NAMES.get(key, key))


def op_class(name: str | None, where: str = "op") -> type[Op]:
    if name is None:
        raise InputError(f"{where}: sizes need an op before them, like matmul m=64 n=64 k=64")
    if not name:
        raise InputError(f"{where}: it is empty; name one, or remove a row of totals or units")
    if (kind := find_op(name)) is None:
        raise InputError(
            f"{where}: unknown op {quoted(name)}; {suggest(name, OPS)} "
            "(any other needs its flops and bytes)"
        )
    return kind


def is_counted_by_hand(name: str, sizes: Mapping[str, object]) -> bool:
    """Whether an op comes with its bytes, and is unknown or has none of its usual sizes."""
    if "bytes" not in sizes or (kind := find_op(name)) is None:
        return "bytes" in sizes
    needed = {key for key, size in sizes_of(kind.name).items() if size.default is MISSING}
    others = {kind.aliases.get(key, key) for key in sizes} & sizes_of(kind.name).keys() - {"bytes"}
    return not others and (needed != {"bytes"} or "flops" in sizes)


def named_op(name: str | None, sizes: Mapping[str, object], where: str = "") -> Op:
    """An op that is counted by hand keeps its name."""
    if name and is_counted_by_hand(name, sizes):
        return replace(cast(Custom, build_op(Custom, sizes, where)), called=name)
    return build_op(op_class(name, f"{where}op"), sizes, where)


def combinations(sizes: Mapping[str, Sequence[object]], where: str) -> list[dict[str, object]]:
    if (count := math.prod(map(len, sizes.values()))) > MAX_SWEEP:
        raise InputError(f"{where}: {count:,} combinations are past the limit of {MAX_SWEEP:,}")
    return [dict(zip(sizes, values, strict=True)) for values in itertools.product(*sizes.values())]


def build_op(kind: type[Op], sizes: Mapping[str, object], where: str = "") -> Op:
    where = f"{where}{kind.name}"
    known, given = sizes_of(kind.name), len(sizes)
    if kind.aliases:
        sizes = {kind.aliases.get(key, key): value for key, value in sizes.items()}
    if len(sizes) < given:
        raise InputError(f"{where}: a size is given under two names; keep one")
    for key in sizes:
        if key not in known:
            raise InputError(f"{where}: unknown size {quoted(key)}; {suggest(key, known)}")
    if missing := [k for k, field in known.items() if field.default is MISSING and k not in sizes]:
        raise InputError(
            f"{where}: no value for {', '.join(missing)}; write it like {kind.name} {kind.example}"
        )
    values = {key: _value(kind, known[key], raw, f"{where} {key}") for key, raw in sizes.items()}
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _value(kind: type[Op], field: Field[Any], raw: object, where: str) -> object:
    if field.name in kind.choices:
        return choose(raw, kind.choices[field.name], where)
    if read := field.metadata.get("read"):
        return read(raw, where)
    if field.type is bool:
        return parse_flag(raw, where)
    return parse_count(raw, where, minimum=field.metadata.get("minimum", 1))
