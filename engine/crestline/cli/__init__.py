"""The `crestline` command."""

import gc
import multiprocessing

_NEW_OBJECTS = 200_000  # between garbage collections; a large site is millions of objects, and none is garbage


def main() -> None:
    multiprocessing.freeze_support()
    gc.set_threshold(_NEW_OBJECTS)
    from crestline.cli.app import launch  # not at the top: every worker process imports this module

    launch()
