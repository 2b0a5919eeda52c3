"""The errors that perfcalc raises, and the wording they share."""

from collections.abc import Iterable

INTERRUPTED = 130

_LONGEST_QUOTE = 60
_LONGEST_LISTING = 12


class PerfcalcError(Exception):
    """Anything that perfcalc reports in one line instead of a traceback."""

    exit_status = 2


class InputError(PerfcalcError, ValueError):
    """A flag, an argument or a file is wrong."""


class UnavailableError(PerfcalcError):
    """Something is missing on this machine: a GPU, or an optional package."""

    exit_status = 3


def quoted(value: object) -> str:
    """A user's value as it is shown in a message: quoted, on one line and short."""
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def suggest(word: str, choices: Iterable[str]) -> str:
    """The fix for an unknown word: its near misses, or else the choices."""
    from difflib import get_close_matches

    known = list(dict.fromkeys(choices))
    if near := get_close_matches(word[:_LONGEST_QUOTE].lower(), known, n=3, cutoff=0.6):
        return f"did you mean {' or '.join(near)}?"
    more = ", ..." if len(known) > _LONGEST_LISTING * 2 else ""
    return f"choose from {', '.join(known[:_LONGEST_LISTING] if more else known)}{more}"


def choose(word: object, choices: Iterable[str], where: str) -> str:
    """`word` as one of `choices`, whatever its letter case."""
    known = list(choices)
    if (choice := str(word).strip().lower()) not in known:
        raise InputError(f"{where}: unknown value {quoted(word)}; choose from {', '.join(known)}")
    return choice


def first_line(error: BaseException) -> str:
    """Another library's exception, short enough for a message or a table cell."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    return f"{type(error).__name__}: {lines[0][:200]}" if lines else type(error).__name__
