"""`cineloom score cinebench`: its metrics, users' references, and the judge."""

import base64
import csv
import json

import pytest
from footage import frame_numbers, make_film
from mock_llm import MODEL, Blocked
from program import cineloom, read_json, status

# The shots of the film `reel`, at 25 frames a second.
A, B, C, X = (0, 2), (2, 4), (4, 9), (9, 11)


@pytest.fixture(scope="module")
def reel(tmp_path_factory):
    """Archives of one film, whose first frame has the timecode 01:00:00:00."""
    folder = tmp_path_factory.mktemp("reel")
    options = ["-an", "-timecode", "01:00:00:00"]
    film = make_film(folder / "reel.mov", [50, 50, 125, 50], options=options)
    cineloom("analyze", film, "--out", folder / "archives", "--profile", "fast")
    return folder / "archives"


def ranges(*spans, film="reel"):
    return [{"film": film, "start": start, "end": end} for start, end in spans]


def compiled(*spans, film="reel"):
    return {"status": "compiled", "clips": ranges(*spans, film=film)}


def task(name, reference=None, **fields):
    answer = {"reference": reference} if reference else {"feasible": False}
    return {"id": name, "instruction": f"Show {name}"} | answer | fields


def score(folder, archives, tasks, results, *options, name="tasks.jsonl", code=0):
    """`tasks` is a list or the file's text. Gives the process, with `.scores` if it wrote any."""
    text = tasks if isinstance(tasks, str) else "\n".join(map(json.dumps, tasks))
    (folder / name).write_text(text)
    (folder / "edits").mkdir(exist_ok=True)
    for edit, result in results.items():
        (folder / "edits" / edit).mkdir(exist_ok=True)
        content = result if isinstance(result, str) else json.dumps(result)
        (folder / "edits" / edit / "result.json").write_text(content)
    words = ["--instructions", folder / name, "--edits", folder / "edits", "--archives", archives]
    done = cineloom("score", "cinebench", *words, "--out", folder / "scores", *options, code=code)
    if (folder / "scores/scores.json").exists():
        done.scores = read_json(folder / "scores/scores.json")
        done.tasks = {row["id"]: row for row in done.scores["tasks"]}
    return done


def assert_reference_is(folder, archives, reference, *spans, film="reel"):
    """With these shots, in this order."""
    done = score(folder, archives, [task("q", reference)], {"q": compiled(*spans, film=film)})
    assert (done.tasks["q"]["f1"], done.tasks["q"]["tcs"]) == (100, 100), done.tasks["q"]


def test_every_metric_has_its_own_denominator(reel, tmp_path):
    refused = {"status": "refused", "reason": "=1+1"}
    tasks = [
        task("mixed", ranges((0, 9)), tags=["order", "@long"]),
        task("exact", ranges(B), tags=["order"]),
        task("balked", ranges(A)),
        task("missing", ranges(A)),
        *(task(name) for name in ["caught", "fooled", "crashed"]),
    ]
    results = {"mixed": compiled(C, (0, 1), B, X), "exact": compiled(B), "balked": refused}
    results |= {"caught": refused, "fooled": compiled(A), "crashed": {"status": "failed"}}
    done = score(tmp_path, reel, tasks, results)

    keys = ["precision", "recall", "f1", "tcs"]
    assert [done.tasks["mixed"][key] for key in keys] == [75, 100, 85.71, 50]
    assert [done.tasks["balked"][key] for key in keys] == [0] * 4
    assert [done.tasks["fooled"][key] for key in keys] == [None] * 4
    summary = done.scores["summary"]
    expected = {"precision": 43.75, "recall": 50, "f1": 46.43, "pooled_f1": 72.73, "tcs": 37.5}
    expected |= {"arr": 33.33, "wrongful_refusal_rate": 25, "esr": 71.43}
    assert {key: summary[key] for key in expected} == expected
    assert summary["denominators"] == dict.fromkeys(expected, 4) | {"arr": 3, "esr": 7}
    assert all(low < summary[key] < high for key, (low, high) in summary["intervals"].items())
    order = done.scores["by_tag"]["order"]
    assert (order["f1"], order["arr"], order["intervals"]["f1"]) == (92.86, None, [85.71, 100])
    assert "46.43" in done.stdout and "error in missing" in done.stdout and "CQ" not in done.stdout

    rows = list(csv.DictReader((tmp_path / "scores/tasks.csv").open()))
    assert (rows[0]["f1"], rows[2]["reason"]) == ("85.71", " =1+1")
    rows = list(csv.DictReader((tmp_path / "scores/summary.csv").open()))
    assert [row["tag"] for row in rows] == ["(all)", " @long", "order"]


def test_intervals_follow_the_seed_and_are_as_wide_as_the_binomial(reel, tmp_path):
    tasks = [task(f"q{n}") for n in range(100)]
    tasks += [task(f"p{n}", ranges((0, 11))) for n in range(16)]
    results = {f"q{n}": {"status": "refused"} for n in range(50)}
    results |= {f"p{n}": compiled((9 - n / 2, 11), (0, 0.1 + n / 9)) for n in range(16)}
    first, again, other = (
        score(tmp_path, reel, tasks, results, "--seed", seed).scores["summary"]["intervals"]
        for seed in (3, 3, 4)
    )
    assert first == again != other
    assert first["arr"] == pytest.approx([40, 60], abs=1)


def test_a_range_takes_the_shots_that_it_overlaps_by_half(reel, tmp_path):
    cases = {"half": (1, 4), "less": (1.01, 4), "inside": (5, 5.1), "astride": (3.9, 4.1)}
    tasks = [task(name, ranges((0, 11))) for name in cases]
    done = score(tmp_path, reel, tasks, {name: compiled(span) for name, span in cases.items()})
    assert [done.tasks[name]["output_shots"] for name in cases] == [2, 1, 1, 2]


def test_a_bad_result_is_its_own_tasks_error(reel, tmp_path):
    results = {
        "no film": compiled(A, film="other"),
        "does not end after": compiled(A, (3, 3)),
        "has no clip": compiled(),
        "broken JSON": '{"status": ',
        "status must be": {"status": "done"},
        "has no end": {"status": "compiled", "clips": [{"film": "reel", "start": 1}]},
    }
    done = score(tmp_path, reel, [task(name, ranges(A)) for name in results], results)
    assert (done.scores["summary"]["esr"], done.scores["summary"]["f1"]) == (0, 0)
    assert all(
        name in row["reason"].rpartition("result.json")[2] for name, row in done.tasks.items()
    )


def test_a_table_carries_answers_too(reel, tmp_path):
    printed = "[{'film': 'reel', 'start': 4.0, 'end': 9.0}, {'film': 'reel', 'start': 0, 'end': 2}]"
    table = (
        "ID;Instruction;Feasible;Reference;Tags\n"
        f"printed;One;TRUE;{printed};['a', 'b']\n"
        'typed;Two;;"Reel.mov 0:04-0:09,0; reel 0 – 2";a, c\n'
        "none;Three;no;[];\n"
    )
    results = {"printed": compiled(C, A), "typed": compiled(C, A), "none": {"status": "refused"}}
    scores = score(tmp_path, reel, table, results, name="tasks.csv").scores
    assert [scores["summary"][key] for key in ["f1", "tcs", "arr"]] == [100] * 3
    assert {tag: row["tasks"] for tag, row in scores["by_tag"].items()} == {"a": 2, "b": 1, "c": 1}


def test_all_faults_of_the_answers_are_listed_at_once(reel, tmp_path):
    faults = [
        (task("twice", ranges(A, film="rel")), 'no film "rel"; the films are reel'),
        (task("twice"), "already used on line 1"),
        (task("late", ranges((9, 13))), "runs past its end, at 11 s"),
        (task("back", ranges((4, 2))), "does not end after it starts"),
        (task("bare", feasible=True), 'has no "reference"'),
        (task("unsure", feasible="maybe"), "must be true or false"),
        (task("vague", ranges(("soon", 2))), "must be a time"),
        (task("lost", "lost.edl"), "lost.edl"),
    ]
    lines = score(tmp_path, reel, [one for one, _ in faults], {}, code=2).stderr.splitlines()
    assert "8 faults" in lines[0] and not (tmp_path / "scores").exists()
    for number, (_, cause) in enumerate(faults, 1):
        assert any(f"line {number}: " in line and cause in line for line in lines), cause


def test_a_reference_may_be_an_edl(reel, tmp_path):
    (tmp_path / "cut.edl").write_text(
        "TITLE: Cut\r\nFCM: NON-DROP FRAME\r\n\r\n"
        "001  BL    V    C      00:00:00:00 00:00:01:00 10:00:00:00 10:00:01:00\r\n"
        "002  AX    AA/V C      01:00:04:00 01:00:09:00 10:00:01:00 10:00:06:00\r\n"
        "* FROM CLIP NAME: Opening\r\n* SOURCE FILE: D:\\proxies\\reel.mxf\r\n"
        "003  AX    A    C      00:00:00:00 00:00:05:00 10:00:01:00 10:00:06:00\r\n"
        "* FROM CLIP NAME: music.wav\r\n"
        "004  AX    V    C      01:00:09:00 01:00:09:00 10:00:06:00 10:00:06:00\r\n"
        "004  AX    V    D  012 01:00:00:00 01:00:02:00 10:00:06:00 10:00:08:00\r\n"
        "M2   AX        050.0   01:00:00:00\r\n"
        "* FROM CLIP NAME: Opening\r\n* TO CLIP NAME: reel.mov\r\n"
    )
    assert_reference_is(tmp_path, reel, "cut.edl", C, A, B)
    wrong = {"file": "cut.edl", "timecode": "00:00:00:00"}
    assert '"timecode"' in score(tmp_path, reel, [task("q", wrong)], {}, code=2).stderr


@pytest.mark.parametrize(("mode", "shot"), [("DROP", (60, 62)), ("NON-DROP", (62, 64))])
def test_an_edl_may_drop_frames(drama, tmp_path, mode, shot):
    event = "1 DRAMA V C 00:01:01:28 00:01:02:00 00:00:00:00 00:00:00:02"
    (tmp_path / "cut.edl").write_text(f"FCM: {mode} FRAME\n{event}\n")
    archives, reference = drama / "archives", {"file": "cut.edl", "rate": 29.97}
    assert '"rate"' in score(tmp_path, archives, [task("q", "cut.edl")], {}, code=2).stderr
    assert_reference_is(tmp_path, archives, reference, shot, film="drama")


def otio(schema, span=None, **fields):
    return {"OTIO_SCHEMA": schema, "source_range": span and otio_range(*span)} | fields


def otio_range(start, end):
    def time(seconds):
        return {"OTIO_SCHEMA": "RationalTime.1", "rate": 50.0, "value": seconds * 50}

    return {"OTIO_SCHEMA": "TimeRange.1", "start_time": time(start), "duration": time(end - start)}


def test_a_reference_may_be_an_otio_timeline(reel, tmp_path):
    def clip(start, end, **fields):
        media = {"target_url": "file:///Volumes/My%20Disk/r%65el.mov"}
        media = otio("ExternalReference.1", available_range=otio_range(100, 111), **media)
        media = {"media_references": {"HD": media}, "active_media_reference_key": "HD"}
        return otio("Clip.2", (100 + start, 100 + end), name="Take 3", **media, **fields)

    def track(*items, kind="Video", span=None):
        return otio("Track.1", span, kind=kind, children=items)

    offline = otio("Clip.1", (3604, 3609), name="Reel", media_reference=otio("MissingReference.1"))
    nested = otio("Stack.1", (2, 6), children=[track(clip(*X), clip(0, 4), clip(*X))])
    title = otio("Clip.1", (0, 9), media_reference=otio("GeneratorReference.1"))
    tracks = [
        track(otio("Gap.1", (0, 1)), offline, otio("Transition.1"), nested),
        # It hides the first half of the nest.
        track(otio("Gap.1", (0, 6)), clip(*X), clip(*A, enabled=False)),
        track(title),
        track(otio("Clip.1", (0, 9), name="music.wav"), kind="Audio"),
    ]
    timeline = otio("Timeline.1", tracks=otio("Stack.1", children=tracks))
    (tmp_path / "cut.otio").write_text(json.dumps(timeline))
    assert_reference_is(tmp_path, reel, "cut.otio", C, X, B)


def test_a_judge_sees_frames_and_subtitles_and_is_paid_once(reel, tmp_path, llm):
    replies = {"good": {"reason": "Fine.", "score": 9}, "poor": {"reason": "No.", "score": 4}}
    replies |= {"wild": {"reason": "Wow.", "score": 11}, "rude": Blocked}
    llm.answer = lambda call: next(r for name, r in replies.items() if f"Show {name}" in call.text)
    results = {name: compiled(A) for name in [*replies, "planned"]} | {"no": {"status": "refused"}}
    for name in replies:
        (tmp_path / "edits" / name).mkdir(parents=True)
        (tmp_path / "edits" / name / "video.mp4").symlink_to(reel.parent / "reel.mov")
    (tmp_path / "edits/good/video.srt").write_text("1\n00:00:03,000 --> 00:00:04,000\nGive it 10\n")
    arguments = [tmp_path, reel, [task(name, ranges(A), why="secret") for name in results], results]
    arguments += llm.options(pictures_per_request=4)

    assert "no pictures" in score(*arguments, "--no-pictures", code=2).stderr
    score(*arguments, "--budget", 0.0001, code=75)
    assert status(tmp_path / "scores")["state"] == "budget" and not llm.calls
    scores = score(*arguments, "--budget", 5).scores
    counts = [scores["summary"][key] for key in ["cq", "cq_valid", "cq_invalid", "cq_no_video"]]
    assert (counts, scores["judge"]) == ([6.5, 2, 2, 1], MODEL)
    paid = status(tmp_path / "scores")["cost"]["items"]
    assert sum(paid[f"judge/{name}"]["calls"] for name in replies) == len(llm.calls)

    (call,) = (call for call in llm.calls if "Show good" in call.text)
    assert (
        call.text.index("Frame at 1.4") < call.text.index('"Give it 10"') < call.text.index("4.1")
    )
    assert "secret" not in call.text
    (tmp_path / "seen.mjpeg").write_bytes(b"".join(map(base64.b64decode, call.pictures)))
    assert frame_numbers(tmp_path / "seen.mjpeg") == [35, 104, 172, 241]
    asked = len(llm.calls)
    assert score(*arguments).scores == scores and len(llm.calls) == asked
