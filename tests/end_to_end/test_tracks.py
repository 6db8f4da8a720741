"""Choosing among a film's tracks, picture subtitles, and subtitles that are out of step."""

import re
import shutil

import pytest
from disc_subtitles import BARE, BLACK_IN_WHITE, write_sup, write_vobsub
from footage import ffmpeg, make_film, noise, sound_error, sound_of
from program import archive_data, cineloom, compile_edit, inspect, units_run

CUE = "1\n00:00:02,000 --> 00:00:03,500\n{}\n"
PICTURES = [(1, 2.5, "I quit, Peggy.\nWhy? Just go."), (3, 4.5, "我们回家吧")]
READ = [(1, 2.5, "I quit, Peggy. Why? Just go."), (3, 4.5, "我们回家吧")]
SUP_INPUT = ["-copyts", "-fix_sub_duration", "-i"]


def analyze(film, archives, *options, code=0):
    cineloom("analyze", film, "--out", archives, "--profile=fast", *options, code=code)
    return inspect(archives / f"{film.stem}.h5")


def lines_of(memory):
    return [(round(one["start"], 1), round(one["end"], 1), one["text"]) for one in memory["lines"]]


def warnings_of(memory):
    return " ".join(notice["text"] for notice in memory["notices"])


@pytest.fixture(scope="module")
def dubbed(plain, tmp_path_factory):
    """English sound by default, then a French commentary, then French; and subtitles likewise."""
    folder = tmp_path_factory.mktemp("dubbed")
    inputs = ["-i", plain]
    for seed in (2, 3):
        inputs += ["-i", make_film(folder / f"{seed}.mov", seed=seed)]
    for text in ("Hello", "Ici nous tournons", "Bonjour"):
        (folder / f"{text}.srt").write_text(CUE.format(text))
        inputs += ["-i", folder / f"{text}.srt"]
    options = "-map 0 -map 1:a -map 2:a -map 3 -map 4 -map 5 -c copy"
    for kind in "as":
        options += f" -metadata:s:{kind} language=fre -metadata:s:{kind}:0 language=eng"
        options += f" -metadata:s:{kind}:1 title=Commentary"
    ffmpeg(*inputs, *options.split(), folder / "dubbed.mkv")
    return folder / "dubbed.mkv"


@pytest.fixture(scope="module")
def sup(tmp_path_factory):
    return write_sup(tmp_path_factory.mktemp("sup") / "pictures.sup", PICTURES)


def test_the_sound_asked_for_is_heard_and_cut(dubbed, shared, tmp_path, archives, edits):
    hearing = ["--models", shared / "models", "--model=silero-v6"]
    assert lines_of(analyze(dubbed, archives, *hearing)) == [(2, 3.5, "Hello")]
    usual = archive_data(archives / "dubbed.h5")

    french = analyze(dubbed, archives, *hearing, "--audio-lang=French")
    assert units_run(archives) == {"probe": 1, "listen": 1, "link": 1}
    assert (french["film"]["audio"]["language"], french["lines"][0]["text"]) == ("fr", "Bonjour")
    analyze(dubbed, tmp_path / "fresh", *hearing, "--audio-lang=fra")
    assert archive_data(archives / "dubbed.h5") == archive_data(tmp_path / "fresh/dubbed.h5")
    video = compile_edit(archives, "shot 2", edits) / "video.mp4"
    assert sound_error(sound_of(video)[0], 0.5, noise(3, 6), 2.5) <= 0.02

    assert analyze(dubbed, archives, *hearing) == french
    assert units_run(archives) == {"probe": 1}
    assert "it has en, fr" in warnings_of(analyze(dubbed, archives, *hearing, "--audio-lang=ja"))
    analyze(dubbed, archives, *hearing, "--audio-lang=auto")
    assert "listen" not in units_run(archives)
    assert archive_data(archives / "dubbed.h5") == usual

    # What was heard of another track does not stay, even if it cannot be heard anew.
    deaf = analyze(dubbed, archives, "--audio-lang=fr")
    assert {layer["sense"] for layer in deaf["provenance"]} == {None}


def test_subtitles_are_chosen_and_shifted_without_decoding(dubbed, tmp_path, archives):
    film = shutil.copy(dubbed, tmp_path / "film.mkv")
    film.with_suffix(".de.srt").write_text(CUE.format("Hallo"))
    film.with_suffix(".descriptions.vtt").write_text("WEBVTT\n\n00:00.500 --> 00:01.000\nA quay.\n")
    analyze(film, archives)
    usual = archive_data(archives / "film.h5")
    for options, line in [
        (["--subtitle-lang", "fr"], (2, 3.5, "Bonjour")),
        (["--subtitle-offset", "-2.5"], (0, 1, "Bonjour")),
        (["--subtitle-lang", "ger", "--subtitle-offset", "+3s"], (5, 6, "Hallo")),
    ]:
        memory = analyze(film, archives, *options)
        assert lines_of(memory) == [line] and "A quay." in memory["shots"][0]["summary"]
        assert "watch" not in units_run(archives) and memory["notices"] == []
    assert "ja, but in de, en, fr" in warnings_of(analyze(film, archives, "--subtitle-lang=ja"))
    analyze(film, archives, "--subtitle-lang=auto", "--subtitle-offset=0")
    assert archive_data(archives / "film.h5") == usual


def test_a_row_outranks_an_option_and_that_a_job_file(dubbed, tmp_path):
    (tmp_path / "films.csv").write_text(f"Path;Subtitle offset\n{dubbed};-1,5\n")
    (tmp_path / "job.yaml").write_text(
        "films: films.csv\nprofile: fast\naudio_lang: fr\nsubtitle-lang: fr\nsubtitle_offset: 9\n"
        "instructions: [{id: e, instruction: shot 1}]\n"
    )
    cineloom("run", tmp_path / "job.yaml", "--subtitle-lang=en", "--subtitle-offset=7")
    asked = inspect(tmp_path / "archives/dubbed.h5")["film"]["asked"]
    assert asked == {"audio_lang": "fr", "subtitle_lang": "en", "subtitle_offset": -1.5}
    assert "00:00:00,500 --> 00:00:02,000\nHello" in (tmp_path / "edits/e/video.srt").read_text()


@pytest.mark.parametrize("option", ["--audio-lang=klingonese", "--subtitle-offset=1,500"])
def test_a_choice_that_makes_no_sense_starts_nothing(option, plain, archives):
    said = cineloom("analyze", plain, "--out", archives, option, code=2).stderr
    assert all(word in said for word in option.split("=")) and not archives.exists()


def test_picture_subtitles_of_every_kind_are_read(plain, sup, models, tmp_path, archives):
    films = tmp_path / "films"
    films.mkdir()
    for name, options in {
        "blu-ray.mkv": "-c copy",
        "disc.m2ts": "-c:v libx264 -an -c:s copy -mpegts_m2ts_mode 1",
        "dvd.mkv": "-c copy -c:s dvdsub",
        "no-palette.vob": "-an -c:s dvdsub",
        "broadcast.ts": "-an -c:s dvbsub",
    }.items():
        ffmpeg("-i", plain, *SUP_INPUT, sup, "-map", 0, "-map", 1, *options.split(), films / name)
    for name in ("dark", "bare", "vobsub"):
        shutil.copy(plain, films / f"{name}.mov")
    write_sup(films / "dark.SUP", PICTURES, BLACK_IN_WHITE)
    write_sup(films / "bare.en.sup", PICTURES, BARE)
    write_vobsub(films / "vobsub.idx", sup, [1, 3], "en")
    cineloom("analyze", films, "--out", archives, models, "--profile=fast", "--ocr")
    memories = {path.stem: inspect(path) for path in archives.glob("*.h5")}
    assert len(memories) == 8
    assert {name: lines_of(one) for name, one in memories.items()} == dict.fromkeys(memories, READ)
    assert {one["tracks"][0]["origin"] for one in memories.values()} == {"picture_subtitles"}


def test_picture_subtitles_are_read_once_and_only_if_needed(plain, sup, models, tmp_path, archives):
    film, french = tmp_path / "disc.mkv", write_sup(tmp_path / "x.sup", [(1, 2, "Déjà l'été")])
    options = (
        "-map 0 -map 1 -map 2 -c copy -metadata:s:s:0 language=fre -metadata:s:s:1 language=eng"
    )
    ffmpeg("-i", plain, *SUP_INPUT, french, "-i", sup, *options.split(), film)
    assert "--ocr" in warnings_of(analyze(film, archives))
    # The default profile reads them if it has the weights, and then transcribes nothing.
    cineloom("analyze", film, "--out", archives, models)
    memory = inspect(archives / "disc.h5")
    assert (lines_of(memory), memory["notices"]) == (READ, [])
    assert not {"text", "transcript"} & {layer["sense"] for layer in memory["provenance"]}
    assert analyze(film, archives) == memory and units_run(archives) == {"probe": 1}
    assert lines_of(analyze(film, archives, "--subtitle-offset=1"))[1] == (4, 5.5, "我们回家吧")

    film.with_suffix(".srt").write_text(CUE.format("Typed"))
    assert [track["source"] for track in analyze(film, archives)["tracks"]] == ["disc.srt"]
    cineloom("analyze", film, "--out", archives, models, "--subtitle-lang=fr")
    assert lines_of(inspect(archives / "disc.h5")) == [(2, 3, "Déjà l'été")]

    film.with_suffix(".fr.sup").write_text("Not found")
    said = cineloom("analyze", film, "--out", archives, models, code=1).stdout
    assert "disc.fr.sup: it is not Blu-ray" in said


def test_subtitles_out_of_step_get_the_offset_that_mends_them(shared, tmp_path, archives):
    steel, film = shared / "footage/tears-of-steel/tears-of-steel.mp4", tmp_path / "steel.mkv"
    picture = ["-f", "lavfi", "-i", "color=s=32x32:r=2"]
    ffmpeg(*picture, "-i", steel, "-map", 0, "-map", "1:a", "-t", 80, "-c:a", "copy", film)
    ffmpeg("-itsoffset", 4, "-i", steel.with_suffix(".en.srt"), film.with_suffix(".srt"))
    hearing = ["--models", shared / "models", "--model=silero-v6"]
    warning = warnings_of(analyze(film, archives, *hearing))
    offset = re.search(
        r"steel.srt do not fit the speech.* too late; --subtitle-offset (\S+)", warning
    )
    assert float(offset[1]) == pytest.approx(-4, abs=0.4)
    assert "do not fit" not in warnings_of(analyze(film, archives, "--subtitle-offset", offset[1]))
