"""The `crestline` command."""

import multiprocessing


def main() -> None:
    multiprocessing.freeze_support()
    from crestline.cli.app import launch  # not at the top: every worker process imports this module

    launch()
