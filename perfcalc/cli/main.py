"""The entry point: builds the command line, and turns errors into one line and an exit status."""

import gc
import inspect
import shlex
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, NoReturn

import typer

import perfcalc
from perfcalc.api.common.settings import taking_set
from perfcalc.cli import calculate, llm, measure, model, predict  # noqa: F401 (their commands)
from perfcalc.cli.options import Set, switch
from perfcalc.cli.output import Output
from perfcalc.cli.registry import COMMANDS, Command
from perfcalc.cli.streams import guard_streams
from perfcalc.display import printable
from perfcalc.errors import INTERRUPTED, InputError, PerfcalcError
from perfcalc.files import noting_inputs

_RARE_COLLECTIONS = 200_000
# Some releases of typer bring their own copy of click, and export only this subclass.
_UsageError: Any = typer.BadParameter.__base__


def _show_version(asked: bool) -> None:
    if asked:
        print(f"perfcalc {perfcalc.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, switch("--version", "Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """How fast can this run on this accelerator, why, and did it?"""


def build_app(only: str | None = None, arguments: Sequence[str] = ()) -> typer.Typer:
    """`only` builds just that command, as building all their flags would slow every start."""
    app = typer.Typer(
        add_completion=only is None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Exit status: 0 done, 1 a check failed, 2 bad input, 3 a GPU or package is missing.",
    )
    app.callback()(_root)
    for name, command in COMMANDS.items():
        if only in (None, name):
            summary, example = inspect.getdoc(command.handler), f"perfcalc {command.example}"
            app.command(
                name,
                help=f"{summary}\n\nExample: {example}",
                short_help=f"\b\n{summary}\n[dim]{example}[/dim]",
                rich_help_panel=command.group,
            )(_with_output_flags(command, arguments))
    return app


def _with_output_flags(command: Command, arguments: Sequence[str]) -> Any:
    def run(**flags: Any) -> int:
        output = Output(**{name: flags.pop(name) for name in Output._fields if name in flags})
        output = output.checked(flags.values())
        if command.handler not in (measure.bench, measure.probe) and not flags.get("measure"):
            gc.set_threshold(_RARE_COLLECTIONS)  # long layer lists would be scanned again and again
        with noting_inputs() as inputs:
            report = taking_set(command.handler)(**flags)
        command_line = shlex.join(["perfcalc", *arguments])
        return output.deliver(replace(report, command_line=command_line), inputs)

    shared = inspect.signature(Output).parameters.values()
    own = inspect.signature(command.handler).parameters
    setting = inspect.Parameter(
        "set", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=Set
    )
    parameters = [
        *own.values(),
        *[setting] * ("chip" in own),
        *(parameter for parameter in shared if command.plots or parameter.name != "plot"),
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def run(arguments: Sequence[str]) -> int:
    """Runs one command line, and returns its exit status."""
    name = arguments[0] if arguments and arguments[0] in COMMANDS else None
    try:
        app = build_app(name, arguments)
        return int(app(list(arguments) or ["--help"], "perfcalc", standalone_mode=False) or 0)
    except PerfcalcError as error:
        message, status = str(error), error.exit_status
    except _UsageError as error:
        help_command = f"perfcalc {name} --help" if name else "perfcalc --help"
        message, status = f"{error.format_message()} See `{help_command}`.", InputError.exit_status
    except (KeyboardInterrupt, typer.Abort):
        message, status = "interrupted", INTERRUPTED
    print(f"error: {printable(message)}", file=sys.stderr)
    return status


def _as_interrupt(*_: object) -> NoReturn:
    """A cancelled CI job keeps what it had measured, as after Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> NoReturn:
    guard_streams()
    signal.signal(signal.SIGTERM, _as_interrupt)
    status = run(sys.argv[1:])
    was_terminated = signal.getsignal(signal.SIGTERM) == signal.SIG_IGN
    sys.exit(128 + signal.SIGTERM if was_terminated else status)
