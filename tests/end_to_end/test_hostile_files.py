"""Files that are not what they seem, or that go past the limits of docs/limits.md."""

import json
import os
import resource
import shutil
import struct

import pytest
from footage import (
    ffmpeg,
    frame_numbers,
    make_film,
    noise,
    sound_error,
    sound_of,
)
from mock_server import reply, serving
from program import analyze, cineloom, compile_edit, cuts_of, files_in, inspect, read_json

CUE = "00:00:02,000 --> 00:00:03,500\n"
CONTAINERS = {
    "mp4": "-c:v copy",
    "mov": "-c copy",
    "matroska": "-c copy",
    "webm": "-c:v libvpx -b:v 300k -cpu-used 8 -an",
    "avi": "-q:v 4 -c:a copy",
    "mpeg": "-q:v 4",
    "mpegts": "-c:v copy",
    "mxf": "-q:v 4",
}


def in_little_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (768 << 20, 768 << 20))


def refusal(*words, code):
    options = [] if words[0] == "revise" else ["--profile=fast", "--threads=1"]
    done = cineloom(*words, *options, code=code, preexec_fn=in_little_memory)
    return done.stdout + done.stderr


def assert_each_is_said(said, causes):
    for name, cause in causes.items():
        assert any(name in line and cause in line for line in said.splitlines()), f"{name}: {said}"


def test_containers_are_known_by_content(plain, tmp_path, archives):
    films = tmp_path / "films"
    films.mkdir()
    for name, options in CONTAINERS.items():
        ffmpeg("-i", plain, *options.split(), "-f", name, films / f"bare-{name}")
        os.link(films / f"bare-{name}", films / f"wrong-{name}.{'AVI' if name == 'mp4' else 'mp4'}")
    os.link(films / "bare-mpegts", films / "list.m3u8")
    os.link(films / "bare-mov", tmp_path / "named.txt")
    cineloom("analyze", films, tmp_path / "named.txt", "--out", archives, "--profile=fast")
    cuts = {path.stem: cuts_of(inspect(path)) for path in archives.glob("*.h5")}
    assert cuts == dict.fromkeys(cuts, [2, 4]) and len(cuts) == 2 * len(CONTAINERS) + 2


def test_a_change_of_size_is_fitted_to_the_first(plain, tmp_path, archives, edits):
    coding = ["-an", "-c:v", "libx264", "-f", "mpegts", "-"]
    parts = [
        ffmpeg("-i", plain, "-vf", f"trim={trim},scale={size}", *coding)
        for trim, size in [("0:3", "192:108"), ("3:6", "384:216")]
    ]
    (tmp_path / "grows.ts").write_bytes(b"".join(parts))
    memory = analyze(tmp_path / "grows.ts", archives)
    assert (cuts_of(memory), memory["film"]["display_width"]) == ([2, 4], 192)
    video = compile_edit(archives, "shots 3, 2", edits) / "video.mp4"
    assert frame_numbers(video) == [*range(100, 150), *range(50, 100)]


@pytest.mark.parametrize("name", ["sparse.vob", "unordered.mxf"])
def test_h264_whose_container_gives_few_or_false_times(name, plain, tmp_path, archives, edits):
    film = tmp_path / name
    sound = ["-c:a", "pcm_s16le"] if name.endswith("mxf") else ["-an"]
    ffmpeg("-i", plain, "-c:v", "libx264", "-bf", 3, "-g", 40, *sound, film)
    memory = analyze(film, archives)
    assert (cuts_of(memory), memory["film"]["frames"]) == ([2, 4], 150)
    video = compile_edit(archives, "shots 3, 2", edits) / "video.mp4"
    assert frame_numbers(video) == [*range(100, 150), *range(50, 100)]
    if "-an" not in sound:
        assert sound_error(sound_of(video)[0], 0.5, sound_of(plain)[0], 4.5) < 0.02


def test_damage_that_matroska_skips_is_told(plain, tmp_path, archives):
    film = tmp_path / "holed.mkv"
    ffmpeg("-i", plain, "-an", "-c", "copy", film)
    data = bytearray(film.read_bytes())
    second_cluster = data.index(b"\x1f\x43\xb6\x75", len(data) // 3)
    data[second_cluster : second_cluster + 64] = bytes(64)
    film.write_bytes(data)
    assert "damaged or lost" in analyze(film, archives)["notices"][0]["text"]


def test_names_with_an_ellipsis_or_accents_stored_apart(plain, tmp_path, archives):
    films = tmp_path / "films"
    films.mkdir()
    shutil.copy(plain, films / "...Ame\u0301lie.mov")
    (films / "...Am\u00e9lie.srt").write_text(CUE + "Bonjour")
    cineloom("analyze", films, "--out", archives, "--profile=fast")
    [archive] = archives.glob("*.h5")
    assert [line["text"] for line in inspect(archive)["lines"]] == ["Bonjour"]


def test_cover_art_and_many_tracks_do_not_hide_the_film(plain, tmp_path, archives):
    films, cover = tmp_path / "films", tmp_path / "cover.png"
    films.mkdir()
    ffmpeg("-i", plain, "-frames:v", 1, "-s", "640x640", cover)
    art = ["-i", plain, "-i", cover, "-c:v", "copy", "-map", 1, "-disposition:0", "attached_pic"]
    ffmpeg(*art, "-map", 0, films / "a.mp4")
    ffmpeg(*art, "-map", "0:a", "-t", 1, films / "song.m4a")
    attached = ["-attach", cover, "-metadata:s:t", "mimetype=image/png"]
    ffmpeg(
        "-i", plain, *["-map", "0:a"] * 40, "-map", "0:v", "-c", "copy", *attached, films / "b.mkv"
    )
    cineloom("analyze", films, "--out", archives, "--profile=fast")
    memories = {path.stem: inspect(path) for path in archives.glob("*.h5")}
    found = {name: (cuts_of(one), one["film"]["display_width"]) for name, one in memories.items()}
    assert found == {"a": ([2, 4], 192), "b": ([2, 4], 192)}


def test_sound_that_starts_long_after_the_picture_is_found(tmp_path, archives, edits):
    options = ["-af", "atrim=12", "-c:v", "libx264", "-c:a", "ac3"]
    film = make_film(tmp_path / "late.ts", (65, 10), 5, options=options)
    assert analyze(film, archives)["notices"] == []
    video = compile_edit(archives, "shot 2", edits) / "video.mp4"
    assert sound_error(sound_of(video)[0], 0.5, noise(1, 15), 13.5) <= 0.02


def test_a_folder_may_hold_anything(plain, tmp_path, archives):
    films = tmp_path / "films"
    names = ["two\nlines", "http:x", "concat:a|b", "pipe:0", " ", "report.html", "a\\b", "x.."]
    (films / "Film/Subs").mkdir(parents=True)
    (films / "__MACOSX").mkdir()
    for name in names:
        shutil.copy(plain, films / f"{name}.mov")
    shutil.copy(plain, films / "Film/FILM.MOV")
    (films / "Film/Subs/2_English.SRT").write_text(CUE + "Found")
    for debris in ("Thumbs.db", "desktop.ini", "a.nfo", "a.sfv", "a.url", "__MACOSX/._a.mov"):
        (films / debris).write_bytes(b"\0\5\26\7 debris")
    os.mkfifo(films / "queue")
    for link, target in [("self", "self"), ("gone", "nowhere"), ("Film/up", "..")]:
        (films / link).symlink_to(target)
    cineloom("analyze", ".", "--out", archives, "--profile=fast", cwd=films)
    assert len(list(archives.glob("*.h5"))) == len(names) + 1
    assert inspect(archives / "FILM.h5")["lines"][0]["text"] == "Found"
    for name in names[:4]:
        cineloom("analyze", f"{name}.mov", "--out", archives, "--profile=fast", cwd=films)


@pytest.mark.parametrize("bad", ["../out", "{}/out", "..", "a/../../out", "..\\out", ".cineloom"])
def test_no_id_leaves_the_output_folder(bad, plain, drama, tmp_path):
    bad, inner = bad.format(tmp_path), tmp_path / "inner"
    (tmp_path / "films.csv").write_text(f"path,id\n{plain},{bad}\n")
    (tmp_path / "list.jsonl").write_text(json.dumps({"id": bad, "instruction": "shot 1"}))
    for words in [
        ["analyze", tmp_path / "films.csv"],
        ["compile", drama / "archives", "--instructions", tmp_path / "list.jsonl"],
        ["compile", drama / "archives", "--instruction", "shot 1", "--id", bad],
    ]:
        assert "cannot name a folder" in cineloom(*words, "--out", inner, code=2).stderr
    assert files_in(tmp_path) == ["films.csv", "list.jsonl"]


def refer_to(film, name):
    """The film as a QuickTime reference, whose media is in the file `name` beside it."""
    path = f"disk:{name}".encode()
    record = bytes(10) + b"\4disk".ljust(28, b"\0") + bytes(12 + 64 + 16) + struct.pack(">HH", 1, 1)
    record += (
        bytes(16) + struct.pack(">HH", 2, len(path)) + path + bytes(len(path) % 2) + b"\xff\xff\0\0"
    )
    data = bytearray(film.read_bytes())
    at = data.rindex(b"url ") - 4
    data[at : at + 12] = struct.pack(">I4sI", len(record) + 12, b"alis", 0) + record
    for box in (b"dref", b"dinf", b"minf", b"mdia", b"trak", b"moov"):
        at = data.rindex(box, 0, at) - 4
        data[at : at + 4] = (int.from_bytes(data[at : at + 4]) + len(record)).to_bytes(4)
    media = data.index(b"mdat") + 4
    data[media:at] = bytes(at - media)
    return data


def test_a_playlist_opens_no_other_file_or_address(plain, tmp_path, archives):
    films = tmp_path / "films"
    films.mkdir()
    ffmpeg("-i", plain, "-an", "-c", "copy", films / ".real.mov")
    ffmpeg("-i", plain, "-an", "-c", "copy", films / ".real.ts")
    (films / "reference.mov").write_bytes(refer_to(films / ".real.mov", ".real.mov"))
    # A reader that follows references does find the film.
    followed = ffmpeg("-enable_drefs", 1, "-i", films / "reference.mov", "-f", "rawvideo", "-")
    assert len(followed) == 150 * 192 * 108 * 3 // 2
    with serving(reply(200, (films / ".real.ts").read_bytes())) as server:
        causes = {"reference.mov": "cannot use"}
        for place, target in [("near", ".real.ts"), ("far", f"{server.url}/real.ts")]:
            for name, text in {
                "hls.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXT-X-MEDIA-SEQUENCE:0\n"
                f"#EXTINF:6,\n{target}\n#EXT-X-ENDLIST\n",
                "concat.mkv": f"ffconcat version 1.0\nfile {target}\n",
                "dash.mp4": '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" '
                'type="static">'
                '<Period><AdaptationSet><Representation mimeType="video/mp4">'
                f"<BaseURL>{target}</BaseURL></Representation></AdaptationSet></Period></MPD>",
            }.items():
                (films / f"{place}-{name}").write_text(text)
                causes[f"{place}-{name}"] = "a playlist"
        said = refusal("analyze", *(films / name for name in causes), "--out", archives, code=1)
        assert server.requests == []
    assert_each_is_said(said, causes)
    assert not list(archives.glob("*.h5"))


def test_a_film_past_a_limit_is_refused(tmp_path, archives):
    films = tmp_path / "films"
    films.mkdir()
    (films / "huge.y4m").write_bytes(b"YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n" + bytes(999))
    source = ["-f", "lavfi", "-i", "color=s=64x48:d=0.2"]
    # MPEG-2's sequence header and its extension hold the size in two parts each.
    stream = bytearray(ffmpeg(*source, "-r", 100, "-c:v", "mpeg2video", "-f", "mpegts", "-"))
    at = stream.index(b"\0\0\1\xb3")
    stream[at + 4 : at + 7] = b"\xf0\x0f\x00"
    at = stream.index(b"\0\0\1\xb5")
    stream[at + 5] |= 0x01
    stream[at + 6] |= 0xE0
    (films / "vast.ts").write_bytes(stream)
    ffmpeg(*source, "-vf", "setpts=N*30*3600/TB", "-fps_mode", "passthrough", films / "endless.mkv")
    causes = {"huge.y4m": "16000x16000", "vast.ts": "16128x16128", "endless.mkv": "limit is 100"}
    assert_each_is_said(refusal("analyze", films, "--out", archives, code=1), causes)


def test_a_sidecar_past_a_limit_is_refused(plain, tmp_path, archives):
    film = shutil.copy(plain, tmp_path / "a.mov")
    causes = {}
    for name, text, cause in [
        ("a.en.srt", f"{CUE}a\n\n" * 200_001, "line 600001: it has over 200000 cues"),
        ("a.de.srt", CUE + "a" * 2**21, "line 2: the line is over 1 MiB"),
        ("a.fr.srt", CUE + "word\n" * 3000, "line 1: the cue has over 10000 bytes"),
        ("a.es.srt", CUE + "a\n" * 2_000_000, "over 2000000 lines"),
        ("a.cast.json", "[" * 100_000, "64 levels"),
        ("a.it.srt", "", "the limit is 67108864"),
    ]:
        (tmp_path / name).write_text(text)
        causes[name] = cause
    os.truncate(tmp_path / "a.it.srt", 2**36)
    assert_each_is_said(refusal("analyze", film, "--out", archives, code=1), causes)
    assert cuts_of(inspect(archives / "a.h5")) == [2, 4]


@pytest.mark.parametrize(
    ("name", "head", "piece", "count", "cause"),
    [
        ("a.json", "[", "0,", 2_000_001, "over 2000000 values"),
        ("a.csv", "id,instruction\n1,a", ",", 100_000, "line 2: it has over 16384 columns"),
        ("a.txt", "", "a", 100_001, "100000 bytes"),
        ("a.yaml", "films: ", "[", 100_000, "nested too deeply"),
        ("a.yaml", "films:\n", "- a\n", 600_000, "2 MiB"),
        ("patch.json", "", "[", 100_000, "64 levels"),
    ],
)
def test_a_list_past_a_limit_is_refused(name, head, piece, count, cause, drama, tmp_path, edits):
    (tmp_path / name).write_text(head + piece * count)
    words = ["compile", drama / "archives", "--out", edits, "--instructions"]
    if name == "patch.json":
        words = [
            "revise",
            compile_edit(drama / "archives", "shot 1", edits, "--plan-only"),
            "--patch",
        ]
    said = refusal(*(["run"] if name == "a.yaml" else words), tmp_path / name, code=2)
    assert_each_is_said(said, {name: cause})


def test_a_reply_past_the_limit_fails_its_item(drama, edits, llm):
    llm.answer = lambda call: (200, "a" * (33 << 20))
    edit = compile_edit(drama / "archives", "three herons", edits, *llm.options(), code=1)
    assert "more than 33554432 bytes" in read_json(edit / "result.json")["reason"]
