"""A chip with some figures changed, and with all that rests on those figures following them."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from perfcalc import display, units
from perfcalc.dtypes import DTYPES, DType
from perfcalc.errors import InputError, quoted, suggest
from perfcalc.hardware.calibration import RANGE_KEYS
from perfcalc.hardware.catalogue import capability_figures, check_parts
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure, field_of, known_key
from perfcalc.hardware.inherit import inherit, still_measured
from perfcalc.hardware.schema import CLOCK_KEYS, FIELDS, UNITS, show_figure

Settings = str | Iterable[str] | Mapping[str, object]

RESOURCES = ("bandwidth", "matrix", "vector", "clock", "cores", "buffer", "array", "link")
FACTOR = units.NUMBER._replace(name="factor", example="2x or 0.5x", scales={"x": 1.0, "×": 1.0})
_SOURCE = "--set"
_IS_FACTOR = re.compile(r".*[0-9.]\s*[xX×]")
_WHOLE_DESIGN = ("compute_capability", "power", "memory.kind")
"""No formula says how measurements follow these, so they are dropped, as in a spec file."""
_LARGEST_FACTOR = 1e6


def keys_of(chip: Chip, resource: str) -> list[str]:
    """Lists the figures that make up a resource. A chip that lacks the resource has none."""
    if resource in UNITS:
        exps = ("scalar.exp_per_clock", "sm.exp_per_clock") * (resource == "vector")
        rates = (f"{resource}.fma_per_clock.", f"{resource}.peak.", *exps)
        return [key for key in chip.figures if key.startswith(rates)]
    keys = {
        "bandwidth": ["memory.bandwidth"],
        "buffer": ["on_chip.buffer" if chip.get("on_chip.buffer") else "l2.size"],
        "array": ["matrix.array"],
        "link": ["link_bandwidth"],
    }.get(resource, [resource])
    if resource == "clock" and "clock" not in chip.figures:  # the peaks follow it all the same
        keys = [key for key in chip.figures if ".peak." in key or key in CLOCK_KEYS]
    return [key for key in keys if key in chip.figures]


def scaled(chip: Chip, resource: str, factor: float) -> Chip:
    """Returns the chip with `factor` times as much of a resource."""
    values = {key: _times(chip.get(key), factor) for key in keys_of(chip, resource)}
    return _with_values(chip, values)


def with_settings(chip: Chip, settings: Settings) -> Chip:
    """Applies each `KEY=VALUE` in turn. A key is a spec's or a resource; a value may be `2x`."""
    pairs = settings.items() if isinstance(settings, Mapping) else map(_pair, _listed(settings))
    for name, raw in pairs:
        name = str(name).strip().lower().replace("-", "_")
        is_factor = isinstance(raw, str) and _IS_FACTOR.fullmatch(raw.strip())
        keys = _named_keys(chip, name)
        if is_factor:
            factor = parse_factor(raw, f"--set {name}")
            values = {key: _times(_scalable(chip, key), factor) for key in keys}
            if factor != 1 and all(value == chip.get(key) for key, value in values.items()):
                raise InputError(f"--set {name}: {raw} rounds to no change; give a whole number")
        elif name == "clock" and keys != [name]:
            raise InputError(f"--set clock: {chip.name}'s own is not known; give a factor like 2x")
        elif len(keys) > 1:
            raise InputError(f"--set {name}: give a factor like 2x, or one figure like {keys[0]}")
        else:
            values = {keys[0]: field_of(keys[0], FIELDS).read(raw, f"--set {name}")}
        (key, value), *others = values.items()
        text = f"{name}={raw}" if others else f"{key}={show_figure(key, value)}"
        chip = replace(_with_values(chip, values), changes=(*chip.changes, text))
    check_parts(chip.figures, _SOURCE)
    return chip


def parse_factor(raw: object, where: str) -> float:
    factor = units.parse_quantity(raw, FACTOR, where)
    if not 1 / _LARGEST_FACTOR <= factor <= _LARGEST_FACTOR:
        raise InputError(f"{where}: {quoted(raw)} is out of range; write it like {FACTOR.example}")
    return factor


def _listed(settings: str | Iterable[str]) -> list[str]:
    """A comma starts a new setting only before a key, as some values are lists."""
    texts = [settings] if isinstance(settings, str) else settings
    return [part for text in texts for part in re.split(r",(?=[\s\w.]+=)", str(text))]


def _pair(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not (key.strip() and value.strip()):
        raise InputError(f"--set: {quoted(text)} is not KEY=VALUE; write it like cores=2x")
    return key, value.strip()


def _named_keys(chip: Chip, name: str) -> list[str]:
    if name in RESOURCES:
        # A figure that the chip lacks can still be given a value.
        lacking = {"buffer": "on_chip.buffer", "array": "matrix.array", "link": "link_bandwidth"}
        keys = [name] if name in FIELDS and chip.get(name) else keys_of(chip, name)
        if keys or name not in UNITS:
            return keys or [lacking.get(name, "memory.bandwidth" if name == "bandwidth" else name)]
    if not any(f"{key}.".startswith(f"{name.partition('.')[0]}.") for key in FIELDS):
        fix = suggest(name, [*RESOURCES, *FIELDS])
        raise InputError(f"--set: unknown key {quoted(name)}; {fix}")
    key = known_key("", name, FIELDS, _SOURCE)
    if key in FIELDS or key.rpartition(".")[2] in DTYPES:
        return [key]
    if key.endswith((".fma_per_clock", ".peak")) and (
        keys := [each for each in chip.figures if each.startswith(f"{key}.")]
    ):
        return keys
    example = next(each for each in FIELDS if each.startswith(f"{key}."))
    raise InputError(f"--set: {key} is a section; name a figure in it, like {example}")


def _scalable(chip: Chip, key: str) -> Any:
    value = chip.get(key)
    if value is None:
        raise InputError(f"--set {key}: {chip.name} has no such figure to multiply; give a value")
    if isinstance(value, str | bool) or (isinstance(value, tuple) and key != "matrix.array"):
        raise InputError(f"--set {key}: it is no number, and takes no factor")
    return value


def _times(value: Any, factor: float) -> Any:
    """A count is rounded towards what it was, so that it never changes by more than the factor."""
    if isinstance(value, tuple):
        return tuple(_times(each, factor) for each in value)
    if isinstance(value, int):
        exact = round(value * factor, 9)
        return math.floor(exact) if factor > 1 else math.ceil(exact)
    return value * factor


def _with_values(chip: Chip, values: Mapping[str, Any]) -> Chip:
    own = {key: Figure(value, _SOURCE) for key, value in values.items() if value != chip.get(key)}
    if any(key in _WHOLE_DESIGN for key in own):
        capability = own.get("compute_capability")
        shared = capability_figures(capability.value) if capability else {}
        if capability and not shared:
            raise InputError(f"--set compute_capability: {capability.value} is not a known one")
        figures = inherit({**chip.figures, **shared}, own, _SOURCE)
        return replace(chip, figures=MappingProxyType(figures), base=None, was_timed=False)
    figures = _following_parts(chip, own) | own
    # The fitted constants stay the best guess, but their range was found on the old parts.
    trusted = still_measured(chip.figures, own)
    outdated = [key for key in chip.figures if key not in trusted]
    for key in (key for key in outdated if key.endswith(RANGE_KEYS) and key not in own):
        del figures[key]
    changed = replace(chip, figures=figures, base=chip.base or chip)
    for key in (key for key in chip.figures if key.startswith("measured.") and key not in own):
        if (before := _rests_on(chip, key)) and (after := _rests_on(changed, key)):
            figures[key] = _scaled_figure(figures[key], after / before)
        elif key in outdated:
            del figures[key]
    return replace(changed, figures=MappingProxyType(figures))


def _scaled_figure(figure: Figure, factor: float) -> Figure:
    if factor == 1:
        return figure
    mark = figure.mark if figure.mark in ("assumed", "unverified") else "derived"
    return figure._replace(value=figure.value * factor, mark=mark)


def _following_parts(chip: Chip, own: Mapping[str, Figure]) -> dict[str, Figure]:
    """Units' clocks follow the core's, and peaks that are given directly follow their parts."""

    def growth(key: str) -> float:
        if key not in own or key not in chip.figures:
            return own[key].value if key in own and key.endswith(".per_core") else 1
        new, old = own[key].value, chip.get(key)
        return float(math.prod(new) / math.prod(old) if isinstance(new, tuple) else new / old)

    figures = {}
    for key, figure in chip.figures.items():
        unit, kind, *dtype = [*key.split("."), ""]
        parts = ("cores", "clock", f"{unit}.clock", f"{unit}.per_core", f"{unit}.array")
        rates = [f"{unit}.{name}.{dtype[0]}" for name in ("fma_per_clock", "peak") if dtype]
        if key in CLOCK_KEYS:
            figure = _scaled_figure(figure, growth("clock"))
        elif key == "link.to_peer":
            figure = _scaled_figure(figure, growth("link_bandwidth"))
        elif kind == "datasheet" and own.keys() & {*parts, *rates}:
            continue
        elif kind == "peak":
            if rates[0] in own:
                continue
            figure = _scaled_figure(figure, math.prod(map(growth, parts)))
        figures[key] = figure
    return figures


def _rests_on(chip: Chip, key: str) -> float | None:
    """Returns the figure of the design that a measurement is in proportion to."""
    _, kind, *rest = key.split(".")
    clock_hz = chip.get("clock", 1)
    core_clocks_hz = chip.get("cores", 1) * clock_hz
    if kind in ("matrix", "sustained", "matmul", "vector") and DTYPES[rest[0]] in chip.dtypes:
        return chip.peak(DTYPES[rest[0]], "vector" if kind == "vector" else "matrix").flops_per_s
    basis: dict[str, float | None] = {
        **dict.fromkeys(("dram.read", "dram.write", "dram.copy"), chip.get("memory.bandwidth")),
        "dram.latency": chip.get("memory.latency"),
        "l2.read": core_clocks_hz * chip.get("l2.bytes_per_clock", 1),
        "l2.latency": 1 / clock_hz,
        "smem.read": core_clocks_hz * chip.get("sm.smem_bytes_per_clock", 1),
        "exp": core_clocks_hz * chip.get("sm.exp_per_clock", 1),
        "launch": 1,
    }
    return basis.get(key.removeprefix("measured."))


def described(chip: Chip, resource: str, dtype: DType) -> str:
    """Shows how much of a resource a chip has: a unit by its peak, and others by their figure."""
    keys = keys_of(chip, resource)
    if resource in UNITS or len(keys) > 1 or ".peak." in keys[0]:
        peak = chip.peak(dtype, "vector" if resource == "vector" else "matrix")
        return display.in_ops(display.rate(peak.flops_per_s), peak.dtype.name)
    return show_figure(keys[0], chip.get(keys[0]))
