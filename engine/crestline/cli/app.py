"""The command table, and the one place where errors become exit codes."""

import inspect
import io
import logging
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from crestline import __version__
from crestline.cli import alarm_commands, data_commands, model_commands, self_test, site_commands, updating
from crestline.cli.options import language_option, mapping_options, worker_options
from crestline.errors import Cancelled, CrestlineError
from crestline.i18n import tr
from crestline.logs import start_log

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
)
_SHARED: dict[str, Callable[..., Any]] = {"mapping": mapping_options, "workers": worker_options}


def _register(name: str, command: Callable[..., None]) -> None:
    """A parameter named as in `_SHARED` stands for that function's options, and is given its result."""
    own = inspect.signature(command).parameters
    groups = {"": language_option} | {key: group for key, group in _SHARED.items() if key in own}

    @wraps(command)
    def call(**given: Any) -> None:
        made = {
            key: group(**{k: given.pop(k) for k in inspect.signature(group).parameters})
            for key, group in groups.items()
        }
        command(**given, **{key: value for key, value in made.items() if key})

    parameters = [p for p in own.values() if p.name not in groups]
    parameters += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]
    call.__dict__["__signature__"] = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])
    call.__annotations__ = {p.name: p.annotation for p in parameters}
    app.command(name)(call)


_COMMANDS: dict[str, Callable[..., None]] = {
    "inspect": data_commands.inspect,
    "readings": data_commands.readings,
    "update": updating.update,
    "run": model_commands.run,
    "forecast": model_commands.forecast,
    "check": site_commands.check,
    "alarms": alarm_commands.alarms,
    "acknowledge": alarm_commands.acknowledge,
    "values": site_commands.values,
    "report": site_commands.report,
    "self-test": self_test.self_test,
}
for _name, _command in _COMMANDS.items():
    _register(_name, _command)


@app.callback(invoke_without_command=True)
def _main(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Predicts and checks the deformation of dams and foundation pits."""
    if version:
        print(__version__)


def launch(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    log = start_log()
    try:
        app(arguments, prog_name="crestline")
    except CrestlineError as error:
        print(error.message, file=sys.stderr)
        sys.exit(2)
    except Cancelled:
        sys.exit(130)
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected error")
        print(tr("Unexpected error: {error}. The details are in {log}.", error=repr(error), log=log), file=sys.stderr)
        sys.exit(70)
