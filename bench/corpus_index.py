"""Compares an instruction over 1,000 archives and over 10, and the index with exact search."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from bench.programs import CINELOOM, inspect
from bench.table import heading, judge_fact, judge_ratio, judge_share, show
from bench.usage import Command, measure

PROGRAM = CINELOOM.parents[1] / "tests/corpus_bench"
FILMS, FEW_FILMS = 1000, 10
# One sentence in so many is a query, and is in no film.
HELD_OUT = 30
ABSENT = "Show the astronaut who repairs a helicopter beside a volcano"


def read_sentences(shared: Path) -> list[str]:
    """The distinct sentences of 4 to 16 words in three plays' and films' English text."""
    sentences: dict[str, None] = {}
    for path in sorted(
        [*shared.glob("opencine/**/*.vtt"), *shared.glob("footage/his-girl-friday/*.vtt")]
    ):
        cues = re.findall(r"-->.*\n((?:.+\n)+)", path.read_text())
        text = re.sub(r'<[^>]*>|["“”{}]', "", " ".join(cues))
        for sentence in re.split(r"(?<=[.?!;])\s", " ".join(text.split())):
            if 4 <= len(sentence.split()) <= 16:
                sentences[sentence] = None
    return list(sentences)


def index(archives: Path) -> float:
    command: Command = [CINELOOM, "analyze", archives, "--out", archives, "--stages", "index"]
    return measure([*command, "--threads", "1"]).cpu_seconds


def move_film(film: str, source: Path, target: Path, *, keep: bool = False) -> None:
    """With its own index, and its time, so that nothing is embedded again."""
    own = f".cineloom/index/{film}"
    shutil.copytree(source / own, target / own)
    shutil.copy2(source / f"{film}.h5", target)
    if not keep:
        shutil.rmtree(source / own)
        (source / f"{film}.h5").unlink()


def write_corpora(shared: Path, scratch: Path) -> None:
    sentences = read_sentences(shared)
    tasks = (shared / "opencine/instructions.jsonl").read_text().splitlines()
    lists = {
        "sentences": [text for number, text in enumerate(sentences) if number % HELD_OUT],
        "held-out sentences": sentences[::HELD_OUT],
        "OpenCine's instructions": [json.loads(task)["instruction"] for task in tasks],
    }
    for name, texts in lists.items():
        (scratch / name).write_text("\n".join(texts))
    many = scratch / "many"
    measure([PROGRAM, "write", many, scratch / "sentences", str(FILMS)])
    for number in range(FEW_FILMS):
        move_film(f"film-{number:04}", many, scratch / "few", keep=True)
    index(scratch / "few")


def bench_building(scratch: Path) -> bool:
    many, last = scratch / "many", f"film-{FILMS - 1:04}"
    move_film(last, many, scratch / "aside")
    index(many)  # This also writes the films' pages, which are no part of the index.
    shutil.rmtree(many / ".cineloom/corpus")
    whole = index(many)
    before = {path.name for path in (many / ".cineloom/corpus").iterdir()}
    move_film(last, scratch / "aside", many)
    added = index(many)
    after = list((many / ".cineloom/corpus").iterdir())
    idle = index(many)
    heading(f"CPU time of `analyze --stages index` on {FILMS} archives, to that of a new index")
    judge_ratio("after one film is added", "s", [(added, whole)])
    judge_ratio("with nothing to do", "s", [(idle, whole)])
    show("size of the index", f"{sum(path.stat().st_size for path in after) / 1e6:.0f} MB", "")
    new = sum(path.name not in before for path in after)
    return judge_fact("one film rewrites one segment", f"{new} of {len(after)} files", new == 1)


def bench_recall(scratch: Path) -> bool:
    met = []
    for queries in ("held-out sentences", "OpenCine's instructions"):
        output = subprocess.check_output(
            [PROGRAM, "compare", scratch / "many", scratch / queries], text=True
        )
        (_, model), *rows = (line.split("\t") for line in output.splitlines())
        heading(f"Exact search's top ten that the index finds: {queries}, with {model}")
        for name, *figures in rows:
            found, sought, films, milliseconds, loading = map(float, figures)
            met.append(judge_share(name, found, sought, ">= 0.95", "hits"))
            cost = f"{milliseconds:.0f} ms, to {loading:.0f} ms for loading all"
            show("", f"{films:.0f} films loaded", cost)
    return all(met)


def choose_instructions(few: Path) -> dict[str, str]:
    """The first three ask for the longest lines of films that both corpora have."""

    def longest_line(number: int) -> tuple[str, str]:
        lines = inspect(few / f"film-{number:04}.h5")["lines"]
        line = max(lines, key=lambda line: len(line["text"]))
        return line["speaker"], line["text"]

    def words_of(text: str) -> str:
        return " ".join(re.findall(r"[a-z]{5,}", text.lower()))

    speaker, text = longest_line(3)
    return {
        "a moment": f"Show the talk about {words_of(longest_line(1)[1])}",
        "a quotation": f'Show the line "{longest_line(2)[1]}"',
        "a character's moment": f"Show {speaker} talking about {words_of(text)}",
        "what no film has": ABSENT,
    }


def bench_instructions(scratch: Path, rounds: int) -> bool:
    def plan(corpus: str, text: str, options: list[str]) -> tuple[float, str]:
        edits = scratch / "edits"
        shutil.rmtree(edits, ignore_errors=True)
        command: Command = [CINELOOM, "compile", scratch / corpus, "--out", edits, "--plan-only"]
        used = measure([*command, "--instruction", text, "--id", "q", "--threads", "1", *options])
        return 1000 * used.cpu_seconds, json.loads((edits / "q/result.json").read_text())["status"]

    (scratch / "no-models").mkdir(exist_ok=True)
    by_words = ["--models", str(scratch / "no-models")]
    met = []
    for way, options in (("with the models", []), ("by keywords", by_words)):
        heading(f"CPU time of `compile --plan-only`, {FILMS} archives to {FEW_FILMS}, {way}")
        for name, text in choose_instructions(scratch / "few").items():
            runs = [
                (plan("many", text, options), plan("few", text, options)) for _ in range(rounds)
            ]
            ends = "/".join(dict.fromkeys(status for _, status in runs[0]))
            pairs = [(many[0], few[0]) for many, few in runs]
            met.append(judge_ratio(f"{name}: {ends}", "ms", pairs, "<= 3"))
    return all(met)


def bench_corpus_index(shared: Path, scratch: Path, rounds: int) -> bool:
    measure(["cmake", "--build", CINELOOM.parents[1], "--target", PROGRAM.name])
    write_corpora(shared, scratch)
    return all(
        [bench_building(scratch), bench_recall(scratch), bench_instructions(scratch, rounds)]
    )
