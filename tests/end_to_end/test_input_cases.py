"""The recipes of ../shared/input-cases.md, run as they are written, give the values that it states.

B20 is in test_ranks.py, B21 in test_spending.py, and B35 in test_model_planning.py."""

import json
import os
import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from footage import SAMPLE_RATE, ffmpeg, frames_of, sound_of, streams
from mock_llm import obedient
from program import CINELOOM, cineloom, compile_edit, cuts_of, inspect, read_json, status

# The recipes are for FFmpeg 5.1 with zimg.
REWORDED = {
    "m -c:v copy -metadata:s:v rotate=90": "ff -display_rotation 90 -i b.mov -c:v copy",
    "zscale=tin=1:pin=1:min=1:t=18:p=9:m=9": "scale=in_transfer=bt709:in_primaries=bt709"
    ":out_transfer=arib-std-b67:out_primaries=bt2020:out_color_matrix=bt2020",
    "for i in 1 2 3 4 5 6 7 8; do m -vf hue=h=${i}0 film$i.mp4; done": "",
}
# Each film's case, and its frames if they are not 150.
FILMS = {
    "vfr.mp4": ("B01", 110),
    "ntsc.mov": ("B02", 144),
    "late.ts": ("B03", 150),
    "delay.mkv": ("B04", 150),
    "anam.mp4": ("B06", 150),
    "turned.mp4": ("B07", 150),
    "hlg.mkv": ("B08", 150),
    "inter.ts": ("B09", 150),
    "odd.webm": ("B10", 150),
    "bars.mp4": ("B11", 150),
    "flash.mp4": ("B12", 150),
    "two.mkv": ("B13", 150),
    "centre.mkv": ("B14", 150),
    "hole.ts": ("B18", None),
}
SHAPES = {"turned": 9 / 16, "bars": 4 / 3}
SUBTITLES = {
    "bom.srt": "Hello",
    "UTF-16.srt": "你好，我们回家吧",
    "GBK.srt": "你好，我们回家吧",
    "latin.srt": "Adiós, señor",
    "loose.srt": "42",
    **dict.fromkeys(["tag.srt", "tag.ass", "tag.vtt"], "Wait, Ann"),
}
EDITS = {
    "B05": "all shots of many, last first",
    "B15": "all shots of mute, then all shots of b",
    "B27a": "shots 2, 3 of b",
    "B27b": "shots 3, 1, 2 of b",
}

# One worker makes the films, once.
pytestmark = pytest.mark.xdist_group("input-cases")


@pytest.fixture(scope="module")
def made(shared, tmp_path_factory):
    script = "".join(
        re.findall(r"```sh\n(.*?)^```", (shared / "input-cases.md").read_text(), re.S | re.M)
    )
    for old, new in REWORDED.items():
        script = script.replace(old, new)
    folder = tmp_path_factory.mktemp("cases")
    subprocess.run(["bash", "-ec", script], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def done(made):
    """That folder, with the archives and edits of its good films."""
    films = [made / name for name in [*FILMS, "many.mov", "mute.mp4", "b.mov"]]
    cineloom("analyze", *films, "--out", made / "archives", "--profile=fast")
    wanted = [{"id": key, "instruction": text} for key, text in EDITS.items()]
    for film in films[: len(FILMS)]:
        wanted.append({"id": film.stem, "instruction": "shots 3, 2", "sources": [film.stem]})
    (made / "wanted.json").write_text(json.dumps(wanted))
    words = ["--instructions", made / "wanted.json", "--out", made / "edits", "--profile=fast"]
    cineloom("compile", made / "archives", *words)
    return made


def beeps(channel):
    loud = np.flatnonzero(np.abs(channel) > np.abs(channel).max() / 4) / SAMPLE_RATE
    return loud[np.diff(loud, prepend=-1) > 0.05].tolist()


@pytest.mark.parametrize("name", FILMS, ids=[f"{case}-{name}" for name, (case, _) in FILMS.items()])
def test_a_film_is_cut_to_the_frame_and_in_sync(name, done, tmp_path):
    stem, shot, frames = name.split(".")[0], 2.002 if name == "ntsc.mov" else 2, FILMS[name][1]
    memory = inspect(done / f"archives/{stem}.h5")
    assert cuts_of(memory) == pytest.approx([shot, 2 * shot], abs=1e-6)
    assert memory["film"]["duration"] == pytest.approx(3 * shot, abs=1e-6)
    assert bool(memory["notices"]) == (name == "hole.ts")
    assert frames in (memory["film"]["frames"], None)
    if name == "bars.mp4":
        assert memory["film"]["picture_area"] == {"x": 0, "y": 16, "width": 160, "height": 90}

    video = done / f"edits/{stem}/video.mp4"
    picture = streams(video)["video"]
    assert (picture["pix_fmt"], picture["color_transfer"]) == ("yuv420p", "bt709")
    assert picture["r_frame_rate"] == ("24000/1001" if name == "ntsc.mov" else "25/1")
    shape = pytest.approx(SHAPES.get(stem, 16 / 9), rel=0.02)
    assert picture["width"] / picture["height"] == shape
    with h5py.File(done / f"archives/{stem}.h5") as file:
        (tmp_path / "key.jpg").write_bytes(
            file["key_frames/jpeg"][: file["key_frames/jpeg_offsets"][1]]
        )
    still = streams(tmp_path / "key.jpg")["video"]
    assert still["width"] / still["height"] == shape
    # The only jump in the picture is the one cut.
    jumps = np.abs(np.diff(frames_of(video).astype(int), axis=0)).mean((1, 2, 3))
    assert np.flatnonzero(jumps > 20).tolist() == [len(jumps) // 2]
    for channel in sound_of(video):
        assert beeps(channel) == pytest.approx([0, shot], abs=0.02)


def test_b05_sixty_shots_last_first(done):
    assert cuts_of(inspect(done / "archives/many.h5")) == pytest.approx(np.arange(1, 60) * 0.52)
    video = done / "edits/B05/video.mp4"
    picture = streams(video)["video"]
    assert (picture["nb_frames"], float(picture["duration"])) == ("780", 31.2)
    assert beeps(sound_of(video)[0]) == pytest.approx(np.arange(60) * 0.52, abs=0.02)


def test_b15_a_silent_film_before_one_with_sound(done):
    assert read_json(done / "edits/B15/result.json")["duration"] == 12
    assert beeps(sound_of(done / "edits/B15/video.mp4")[0]) == pytest.approx([8, 10], abs=0.02)


def test_b16_b17_damaged_films_are_refused_alone(made, archives):
    films = [made / name for name in ("noindex.mp4", "short.mp4", "w.mp4")]
    said = cineloom("analyze", *films, "--out", archives, "--profile=fast", code=1).stdout
    assert re.search(r"noindex.mp4.*moov", said) and re.search(r"short.mp4.*cut short", said)
    assert [path.name for path in archives.glob("*.h5")] == ["w.h5"]


def test_b19_two_hours_take_little_more_memory_than_twelve_minutes(made, tmp_path):
    def peak(film):
        words = ["analyze", film, "--out", tmp_path, "--profile=fast", "--threads=1"]
        # A child's peak starts at its parent's, so a small shell stands between.
        script = (
            '"$@" >/dev/null 2>&1 & while grep VmHWM /proc/$!/status; do sleep 0.05; done; wait $!'
        )
        seen = subprocess.check_output(["sh", "-c", script, "sh", CINELOOM, *words])
        return int(seen.split()[-2])

    ffmpeg("-stream_loop", 119, "-i", made / "v.mp4", "-c", "copy", tmp_path / "twelve.mp4")
    assert peak(tmp_path / "twelve.mp4") * 1.5 >= peak(made / "long.mp4")
    assert cuts_of(inspect(tmp_path / "long.h5")) == list(range(2, 7200, 2))


def test_b22_to_b26_each_gives_its_one_cue(made, tmp_path, archives):
    films = [made / "subs.mkv"]
    for number, name in enumerate(SUBTITLES):
        films.append(tmp_path / f"{number}.mp4")
        os.link(made / "v.mp4", films[-1])
        shutil.copy(made / name, films[-1].with_suffix(name[-4:]))
    cineloom("analyze", *films, "--out", archives, "--profile=fast")
    for film, text in zip(films, ["Wait, Ann", *SUBTITLES.values()], strict=True):
        memory = inspect(archives / f"{film.stem}.h5")
        assert [(one["start"], one["end"], one["text"]) for one in memory["lines"]] == [
            (2, 3.5, text)
        ]
        assert [shot["lines"] for shot in memory["shots"]] == [[], [0], []]


def test_b27_subtitles_follow_the_edit(done):
    for edit, times in [("B27a", "00,000 --> 00:00:01,500"), ("B27b", "04,000 --> 00:00:05,500")]:
        assert (done / f"edits/{edit}/video.srt").read_text() == f"1\n00:00:{times}\nHello\n\n"


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("list,.csv", ['Ann, then "Bo"', "Rain\nthen sun"]),
        ("list;.csv", ['Ann, then "Bo"', "Rain\nthen sun"]),
        ("list.jsonl", ["Rain", "雨"]),
        ("list.txt", ["Rain, then sun", "只要雨"]),
    ],
)
def test_b28_to_b30_each_gives_two_instructions(name, texts, done, edits):
    words = ["--instructions", done / name, "--out", edits, "--plan-only", "--profile=fast"]
    # The films have no Chinese text to search, which fails that instruction.
    cineloom("compile", done / "archives", *words, code=0 if texts[1].isascii() else 1)
    assert [read_json(path)["instruction"] for path in sorted(edits.glob("*/result.json"))] == texts


def test_b31_b32_names_are_kept(made, tmp_path):
    folder = tmp_path / 'Ann\'s "films"'
    names = ['the "last" day', "活着 100% %03d"]
    films = [made / "Ann's films", made / f"{names[1]}.mov"]
    cineloom("analyze", *films, "--out", folder, "--profile=fast")
    assert [inspect(folder / f"{name}.h5")["film"]["id"] for name in names] == names
    plain, titled = (
        compile_edit(folder, "Hello", folder / "edits", *options, edit_id=name)
        for name, options in [(names[1], []), (names[0], ["--title", names[0]])]
    )
    assert "Hello" in (plain / "video.srt").read_text()
    assert json.dumps(names[0]) in (titled / "timeline.json").read_text()
    assert (
        np.abs(
            frames_of(titled / "video.mp4")[25].astype(int) - frames_of(plain / "video.mp4")[25]
        ).max()
        > 100
    )


@pytest.mark.parametrize("name", ["think", "prose", "empty", "cut", "key", "blocked"])
def test_b33_b34_b36_replies(name, made, llm, archives):
    def answer(call):
        if not call.shots:
            return obedient(call)
        reply = read_json(made / f"{name}.json")
        if name == "think":
            message = reply["choices"][0]["message"]
            message["content"] = message["content"].replace(
                '{"shots":[2]}', json.dumps(obedient(call))
            )
        return 200, reply

    llm.answer = answer
    words = [made / "v.mp4", "--out", archives, "--profile=fast", *llm.options()]
    cineloom("analyze", *words, code=0 if name in ("think", "blocked") else 1)
    authors = {shot["author"] for shot in inspect(archives / "v.h5")["shots"]}
    asked = [shot for call in llm.calls for shot in call.shots]
    assert status(archives)["cost"]["calls"] >= len(llm.calls)
    if name == "think":
        assert (authors, sorted(asked)) == ({"model"}, [1, 2, 3])
    elif name == "blocked":
        assert authors == {"blocked"}
    else:
        assert "model" not in authors and 1 < asked.count(1) <= 10
