"""Errors in a user's module, each with the line of theirs that it comes from."""

import ast
import linecache
import re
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

SHARDING_FLAGS = "give perfcalc the plain module, and pass --gpus and --zero"
_NOT_USERS = {"torch", "perfcalc", *sys.stdlib_module_names}
_NEEDS_A_GROUP = re.compile(r"torch\.(distributed\.(?!algorithms)|nn\.parallel\.distributed)")
_NOT_FOLLOWED = ("torch._higher_order_ops", "torch.nested", "torch.nn.attention.bias")
_NEEDS_A_DEVICE = re.compile(
    r"\bmeta\b|fake|cuda|nvidia|accelerator|triton|data pointer|data_ptr", re.IGNORECASE
)


class FailedRunError(InputError):
    """The user's code raised an error that it would raise on a GPU too."""


class EndlessRun(BaseException):
    """Stops a dry run. It is no `Exception`, so that the loop that it ends cannot catch it."""


def users_line(error: BaseException | None = None) -> str:
    """Returns the innermost line that is not torch's, Python's or ours."""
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
    """Returns the user's innermost function, as far out as where the dry run began."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__") != __package__:
        if source := _source(frame.f_code, frame.f_globals.get("__name__")):
            return source
        frame = frame.f_back
    return None


def is_under_torch_compile(otherwise: bool = False) -> bool:
    """Follows the innermost wrapper of `torch.compile` or of `torch.compiler.disable`."""
    frame: FrameType | None = sys._getframe()
    while frame and (caller := frame.f_back):
        if frame.f_code.co_name == "compile_wrapper":
            return True
        is_disabled = frame.f_code.co_name == "_fn" and frame.f_code.co_filename.endswith(
            "eval_frame.py"
        )
        if is_disabled and caller.f_globals.get("__name__") != "torch._compile":  # it wraps us too
            return False
        frame = caller
    return otherwise


def _looping_line(error: BaseException) -> str:
    """Returns the innermost `while` that the error came out of, or else the outermost `for`."""
    loops: list[tuple[bool, str]] = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_USERS:
            path = frame.f_code.co_filename
            loops += [
                (isinstance(node, ast.While), f"{Path(path).name}, line {node.lineno}")
                for node in ast.walk(ast.parse("".join(linecache.getlines(path))))
                if isinstance(node, ast.While | ast.For)
                and node.lineno <= line <= (node.end_lineno or line)
            ]
    ranked = [*(at for is_while, at in reversed(loops) if is_while), *(at for _, at in loops)]
    return next(iter(ranked), users_line(error))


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
    except ImportError as error:
        missing = str(error).strip().partition(". ")[0]
        raise UnavailableError(f"{users_line(error)}: {missing}; install it") from error
    except EndlessRun as error:
        raise InputError(
            f"{_looping_line(error)}: this loop was stopped, as {error}; give it a fixed, smaller "
            "number of turns"
        ) from error
    except (Exception, SystemExit) as error:
        if limit := _our_limit(error):
            raise InputError(f"{users_line(error)}: {limit}") from error
        raise FailedRunError(f"{users_line(error)}: it failed with {first_line(error)}") from error


def _our_limit(error: BaseException) -> str | None:
    modules = [str(f.f_globals.get("__name__")) for f, _ in traceback.walk_tb(error.__traceback__)]
    if any(_NEEDS_A_GROUP.match(name) for name in modules):
        return f"a dry run has no process group; {SHARDING_FLAGS}"
    is_ours = modules[-1].startswith(__package__) and not isinstance(
        error, RuntimeError | TypeError
    )
    is_ours |= (
        isinstance(error, NotImplementedError) and modules[-1].partition(".")[0] in _NOT_USERS
    )
    is_ours |= any(name.startswith(_NOT_FOLLOWED) for name in modules)
    if is_ours or _NEEDS_A_DEVICE.search(str(error)) or "triton" in " ".join(modules):
        return (
            "perfcalc cannot run this with no GPU and no data, which is its own limit and no fault "
            f"of the code ({first_line(error)}); profile a real run and use `perfcalc trace`"
        )
    return None
