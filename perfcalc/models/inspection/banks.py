"""Finds the bank conflicts of shared memory, by computing one warp's addresses in the PTX."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from perfcalc.models.inspection.records import KernelLine
from perfcalc.models.inspection.sites import ptx_instructions, ptx_width_bytes

_BANKS, _WORD_BYTES = 32, 4
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("mov", "cvt"), np.positive),
    **{"add": np.add, "sub": np.subtract, "mul": np.multiply, "neg": np.negative},
    **{"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor},
    **{"shl": np.left_shift, "shr": np.right_shift},
    "mad": lambda a, b, c: a * b + c,
    "selp": lambda a, b, is_first: np.where(is_first, a, b),
    "bfe": lambda a, start, bits: a >> start & (1 << bits) - 1,
    "setp.eq": np.equal,
    "setp.ne": np.not_equal,
    "setp.lt": np.less,
    "setp.gt": np.greater,
}
Conflicts = dict[tuple[KernelLine, str, int], float]


def bank_conflicts(ptx: str) -> Conflicts:
    """Returns the mean turns of an `LDS` or an `STS`, by its line and its width in words.

    A value that is not computed from the thread's index is the same in every lane, so it is 0 here.
    """
    values: dict[str, Any] = {"%tid.x": np.arange(32)}
    turns: dict[tuple[KernelLine, str, int], list[int]] = defaultdict(list)

    def value_of(word: str) -> Any:
        return values.get(word, int(word, 0) if re.fullmatch(r"-?(0x\w+|\d+)", word) else 0)

    for each in ptx_instructions(ptx):
        family, _, rest = each.opcode.partition(".")
        if family in ("ld", "st") and "shared" in rest:
            base, width_bytes = re.findall(r"\[\s*([%\w]+)", each.operands), ptx_width_bytes(each)
            is_active = np.broadcast_to(values.get(each.predicate or "", True), 32).astype(bool)
            addresses = np.broadcast_to(value_of(base[0]), 32)[is_active]
            words = np.arange(max(1, width_bytes // _WORD_BYTES))
            asked = np.unique(addresses[:, None] // _WORD_BYTES + words)
            fullest = np.bincount(asked % _BANKS, minlength=1).max()
            turns[each.source, f"{family.upper()}S", len(words)].append(fullest)
            continue
        target, *operands = (word.strip() for word in each.operands.split(","))
        if any(word in values for word in operands):
            operation = _OPERATIONS.get(family) or _OPERATIONS.get(each.opcode[:7])
            if operation and not re.search(
                r"\.b?f\d|\.hi|\.(and|or)\.|{", each.opcode + each.operands
            ):
                values[target] = 1 * operation(*map(value_of, operands))
    return {key: float(np.mean(own)) for key, own in turns.items()}
