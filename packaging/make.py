"""Sets up, starts, tests and packages Crestline. Needs only Python 3.11; see docs/installing.md."""

import argparse
import io
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Crestline needs Python 3.11.")

import products
import system
from environment import checkout_python


def demo() -> None:
    system.need_libraries(system.ALWAYS | system.ON_SCREEN)
    checkout_python().run("main.py", "--demo")


def test() -> None:
    system.need_libraries(system.ALWAYS)
    python = checkout_python("test")
    checks = {
        "ruff check": ["-m", "ruff", "check"],
        "ruff format": ["-m", "ruff", "format", "--check"],
        "mypy": ["-m", "mypy"],
        "lint-imports": ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
        "pytest": ["-m", "pytest", "-n", "2"],
    }
    failed = []
    for name, arguments in checks.items():
        print(f"== {name}", flush=True)
        try:
            python.run(*arguments)
        except subprocess.CalledProcessError:
            failed.append(name)
    if failed:
        sys.exit("Failed: " + ", ".join(failed))
    print("All checks passed.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a folder's name may not fit the code page of a Windows log
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for job, summary in (
        (demo, "open the application on the synthetic demo"),
        (test, "run ruff, mypy, the import rules and the tests"),
        (products.linux, "build the Linux archive in dist/"),
        (products.windows, "build the Windows installer in dist/, on Windows or through Wine"),
    ):
        command = commands.add_parser(job.__name__, help=summary)
        command.set_defaults(job=job)
        if job in (products.linux, products.windows):
            command.add_argument("--quick", action="store_true", help="compress fast, into a larger file")
    options = vars(parser.parse_args())
    try:
        options.pop("job")(**options)
    except subprocess.CalledProcessError as error:
        sys.exit(f"Failed with exit code {error.returncode}: {subprocess.list2cmdline(error.cmd)}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
