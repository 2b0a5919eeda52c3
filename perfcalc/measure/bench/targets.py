"""Reads what `bench` was asked to run: ops, files of functions, or functions."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from perfcalc.errors import InputError, quoted, suggest
from perfcalc.files import FilePath
from perfcalc.kernels.catalogue import SUITE
from perfcalc.measure.bench.marks import Benchmark, benchmarks_of
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.readers.python_file import FILE_AND_NAME, existing_file
from perfcalc.workloads.readers.words import Sizes, op_class, split_ops

Word = FilePath | Callable[..., Any]


class Selection(NamedTuple):
    """A target and its sizes, as they were typed. Missing sizes are chosen on the device."""

    target: type[Op] | str | Callable[..., Any]
    """The target is an op, `FILE.py[:name]`, or a marked function."""
    sizes: Sizes
    reference: Path | None = None
    """The file that holds the problem, if the target is only an answer to it."""

    @property
    def is_function(self) -> bool:
        return not isinstance(self.target, str | type)


def parse_selections(words: Sequence[Word], reference: FilePath | None = None) -> list[Selection]:
    if any(isinstance(word, str) and word.lower() == "all" for word in words):
        if len(words) > 1:
            raise InputError("op: `all` takes no sizes or other ops; name the ops that you want")
        words = [SUITE]
    # Paths may hold spaces, so each waits behind a token while the sizes are split off.
    held = {f"@{i}": w if callable(w) else str(w) for i, w in enumerate(words) if _is_target(w)}
    tokens = [f"@{i}" if f"@{i}" in held else str(word) for i, word in enumerate(words)]
    selections = [
        Selection(
            held.get(name or "")
            or (name if name and FILE_AND_NAME.fullmatch(name) else op_class(name)),
            sizes,
            None if reference is None else Path(reference),
        )
        for name, sizes in split_ops(tokens)
    ]
    if not selections:
        raise InputError("op: name an op or a Python file, like `perfcalc bench gelu`")
    return selections


def _is_target(word: Word) -> bool:
    return callable(word) or bool(FILE_AND_NAME.fullmatch(str(word)))


def file_of(selection: Selection, folder: Path) -> Path | None:
    target = selection.target
    match = FILE_AND_NAME.fullmatch(target) if isinstance(target, str) else None
    return existing_file(Path(match[1]), folder) if match else None


def load_benchmarks(
    target: str | Callable[..., Any], load: Callable[[Path], object], reference: Path | None = None
) -> list[Benchmark]:
    fix = 'put @perfcalc.benchmark(op="gelu"), or one with inputs=, above'
    if callable(target):
        if not (found := list(benchmarks_of(target))):
            raise InputError(f"{getattr(target, '__name__', target)} is not marked; {fix} it")
        return found
    match = FILE_AND_NAME.fullmatch(target)
    assert match
    path, name = match.groups()
    names_in_file = vars(load(Path(path)))
    values = {id(value): (key, value) for key, value in names_in_file.items()}
    marked = [(key, entry) for key, value in values.values() for entry in benchmarks_of(value)]
    if reference or not marked:
        from perfcalc.measure.bench.foreign import foreign_benchmarks

        problem = vars(load(reference)) if reference else {}
        marked = [(x.name, x) for x in foreign_benchmarks(names_in_file, problem, path)]
    if reference and not marked:
        raise InputError(f"--reference: {path} has no ModelNew and no custom_kernel to judge by it")
    if not marked:
        raise InputError(f"{path}: no function is marked; {fix} one")
    if chosen := [entry for key, entry in marked if name in (None, key, entry.name)]:
        return chosen
    names = [entry.name for _, entry in marked]
    raise InputError(f"{path}: no marked function {quoted(name)}; {suggest(name, names)}")
