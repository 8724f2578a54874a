"""Work for the workers in the tests."""

import os
import time


def doubled(number):
    return 2 * number


def waiting(path):
    path.write_text(str(os.getpid()))
    time.sleep(120)


class Bulky:
    """200 MB to send back. The file appears when the worker is about to send them."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        self.path.touch()
        return len, (bytes(200 * 2**20),)


def dying_on(label, fatal):
    if label == fatal:
        os._exit(1)
    return label
