"""From a PyTorch op and its arguments to an op of ours. Profiles and modules both come here."""

from perfcalc.workloads.readers.aten import products, reductions, streams  # noqa: F401 (their rules)
from perfcalc.workloads.readers.aten.operands import RULES, Arguments, Counted, operands_in


def plain_name(name: str) -> str:
    """`aten::add_` is `add`, and `aten::_softmax` is `softmax`."""
    return name.removeprefix("aten::").strip("_")


def count_op(name: str, arguments: Arguments) -> Counted | None:
    """None where the arguments do not tell its FLOPs and bytes."""
    if not any(x.elements for x in operands_in(arguments)):
        return None
    try:
        if name.startswith("triton_"):
            return streams.compiled(name, arguments)
        if not name.startswith("aten::"):  # it may touch any part of its tensors, or others
            return None
        plain = plain_name(name)
        found = RULES[plain](plain, arguments) if plain in RULES else None
        is_product = plain in products.NAMES or "attention" in plain or "rnn" in plain
        found = found or (None if is_product else streams.pointwise(plain, arguments))
        return found if found and found[0].bytes_moved(found[1]) > 0 else None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None  # an overload, or a release of PyTorch, with other arguments
