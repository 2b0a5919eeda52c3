"""Reads quantities as people write them: `700ns`, `3.35 TB/s`, `32KiB`, `2^28`, `128x128x64`."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from perfcalc.errors import InputError, quoted

Quantity = str | float
"""Text with a unit, or a number in base units."""

MAX_COUNT = 2**50
_SMALLEST, _LARGEST = 1e-30, 1e30  # products of a few quantities then stay finite
_LONGEST_TEXT = 64

_DECIMAL = {"": 1.0, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12, "p": 1e15, "e": 1e18}
_BINARY = {"ki": 2.0**10, "mi": 2.0**20, "gi": 2.0**30, "ti": 2.0**40}
_NUMBER = re.compile(
    r"(?P<base>[+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)"
    r"(?:(?:\^|\*\*)(?P<power>-?\d{1,3}))?\s*(?P<unit>.*)",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


class Dimension(NamedTuple):
    name: str
    example: str
    scales: Mapping[str, float]
    """The size of each unit in base units, by its name in lower case."""
    bare: tuple[float, float] = (0, math.inf)
    """The range in which a number with no unit can only mean base units."""


def _prefixed(*units: str, binary: bool = False) -> dict[str, float]:
    prefixes = _DECIMAL | _BINARY if binary else _DECIMAL
    return {prefix + unit: scale for unit in units for prefix, scale in prefixes.items()}


_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "\N{GREEK SMALL LETTER MU}s": 1e-6, "ns": 1e-9}
_PER_BYTE = {"flop": 1.0, "flops": 1.0, "op": 1.0, "ops": 1.0, "mac": 2.0, "macs": 2.0, "fma": 2.0}

NUMBER = Dimension("number", "0.5", {})
SHARE = Dimension("share", "20% or 0.2", {"%": 0.01}, bare=(0, 1))
TIME = Dimension("time", "700ns", _SECONDS | {"ps": 1e-12}, bare=(0, 1e-3))
FREQUENCY = Dimension("frequency", "1.83GHz", _prefixed("hz"), bare=(1e7, math.inf))
BYTES = Dimension("size", "32KiB", _prefixed("b", binary=True) | {"byte": 1.0, "bytes": 1.0})
CAPACITY = BYTES._replace(example="80GiB or 228KiB", bare=(4096, math.inf))
BANDWIDTH = Dimension("bandwidth", "3.35TB/s", _prefixed("b/s", binary=True), bare=(1e8, math.inf))
FLOPS = Dimension("FLOP count", "1.4e11 or 137GFLOP", _prefixed("flop", "flops", "op", "ops"))
RATE = Dimension(
    "rate", "989TFLOP/s", _prefixed("flop/s", "flops", "op/s", "ops", "/s"), bare=(1e8, math.inf)
)
INTENSITY = Dimension(
    "intensity",
    "64 (FLOP/B) or 200MAC/B",
    {f"{work}/{byte}": scale for work, scale in _PER_BYTE.items() for byte in ("b", "byte")},
)
POWER = Dimension("power", "700W", {"w": 1.0, "kw": 1e3})
ENERGY = Dimension(
    "energy", "2pJ", {"j": 1.0, "nj": 1e-9, "pj": 1e-12, "fj": 1e-15}, bare=(0, 1e-6)
)


def parse_quantity(
    value: object, dimension: Dimension, where: str, *, allow_zero: bool = False
) -> float:
    """A positive, finite `value` in base units. `where` names the flag or key in errors."""
    fix = f"write it like {dimension.example}"
    number, unit = _split(value, where, fix)
    if number < 0 or (number == 0 and not allow_zero):
        floor = "zero or more" if allow_zero else "above zero"
        raise InputError(f"{where}: {quoted(value)} must be {floor}; {fix}")
    if not unit:
        if number and not dimension.bare[0] <= number <= dimension.bare[1]:
            raise InputError(f"{where}: {quoted(value)} needs a unit; {fix}")
    elif re.match(r"[KMGT]i?b(/s)?$", unit):
        raise InputError(f"{where}: {quoted(value)} reads as bits; use B for bytes, {fix}")
    elif unit.lower() in dimension.scales:
        number *= Decimal(repr(dimension.scales[unit.lower()]))
    else:
        raise InputError(f"{where}: {quoted(value)} is not a valid {dimension.name}; {fix}")
    if number and not _SMALLEST <= number <= _LARGEST:
        raise InputError(f"{where}: {quoted(value)} is out of range; {fix}")
    return float(number)


def parse_count(value: object, where: str, *, minimum: int = 1, maximum: int = MAX_COUNT) -> int:
    """A whole number, written as `4096`, `2^28` or `1e6`."""
    number: int | Decimal
    if isinstance(value, str) and len(value) < 16 and value.isascii() and value.isdigit():
        number = int(value)  # layer files hold millions of these
    else:
        fix = "write a whole number like 4096 or 2^28"
        number, unit = _split(value, where, fix)
        if unit or number != number.to_integral_value():
            raise InputError(f"{where}: {quoted(value)} is not a whole number; {fix}")
    if number < minimum:
        raise InputError(f"{where}: {quoted(value)} is too small; use {minimum} or more")
    if number > maximum:
        limit = "2^50" if maximum == MAX_COUNT else f"{maximum:,}"
        raise InputError(f"{where}: {quoted(value)} is past the limit of {limit}")
    return int(number)


def parse_counts(values: object, where: str, maximum: int) -> list[int]:
    """Counts and ranges of them, like `2,4,6` or `1-12`, in order."""
    counts: set[int] = set()
    for item in split_list(values):
        ends = str(item).replace("..", "-").split("-", 1) if str(item)[:1] != "-" else [item]
        first, *rest = (parse_count(end, where, maximum=maximum) for end in ends)
        if (last := (rest or [first])[0]) < first:
            raise InputError(f"{where}: that range is empty; write it like 4, 2,4,6 or 1-12")
        counts.update(range(first, last + 1))
    return sorted(counts)


def parse_shape(value: object, example: str, where: str) -> tuple[int, ...]:
    """Sizes joined by `x`, as many as `example` has. A tuple of numbers works too."""
    parts = value if isinstance(value, tuple | list) else re.split("[xX×]", str(value))
    if len(parts) != len(example.split("x")):
        raise InputError(f"{where}: {quoted(value)} is not a shape; write it like {example}")
    return tuple(parse_count(part, where, maximum=2**20) for part in parts)


def parse_flag(value: object, where: str) -> bool:
    word = str(value).strip().lower().removesuffix(".0")  # as pandas writes a column with gaps
    if word not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise InputError(f"{where}: {quoted(value)} is neither true nor false; write 1 or 0")
    return word in ("1", "true", "yes", "on")


def split_list(values: object) -> list[object]:
    """The items of `"a,b"`, of `["a", "b,c"]` or of a single value; none for None."""
    if values is None:
        return []
    if isinstance(values, str):
        return [part.strip() for part in values.split(",")]
    if isinstance(values, Iterable):
        return [item for value in values for item in split_list(value)]
    return [values]


def _split(value: object, where: str, fix: str) -> tuple[Decimal, str]:
    """The number and the unit. Decimals keep 700ns and 0.7us exactly equal."""
    text = unicodedata.normalize("NFKC", re.sub("[¹²³⁰⁴-⁹]", "?", str(value))).strip()
    match = _NUMBER.fullmatch(text) if len(text) <= _LONGEST_TEXT else None
    if match is None:
        raise InputError(f"{where}: {quoted(value)} is not a number; {fix}")
    if re.match(r",\d", match["unit"]):
        raise InputError(f"{where}: the comma in {quoted(value)} is ambiguous; {fix}")
    number = Decimal(match["base"])
    if match["power"] and number > 0:
        number **= int(match["power"])
    return number, match["unit"].replace(" ", "")
