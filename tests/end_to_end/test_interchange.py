"""OpenTimelineIO reads each export back to the frames that the video shows."""

import importlib
import json
import os
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from footage import frame_numbers, make_film
from program import analyze, cineloom, compile_edit, read_json

RATES = {"24": "01:00:00:00", "24000/1001": "10:59:58:00", "30000/1001": "00:00:58;10"}
KINDS = ["otio", "edl", "fcpxml"]


@pytest.fixture(scope="module")
def otio():
    if os.environ.get("CI"):
        return importlib.import_module("opentimelineio")
    return pytest.importorskip("opentimelineio", reason="needs OpenTimelineIO; use tools/test")


@pytest.fixture
def read(otio, monkeypatch):
    """Gives the picture track of an export."""

    def exact_fcpx_times(rate):
        # The adapter rounds 23.976 and 29.97 down to whole rates, and then miscounts any file.
        adapter = otio.adapters.from_name("fcpx_xml").module()

        def frames(text):
            count = Fraction((text or "0s")[:-1]) * rate
            assert count.denominator == 1, f"{text} is between two frames"
            return int(count)

        def time(text, _):
            return otio.opentime.RationalTime(frames(text), float(rate))

        monkeypatch.setattr(adapter, "to_rational_time", time)
        monkeypatch.setattr(adapter.FcpxXml, "_number_of_frames", lambda _, text, __: frames(text))
        monkeypatch.setattr(adapter.FcpxXml, "_format_frame_rate", lambda *_: float(rate))

    def track(path, rate):
        if path.suffix == ".fcpxml" and rate.denominator > 1:
            exact_fcpx_times(rate)
        options = {"rate": float(rate)} if path.suffix == ".edl" else {}
        found = otio.adapters.read_from_file(str(path), **options)
        return (found[0] if path.suffix == ".fcpxml" else found).video_tracks()[0]

    return track


def frames_in(track, first=0):
    ranges = [clip.source_range for clip in track.find_clips()]
    starts = [(round(r.start_time.value) - first, round(r.duration.value)) for r in ranges]
    return [frame for start, count in starts for frame in range(start, start + count)]


@pytest.mark.parametrize("rate_text", RATES)
def test_exports_have_the_videos_frames(otio, read, rate_text, tmp_path, archives, edits):
    rate, timecode = Fraction(rate_text), RATES[rate_text]
    film = tmp_path / "Sea & <Sky>: 100% 真 #1.mov"
    make_film(film, rate=rate_text, options=["-timecode", timecode])
    cineloom("analyze", film, "--out", archives, "--profile", "fast")
    edit = compile_edit(archives, "shot 3, then from 0:00.5 to 0:03", edits)
    shown = frame_numbers(edit / "video.mp4")
    first = round(otio.opentime.from_timecode(timecode, float(rate)).value)
    for kind in KINDS:
        track = read(edit / f"timeline.{kind}", rate)
        assert frames_in(track, first) == shown, kind
        assert round(track.duration().value) == len(shown)
        urls = {clip.media_reference.target_url for clip in track.find_clips()}
        assert urls == {str(film) if kind == "edl" else film.as_uri()}
        markers = [marker.name for clip in track.find_clips() for marker in clip.markers]
        # The EDL adapter reads no marker in drop frame.
        if kind != "edl" or ";" not in timecode:
            assert markers == ["shot 3", "from 0:00.5 to 0:03"]
    assert ("FCM: DROP FRAME" in (edit / "timeline.edl").read_text()) == (";" in timecode)


@pytest.fixture(scope="module")
def two_rates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-rates")
    analyze(make_film(folder / "harbour-day.mp4", [48] * 5, rate=24), folder)
    analyze(make_film(folder / "harbour-dusk.mp4", [60] * 3, rate=30, seed=2), folder)
    return folder


def test_transitions_borrow_frames_and_add_no_length(otio, read, two_rates, edits):
    words = "shot 4 of harbour-day, then shot 2 of harbour-day, then shot 1 of harbour-day"
    flags = ["--plan-only", "--transition", "dissolve", "--transition-length", 1, "--cover"]
    edit = compile_edit(two_rates, words, edits, *flags)
    lead = round(24 * read_json(edit / "result.json")["duration"]) - 144
    tracks = {kind: read(edit / f"timeline.{kind}", Fraction(24)) for kind in KINDS}
    assert {track.duration().value for track in tracks.values()} == {lead + 144}
    # Nothing comes before the film's first shot, so the second join is a cut.
    for kind, offsets in [("otio", (12, 12)), ("edl", (0, 24))]:
        blends = [item for item in tracks[kind] if isinstance(item, otio.schema.Transition)]
        assert [(one.in_offset.value, one.out_offset.value) for one in blends] == [offsets]
    assert frames_in(tracks["edl"])[lead:] == [*range(144, 180), *range(36, 96), *range(48)]
    blends = ElementTree.parse(edit / "timeline.fcpxml").findall(".//transition")
    assert [(one.get("offset"), one.get("duration")) for one in blends] == [
        (f"{lead + 36}/24s", "24/24s")
    ]


def test_fades_go_through_black_in_an_edl(read, two_rates, edits):
    words = "shot 4 of harbour-day, then shot 2 of harbour-day"
    edit = compile_edit(two_rates, words, edits, "--plan-only", "--transition=fade", "--fade=both")
    track = read(edit / "timeline.edl", Fraction(24))
    reels = [clip.metadata["cmx_3600"]["reel"] for clip in track.find_clips()]
    assert reels == ["BL", "HARBOURD", "BL", "HARBOURD", "BL"] and track.duration().value == 96


def test_mixed_rates_keep_their_seconds(read, two_rates, edits):
    words = "shot 1 of harbour-day, then shot 3 of harbour-dusk, then shot 5 of harbour-day"
    edit = compile_edit(two_rates, words, edits, "--plan-only")
    for kind in ["otio", "edl"]:
        track = read(edit / f"timeline.{kind}", Fraction(24))
        ranges = [clip.source_range for clip in track]
        seconds = [(r.start_time.to_seconds(), r.duration.to_seconds()) for r in ranges]
        assert seconds == [(0, 2), (4, 2), (8, 2)]
    assert " HARBOUR2 " in (edit / "timeline.edl").read_text()
    clips = ElementTree.parse(edit / "timeline.fcpxml").findall(".//asset-clip")
    assert [clips[1].get(key) for key in ["offset", "start"]] == ["48/24s", "120/30s"]


def test_a_long_edl_goes_on_in_parts_and_missing_exports_come_back(read, two_rates, edits):
    edit = compile_edit(two_rates, "shot 2 of harbour-day", edits, "--plan-only")
    timeline = read_json(edit / "timeline.json")
    timeline["clips"] = [timeline["clips"][0] | {"id": f"c{n}"} for n in range(1001)]
    (edit / "timeline.json").write_text(json.dumps(timeline))
    compile_edit(two_rates, "shot 2 of harbour-day", edits, "--plan-only")
    (edit / "timeline.edl").unlink()
    compile_edit(two_rates, "shot 2 of harbour-day", edits, "--plan-only")
    assert (edit / "timeline.edl").read_text().count("AA/V") == 999
    assert len(read(edit / "timeline-2.edl", Fraction(24))) == 2
    assert "00:33:18:00 00:33:20:00" in (edit / "timeline-2.edl").read_text()
    cineloom("revise", edit, "--restore", 1, "--plan-only")
    assert not (edit / "timeline-2.edl").exists()
