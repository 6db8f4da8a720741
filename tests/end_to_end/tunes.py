"""Synthesises music, and measures sound."""

import re
import subprocess

import numpy as np
from footage import SAMPLE_RATE, ffmpeg

# Far above the films' noise, so that the two can be measured apart.
PILOT_HZ = 6000


def write_sound(path, samples, *options):
    path.parent.mkdir(parents=True, exist_ok=True)
    raw = ["-f", "f32le", "-ar", SAMPLE_RATE, "-i", "-"]
    ffmpeg(*raw, *options, f"file:{path}", feed=samples.astype("<f4").tobytes())
    return path


def chord(seconds):
    t = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return sum(0.08 * np.sin(2 * np.pi * pitch * t) for pitch in (220, 277.2, 329.6, PILOT_HZ))


def drums(seconds, bpm, first_beat=0.0):
    """A bass drum on each beat, and a cymbal between."""
    t = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE - first_beat
    since, off = t % (60 / bpm), (t + 30 / bpm) % (60 / bpm)
    bass = np.sin(2 * np.pi * (55 * since + 3 * (1 - np.exp(-40 * since)))) * np.exp(-16 * since)
    hiss = np.diff(np.random.default_rng(7).normal(size=len(t) + 1)) * np.exp(-70 * off)
    return (0.6 * bass + 0.02 * hiss) * (t >= 0)


def decibels(samples, start, end, hertz=None):
    """The level between those seconds, of everything or near one pitch."""
    part = samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
    power = np.abs(np.fft.rfft(part * np.hanning(len(part)))) ** 2
    if hertz:
        power = power[np.abs(np.fft.rfftfreq(len(part), 1 / SAMPLE_RATE) - hertz) < 30]
    return 10 * np.log10(power.sum() / len(part) ** 2 + 1e-20)


def lufs(path, start=0, end=3600):
    """As FFmpeg measures it."""
    meter = ["-vn", "-af", f"atrim={start}:{end},ebur128", "-f", "null", "-"]
    done = subprocess.run(["ffmpeg", "-i", path, *meter], capture_output=True, text=True)
    return float(re.findall(r"I: +(\S+) LUFS", done.stderr)[-1])
