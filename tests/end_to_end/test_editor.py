import json
import shutil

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
from program import cineloom, compile_edit, read_json
from tunes import PILOT_HZ, chord, decibels, drums, lufs, write_sound


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """Archives of three films, and a folder of music. Tests must not change them."""
    folder = tmp_path_factory.mktemp("studio")
    make_film(folder / "films/alpha.mp4", [50, 50, 50, 57, 44, 61])
    (folder / "films/alpha.srt").write_text("1\n00:00:04,200 --> 00:00:05,600\nAhoy {there} 你好\n")
    make_film(folder / "films/beta.mp4", seed=2, options=["-af", "volume=-18dB"])
    grey = "color=0x404040:s=480x270:r=25:d=5"
    ffmpeg("-f", "lavfi", "-i", grey, "-preset", "ultrafast", folder / "films/slate.mp4")
    cineloom("analyze", folder / "films", "--out", folder / "archives", "--profile", "fast")
    write_sound(folder / "music/one.flac", chord(3))
    write_sound(folder / "music/two.mp3", drums(9, 137, first_beat=0.37))
    write_sound(folder / "music/three.ogg", drums(9, 96), "-metadata", "genre=Tango")
    return folder


@pytest.fixture
def make(studio, edits):
    return lambda text, *options, **more: compile_edit(
        studio / "archives", text, edits, *options, **more
    )


def ink_of(video, seconds):
    """Where a frame of the grey film is white."""
    size = streams(video)["video"]
    raw = ffmpeg(
        "-ss", seconds, "-i", video, "-frames", 1, "-pix_fmt", "gray", "-f", "rawvideo", "-"
    )
    return np.frombuffer(raw, np.uint8).reshape(size["height"], size["width"]) > 150


def test_a_dissolve_borrows_footage_or_holds_a_frame_and_adds_no_length(make):
    plain = frames_of(make("all shots of alpha", edit_id="plain") / "video.mp4").astype(float)
    edit = make("0:00.4 to 0:01.4 of alpha, then shots 4, 5 of alpha, with dissolves")
    frames = frames_of(edit / "video.mp4")
    assert len(frames) == 25 + 57 + 44
    for frame, share in [(14, 0), (20, 0.275), (25, 0.525), (30, 0.775), (35, 1)]:
        mixed = (1 - share) * plain[10 + frame] + share * plain[150 + max(frame - 25, 0)]
        assert np.abs(frames[frame] - mixed).mean() < 4
    heard = sound_of(edit / "video.mp4")[0]
    assert sound_error(heard, 0.2, noise(1, 13), 0.6) < 0.002
    assert sound_error(heard, 1.5, noise(1, 13), 6.5) < 0.002
    assert decibels(heard, 0.8, 1.2) == pytest.approx(decibels(heard, 0.1, 0.5), abs=1.5)
    ledger = {entry["type"]: entry for entry in read_json(edit / "result.json")["ledger"]}
    assert ledger["transition_style"]["satisfied"]


def test_fades_reach_black_and_silence_and_a_wipe_crosses_the_picture(make):
    video = make("shots 4, 1 of alpha. Fade in and out.", "--transition", "fade") / "video.mp4"
    light, heard = frames_of(video).mean((1, 2, 3)), sound_of(video)[0]
    assert light[[0, 57, -1]].max() < 3
    assert light[[30, 75]].min() > 80
    assert decibels(heard, 2.26, 2.3) < decibels(heard, 1.2, 1.6) - 20

    cut = frames_of(make("shots 4, 1 of alpha", edit_id="cut") / "video.mp4").astype(float)
    wiped = frames_of(make("shots 4, 1 of alpha, with wipes", edit_id="wipe") / "video.mp4")[57]
    assert np.abs(wiped - cut[57])[:, :80].mean() < 4
    assert np.abs(wiped - cut[56])[:, 112:].mean() < 4


def test_films_are_levelled_unless_that_is_turned_off(make):
    instruction = "shots 1, 2 of alpha, then shots 1, 2 of beta"
    video = make(instruction) / "video.mp4"
    assert [lufs(video, 0, 4), lufs(video, 4, 8)] == pytest.approx([-23, -23], abs=0.3)
    video = make(instruction, "--loudness", "off", edit_id="off") / "video.mp4"
    assert lufs(video, 0, 4) - lufs(video, 4, 8) == pytest.approx(18, abs=0.5)


def test_music_is_looped_ducked_and_faded(make, studio):
    edit = make("all shots of alpha, with music", "--music", studio / "music/one.flac")
    heard = sound_of(edit / "video.mp4")[0]
    level = {at: decibels(heard, at, at + 0.1, PILOT_HZ) for at in (0, 1, 4.6, 7, 9, 12.35)}
    assert level[4.6] - level[1] == pytest.approx(-12, abs=3.5)
    assert min(level[7], level[9]) > level[1] - 4
    assert max(level[0], level[12.35]) < level[1] - 10
    assert lufs(edit / "video.mp4") == pytest.approx(-23, abs=1)


@pytest.mark.parametrize(
    ("words", "name", "bpm"),
    [
        ("calm music", "one.flac", 0),
        ("energetic music", "two.mp3", 137),
        ("tango music", "three.ogg", 96),
        ("music at 96 bpm", "three.ogg", 96),
    ],
)
def test_music_is_chosen_by_mood_tempo_and_tags(words, name, bpm, make, studio):
    edit = make(f"shot 1 of alpha, with {words}", "--music", studio / "music", "--plan-only")
    music = read_json(edit / "timeline.json")["dressing"]["music"]
    assert music["file"] == str(studio / "music" / name)
    assert music["bpm"] == pytest.approx(bpm, abs=0.3)
    assert read_json(edit / "result.json")["warnings"] == []


def test_cuts_land_on_the_beats_that_are_heard(make, studio):
    instruction = "shots 6, 4, 1, 5, 2 of alpha. Add a cover, and cut on the beat."
    edit = make(instruction, "--music", studio / "music/two.mp3", "--mute")
    result = read_json(edit / "result.json")
    assert result["warnings"] == []
    assert "music_sync_beat" in [entry["type"] for entry in result["ledger"]]
    heard = np.abs(sound_of(edit / "video.mp4")[0])
    cuts = 3 + np.cumsum([clip["end"] - clip["start"] for clip in result["clips"]])[:-1]
    assert cuts[-1] > 9, "the last cut is to come after the music has looped"
    for cut in cuts:
        near = heard[round((cut - 0.12) * SAMPLE_RATE) :][: SAMPLE_RATE // 4]
        assert np.argmax(near > near.max() * 0.6) / SAMPLE_RATE == pytest.approx(0.12, abs=0.04)


def test_what_cannot_be_done_is_named(make, studio):
    edit = make("shot 1 of alpha, with music and slow motion", "--plan-only")
    warnings = " ".join(read_json(edit / "result.json")["warnings"])
    assert "no music to hand" in warnings
    assert "slow motion" in warnings
    edit = make(
        "shot 1 of alpha, no music", "--music", studio / "music", "--plan-only", edit_id="n"
    )
    assert read_json(edit / "timeline.json")["dressing"]["music"] is None
    edit = make("shot 1 of slate", "--title", "a \U00013080", edit_id="glyph")
    assert "no font has" in read_json(edit / "result.json")["warnings"][0]


def test_every_character_of_a_title_is_drawn(make, studio, edits):
    """Signs that are markup elsewhere make the line wider, and ideographs are not boxes."""
    titles = ["A", "A%", "A%{n}", "A%{n}\\N", "A%{n}\\N'\"", "真", "的"]
    inks = [
        ink_of(make("0:00 to 0:01 of slate", "--title", title, edit_id=str(i)) / "video.mp4", 0.5)
        for i, title in enumerate(titles)
    ]
    widths = [np.ptp(np.flatnonzero(ink.any(0))) for ink in inks[:5]]
    assert np.diff(widths).min() > 10
    assert (inks[5] ^ inks[6]).sum() > 100


@pytest.mark.parametrize("title", ["a long title " * 12, "很长的标题，" * 20, "W" * 90])
def test_text_is_wrapped_inside_the_safe_area(title, make):
    ink = ink_of(make("0:00 to 0:01 of slate", "--title", title) / "video.mp4", 0.5)
    rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
    assert 47 <= columns[0] < columns[-1] <= 433
    assert 27 <= rows[0] < rows[-1] <= 243
    assert np.count_nonzero(np.diff(rows) > 1) >= 2


def test_the_cover_opens_the_video_and_the_subtitles_wait_for_it(make):
    edit = make("shot 3 of alpha. Title it 'It's 100% {真}', and add a cover.")
    assert read_json(edit / "timeline.json")["dressing"]["title"] == "It's 100% {真}"
    video = edit / "video.mp4"
    assert read_json(edit / "result.json")["duration"] == 5
    assert frame_numbers(video)[75:] == list(range(100, 150))
    assert np.abs(frames_of(video)[10] - frames_of(edit / "cover.jpg")[0].astype(int)).mean() < 6
    assert "00:00:03,200 --> 00:00:04,600" in (edit / "video.srt").read_text()
    assert sound_error(sound_of(video)[0], 3.5, noise(1, 13), 4.5) < 0.002


def test_the_cover_is_sharp_and_well_lit(tmp_path, archives, edits):
    spoil = "boxblur=4:enable='lt(t,2)',eq=brightness=-0.4:enable='gte(t,4)'"
    film = make_film(tmp_path / "film.mp4", options=["-vf", spoil])
    cineloom("analyze", film, "--out", archives, "--profile", "fast")
    edit = compile_edit(archives, "0:00 to 0:06. No title.", edits)
    assert 50 <= frame_numbers(edit / "cover.jpg")[0] < 100


def test_subtitles_and_chapters_show_only_in_their_time(make):
    instruction = "shot 3 of alpha, then shot 1 of alpha"
    plain = frames_of(make(instruction, edit_id="plain") / "video.mp4").astype(int)
    burnt = frames_of(make(instruction, "--subtitles", "burnt") / "video.mp4")
    shown = np.flatnonzero((np.abs(burnt - plain)[:, 80:98] > 50).sum((1, 2, 3)) > 30)
    assert shown.tolist() == list(range(5, 40))

    edit = make(instruction + ", with chapter cards 'One' 'Two'", edit_id="chapters")
    clips = read_json(edit / "timeline.json")["clips"]
    assert [clip["texts"][0]["text"] for clip in clips] == ["One", "Two"]
    assert frames_of(edit / "video.mp4")[75].mean() < 0.6 * plain[75].mean()


def test_a_draft_never_passes_for_the_video(make):
    def run(*options):
        edit = make("shot 1 of alpha", "--size", "720p", "--fps", "29.97", *options)
        picture = streams(edit / "video.mp4")["video"]
        assert picture["r_frame_rate"] == "30000/1001"
        return picture["height"], read_json(edit / "result.json")["preview"]

    assert [run("--preview"), run(), run("--preview")] == [(360, True), (720, False), (720, False)]


def test_a_changed_flag_is_not_ignored(make, edits):
    video = make("shot 1 of alpha", "--quality", "low") / "video.mp4"
    small = video.read_bytes()
    make("shot 1 of alpha")
    make("shot 1 of alpha", "--quality", "high", code=1)
    assert "--quality" in (edits / "status.json").read_text()
    assert video.read_bytes() == small
    make("shot 1 of alpha", "--quality", "high", "--replan")
    assert video.stat().st_size > len(small)


def test_flags_win_over_the_job_file_and_that_over_the_instruction(studio, tmp_path):
    music = shutil.copy(studio / "music/one.flac", tmp_path)
    job = {
        "archives": str(studio / "archives"),
        "instructions": [{"id": "e", "instruction": "shots 3, 1 of alpha, titled 'A', with wipes"}],
        "editor": {"title": "B", "transition": "fade", "music": "one.flac", "music_level": -9},
    }
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    cineloom("run", tmp_path / "job.yaml", "--title", "C", "--plan-only")
    timeline = read_json(tmp_path / "edits/e/timeline.json")
    dressing = timeline["dressing"]
    assert (dressing["title"], timeline["clips"][1]["transition"]["style"]) == ("C", "fade")
    assert (dressing["music"]["file"], dressing["music"]["level_db"]) == (music, -9)


@pytest.mark.parametrize(
    ("flag", "value", "says"),
    [
        ("--music", "nowhere.mp3", "nowhere.mp3"),
        ("--music", __file__, "not sound"),
        ("--font", __file__, "not a TrueType"),
        ("--size", "641x360", "even sides"),
        ("--fps", "0", "from 1 to 240"),
        ("--transition", "spin", "cut, dissolve, fade or wipe"),
    ],
)
def test_a_bad_setting_starts_nothing(flag, value, says, studio, edits):
    words = ["--instruction", "shot 1 of alpha", "--out", edits, flag, value]
    assert says in cineloom("compile", studio / "archives", *words, code=2).stderr
    assert not edits.exists()
