"""Commands register here. Each is a function whose arguments are its flags."""

from collections.abc import Callable
from typing import Any, NamedTuple

import perfcalc
from perfcalc.report.report import Report

Handler = Callable[..., Report]


class Command(NamedTuple):
    handler: Handler
    group: str
    example: str
    plots: bool


COMMANDS: dict[str, Command] = {}


def command(group: str, example: str, *, plots: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        COMMANDS[handler.__name__.replace("_", "-")] = Command(handler, group, example, plots)
        return handler

    return register


def call(function: str, flags: dict[str, Any]) -> Report:
    """Calls the API function of that name. Flags that were not given keep its defaults."""
    given = {name: value for name, value in flags.items() if value is not None}
    words = given.pop("words", ())
    report: Report = getattr(perfcalc, function)(*words, **given)
    return report
