"""The accuracy and cost of the senses, on the labelled footage."""

import json
import shutil
from pathlib import Path
from statistics import median

from bench.burnt_in import burn, score_lines
from bench.people import score_characters, score_speakers
from bench.profile import seconds_outside, show_profile, show_sizing
from bench.programs import Memory, analyze, decode, inspect, units_run
from bench.speech import make_film, score_voices, score_words
from bench.table import heading, judge, judge_fact, judge_ratio, judge_share, show

STANDARD = ("--profile", "standard")
PICTURE_STAGES = {"watch", "listen"}


def show_weights(memory: Memory) -> None:
    used = " ".join(layer["weights"] or "" for layer in memory["provenance"]).split()
    print("  with", ", ".join(entry.split("=")[1].split(":")[0] for entry in used))


def judge_people(memory: Memory, truth: Path) -> list[bool]:
    seen = score_characters(memory, truth / "characters.tsv")
    heard = score_speakers(memory, truth / "speakers.tsv")
    met = [
        judge_share("characters by shot, precision", seen.right, seen.right + seen.wrong, ">= 0.9"),
        judge_share("characters by shot, recall of faces", seen.found, seen.visible, ">= 0.8"),
        judge_share("lines with the right speaker", heard.right, heard.lines, ">= 0.8"),
        judge_share("  of those off screen", heard.right_off_screen, heard.off_screen),
        judge_share("lines with a wrong speaker", heard.wrong, heard.lines, "<= 0.1"),
    ]
    show("names that the labels cannot judge", str(seen.unsure), "")
    return met


def judge_relinking(film: Path, archives: Path) -> list[bool]:
    """Changes the files beside the film."""
    cast_file, subtitles = film.parent / "cast.json", film.with_suffix(".en.srt")
    cast = json.loads(cast_file.read_text())
    cast["characters"].reverse()
    changes = {subtitles: subtitles.read_text().replace("robot", "android")}
    changes[cast_file] = json.dumps(cast)
    met = []
    for path, text in changes.items():
        path.unlink()
        path.write_text(text)
        analyze(film, archives, *STANDARD)
        units = units_run(archives)
        only_linked = "link" in units and not PICTURE_STAGES & units.keys()
        met.append(
            judge_fact(f"only links after a new {path.suffix}", ", ".join(units), only_linked)
        )
    return met


def bench_people(footage: Path, scratch: Path, rounds: int) -> bool:
    source = footage / "tears-of-steel"
    folder = scratch / source.name
    folder.mkdir()
    for entry in source.iterdir():
        (folder / entry.name).symlink_to(entry)
    film, archives = folder / "tears-of-steel.mp4", scratch / "archives"
    archive = archives / "tears-of-steel.h5"

    decode(film)  # Brings the film into the page cache.
    pairs, outside, peaks, results = [], [], [], set()
    for ranks in [3] + [1] * rounds:
        shutil.rmtree(archives, ignore_errors=True)
        used = analyze(film, archives, *STANDARD, ranks=ranks)
        peaks.append(used.peak_mib)
        results.add(archive.read_bytes())
        if ranks == 1:
            pairs.append((used.cpu_seconds, decode(film).cpu_seconds))
            outside.append((seconds_outside(archives, used.cpu_seconds), used.cpu_seconds))
    memory = inspect(archive)
    heading(f"standard on {film.name}")
    show_sizing(memory["film"]["duration"], median(seconds for seconds, _ in pairs))
    show_profile(archives, pairs[-1][0])
    met = [
        *judge_people(memory, source / "truth"),
        judge_ratio("CPU time, to a plain decode", "s", pairs, "<= 5"),
        judge_ratio("time outside decoders and networks", "s", outside, "< 0.15"),
        judge(
            "peak memory of a rank, in GiB", f"{max(peaks):.0f} MiB", [max(peaks) / 1024], "<= 1.5"
        ),
        judge_fact(
            "the same archive on 1 and 3 ranks", f"{len(results)} distinct", len(results) == 1
        ),
        *judge_relinking(film, archives),
    ]
    show_weights(memory)
    return all(met)


def bench_animals(footage: Path, scratch: Path) -> bool:
    film = footage / "big-buck-bunny/big-buck-bunny.mp4"
    analyze(film, scratch, *STANDARD)
    memory = inspect(scratch / f"{film.stem}.h5")
    people = [one for one in memory["characters"] if one["origin"] == "found" or one["screen_time"]]
    heading(f"standard on {film.name}, which has no people and no dialogue")
    met = judge_fact("people invented", str(len(people)), not people)
    show("lines heard", str(len(memory["lines"])), "")
    things = sorted({name for shot in memory["shots"] for name in shot["objects"]})
    print("  objects:", ", ".join(things))
    return met


def bench_speech(footage: Path, scratch: Path) -> bool:
    sounds = sorted((footage / "speech").glob("*.wav"))
    for sound in sounds:
        make_film(sound, scratch)
    analyze(scratch, scratch / "archives", *STANDARD)
    memories = {sound: inspect(scratch / "archives" / f"{sound.stem}.h5") for sound in sounds}
    heading("standard on recorded speech")
    met, right, total = [], 0.0, 0.0
    for sound, memory in memories.items():
        if (rttm := sound.with_suffix(".rttm")).exists():
            part, whole = score_voices(memory, rttm)
            judge_share(f"  {sound.stem}", part, whole, unit="s")
            right, total = right + part, total + whole
    met.append(judge_share("time given to the right voice", right, total, ">= 0.85", "s"))
    for sound, memory in memories.items():
        if (transcript := sound.with_suffix(".txt")).exists():
            english = transcript.read_text(encoding="utf-8").isascii()
            what = "word errors, English" if english else "character errors, Chinese"
            met.append(judge_share(what, *score_words(memory, transcript), "<= 0.15" * english))
    return all(met)


def bench_burnt_in(footage: Path, scratch: Path) -> bool:
    film = footage / "tears-of-steel/tears-of-steel.mp4"
    heading(f"--ocr on {film.name}, with its subtitles burnt in")
    met = []
    for language in ("en", "zh"):
        subtitles = film.with_suffix(f".{language}.srt")
        burnt = burn(film, subtitles, scratch / f"{language}.mp4")
        analyze(burnt, scratch / "archives", "--profile", "fast", "--ocr")
        lines = inspect(scratch / "archives" / f"{language}.h5")["lines"]
        score = score_lines([(one["start"], one["end"], one["text"]) for one in lines], subtitles)
        met.append(
            judge_share(f"characters wrong, {language}", score.errors, score.characters, "<= 0.05")
        )
        show("  cues found", f"{score.found} of {score.cues}, {score.false} false", "")
    return all(met)
