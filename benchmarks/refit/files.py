"""Reads and writes the files of fitted constants, and builds chips from constants in hand."""

from dataclasses import replace

import yaml

from perfcalc.files import data_path
from perfcalc.hardware.figures import Figure

HEADER = "# Written by `python -m benchmarks.refit`; see docs/refitting.md.\n"


def read(*path):
    return yaml.safe_load(data_path(*path).read_text()) if data_path(*path).exists() else {}


def rounded(values):
    return {k: float(f"{x:.3g}") if isinstance(x, float) else x for k, x in values.items()}


def update(groups, *path):
    """Replaces these groups in a file under `specs/`, and returns each number's relative change."""
    old = read(*path)
    new = {key: rounded(x) if isinstance(x, dict) else x for key, x in groups.items()}
    text = yaml.safe_dump(old | new, sort_keys=False, default_flow_style=None, width=96)
    data_path(*path).write_text(HEADER + text)
    return {
        f"{'/'.join(path)} {group}.{name}": value / float(old.get(group, {}).get(name, "inf")) - 1
        for group, values in new.items()
        if isinstance(values, dict)
        for name, value in values.items()
        if isinstance(value, float)
    }


def update_chip(name, sections, source):
    """Each section names its own source, as a chip's constants can rest on several."""
    origin = {"source": source, "mark": "derived"}
    groups = {kernel: origin | values for kernel, values in sections.items() if values}
    return update(groups, "calibration", f"{name}.yaml")


def with_sections(chip, sections):
    own = {
        f"calibration.{section}.{name}": Figure(float(value))
        for section, values in sections.items()
        for name, value in values.items()
    }
    return replace(chip, figures={**chip.figures, **own})


def uncalibrated(chip):
    kept = {key: f for key, f in chip.figures.items() if not key.startswith("calibration.")}
    return replace(chip, figures=kept)
