import numpy as np
import pytest
from footage import (
    SAMPLE_RATE,
    ffmpeg,
    frame_numbers,
    make_film,
    noise,
    sound_error,
    sound_of,
    streams,
)
from program import analyze, cineloom, compile_edit, read_json

AS_THEY_ARE = ("--loudness", "off")


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [("many.mp4", "25", []), ("many.mkv", "30000/1001", ["-ar", 44100, "-c:a", "aac"])],
)
def test_sixty_clips_keep_their_frames_and_sync(name, rate, options, tmp_path, archives, edits):
    film = make_film(tmp_path / name, [13] * 60, rate, options=options)
    assert len(analyze(film, archives)["shots"]) == 60
    video = compile_edit(archives, "all shots, last first", edits) / "video.mp4"

    order = range(59, -1, -1)
    assert frame_numbers(video) == [13 * shot + frame for shot in order for frame in range(13)]
    picture, sound = streams(video)["video"], streams(video)["audio"]
    seconds = float(picture["duration"])
    assert float(sound["duration"]) == pytest.approx(seconds, abs=0.02)
    heard, source, each = sound_of(video)[0], noise(1, seconds), seconds / 60
    for place, shot in enumerate(order):
        assert sound_error(heard, place * each + 0.05, source, shot * each + 0.05) <= 0.002


def test_joins_do_not_click(plain, tmp_path, archives, edits):
    # At this pitch the wave stands at opposite peaks on the two sides of each join.
    hum = "aevalsrc=0.5*cos(2*PI*100.25*t):s=48000:d=6"
    film = tmp_path / "hum.mov"
    ffmpeg("-i", plain, "-f", "lavfi", "-i", hum, "-map", "0:v", "-map", 1, "-c:v", "copy", film)
    analyze(film, archives)
    heard = sound_of(compile_edit(archives, "shots 2, 1, 3", edits, *AS_THEY_ARE) / "video.mp4")[0]
    assert np.abs(heard).max() > 0.45
    assert np.abs(np.diff(heard)).max() < 0.03


def test_neighbouring_shots_keep_their_sound_unbroken(plain, archives, edits):
    analyze(plain, archives)
    heard = sound_of(compile_edit(archives, "shots 1, 2", edits, *AS_THEY_ARE) / "video.mp4")[0]
    join = slice(2 * SAMPLE_RATE - 200, 2 * SAMPLE_RATE + 200)
    assert np.abs(heard[join] - noise(1, 6)[join]).max() < 0.03


def test_films_of_different_size_rate_and_sound_join(tmp_path, archives, edits):
    films = tmp_path / "films"
    make_film(films / "alpha.mp4", options=["-s", "384x216", "-ac", 2])
    square = ["-vf", "scale=120:120,setsar=1", "-ar", 32000]
    make_film(films / "beta.mkv", (100, 100), 50, seed=2, first_number=1000, options=square)
    make_film(films / "gamma.mp4", (24, 24), 12, seed=3, first_number=2000, options=["-an"])
    cineloom("analyze", films, "--out", archives)
    instruction = "shot 2 of gamma, then shot 2 of beta, then shots 3, 1 of alpha"
    video = compile_edit(archives, instruction, edits) / "video.mp4"

    picture = streams(video)["video"]
    assert (picture["width"], picture["height"], picture["r_frame_rate"]) == (384, 216, "25/1")
    numbers = frame_numbers(video)
    assert sorted(set(numbers[:50])) == list(range(2024, 2048))
    assert frame_numbers(video, "crop=216:216")[50:100] == list(range(1101, 1200, 2))
    assert numbers[100:] == [*range(100, 150), *range(50)]
    for channel in sound_of(video):
        assert np.abs(channel[: round(1.9 * SAMPLE_RATE)]).max() < 0.001
        assert sound_error(channel, 2.5, noise(2, 4), 2.5) <= 0.005
        assert sound_error(channel, 7.5, noise(1, 6), 1.5) <= 0.005


@pytest.mark.parametrize(
    ("instruction", "times"),
    [
        ("shots 2, 3", "00:00:00,000 --> 00:00:01,500"),
        ("shots 3, 1, 2", "00:00:04,000 --> 00:00:05,500"),
    ],
)
def test_subtitles_follow_the_edit(instruction, times, tmp_path, archives, edits):
    film = make_film(tmp_path / "film.mp4")
    film.with_suffix(".srt").write_text("1\n00:00:02,000 --> 00:00:03,500\nAhoy\n")
    analyze(film, archives)
    edit = compile_edit(archives, instruction, edits)
    assert (edit / "video.srt").read_text() == f"1\n{times}\nAhoy\n\n"
    assert read_json(edit / "result.json")["duration"] == float(
        streams(edit / "video.mp4")["video"]["duration"]
    )
