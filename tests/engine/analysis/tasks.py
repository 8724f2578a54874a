"""Work for the workers in the tests."""

import os
import time


def doubled(number):
    return 2 * number


def waiting(path):
    path.write_text(str(os.getpid()))
    time.sleep(120)


def dying_on(label, fatal):
    if label == fatal:
        os._exit(1)
    return label
