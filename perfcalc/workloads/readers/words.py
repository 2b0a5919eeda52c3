"""Reads ops as they are typed: `matmul m=4096 n=4096 k=4096`, `softmax m=8192 n=1024,4096`."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, Field
from typing import Any

from perfcalc.errors import InputError, choose, quoted, suggest
from perfcalc.units import parse_count, parse_flag, split_list
from perfcalc.workloads.ops.base import OPS, Op, sizes_of

MAX_SWEEP = 10_000
Words = str | Iterable[str]

Sizes = dict[str, list[object]]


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
    named = ((op_class(name), sizes) for name, sizes in split_ops(words))
    return [
        build_op(kind, each) for kind, sizes in named for each in combinations(sizes, kind.name)
    ]


def op_class(name: str | None, where: str = "op") -> type[Op]:
    if name is None:
        raise InputError(f"{where}: sizes need an op before them, like matmul m=64 n=64 k=64")
    if (key := name.strip().lower().replace("-", "_")) not in OPS:
        raise InputError(f"{where}: unknown op {quoted(name)}; {suggest(name, OPS)}")
    return OPS[key]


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
    if field.type is bool:
        return parse_flag(raw, where)
    return parse_count(raw, where, minimum=0 if field.name == "padding" else 1)
