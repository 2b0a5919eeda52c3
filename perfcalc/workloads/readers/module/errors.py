"""Errors in a user's module, each with the line of theirs that it comes from."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType

from perfcalc.errors import InputError, PerfcalcError, UnavailableError, first_line
from perfcalc.workloads.sources import source_of

_NOT_USERS = {"torch", "perfcalc", *sys.stdlib_module_names}


def users_line(error: BaseException | None = None) -> str:
    """The innermost one that is not torch's, Python's or ours."""
    if error:
        frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    else:  # as far out as where the dry run began
        frames = takewhile(
            lambda each: each[0].f_globals.get("__name__") != __package__,
            traceback.walk_stack(None),
        )
    for frame, line in frames:
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_USERS:
            return f"{Path(frame.f_code.co_filename).name}, line {line}"
    return "the module"


def users_function() -> str | None:
    """The innermost function of the user's, as far out as where the dry run began."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__") != __package__:
        if source := _source(frame.f_code, frame.f_globals.get("__name__")):
            return source
        frame = frame.f_back
    return None


@cache
def _source(code: CodeType, module: object) -> str | None:
    path = Path(code.co_filename)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    is_ours = str(module).partition(".")[0] in _NOT_USERS
    return None if is_ours else source_of(shown.as_posix(), code.co_firstlineno, code.co_name)


def depends_on_data(place: str) -> InputError:
    return InputError(
        f"{place}: a shape here depends on the values in a tensor, which a run with no data cannot "
        "know; give it a fixed size, or profile a real run and use `perfcalc trace`"
    )


@contextmanager
def users_errors() -> Iterator[None]:
    try:
        yield
    except PerfcalcError:
        raise
    except ModuleNotFoundError as error:
        raise UnavailableError(f"{users_line(error)}: {error}; install it") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{users_line(error)}: it failed with {first_line(error)}") from error
