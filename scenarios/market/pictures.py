"""A flat drawing per product, in place of a photograph."""

import colorsys
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from scenarios.market.goods import Good, chance

SIZE = 192
Plane = NDArray[np.float64]
# A shape is a shade and a rounded box (left, top, right, bottom, radius), on a grid of 24.
# The shades are the backdrop, light, middle and dark; later shapes cover earlier ones.
_POUCH = "2 6 5 18 21 1.5, 3 6 3.5 18 6 .5, 1 8 10 16 18 1, 3 10.5 11.8 13.5 16.2 1.5"
_CASE = "2 3 6 21 19 3, 3 3 9 21 10 0, 1 16 9 17.5 13 .7"
_DRAWINGS = {
    "Grinder": "3 11.4 3 12.6 7 0, 3 11.4 3 19 4.2 .6, 3 17.5 1.8 20 4.2 1, 1 8 6 16 11 2, "
    "2 7 10 17 21 1, 1 9 15 15 19 .6, 3 11.3 16.3 12.7 17.7 .7",
    "Machine": "2 4 4 20 20 1.5, 0 7 10 17 18 .6, 3 3 18 21 21 1, 3 10 10 14 12 .4, "
    "1 9.5 14 14.5 18 1, 1 6.5 6 8.5 8 1, 1 9.5 6 11.5 8 1",
    "Kettle": "3 13 7 21 16 3, 0 14.5 8.5 19.5 14.5 2, 2 3 7 9 10 1, 3 10 4 13 7 1, "
    "2 6 6 17 19 2, 3 5 19 18 21 1, 1 13 10 14.5 16 .7",
    "Pan": "3 14 11 23 13 1, 2 2 5 16 19 7, 3 3.5 6.5 14.5 17.5 5.5",
    "Case": _CASE,
    "Sleeve": _CASE,
    "Headphones": "3 5 4 19 22 7, 0 6.8 5.8 17.2 24 5, 0 0 17 24 24 0, 2 3.5 12 9 20 2, "
    "2 15 12 20.5 20 2",
    "Laptop": "3 5 6 19 16.5 1, 1 6 7 18 15.5 .3, 2 2.5 16 21.5 18 1",
    "Keyboard": "2 2 8 22 17 1, 1 4 9.5 20 11 .4, 1 4 11.8 20 13.3 .4, 3 8 14.1 16 15.6 .4",
    "Camera": "3 8 5 14 9 1, 2 3 7 21 19 2, 3 7.5 8.5 16.5 17.5 4.5, 1 9.8 10.8 14.2 15.2 2.2",
    "Lamp": "3 11.4 9 12.6 20 0, 1 10 8 14 12 2, 2 6 4 18 10 2.5, 2 7 19 17 21 1",
    "Shoes": "2 3 8 11 17 1.5, 2 3 12 21 18 3, 0 5 6 9 10 2, 1 2.5 16 21.5 18.5 1",
    "Jacket": "3 3 7 21 18 2, 3 9 3 15 9 3, 2 7 7 17 21 1, 1 11.7 7 12.3 21 0",
    "Backpack": "3 9.5 3 14.5 8 2, 0 10.7 4.2 13.3 7 1, 2 5.5 6 18.5 21 3.5, 1 8 13 16 19 1",
    "Bicycle": "3 2 10 11 19 4.5, 0 3 11 10 18 3.5, 3 13 10 22 19 4.5, 0 14 11 21 18 3.5, "
    "2 6 7 7 15 .5, 2 17 5 18 15 .5, 2 6 8.5 18 9.5 0, 3 4.5 6 9 7.3 .6, 3 15 5 19 6 .5",
    "Drill": "3 15 7.5 22 8.5 0, 3 7 9 11 19 1, 2 4 5 17 11 2, 2 5 17 14 20.5 1",
    "Socks": "2 7 4 13 19 2, 2 7 14.5 19 20 2.7, 1 7 3.5 13 6.5 .4, 3 7 8 13 9 0",
    "Coffee Beans": _POUCH,
    "Ground Coffee": _POUCH,
    "Tea": "2 6.5 6 17.5 21 1, 3 6 4 18 7.5 1, 1 8.5 10.5 15.5 17.5 3.5",
}
_BOX = "2 5 4 19 20 1, 3 5 4 7 20 .5, 1 9.5 8 16.5 12 .5"


def picture(good: Good) -> bytes:
    """A PNG in the brand's colour."""
    hue = chance("hue", good.brand)
    shades = 255 * np.array([colorsys.hls_to_rgb(hue, n, 0.3) for n in (0.88, 0.97, 0.52, 0.27)])
    name = good.title.partition(",")[0]
    drawing = next((shapes for word, shapes in _DRAWINGS.items() if name.endswith(word)), _BOX)
    pixels = np.full((SIZE, SIZE, 3), shades[0])
    for shape in drawing.split(","):
        shade, *box = map(float, shape.split())
        pixels += _cover(*box)[..., None] * (shades[int(shade)] - pixels)
    return _png(b"".join(b"\0" + row.tobytes() for row in pixels.round().astype(np.uint8)))


def _cover(left: float, top: float, right: float, bottom: float, radius: float) -> Plane:
    """How much of each pixel the box covers, from the pixel's distance to its edge."""
    at = (np.arange(SIZE) + 0.5) * 24 / SIZE
    across = np.maximum(0, np.maximum(left + radius - at, at - right + radius))
    down = np.maximum(0, np.maximum(top + radius - at, at - bottom + radius))
    cover: Plane = np.clip(1 - (np.hypot(across, down[:, None]) - radius) * SIZE / 24, 0, 1)
    return cover


def _png(rows: bytes) -> bytes:
    header = struct.pack(">IIBBBBB", SIZE, SIZE, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
