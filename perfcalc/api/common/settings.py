"""`--set`, which every command that takes a chip gets from here."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache, wraps
from typing import Any

from perfcalc.errors import InputError
from perfcalc.report.report import Report
from perfcalc.units import split_list

_NAME_CHIPS_FIRST = ("chips", "peak")


@cache
def taking_set(function: Callable[..., Report]) -> Callable[..., Report]:
    """Gives a command that has a `chip` argument a `set` argument, which changes its chips."""
    signature = inspect.signature(function)
    if "chip" not in signature.parameters:
        return function

    @wraps(function)
    def command(*words: Any, set: Any = None, **flags: Any) -> Report:
        if not set:
            return function(*words, **flags)
        from perfcalc.api.common.inputs import or_present, several_chips
        from perfcalc.hardware.changes import with_settings

        names = [flags.get("chip")]
        if function.__name__ in _NAME_CHIPS_FIRST:
            names, words = [*words, flags.pop("words", None), *names], ()
        if not split_list(named := or_present(names, flags.get("measure", False))):
            raise InputError("--set: name the chip to change, like --chip h100")
        chips = [with_settings(chip, set) for chip in several_chips(named)]
        report = function(*words, **flags | {"chip": chips})
        each = {", ".join(chip.changes): chip.name for chip in chips}
        text = "; ".join(f"{name}: " * (len(each) > 1) + changes for changes, name in each.items())
        view = report.view._replace(title=f"{report.view.title} (set {text})")
        return replace(report, summary=report.summary | {"set": text}, view=view)

    parameters = list(signature.parameters.values())
    place = sum(each.kind != each.VAR_KEYWORD for each in parameters)
    parameters.insert(place, inspect.Parameter("set", inspect.Parameter.KEYWORD_ONLY, default=None))
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return command
