"""Figures as the text of a spec file."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import yaml

from perfcalc.hardware.figures import Figure, field_of
from perfcalc.hardware.schema import FIELDS, SPEC_SCHEMA, show_figure

_OWN_SECTIONS = ("measured", "calibration")


def spec_text(header: Mapping[str, str], figures: Mapping[str, Figure]) -> str:
    """`header` holds `title` and `extends`. A section with one origin names it once."""
    document: dict[str, Any] = {"schema": SPEC_SCHEMA, **header}

    def section(key: str) -> str:
        name = key.partition(".")[0]
        return name if name in _OWN_SECTIONS else ""

    for name, grouped in groupby(sorted(figures, key=section), section):
        keys = list(grouped)
        is_shared = bool(name) and len({figures[key][1:] for key in keys}) == 1
        if is_shared:
            document[name] = _origin(figures[keys[0]])
        for key in keys:
            *parents, last = key.split(".")
            node = document
            for parent in parents:
                node = node.setdefault(parent, {})
            value, origin = _written(key, figures[key].value), _origin(figures[key])
            node[last] = value if is_shared or not origin else {"value": value, **origin}
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=100)


def _origin(figure: Figure) -> dict[str, str]:
    return {name: text for name, text in (("source", figure.source), ("mark", figure.mark)) if text}


def _written(key: str, value: Any) -> Any:
    """Writes a figure with its unit. Whole numbers stay exact, and others keep four digits."""
    field = field_of(key, FIELDS)
    text = show_figure(key, value).replace(",", "").replace("µ", "u")
    if isinstance(value, int):
        is_plain = text.isdigit()
        return value if is_plain else text if field.read(text, key) == value else f"{value} B"
    return float(text) if isinstance(value, float) and text.replace(".", "").isdigit() else text
