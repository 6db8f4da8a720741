"""Texts on which the tests compare Cineloom's tokens and embeddings with transformers'."""

import json
from collections.abc import Callable
from pathlib import Path

TEXTS = [
    "A woman with a robotic hand stands on a bridge.",
    "  WHAT?! Don't   shout, Émile…\nIt's 3:45.",
    "一个女人站在桥上，手是机械的。",
    "第２集：Tom 和ＲＯＢＯＴ",
    "Ça va? ΟΔΟΣ Привет こんにちは",
    "launch 🚀 the family 👨‍👩‍👧 and 🫠𓀀",
    "",
    "The rain went on all night. 雨下了一整夜。" * 100,
]

PAIRS = [
    *(("who stands on the bridge?", text) for text in TEXTS),
    ("下了多久的雨", TEXTS[-1]),
    (TEXTS[-1], TEXTS[0]),
    (TEXTS[-1], TEXTS[0] * 40),
    ("", ""),
]


def write_cases(file: Path, answer: Callable[[str], dict[str, object]]) -> None:
    cases = [{"text": text, **answer(text)} for text in TEXTS]
    file.write_text(json.dumps(cases, ensure_ascii=False), encoding="utf-8")


def write_pair_cases(file: Path, answer: Callable[[str, str], dict[str, object]]) -> None:
    cases = [{"query": query, "passage": text, **answer(query, text)} for query, text in PAIRS]
    file.write_text(json.dumps(cases, ensure_ascii=False), encoding="utf-8")
