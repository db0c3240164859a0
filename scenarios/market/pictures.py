"""A small tiled pattern per product, in place of a photograph."""

import colorsys
import struct
import zlib

from scenarios.market.goods import Good, chance

TILES, TILE = 8, 16


def picture(good: Good) -> bytes:
    """A PNG in the brand's colour."""
    hue = chance("hue", good.brand)
    shades = [colorsys.hls_to_rgb(hue, lightness, 0.45) for lightness in (0.9, 0.5)]
    palette = bytes(round(255 * channel) for shade in shades for channel in shade)
    rows = b""
    for y in range(TILES):
        half = [0] + [y % (TILES - 1) > 0 and chance(good.id, x, y) < 0.55 for x in range(3)]
        rows += (b"\0" + bytes(tile for tile in half + half[::-1] for _ in range(TILE))) * TILE
    header = struct.pack(">IIBBBBB", TILES * TILE, TILES * TILE, 8, 3, 0, 0, 0)
    chunks = [b"IHDR" + header, b"PLTE" + palette, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
