"""Finds a chip by name or path, and reads its spec."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from perfcalc.errors import InputError, quoted, suggest
from perfcalc.files import FilePath, data_path
from perfcalc.hardware import mig
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure, read_figures, text_of
from perfcalc.hardware.inherit import inherit
from perfcalc.hardware.schema import FIELDS, UNITS, check_schema
from perfcalc.hardware.yaml_tree import Node, read_tree

if TYPE_CHECKING:
    from perfcalc.hardware.borrowing import Calibration

ChipLike = FilePath | Chip
MAX_EXTENDS = 16
_MOST_SMS_OF_A_PART = 0.85
CALIBRATED_CHIP = "h100"


def load_chip(chip: ChipLike) -> Chip:
    """Loads a chip by any spelling of its name, or from the path of a YAML spec."""
    if isinstance(chip, Chip):
        return chip
    if isinstance(chip, str) and (part := _find_slice(chip)):
        return part
    return _read_spec(_locate(chip, Path(), "--chip"), ())


def locate(chip: FilePath) -> tuple[Path, bool]:
    """Returns a chip's file, and whether it is a shipped one."""
    path = _locate(chip, Path(), "--chip")
    return path, path in _shipped_paths().values()


def find_chip(name: str) -> Chip | None:
    """Finds the shipped chip, or MIG slice of one, with exactly this name or alias."""
    path = _shipped_path(name)
    with suppress(InputError):
        return _read_spec(path, ()) if path else _find_slice(name)
    return None


def _find_slice(name: str) -> Chip | None:
    named = mig.NAME.fullmatch(name.strip())
    path = named and _shipped_path(named["card"])
    return mig.slice_of(_read_spec(path, ()), named) if named and path else None


def chip_for(device_name: str, sms: int, given: Chip | None = None) -> Chip | None:
    """Returns the chip to score a device against. Part of a card never gets the whole card."""
    named = mig.NAME.fullmatch(device_name)
    card = given or find_chip(named["card"] if named else device_name)
    is_whole = card is not None and sms < _MOST_SMS_OF_A_PART * card.get("cores", 0)
    if card and named and (is_whole or not given):
        with suppress(InputError):
            return mig.slice_of(card, named, sms)
        return None
    return None if sms and is_whole and not given else card


def find_alike(cores: int, memory_bytes: float) -> Chip | None:
    """Finds the one shipped GPU of this size, for a card that is sold under another name."""
    alike = [
        chip
        for chip in shipped_chips()
        if chip.get("cores") == cores
        and math.isclose(chip.get("memory.size", 0), memory_bytes, rel_tol=0.05)
    ]
    alike = [chip for chip in alike if chip.get("measured.launch")] or alike  # not its variants
    return alike[0] if len(alike) == 1 else None


def calibration_of(chip: Chip) -> "Calibration":
    from perfcalc.hardware.borrowing import Calibration

    return Calibration(chip, load_chip(CALIBRATED_CHIP), measured_chips)


@cache
def measured_chips(*names: str) -> list[Chip]:
    """Returns the chips with constants of their own, for any of these kernels if given."""
    return [
        _read_spec(data_path(path.name), ())
        for path in sorted(data_path("calibration").glob("*.yaml"))
        if not names or _constants(path.stem).keys() & {*names}
    ]


@cache
def _constants(shipped_name: str) -> dict[str, Node]:
    """A shipped chip's `calibration` is written by the refit, and so has a file of its own."""
    path = data_path("calibration", f"{shipped_name}.yaml")
    return read_tree(path) if path.exists() else {}


def shipped_chips() -> list[Chip]:
    return [_read_spec(path, ()) for path in _shipped_paths().values()]


def shipped_names() -> list[str]:
    return [path.stem for path in _shipped_paths().values()]


@cache
def compute_capabilities() -> dict[str, Node]:
    return read_tree(data_path("reference", "compute_capabilities.yaml"))


def capability_figures(compute_capability: str) -> dict[str, Figure]:
    """Returns the figures that all GPUs of a compute capability share, if it is a known one."""
    node = compute_capabilities().get(compute_capability)
    if node is None or not isinstance(node.value, dict):
        return {}
    return read_figures(node.value, FIELDS, "compute_capabilities.yaml")


def capability_chip(compute_capability: str) -> Chip | None:
    """Returns a chip that has only the figures of its compute capability."""
    if not (figures := capability_figures(compute_capability)):
        return None
    figures["compute_capability"] = Figure(compute_capability)
    return Chip(f"cc {compute_capability}", f"Compute capability {compute_capability}", (), figures)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.lower())


@cache
def _shipped_paths() -> dict[str, Path]:
    paths = sorted(data_path().glob("*.yaml"), key=lambda path: path.stem)
    return {_spelling(path.stem): path for path in paths}


@cache
def _shipped_aliases() -> dict[str, Path]:
    return {
        _spelling(name): path
        for path in _shipped_paths().values()
        for tree in [read_tree(path)]
        for name in (*_aliases(tree.get("aliases"), path), text_of(tree["title"], str(path)))
    }


def _shipped_path(name: str) -> Path | None:
    spelling = _spelling(name.removesuffix(" VF"))  # a whole AMD card, in a virtual machine
    for candidate in (spelling, re.sub("^(nvidia|google|amd|aws|intel)", "", spelling)):
        # File names come first: that way the usual lookup reads one spec and not all of them.
        if path := _shipped_paths().get(candidate) or _shipped_aliases().get(candidate):
            return path
    return None


def _locate(chip: FilePath, folder: Path, where: str) -> Path:
    name = str(chip).strip()
    if not isinstance(chip, str) or name.lower().endswith((".yaml", ".yml")) or "/" in name:
        return folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
    if path := _shipped_path(name):
        return path
    if os.path.isfile(folder / name):  # noqa: PTH113 (Path's raises for an overlong name)
        return folder / name
    fix = suggest(_spelling(name).removeprefix("nvidia"), shipped_names())
    raise InputError(
        f"{where}: unknown chip {quoted(name)}; {fix} (`perfcalc chips` lists them; "
        "a path to your own .yaml works too)"
    )


def _read_spec(path: Path, children: tuple[Path, ...]) -> Chip:
    return _read_shipped(path) if path in _shipped_paths().values() else _parsed(path, children)


@cache
def _read_shipped(path: Path) -> Chip:
    return _parsed(path, ())


def _parsed(path: Path, children: tuple[Path, ...]) -> Chip:
    tree = dict(read_tree(path))
    header = {key: tree.pop(key, None) for key in ("schema", "name", "title", "aliases", "extends")}

    def text(key: str) -> str | None:
        node = header[key]
        if node is None or node.value is None:
            return None
        return text_of(node, f"{path}, line {node.line}: {key}")

    check_schema(header["schema"], path)
    if path in _shipped_paths().values() and _constants(path.stem):
        tree["calibration"] = Node(_constants(path.stem), 1)
    own = read_figures(tree, FIELDS, path)
    parent = _parent(base, path, children) if (base := text("extends")) else None
    figures = dict(parent.figures) if parent else {}
    if capability := own.get("compute_capability"):
        figures |= capability_figures(capability.value)
    figures = inherit(figures, own, path)
    check_parts(figures, path)
    name = text("name") or path.stem
    aliases = _aliases(header["aliases"], path)
    own_keys = None if path in _shipped_paths().values() else frozenset(own)
    was_timed = own_keys is None and "calibration" in tree
    title = text("title") or name
    extends = parent.family if parent and own_keys is not None else None
    return Chip(name, title, aliases, MappingProxyType(figures), own_keys, was_timed, extends)


def _parent(name: str, path: Path, children: tuple[Path, ...]) -> Chip:
    if part := _find_slice(name):
        return part
    parent = _locate(name, path.parent, f"{path}: extends")
    chain = (*children, path)
    if os.path.realpath(parent) in map(os.path.realpath, chain):
        cycle = " > ".join(link.name for link in (*chain, parent))
        raise InputError(f"{path}: extends makes a cycle ({cycle}); remove one link")
    if len(chain) > MAX_EXTENDS:
        raise InputError(f"{path}: extends is chained past the limit of {MAX_EXTENDS}; shorten it")
    if not os.path.exists(parent):  # noqa: PTH110
        raise InputError(f"{path}: extends: no file {parent}; paths start at the spec's own folder")
    return _read_spec(parent, chain)


def _aliases(node: Node | None, path: Path) -> tuple[str, ...]:
    if node is None or node.value is None:
        return ()
    items = node.value if isinstance(node.value, list) else [node]
    return tuple(text_of(item, f"{path}, line {node.line}: aliases") for item in items)


def check_parts(figures: Mapping[str, Figure], path: FilePath) -> None:
    for unit in UNITS:
        if any(key.startswith(f"{unit}.fma_per_clock.") for key in figures):
            own_clock = f"{unit}.clock" in figures and f"{unit}.at_core_clock" not in figures
            for key in ("cores",) if own_clock else ("cores", "clock"):
                if key not in figures:
                    raise InputError(f"{path}: {unit}.fma_per_clock needs the key {key}; add it")
