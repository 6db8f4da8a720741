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

PREMISES = [
    *TEXTS,
    "“She’s here,” he said. I'd've thought they'RE 'late', naïve cafe\u0301 ½ ٣ 1234567.",
    " a\u00a0b \u3000c\t\td\r\n\r\n e\u2028f\x0b\x0bg\x85\x85h \x1c\u200b\ufeff\u00ad\0 i  ",
    "<s>marks</s> <mask> <pad>",
    "a" * 301 + " " * 40 + "=" * 333,
    # Lone surrogates stand for bytes that are not UTF-8.
    "caf\udce9 \udcff\udcc0\udc80 \udced\udca0\udc80 cut \udce4\udcb8",
]

PAIRS = [
    *((text, "Somebody is on a bridge.") for text in PREMISES),
    (TEXTS[0], "Nobody is on the bridge."),
    (TEXTS[0], "The woman waits for her brother."),
    (TEXTS[-1], TEXTS[0] * 10),
    (TEXTS[0], TEXTS[-1]),
    ("", ""),
]


def write_cases(file: Path, answer: Callable[[str], dict[str, object]]) -> None:
    cases = [{"text": text, **answer(text)} for text in TEXTS]
    file.write_text(json.dumps(cases, ensure_ascii=False), encoding="utf-8")


def write_pair_cases(file: Path, answer: Callable[[str, str], dict[str, object]]) -> None:
    cases = []
    for pair in PAIRS:
        premise, hypothesis = (text.encode(errors="surrogateescape") for text in pair)
        known = answer(premise.decode(errors="replace"), hypothesis.decode(errors="replace"))
        cases.append({"premise": list(premise), "hypothesis": list(hypothesis), **known})
    file.write_text(json.dumps(cases, ensure_ascii=False), encoding="utf-8")
