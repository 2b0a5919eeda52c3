"""Turns a PyTorch op and its arguments into an op of ours, for profiles and modules alike.

An op is counted only by a rule that knows it, or if torch itself tags it as pointwise.
"""

from perfcalc.workloads.readers.aten import (  # noqa: F401 (their rules)
    attention,
    inductor,
    lookups,
    products,
    reductions,
    servers,
    streams,
)
from perfcalc.workloads.readers.aten.operands import RULES, Arguments, Counted, operands_in


def plain_name(name: str) -> str:
    """`aten::add_` is `add`, and `aten::_softmax` is `softmax`."""
    return name.removeprefix("aten::").strip("_")


def count_op(name: str, arguments: Arguments, flops: int | None = None) -> Counted | None:
    """Returns None if the arguments do not tell the op's work. Inductor may record `flops`."""
    if not any(x.elements for x in operands_in(arguments)):
        return None
    try:
        if name.startswith("triton_"):
            found = inductor.count(name, arguments, flops)
        elif not name.startswith("aten::"):
            found = servers.count(name, arguments)
        else:
            plain = plain_name(name)
            found = RULES[plain](plain, arguments) if plain in RULES else None
            if found is None and plain in streams.pointwise_names():
                found = streams.pointwise(plain, arguments)
        return found if found and found[0].bytes_moved(found[1]) > 0 else None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None  # an overload, or a release of PyTorch, with other arguments
