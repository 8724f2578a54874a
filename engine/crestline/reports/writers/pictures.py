"""Picture sizes, and the pictures that users bring."""

import base64
import io
from pathlib import Path

from PIL import Image, ImageOps

from crestline.errors import CrestlineError
from crestline.i18n import msg

LOGO_BOX = (130.0, 38.0)  # points
_FORMATS = ("PNG", "JPEG", "BMP", "GIF")
DRAWING_PIXELS = (2400, 2400)  # a larger picture is shrunk
_LOGO_PIXELS = (800, 800)
_TALLEST = 640  # points; leaves room on the page for a caption
_PNG_SIGNATURE = 8  # bytes before the first chunk


def _opened(picture: Path | bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture) if isinstance(picture, bytes) else picture, formats=_FORMATS)


def pixels(picture: Path | bytes) -> tuple[int, int]:
    with _opened(picture) as image:
        return image.size


def within(picture: Path | bytes, width: float, height: float = _TALLEST) -> tuple[float, float]:
    """The largest size at which a picture fits into a box."""
    across, down = pixels(picture)
    scale = min(width / across, height / down)
    return across * scale, down * scale


def compressed_rows(png: Path) -> bytes:
    """The pixels of a PNG file as it stores them, which is also a way that PDF knows."""
    chunks = io.BytesIO(png.read_bytes()[_PNG_SIGNATURE:])
    parts = []
    while length := chunks.read(4):  # a chunk's length, type and checksum take four bytes each
        chunk_type = chunks.read(4)
        content = chunks.read(int.from_bytes(length))
        chunks.read(4)
        if chunk_type == b"IDAT":
            parts.append(content)
    return b"".join(parts)


def as_logo(picture: Path | str) -> bytes:
    return as_png(picture, _LOGO_PIXELS)


def as_png(picture: Path | str, largest: tuple[int, int]) -> bytes:
    """A picture file, or its base64, as a PNG, which every format can hold."""
    png = io.BytesIO()
    try:
        with _opened(base64.b64decode(picture) if isinstance(picture, str) else picture) as image:
            image.thumbnail(largest)
            ImageOps.exif_transpose(image).convert("RGBA").save(png, "PNG")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise CrestlineError(msg("The picture cannot be read. Choose a PNG, JPEG, BMP or GIF file.")) from None
    return png.getvalue()
