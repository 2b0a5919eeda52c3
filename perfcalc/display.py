"""Numbers as people read them. Everything else stays in base units."""

import math
import re
from collections.abc import Iterable, Sequence

_DECIMAL = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1, ""))
_BINARY = ((2**40, "Ti"), (2**30, "Gi"), (2**20, "Mi"), (2**10, "Ki"), (1, ""))
_FRACTIONS = ((1, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n"), (1e-12, "p"))


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, without trailing zeros; whole parts are never cut."""
    if value == 0:
        return "0"
    if not 1e-4 <= abs(value) < 1e15:
        return f"{value:.{digits - 1}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def _scaled(value: float, unit: str, prefixes: Sequence[tuple[float, str]]) -> str:
    if value == 0:
        return f"0 {unit}"
    # 0.99995 lets a value that rounds up to 1,000 take the next prefix.
    scale, prefix = next((p for p in prefixes if abs(value) >= p[0] * 0.99995), prefixes[-1])
    return f"{number(value / scale)} {prefix}{unit}"


def seconds(value: float) -> str:
    return _scaled(value, "s", _FRACTIONS)


def joules(value: float) -> str:
    return "<0.001 pJ" if 0 < value < 1e-15 else _scaled(value, "J", _FRACTIONS)


def size(value: float) -> str:
    return _scaled(value, "B", _BINARY)


def bandwidth(value: float) -> str:
    return _scaled(value, "B/s", ((1e15, "P"), *_DECIMAL))


def flops(value: float) -> str:
    return _scaled(value, "FLOP", _DECIMAL)


def rate(value: float) -> str:
    return _scaled(value, "FLOP/s", _DECIMAL)


def per_second(value: float) -> str:
    return _scaled(value, "/s", _DECIMAL)


def hertz(value: float) -> str:
    return _scaled(value, "Hz", _DECIMAL)


def watts(value: float) -> str:
    return f"{number(value)} W"


def intensity(value: float) -> str:
    return f"{number(value)} FLOP/B"


def money(value: float) -> str:
    """An amount of the user's own currency, which is never named."""
    return f"{value:,.0f}" if value >= 1000 else f"{value:.2f}" if value >= 1 else f"{value:.3g}"


def percent(share: float) -> str:
    return f"{share:.2%}" if 0 < abs(share) < 0.01 else f"{share:.1%}"


def times(ratio: float) -> str:
    return f"{number(ratio, 3)}×"


def shape(sizes: Iterable[int]) -> str:
    return "x".join(map(str, sizes))


def op_sizes(text: str) -> str:
    """Large powers of two in an op's sizes, as people type them: `n=2^28`."""

    def short(match: re.Match[str]) -> str:
        size = int(match[0])
        return f"2^{size.bit_length() - 1}" if size.bit_count() == 1 else match[0]

    return re.sub(r"(?<==)[0-9]{7,16}\b", short, text)


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def listing(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def in_ops(text: str, dtype: object) -> str:
    """Integer work is counted in OPs: `92 TFLOP/s` becomes `92 TOP/s` for int8."""
    return text.replace("FLOP", "OP") if str(dtype).startswith("int") else text


def printable(text: str) -> str:
    """Text that cannot move the cursor or break a line: control characters are spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else repr(c)[1:-1] for c in text)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
