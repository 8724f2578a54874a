"""The command table, and the one place where errors become exit codes."""

import io
import logging
import sys
from typing import Annotated

import typer

from crestline import __version__
from crestline.cli import (
    alarm_commands,
    data_commands,
    instrument_commands,
    model_commands,
    pit_commands,
    report_commands,
    self_test,
    site_commands,
    updating,
)
from crestline.cli.output import ExitCode
from crestline.errors import Cancelled, CrestlineError
from crestline.i18n import tr
from crestline.logs import start_log

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
)
app.command("inspect")(data_commands.inspect)
app.command("readings")(data_commands.readings)
app.command("update")(updating.update)
app.command("register")(instrument_commands.register)
app.command("derive")(instrument_commands.derive)
app.command("correct")(instrument_commands.correct)
app.command("diary")(instrument_commands.diary)
app.command("regress")(instrument_commands.regress)
app.command("run")(model_commands.run)
app.command("runs")(model_commands.runs)
app.command("forecast")(model_commands.forecast)
app.command("check")(site_commands.check)
app.command("alarms")(alarm_commands.alarms)
app.command("acknowledge")(alarm_commands.acknowledge)
app.command("values")(site_commands.values)
app.command("report")(report_commands.report)
app.command("daily")(pit_commands.daily)
app.command("stage")(pit_commands.stage)
app.command("issued")(report_commands.issued)
app.command("template")(report_commands.template)
app.command("self-test")(self_test.self_test)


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
        sys.exit(ExitCode.BAD_INPUT)
    except Cancelled:
        sys.exit(ExitCode.CANCELLED)
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected error")
        print(tr("Unexpected error: {error}. The details are in {log}.", error=repr(error), log=log), file=sys.stderr)
        sys.exit(ExitCode.UNEXPECTED_ERROR)
