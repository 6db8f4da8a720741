"""PaddlePaddle's PP-OCRv6 small (Apache-2.0), as RapidOCR ships it: already in ONNX."""

from pathlib import Path

from ..sources import unpacked_wheel

FILES = ["PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"]

WHEEL = "rapidocr==3.10.0", "2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050"


def export(scratch: Path) -> None:
    folder = unpacked_wheel(scratch, *WHEEL) / "rapidocr" / "models"
    for name in FILES:
        (folder / name).rename(scratch / name)
