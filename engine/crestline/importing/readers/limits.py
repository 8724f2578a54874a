"""The largest input that is read. Anything beyond is refused before it is loaded."""

from crestline.errors import CrestlineError
from crestline.i18n import msg

FILE_BYTES = 300 * 2**20
UNPACKED_BYTES = 1024 * 2**20
CELLS = 20_000_000  # the rectangles that the sheets fill, summed


def check_bytes(file: str, size: int, limit: int) -> None:
    if size > limit:
        raise CrestlineError(
            msg(
                "{file} holds {size} MB of data; the limit is {limit} MB. Split it by year or by instrument group.",
                file=file,
                size=-(-size // 2**20),
                limit=limit // 2**20,
            )
        )


def check_cells(place: object, cells: int) -> None:
    if cells > CELLS:
        raise CrestlineError(
            msg(
                "{place}: the input spans {cells} cells; the limit is {limit}. "
                "Delete stray cells far from the data, or open less at a time.",
                place=place,
                cells=f"{cells:,}",
                limit=f"{CELLS:,}",
            )
        )
