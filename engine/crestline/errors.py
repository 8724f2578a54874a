"""The errors that users are meant to see."""

from crestline.i18n import Message


class CrestlineError(Exception):
    """Bad input or an impossible request. The message names the place and the cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Cancelled(Exception):
    """The user stopped the job."""
