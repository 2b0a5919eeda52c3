"""Flags, Python arguments and report keys are promises: `promises.txt` may only grow.

After adding one, rewrite the file with `python tests/cli/test_promises.py`.
"""

import inspect
from pathlib import Path

import typer

import perfcalc
from perfcalc.cli.main import build_app
from perfcalc.hardware.calibration import RENAMED
from perfcalc.hardware.schema import FIELDS
from perfcalc.report.columns import COLUMNS

SNAPSHOT = Path(__file__).with_name("promises.txt")


def promises():
    for name, command in typer.main.get_command(build_app()).commands.items():
        yield from (f"flag {name} {o}" for p in command.params for o in p.opts if o[0] == "-")
    for name in perfcalc.__all__:
        yield f"export {name}"
        if inspect.isfunction(function := getattr(perfcalc, name)):
            yield from (f"argument {name} {p}" for p in inspect.signature(function).parameters)
    yield from (f"key {key}" for key in COLUMNS)
    yield from (f"spec {key}" for key in FIELDS)
    for old, new in RENAMED.items():
        yield from (f"spec {key.removesuffix(new)}{old}" for key in FIELDS if key.endswith(new))


def test_the_public_names_are_those_in_the_snapshot():
    assert sorted(promises()) == SNAPSHOT.read_text().splitlines()


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(promises())))
