"""For tools/gpu-check: analyses the same films on the GPU and the CPU, and compares them."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from bench.programs import CINELOOM, FFMPEG
from bench.table import judge_fact, show
from bench.usage import Command

FOOTAGE = Path(__file__).resolve().parents[2] / "shared/footage/tears-of-steel/tears-of-steel.mp4"
DRAWN = "testsrc2=s=640x360:r=25:d=10[a];mandelbrot=s=640x360:r=25,trim=0:10[b];[a][b]concat"
# Without B-frames the CPU skips no picture, so both devices must see the same ones. The last two
# are beyond the NVDEC of an A100.
CODINGS = {
    "h264": "libx264 -preset veryfast -bf 0 -pix_fmt yuv420p",
    "hevc": "libx265 -preset ultrafast -x265-params bframes=0:log-level=0 -pix_fmt yuv420p",
    "hevc-10-bit": "libx265 -preset ultrafast -x265-params bframes=0:log-level=0 -pix_fmt p010le",
    "vp9": "libvpx-vp9 -deadline realtime -pix_fmt yuv420p",
    "h264-422": "libx264 -preset veryfast -bf 0 -pix_fmt yuv422p",
    "ffv1": "ffv1 -pix_fmt yuv420p",
}
BY_NVDEC = list(CODINGS)[:-2]
EXACT = ("frame_ticks", "shots/start_ticks", "key_frames/")
# Of the largest value of a column. Networks sum in another order on a GPU.
TOLERANCE = 0.01


def columns_of(archive: Path) -> dict[str, Any]:
    columns = {}

    def visit(name: str, node: Any) -> None:
        if isinstance(node, h5py.Dataset) and name.startswith((*EXACT, "observed/")):
            columns[name] = node[...]

    with h5py.File(archive) as file:
        file.visititems(visit)
    return columns


def agree(name: str, one: Any, other: Any) -> bool:
    if one is None or other is None or one.shape != other.shape:
        return False
    if name.startswith(EXACT) or one.dtype.kind != "f":
        return bool(np.array_equal(one, other))
    largest = np.abs(one[np.isfinite(one)]).max(initial=0)
    return bool(np.allclose(one, other, rtol=0, atol=TOLERANCE * largest, equal_nan=True))


def differences(one: Path, other: Path) -> list[str]:
    """The names of the columns that differ."""
    first, second = columns_of(one), columns_of(other)
    names = sorted(first.keys() | second.keys())
    return [name for name in names if not agree(name, first.get(name), second.get(name))]


def compare(film: Path, profile: str, by_nvdec: bool) -> bool:
    archives, seconds, said = {}, {}, ""
    for device in ("cpu", "cuda"):
        out = film.parent / f"{profile}-{device}"
        archives[device] = out / f"{film.stem}.h5"
        options = ["--device", device, "--profile", profile, "--stages", "probe,watch,link"]
        command: Command = [CINELOOM, "analyze", film, "--out", out, *options]
        start = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds[device], said = time.monotonic() - start, done.stdout + done.stderr
        if done.returncode != 0:
            raise SystemExit(f"gpu-check: FAILED with --device {device}:\n{said}")
    faults = differences(archives["cpu"], archives["cuda"])
    if by_nvdec and "NVDEC does not take" in said:
        faults.append("NVDEC was not used")
    times = f"{seconds['cuda']:.1f} s, CPU {seconds['cpu']:.1f} s"
    same = judge_fact(f"{profile} on {film.stem}", times, not faults)
    for fault in faults:
        show(f"  differs: {fault}", "", "")
    for name, column in columns_of(archives["cuda"]).items():
        if (
            name.startswith("observed/")
            and name.endswith(("/ticks", "/start_ticks"))
            and len(column)
        ):
            show(f"  compared {name.split('/')[1]}", f"{len(column)} rows", "")
    return same


def main() -> int:
    given = [Path(name) for name in sys.argv[1:]] or [FOOTAGE]
    source: Command = ["-i", given[0]] if given[0].exists() else ["-filter_complex", DRAWN]
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, coding in CODINGS.items():
            film = Path(scratch, f"{name}.mkv")
            options = ["-t", "45", "-sn", "-c:a", "flac", "-c:v", *coding.split()]
            subprocess.run([*FFMPEG, *source, *options, film], check=True)
            met.append(compare(film, "fast", name in BY_NVDEC))
        met.append(compare(Path(scratch, "h264.mkv"), "standard", True))
    print("gpu-check: decoding and networks", "passed" if all(met) else "FAILED")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
