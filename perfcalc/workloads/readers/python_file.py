"""Imports a user's Python file, and reads typed sizes as the arguments of a function in it."""

import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from perfcalc.errors import InputError, UnavailableError, first_line
from perfcalc.files import note_input
from perfcalc.units import NUMBER, parse_count, parse_flag, parse_quantity
from perfcalc.workloads.readers.words import Sizes

FILE_AND_NAME = re.compile(r"(.+\.py)(?:::?([^:/\\]+))?", re.IGNORECASE)


def parameters_of(function: object) -> dict[str, inspect.Parameter]:
    found = inspect.signature(function).parameters if callable(function) else {}
    return {n: p for n, p in found.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}


def typed_sizes(
    defaults: Mapping[str, Any], sizes: Sizes, owner: str
) -> Iterator[tuple[str, list[object]]]:
    """A value from the command line is read as the kind of thing that its default is."""
    for name, default in defaults.items():
        where = f"{owner} {name}"
        if name.lower() not in sizes and default is inspect.Parameter.empty:
            raise InputError(f"{where}: no value; give it a default, or add {name}=1024")
        typed = [_like(default, text, where) for text in sizes.get(name.lower(), [])]
        yield name, typed or [default]


def _like(default: object, text: object, where: str) -> object:
    if isinstance(default, bool):
        return parse_flag(text, where)
    if isinstance(default, float):
        return parse_quantity(text, NUMBER, where, allow_zero=True)
    return text if isinstance(default, str) else parse_count(text, where, minimum=int(default != 0))


def existing_file(path: Path, folder: Path) -> Path:
    """A path starts at `folder`: an earlier file may have changed the working directory."""
    if not (full := (folder / path.expanduser()).resolve()).is_file():
        raise InputError(f"{path}: no such file; check the path")
    return full


def import_file(path: Path, folder: Path) -> Any:
    full = existing_file(path, folder)
    note_input(full)
    name = full.stem if full.stem not in sys.modules else f"_perfcalc_{full.stem}"
    spec = importlib.util.spec_from_file_location(
        name, full, loader=SourceFileLoader(name, str(full))
    )
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(full.parent) not in sys.path:
        sys.path.insert(0, str(full.parent))  # as `python FILE` would, for its neighbours
    try:
        # Cached bytecode would miss an edit of the same length within the same second.
        exec(compile(full.read_bytes(), full, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(full)]
        where = f"{path}, line {lines[-1] if lines else getattr(error, 'lineno', 1)}"
        if isinstance(error, ModuleNotFoundError):
            raise UnavailableError(f"{where}: {error}; install it") from None
        if "CUDA_HOME" in str(error):  # torch cannot build an extension
            raise UnavailableError(f"{where}: it needs the CUDA toolkit; set CUDA_HOME") from None
        raise InputError(f"{where}: importing it failed with {first_line(error)}") from None
    return module
