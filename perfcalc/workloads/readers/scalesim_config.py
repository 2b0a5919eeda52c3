"""Reads the settings of a SCALE-Sim `.cfg` file that stall-free counts depend on."""

import re
from typing import NamedTuple

from perfcalc.errors import InputError, choose, quoted
from perfcalc.files import FilePath, read_text
from perfcalc.units import parse_count

MAX_BYTES = 256 * 1024
_BUFFERS = ("ifmapsramszkb", "filtersramszkb", "ofmapsramszkb")
_USED = ("arrayheight", "arraywidth", "dataflow", *_BUFFERS)
_SWITCHES = {
    "interfacebandwidth": "its stalls are left out (--bandwidth with --clock gives our own)",
    "sparsitysupport": "layers are counted as dense",
    "ifmapcustomlayout": "bank conflicts are left out",
    "filtercustomlayout": "bank conflicts are left out",
    "useramulatortrace": "DRAM timing is left out",
}
_OFF = ("calc", "false", "no", "off", "0")
# Names, addresses, and the details of features that only a switch above turns on.
_HARMLESS = re.compile(
    r"runname|.*offset|bandwidth|.*bank.*|.*requestbuffer|sparserep|optimizedmapping|blocksize"
    r"|randomnumbergeneratorseed"
)


class ScaleSimConfig(NamedTuple):
    array: tuple[int, int]
    dataflow: str
    buffer_bytes: int | None
    warnings: list[str]


class _Setting(NamedTuple):
    value: str
    where: str


def read_scalesim_config(path: FilePath) -> ScaleSimConfig:
    settings = _settings(path)
    for key, name in zip(_USED, ("ArrayHeight", "ArrayWidth", "Dataflow"), strict=False):
        if key not in settings:
            raise InputError(f"{path}: no {name}; add it under [architecture_presets]")

    def count(key: str) -> int:
        return parse_count(settings[key].value, settings[key].where, maximum=2**30)

    warnings = [
        f"{where} = {value} is not modelled: {_SWITCHES.get(key, 'it has no effect here')}."
        for key, (value, where) in settings.items()
        if (value.lower() not in _OFF if key in _SWITCHES else not _is_known(key))
    ]
    return ScaleSimConfig(
        (count("arrayheight"), count("arraywidth")),
        choose(settings["dataflow"].value, ("ws", "os", "is"), settings["dataflow"].where),
        1024 * sum(count(key) for key in _BUFFERS if key in settings) or None,
        warnings,
    )


def _is_known(key: str) -> bool:
    return key in _USED or bool(_HARMLESS.fullmatch(key))


def _settings(path: FilePath) -> dict[str, _Setting]:
    # configparser would take an indented key for the rest of the value above it.
    settings: dict[str, _Setting] = {}
    for number, text in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        line = re.split(r"(?:^|\s)[#;]", text)[0].strip()
        if not line or re.fullmatch(r"\[.*\]", line):
            continue
        if not (match := re.fullmatch(r"(\w[\w ]*?)\s*[:=]\s*(.*)", line)):
            raise InputError(f"{path}, line {number}: cannot read {quoted(line)}; write Key: value")
        key, where = re.sub("[_ ]", "", match[1].lower()), f"{path}, line {number}: {match[1]}"
        if key in settings and key in _USED:
            raise InputError(f"{where} is set twice; remove one")
        settings[key] = _Setting(match[2].strip("\"'"), where)
    return settings
