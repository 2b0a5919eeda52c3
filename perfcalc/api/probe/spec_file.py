"""The spec file that `--save` writes: whole or not at all, and over no other unless forced."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from perfcalc.api.common.inputs import load_chip
from perfcalc.errors import InputError
from perfcalc.files import FilePath, check_writable, is_same_file, write_atomically
from perfcalc.hardware.catalogue import locate
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure
from perfcalc.report.report import Report
from perfcalc.units import split_list


@dataclass(frozen=True)
class SpecFile:
    path: FilePath
    force: bool

    def __post_init__(self) -> None:
        """A file that cannot be written is refused before anything is measured."""
        if Path(self.path).suffix.lower() not in (".yaml", ".yml"):
            raise InputError(f"--save: {self.path} is no name for a spec; end it in .yaml")
        check_writable(self.path, "--save")
        if Path(self.path).expanduser().exists() and not self.force:
            raise InputError(f"--save: {self.path} exists; add --force to replace it")

    def saved(
        self, report: Report, header: Mapping[str, str], figures: Mapping[str, Figure]
    ) -> Report:
        """Saves the spec, and says so in the report, which a failed write does not lose."""
        from perfcalc.hardware.spec_text import spec_text

        try:
            write_atomically(self.path, spec_text(header, figures).encode(), overwrite=self.force)
        except InputError as error:
            return replace(report, failures=[f"--save: {error}"], failure_status=error.exit_status)
        return replace(report, summary=report.summary | {"saved": str(self.path)})


def extends_name(chip: object, file: SpecFile) -> str:
    """Returns the name by which a spec saved in `file` extends the chip that `--chip` gave."""
    (given,) = split_list(chip)
    if isinstance(given, Chip) or not isinstance(given, str | os.PathLike):
        raise InputError("chip: a saved spec extends it, so give its name or its path")
    path, is_shipped = locate(load_chip(given).name if str(given).lower() == "auto" else given)
    if is_shipped:
        return path.stem
    if is_same_file(path, file.path):
        raise InputError(f"--save: {file.path} cannot extend itself; choose another name")
    folder = Path(file.path).expanduser().resolve().parent
    return f"./{Path(os.path.relpath(path.resolve(), folder)).as_posix()}"
