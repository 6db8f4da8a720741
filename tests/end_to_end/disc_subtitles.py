"""Draws subtitles as pictures, and writes them as Blu-ray discs and DVDs have them."""

import itertools
import struct
import tempfile
from pathlib import Path

import numpy as np
from footage import ffmpeg

from bench.burnt_in import FONT

WIDTH, HEIGHT = 720, 576
CLEAR, OUTLINE, EDGE, FILL = range(4)
# Luma and alpha of each of the above.
WHITE_IN_BLACK = [(16, 0), (16, 255), (125, 255), (235, 255)]
BLACK_IN_WHITE = [(16, 0), (235, 255), (125, 255), (16, 255)]
BARE = [(16, 0), (16, 0), (235, 128), (235, 255)]


def draw(text, size=30, font=None):
    """Outlined rows of text, as indexes into a palette."""
    font = font or ("font=DejaVu Sans" if max(text) < "\u2e80" else f"fontfile={FONT}")
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "text").write_text(text)
        style = f"{font}:fontsize={size}:fontcolor=white:text_align=C:x=(w-tw)/2:y=12"
        graph = f"color=s={WIDTH}x160,format=gray,drawtext=textfile={folder}/text:{style}"
        raw = ffmpeg("-f", "lavfi", "-i", graph, "-frames:v", 1, "-f", "rawvideo", "-")
    grey = np.frombuffer(raw, np.uint8).reshape(-1, WIDTH)
    shifts = itertools.product(range(-2, 3), repeat=2)
    outline = np.any([np.roll(grey > 64, shift, (0, 1)) for shift in shifts], 0)
    return np.select([grey > 160, grey > 64, outline], [FILL, EDGE, OUTLINE]).astype(np.uint8)


def run_lengths(picture):
    coded = bytearray()
    for row in picture:
        starts = [0, *(np.flatnonzero(row[1:] != row[:-1]) + 1).tolist(), len(row)]
        for start, end in itertools.pairwise(starts):
            coded += struct.pack(">BHB", 0, 0xC000 | end - start, row[start])
        coded += b"\0\0"
    return bytes(coded)


def write_sup(path, cues, palette=WHITE_IN_BLACK, **style):
    """`cues` are (start, end, text), in seconds."""
    colours = b"".join(
        bytes([at, luma, 128, 128, alpha]) for at, (luma, alpha) in enumerate(palette)
    )
    data, numbers = bytearray(), itertools.count()

    def display(seconds, objects, placing, *segments):
        head = struct.pack(
            ">HHBHBBBB", WIDTH, HEIGHT, 0x10, next(numbers), 0x80 * objects, 0, 0, objects
        )
        for kind, body in [(0x16, head + placing), *segments, (0x80, b"")]:
            data.extend(
                struct.pack(">2sIIBH", b"PG", round(seconds * 90000), 0, kind, len(body)) + body
            )

    for start, end, text in cues:
        picture = draw(text, **style)
        (height, width), coded = picture.shape, run_lengths(picture)
        top = HEIGHT - height
        window = (0x17, struct.pack(">BBHHHH", 1, 0, 0, top, width, height))
        sized = (len(coded) + 4).to_bytes(3) + struct.pack(">HH", width, height) + coded
        segments = [window, (0x14, b"\0\0" + colours), (0x15, b"\0\0\0\xc0" + sized)]
        display(start, 1, struct.pack(">HBBHH", 0, 0, 0, 0, top), *segments)
        display(end, 0, b"", window)
    path.write_bytes(data)
    return path


def write_vobsub(index, sup, starts, language):
    """Turns a .sup, whose cues have those starts, into an .idx and a .sub."""
    options = ["-c:s", "dvdsub", "-f", "vob", "-muxdelay", 0, "-muxpreload", 0]
    lines = ["# VobSub index file, v7", f"size: {WIDTH}x{HEIGHT}", f"id: {language}, index: 0"]
    packs = b""
    for number, start in enumerate(starts):
        clock = f"00:{start // 60:02.0f}:{start % 60 // 1:02.0f}:{start % 1 * 1000:03.0f}"
        lines.append(f"timestamp: {clock}, filepos: {len(packs):09x}")
        only = f"noise=drop=not(eq(n\\,{number}))"
        packs += ffmpeg(
            "-copyts", "-fix_sub_duration", "-i", sup, "-map", 0, *options, "-bsf:s", only, "-"
        )
    index.write_text("\n".join(lines) + "\n")
    index.with_suffix(".sub").write_bytes(packs)
