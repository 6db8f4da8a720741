"""Films as they come: each must give the right times, and be cut to the frame and in sync."""

import h5py
import numpy as np
import pytest
from footage import (
    SAMPLE_RATE,
    ffmpeg,
    frame_numbers,
    frames_of,
    make_film,
    noise,
    sound_error,
    sound_of,
    streams,
)
from program import analyze, cineloom, compile_edit, cuts_of, files_in, read_json, status

SHOT_3_THEN_2 = [*range(100, 150), *range(50, 100)]
TO_HLG = (
    "scale=in_transfer=bt709:in_primaries=bt709:out_transfer=arib-std-b67:out_primaries=bt2020"
    ":out_color_matrix=bt2020,format=yuv420p10le"
)

# How to turn the plain film into each, as options of ffmpeg.
VARIANTS = {
    "late-clock.ts": "-c:a ac3 -output_ts_offset 3000",
    "wrapping-clock.ts": "-c:a mp2 -output_ts_offset 95440",
    "open-gop.mp4": "-x264-params open-gop=1:keyint=30:scenecut=0:bframes=5",
    "fragments.mp4": "-g 20 -movflags frag_keyframe+empty_moov+delay_moov",
    "hevc.mkv": "-c:v libx265 -x265-params log-level=none:keyint=30 -c:a flac",
    "av1.mkv": "-c:v libaom-av1 -cpu-used 8 -usage realtime -g 30 -c:a libopus",
    "odd-size.webm": "-vf scale=193:109,setsar=1 -c:v libvpx -b:v 1M -g 30",
    "b-frames.avi": "-c:v mpeg4 -q:v 3 -bf 2 -c:a pcm_s16le",
    "h264.avi": "-c:v libx264 -g 30 -c:a pcm_s16le",
    "program.mpg": "-c:v mpeg2video -q:v 3 -bf 2",
    "master.mxf": "-c:v mpeg2video -q:v 3",
    "prores.mov": "-c:v prores -c:a pcm_s24le -ar 96000",
    "full-range.avi": "-c:v mjpeg -q:v 3 -c:a pcm_s16le -ar 22050",
    "rgb.mov": "-c:v png",
    "wide-pixels.mp4": "-vf scale=128:108,setsar=3/2",
    "hlg.mkv": f"-vf {TO_HLG}",
    "flash.mp4": "-vf eq=brightness=0.8:enable='eq(n,20)'",
    "late-sound.mkv": "-af atrim=1.3 -c:a pcm_s16le",
    "centre-only.mkv": "-af pan=5.1|FC=c0 -c:a ac3",
    "commentary-first.mkv": (
        "-f lavfi -i sine=440:d=6 -map 0:v -map 1 -map 0:a"
        " -disposition:a:0 comment -disposition:a:1 default"
    ),
}


def render(archives, edits, instruction="shots 3, 2"):
    return compile_edit(archives, instruction, edits) / "video.mp4"


def assert_sound_of_shot_3_then_2(video):
    for channel in sound_of(video):
        for heard_at, source_at in [(0.1, 4.1), (1.7, 5.7), (2.1, 2.1), (3.7, 3.7)]:
            assert sound_error(channel, heard_at, noise(1, 6), source_at) <= 0.02


def first_key_frame(archive, folder):
    with h5py.File(archive) as file:
        jpeg = file["key_frames/jpeg"][: file["key_frames/jpeg_offsets"][1]]
    (folder / "key.jpg").write_bytes(jpeg.tobytes())
    return folder / "key.jpg"


def size_of(path):
    video = streams(path)["video"]
    return video["width"], video["height"]


@pytest.mark.parametrize("name", VARIANTS)
def test_times_pictures_and_sound_survive(name, plain, tmp_path, archives, edits):
    ffmpeg("-i", plain, *VARIANTS[name].split(), tmp_path / name)
    memory = analyze(tmp_path / name, archives)
    assert cuts_of(memory) == [2, 4]
    assert (memory["film"]["duration"], memory["film"]["frames"]) == (6, 150)
    assert memory["notices"] == []

    video = render(archives, edits)
    picture, sound = streams(video)["video"], streams(video)["audio"]
    assert (picture["codec_name"], sound["codec_name"]) == ("h264", "aac")
    assert (picture["pix_fmt"], picture["color_transfer"]) == ("yuv420p", "bt709")
    assert size_of(video) == (192, 108)
    assert frame_numbers(video) == SHOT_3_THEN_2
    difference = frames_of(video).astype(int) - frames_of(plain)[SHOT_3_THEN_2]
    assert np.abs(difference).mean() < (25 if name == "hlg.mkv" else 6)
    assert_sound_of_shot_3_then_2(video)
    width, height = size_of(first_key_frame(next(archives.glob("*.h5")), tmp_path))
    assert width / height == pytest.approx(16 / 9, rel=0.02)


def test_variable_rate_goes_by_timestamps(plain, tmp_path, archives, edits):
    film = tmp_path / "variable.mp4"
    kept = "select='not(between(n,50,99))+not(mod(n,10))'"
    ffmpeg("-i", plain, "-vf", kept, "-fps_mode", "vfr", film)
    memory = analyze(film, archives)
    assert (cuts_of(memory), memory["film"]["frames"]) == ([2, 4], 105)
    video = render(archives, edits)
    assert frame_numbers(video) == [*range(100, 150), *(n // 10 * 10 for n in range(50, 100))]
    assert_sound_of_shot_3_then_2(video)


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_a_held_picture_can_be_cut_anywhere(container, plain, tmp_path, archives, edits):
    film = tmp_path / f"held.{container}"
    ffmpeg("-i", plain, "-vf", "select='not(between(n,20,139))'", "-fps_mode", "vfr", film)
    assert analyze(film, archives)["film"]["duration"] == 6
    video = render(archives, edits, "from 0:02 to 0:03")
    assert frame_numbers(video) == [19] * 25
    assert sound_error(sound_of(video)[0], 0.5, noise(1, 6), 2.5) <= 0.02


def test_a_slide_show_can_be_cut_anywhere(tmp_path, archives, edits):
    analyze(make_film(tmp_path / "slides.mp4", (1, 1, 1), "1/10"), archives)
    assert frame_numbers(render(archives, edits, "from 0:09 to 0:11")) == [0] * 24 + [1] * 24


@pytest.mark.parametrize("container", ["mov", "mkv"])
def test_ntsc_rate_stays_a_fraction(container, tmp_path, archives, edits):
    film = make_film(tmp_path / f"ntsc.{container}", (48, 48, 48), "24000/1001")
    assert cuts_of(analyze(film, archives)) == [2.002, 4.004]
    video = render(archives, edits)
    assert streams(video)["video"]["r_frame_rate"] == "24000/1001"
    assert frame_numbers(video) == [*range(96, 144), *range(48, 96)]


def test_an_edit_list_moves_zero(plain, tmp_path, archives, edits):
    ffmpeg("-ss", 1, "-i", plain, "-c", "copy", tmp_path / "trimmed.mov")
    memory = analyze(tmp_path / "trimmed.mov", archives)
    assert (cuts_of(memory), memory["film"]["duration"]) == ([1, 3], 5)
    video = render(archives, edits)
    assert frame_numbers(video) == SHOT_3_THEN_2
    assert_sound_of_shot_3_then_2(video)


def test_joined_recordings_have_one_clock(plain, tmp_path, archives, edits):
    recording = ffmpeg("-i", plain, "-c:v", "libx264", "-g", 30, "-f", "mpegts", "-")
    (tmp_path / "joined.ts").write_bytes(recording * 2)
    assert cuts_of(analyze(tmp_path / "joined.ts", archives)) == [2, 4, 6, 8, 10]
    video = render(archives, edits, "shots 6, 5")
    assert frame_numbers(video) == SHOT_3_THEN_2
    assert_sound_of_shot_3_then_2(video)


@pytest.mark.parametrize(
    ("turn", "undo"),
    [
        ("-display_rotation 90", "transpose=clock"),
        ("-display_rotation 180", "hflip,vflip"),
        ("-display_rotation 270", "transpose=cclock"),
        ("-display_hflip", "hflip"),
    ],
)
def test_a_turned_film_is_turned_once(turn, undo, plain, tmp_path, archives, edits):
    ffmpeg(*turn.split(), "-i", plain, "-c", "copy", tmp_path / "turned.mov")
    film = analyze(tmp_path / "turned.mov", archives)["film"]
    shown = (108, 192) if "transpose" in undo else (192, 108)
    assert (film["display_width"], film["display_height"]) == shown
    assert size_of(first_key_frame(archives / "turned.h5", tmp_path)) == shown
    video = render(archives, edits)
    assert size_of(video) == shown
    assert frame_numbers(video, undo) == SHOT_3_THEN_2


@pytest.mark.parametrize(
    ("turn", "area"), [(0, (0, 20, 192, 108)), (90, (20, 0, 108, 192)), (270, (16, 0, 108, 192))]
)
def test_bars_are_found_and_never_stretched(turn, area, plain, tmp_path, archives, edits):
    ffmpeg("-i", plain, "-vf", "pad=192:144:0:20", tmp_path / "padded.mp4")
    film = tmp_path / "bars.mp4"
    ffmpeg("-display_rotation", turn, "-i", tmp_path / "padded.mp4", "-c", "copy", film)
    memory = analyze(film, archives)
    assert cuts_of(memory) == [2, 4]
    assert tuple(memory["film"]["picture_area"].values()) == area
    assert size_of(render(archives, edits)) == ((144, 192) if turn else (192, 144))


def test_interlacing_leaves_no_combs(tmp_path, archives, edits):
    fields = make_film(tmp_path / "fields.mov", (100, 100, 100), 50)
    film = tmp_path / "interlaced.ts"
    ffmpeg("-i", fields, "-vf", "scroll=h=0.02,interlace", "-flags", "+ildct+ilme", "-q:v", 2, film)
    memory = analyze(film, archives)
    assert (cuts_of(memory), memory["film"]["frames"]) == ([2, 4], 150)

    def combing(path):
        rows = frames_of(path).astype(int)
        return np.abs(2 * rows[:, 1:-1] - rows[:, :-2] - rows[:, 2:]).mean()

    assert combing(render(archives, edits)) < combing(film) / 2


def test_a_gap_in_the_sound_stays_a_gap(plain, tmp_path, archives, edits):
    film = tmp_path / "gap.mkv"
    ffmpeg("-i", plain, "-af", "aselect='not(between(t,2.6,3.4))'", "-c:a", "pcm_s16le", film)
    analyze(film, archives)
    video = render(archives, edits)
    assert_sound_of_shot_3_then_2(video)
    assert np.abs(sound_of(video)[:, round(2.8 * SAMPLE_RATE) :][:, :9600]).max() < 0.001


def test_lost_packets_give_a_warning(plain, tmp_path, archives, edits):
    whole = ffmpeg("-i", plain, "-q:v", 3, "-f", "mpegts", "-")
    at = len(whole) // 6 // 188 * 188
    (tmp_path / "hole.ts").write_bytes(whole[:at] + whole[at + 30 * 188 :])
    memory = analyze(tmp_path / "hole.ts", archives)
    assert cuts_of(memory) == [2, 4]
    assert "damaged" in memory["notices"][0]["text"]
    assert "damaged" in read_json(render(archives, edits).with_name("result.json"))["warnings"][0]


def test_bad_files_are_named_and_the_others_finish(plain, tmp_path, archives):
    films = tmp_path / "films"
    good = make_film(films / "good.mp4", options=["-movflags", "faststart"]).read_bytes()
    (films / "half.mp4").write_bytes(good[: len(good) // 2])
    (films / "zeros.mp4").write_bytes(good[: len(good) * 2 // 3].ljust(len(good), b"\0"))
    (films / "no-index.mov").write_bytes(plain.read_bytes()[:30000])
    (films / "empty.mkv").touch()
    (films / "letter.avi").write_text("Dear all,\n")
    (films / "playlist.mp4").write_text("ffconcat version 1.0\nfile good.mp4\n")
    ffmpeg("-i", plain, "-vn", films / "radio.mp4")
    causes = {
        "half.mp4": "cut short",
        "zeros.mp4": "incomplete",
        "no-index.mov": "moov",
        "empty.mkv": "empty",
        "letter.avi": "not a film",
        "playlist.mp4": "not a film",
        "radio.mp4": "no moving picture",
        "absent.mp4": "No such file",
    }
    summary = cineloom("analyze", films, films / "absent.mp4", "--out", archives, code=1).stdout
    for name, cause in causes.items():
        assert any(name in line and cause in line for line in summary.splitlines()), name
    assert files_in(archives) == [
        ".cineloom/lock",
        ".cineloom/stamps/good",
        "good.h5",
        "good.report.html",
        "report.html",
        "status.json",
        "trace.json",
    ]
    assert status(archives)["state"] == "done"
    assert status(archives)["films"]["failed"] == len(causes)
