"""Makes films in which every frame shows its own number and every moment has its own sound, so
that a rendered video tells exactly where each of its parts came from."""

import json
import subprocess
from fractions import Fraction

import numpy as np

WIDTH, HEIGHT = 192, 108
BITS, STRIP = 12, 8
SAMPLE_RATE = 48000


def ffmpeg(*arguments, feed=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=feed or b"", stdout=subprocess.PIPE, check=True).stdout


def clock(seconds):
    """As WebVTT writes a time."""
    return f"{seconds // 3600:02.0f}:{seconds % 3600 // 60:02.0f}:{seconds % 60:06.3f}"


def streams(path):
    """What ffprobe says of the first stream of each kind."""
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"]
    found = json.loads(subprocess.check_output(command))["streams"]
    return {stream["codec_type"]: stream for stream in reversed(found)}


def scenery(random):
    """A patchwork in a hue of its own, to be panned across."""
    coarse = random.uniform(-45, 45, (6, 12, 3)).repeat(18, 0).repeat(32, 1)
    fine = random.uniform(-30, 30, (18, 48, 1)).repeat(6, 0).repeat(8, 1)
    return (random.uniform(80, 175, 3) + coarse + fine).astype(np.uint8)


def pictures(shot_frames, seed, first_number):
    random = np.random.default_rng(seed)
    frames = []
    for count in shot_frames:
        view = scenery(random)
        frames += [np.roll(view, -(step // 2), 1)[:, :WIDTH] for step in range(count)]
    frames = np.array(frames)
    bits = (first_number + np.arange(len(frames)))[:, None] >> np.arange(BITS) & 1
    frames[:, -STRIP:] = (70 + 110 * bits).repeat(WIDTH // BITS, 1)[:, None, :, None]
    return frames


def noise(seed, seconds):
    """Low enough in pitch to survive any codec, and unlike itself at every other moment."""
    points = np.random.default_rng(seed).uniform(-0.3, 0.3, int(seconds * 2000) + 2)
    at = np.arange(round(seconds * SAMPLE_RATE)) * 2000 / SAMPLE_RATE
    return np.interp(at, np.arange(len(points)), points).astype("<f4")


def make_film(path, shot_frames=(50, 50, 50), rate=25, seed=1, first_number=0, options=()):
    """Its key frames fall inside shots, so that no cut is at a place where decoding can start."""
    path.parent.mkdir(parents=True, exist_ok=True)
    sound = path.parent / ".sound.raw"
    noise(seed, float(sum(shot_frames) / Fraction(rate))).tofile(sound)
    picture = f"-f rawvideo -pixel_format rgb24 -video_size {WIDTH}x{HEIGHT} -framerate {rate} -i -"
    ffmpeg(
        *picture.split(),
        *f"-f f32le -ar {SAMPLE_RATE} -i".split(),
        sound,
        *["-pix_fmt", "yuv420p", "-preset", "veryfast", "-g", 37, "-sc_threshold", 0],
        *options,
        f"file:{path}",
        feed=pictures(shot_frames, seed, first_number).tobytes(),
    )
    sound.unlink()
    return path


def frames_of(path, filters="null"):
    """Each frame in RGB at the size that make_film draws, after `filters`."""
    graph = f"{filters},scale={WIDTH}:{HEIGHT},format=rgb24"
    raw = ffmpeg(
        "-i", f"file:{path}", "-vf", graph, "-fps_mode", "passthrough", "-f", "rawvideo", "-"
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def frame_numbers(path, filters="null"):
    step = WIDTH // BITS
    bits = frames_of(path, filters)[:, -STRIP // 2, step // 2 :: step].mean(2) > 125
    return (bits @ (1 << np.arange(BITS))).tolist()


def sound_of(path):
    """The left and right channels."""
    raw = ffmpeg("-i", f"file:{path}", "-ac", 2, "-ar", SAMPLE_RATE, "-f", "f32le", "-")
    return np.frombuffer(raw, "<f4").reshape(-1, 2).T


def sound_error(heard, heard_at, source, source_at):
    """By how many seconds the sound at `heard_at` misses the source's at `source_at`."""
    reach, length = SAMPLE_RATE // 10, SAMPLE_RATE // 5
    piece = heard[round(heard_at * SAMPLE_RATE) :][:length]
    near = np.pad(source, reach)[round(source_at * SAMPLE_RATE) :][: length + 2 * reach]
    size = len(near)
    likeness = np.fft.irfft(np.fft.rfft(near) * np.fft.rfft(piece, size).conj(), size)
    best = int(likeness[: 2 * reach].argmax())
    match = np.corrcoef(piece, near[best : best + length])[0, 1]
    assert match > 0.9, f"the sound at {heard_at} s is not the source's at {source_at} s"
    return abs(best - reach) / SAMPLE_RATE
