"""The documents behind the shipped figures."""

from functools import cache
from typing import NamedTuple

import yaml

from perfcalc.files import data_path
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.yaml_tree import SafeLoader


class Source(NamedTuple):
    citation: str
    second_hand: bool = False
    credits: tuple[str, ...] = ()
    """The credits say whose times the source holds, as a report names them."""
    sustained: bool = False
    """Its times were taken with no rest between them, so they include any throttling."""


@cache
def sources() -> dict[str, Source]:
    entries = yaml.load(data_path("reference", "sources.yaml").read_text("utf-8"), SafeLoader)
    return {
        key: Source(entry) if isinstance(entry, str) else Source(**entry)
        for key, entry in entries.items()
    }


def citation(figure: Figure) -> str | None:
    """Returns a shipped figure's full reference, or a user's own `source` as it was written."""
    known = sources().get(figure.source or "")
    return known.citation if known else figure.source


def mark(figure: Figure) -> str | None:
    known = sources().get(figure.source or "")
    return figure.mark or ("second-hand" if known and known.second_hand else None)
