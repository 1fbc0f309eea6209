"""The `aecheck` command: its subcommands, and how failures become exit codes."""

import functools
import io
import pkgutil
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from aecheck import __version__
from aecheck.cli import commands
from aecheck.cli.common import Exit
from aecheck.problems.errors import InputError, OutOfTime, Rejected
from aecheck.runtime.worker import WorkerDied
from aecheck.views.text import printable

app = typer.Typer(
    name="aecheck",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"aecheck {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A formal checker for autoencoder theory.

    Exit codes: 0 established; 1 refuted, rejected or regressed; 2 bad input; 3 undecided.
    """


def _fail(message: str, code: Exit) -> NoReturn:
    print(f"aecheck: {printable(message)}", file=sys.stderr)
    raise typer.Exit(code)


def _with_exit_codes(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: object) -> None:
        try:
            command(**arguments)
        except InputError as error:
            _fail(str(error), Exit.BAD_INPUT)
        except Rejected as reason:
            _fail(f"rejected by the kernel: {reason}", Exit.REFUTED)
        except OutOfTime:
            _fail("undecided: the time limit passed", Exit.UNDECIDED)
        except WorkerDied as death:
            _fail(f"undecided: {death}", Exit.UNDECIDED)
        except MemoryError:
            _fail("undecided: out of memory", Exit.UNDECIDED)
        except KeyboardInterrupt:
            _fail("undecided: interrupted", Exit.UNDECIDED)

    return run


for _found in pkgutil.iter_modules(commands.__path__):
    _module = import_module(f"{commands.__name__}.{_found.name}")
    _settings = getattr(_module, "SETTINGS", None)
    app.command(_found.name, context_settings=_settings)(_with_exit_codes(_module.command))


def main() -> None:
    # A polite kill acts as Ctrl-C does: children end, and what was certified is kept.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app()
