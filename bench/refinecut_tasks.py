"""Makes RefineCut tasks of Cineloom's own, each from a hidden timeline that satisfies it.

    python3 -m bench.refinecut_tasks --count 500 --seed 1 > tasks.jsonl

`failing` is a second verifier, which shares no code with the program's.
"""

import argparse
import json
import math
import random
import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

# As JSON has them.
type Record = dict[str, Any]

EPSILON = 1e-6
CAPTIONS = {
    "subject": ["dog", "old man", "child", "red kite", "cyclist", "chef", "dancer", "boat", "fox"],
    "action": ["runs", "waits", "turns round", "jumps", "drifts", "laughs", "climbs", "sleeps"],
    "scene": ["beach", "night market", "forest", "kitchen", "roof", "harbour", "snow field"],
    "camera": ["static", "slow pan", "hand-held", "aerial", "close-up"],
    "motion_intensity": ["low", "medium", "high"],
}
STYLES = ["cut", "cross_dissolve", "fade", "wipe", "whip_pan"]
TAGS = [tag for tags in CAPTIONS.values() for tag in tags]


def has_tag(clip: Record, tag: str) -> bool:
    def spaced(text: str) -> str:
        return f" {' '.join(re.findall(r'[^\W_]+', text.lower()))} "

    return any(spaced(tag) in spaced(clip[field]) for field in [*CAPTIONS, "caption_short"])


def gaps_between_uses(ids: list[str], lengths: list[float]) -> list[float]:
    ends: dict[str, float] = {}
    gaps = []
    for clip, length, end in zip(ids, lengths, accumulate(lengths), strict=True):
        if clip in ends:
            gaps.append(end - length - ends[clip])
        ends[clip] = end
    return gaps


def share_on_beat(args: Record, tolerance_ms: float) -> float:
    music, cuts = args["music_sync"], list(accumulate(args["segment_durations"]))[:-1]
    if not music["bpm"]:
        return -1
    offs = [math.remainder(cut - music["beat_offset_ms"] / 1000, 60 / music["bpm"]) for cut in cuts]
    return sum(abs(off) <= tolerance_ms / 1000 + EPSILON for off in offs) / len(cuts) if cuts else 1


def keeps_pace(spec: Record, lengths: list[float]) -> bool:
    sign = {"any": 0, "accelerating": 1, "decelerating": -1}[spec.get("trend", "any")]
    mean = sum(lengths) / len(lengths)
    if any(sign * (after - before) > EPSILON for before, after in pairwise(lengths)):
        return False
    return bool(
        spec.get("min_avg_sec", 0) - EPSILON <= mean <= spec.get("max_avg_sec", math.inf) + EPSILON
    )


def failing(task: Record, timeline: Record) -> list[str]:
    """The entries that a timeline fails. An invalid one raises AssertionError."""
    args, pool = timeline["args"], {clip["clip_id"]: clip for clip in task["clip_pool"]}
    ids, lengths = args["selected_sequence"], args["segment_durations"]
    assert len(args["transitions"]) == len(ids) - 1
    for clip, length, start in zip(ids, lengths, args["source_in"], strict=True):
        assert length > 0
        if clip in pool:
            assert 0 <= start <= pool[clip]["duration"] - length + EPSILON
        else:
            assert clip in [placeholder["id"] for placeholder in args["placeholders"]]

    def near(value: float, wanted: float, tolerance: float) -> bool:
        return abs(value - wanted) <= tolerance + EPSILON

    def shown(tag: str) -> bool:
        return any(has_tag(pool[clip], tag) for clip in set(ids) & set(pool))

    total, bpm = sum(lengths), args["music_sync"]["bpm"] or -math.inf
    rules: dict[str, Callable[[Record], bool]] = {
        "target_duration": lambda s: near(total, s["value_sec"], s.get("tolerance_sec", 2)),
        "duration_tolerance": lambda s: near(total, task["target_duration"], s["tolerance_sec"]),
        "must_keep_clip": lambda s: set(s["clip_ids"]) <= set(ids),
        "must_exclude_clip": lambda s: not set(s["clip_ids"]) & set(ids),
        "must_open_with": lambda s: ids[0] == s["clip_id"],
        "must_close_with": lambda s: ids[-1] == s["clip_id"],
        "max_repeats_per_clip": lambda s: max(Counter(ids).values()) <= s["max_count"],
        "no_repeat_within_seconds": lambda s: all(
            gap >= s["seconds"] - EPSILON for gap in gaps_between_uses(ids, lengths)
        ),
        "pacing": lambda s: keeps_pace(s, lengths),
        "transition_style": lambda s: set(args["transitions"]) <= set(s["styles"]),
        "music_sync_bpm": lambda s: near(bpm, s["bpm"], s.get("tolerance_bpm", 2)),
        "music_sync_beat": lambda s: (
            share_on_beat(args, s.get("tolerance_ms", 100)) >= s.get("min_fraction", 0.8) - EPSILON
        ),
        "tag_inclusion": lambda s: all(map(shown, s["tags"])),
        "tag_exclusion": lambda s: not any(map(shown, s["tags"])),
    }
    return [e["item_id"] for e in task["constraint_ledger"] if not rules[e["type"]](e["spec"])]


def make_witness(dice: random.Random) -> Record:
    count = dice.choice([1, 2, *range(3, 13), *range(3, 13), 16, 24, 40])
    bpm = dice.choice([dice.randint(60, 170), round(dice.uniform(60, 170), 1)])
    most_beats = dice.choice([3, 6, 12])
    lengths = [dice.randint(1, most_beats) * 60 / bpm for _ in range(count)]
    for place in range(count):
        if place in (0, count - 1) or dice.random() < 0.05:
            lengths[place] += dice.uniform(0, 0.4)
    if trend := dice.choice([0, 0, 1, -1]):
        lengths.sort(reverse=trend < 0)
    distinct = dice.choice([count, count, dice.randint((count + 2) // 3, count)])
    numbers = dice.sample(range(1, 100), distinct)
    ids = [f"C{numbers[place % distinct]:03}" for place in range(count)]
    if dice.random() < 0.3:
        dice.shuffle(ids)
    args = {"selected_sequence": ids, "segment_durations": lengths, "source_in": [0] * count}
    args["transitions"] = [dice.choice(STYLES)] * (count - 1)
    return {"args": args | {"music_sync": {"bpm": bpm, "beat_offset_ms": lengths[0] * 1000}}}


def make_pool(dice: random.Random, args: Record, tight: bool) -> list[Record]:
    """In a tight pool the clips are barely long enough, and the others are few and short."""
    needs: dict[str, float] = {}
    for clip, length in zip(args["selected_sequence"], args["segment_durations"], strict=True):
        needs[clip] = max(needs.get(clip, 0), length)
    spare = dice.choice([0, 0.1, 0.5]) if tight else 4
    lengths = {clip: need + dice.uniform(0, spare) for clip, need in needs.items()}
    longest = max(needs.values()) * (0.6 if tight else 1.5)
    for _ in range(dice.randint(1, 5) if tight else dice.randint(4, 25)):
        lengths.setdefault(f"C{dice.randint(1, 99):03}", dice.uniform(0.2, longest + 0.2))
    pool = []
    for clip, length in sorted(lengths.items()):
        words = {field: dice.choice(choices) for field, choices in CAPTIONS.items()}
        caption = f"The {words['subject']} {words['action']} ({words['scene']})."
        duration = math.ceil(length * 100) / 100
        pool.append({"clip_id": clip, "duration": duration, **words, "caption_short": caption})
    return pool


def timing_specs(dice: random.Random, args: Record, target: float, tight: bool) -> Record:
    lengths = args["segment_durations"]
    total, mean = sum(lengths), sum(lengths) / len(lengths)
    slack = dice.choice([0.01, 0.1, 0.5] if tight else [0.5, 1, 2])
    band = mean * dice.choice([0.005, 0.05] if tight else [0.1, 0.3])
    pacing: Record = {
        "min_avg_sec": math.floor((mean - band * dice.random()) * 100) / 100,
        "max_avg_sec": math.ceil((mean + band * dice.random()) * 100) / 100,
    }
    if lengths in (sorted(lengths), sorted(lengths, reverse=True)):
        pacing["trend"] = "decelerating" if lengths == sorted(lengths) else "accelerating"
    gap = min(gaps_between_uses(args["selected_sequence"], lengths), default=total)
    beat_slack = dice.choice([5, 20, 50] if tight else [50, 100])
    bpm_slack = dice.choice([0, 0.5, 2])
    return {
        "target_duration": {
            "value_sec": round(total + dice.uniform(-0.9, 0.9) * slack, 3),
            "tolerance_sec": slack,
        },
        "duration_tolerance": {"tolerance_sec": round(abs(total - target) + slack, 3)},
        "no_repeat_within_seconds": {"seconds": math.floor(gap * (100 if tight else 70)) / 100},
        "pacing": pacing,
        "music_sync_bpm": {
            "bpm": round(args["music_sync"]["bpm"] + dice.uniform(-0.9, 0.9) * bpm_slack, 2),
            "tolerance_bpm": bpm_slack,
        },
        "music_sync_beat": {
            "tolerance_ms": beat_slack,
            "min_fraction": math.floor(share_on_beat(args, beat_slack) * 100) / 100,
        },
    }


def content_specs(dice: random.Random, args: Record, pool: list[Record]) -> Record:
    def some(values: list[str], most: int) -> list[str]:
        return dice.sample(values, min(len(values), dice.randint(1, most)))

    ids = args["selected_sequence"]
    used = [clip for clip in pool if clip["clip_id"] in ids]
    shown = [tag for tag in TAGS if any(has_tag(clip, tag) for clip in used)]
    others = [clip["clip_id"] for clip in pool if clip not in used]
    return {
        "must_keep_clip": {"clip_ids": some(sorted(set(ids)), 5)},
        "must_exclude_clip": {"clip_ids": some(others, 4)},
        "must_open_with": {"clip_id": ids[0]},
        "must_close_with": {"clip_id": ids[-1]},
        "max_repeats_per_clip": {"max_count": max(Counter(ids).values())},
        "transition_style": {"styles": sorted({*args["transitions"], dice.choice(STYLES)})},
        "tag_inclusion": {"tags": some(shown, 8)},
        "tag_exclusion": {"tags": some([tag for tag in TAGS if tag not in shown], 4)},
    }


def make_task(seed: int, number: int) -> tuple[Record, Record]:
    """A task and its witness. Type A is loose, B is tight, and C is tight with all 14 types."""
    dice, kind = random.Random(f"{seed}/{number}"), "ABC"[number % 3]
    witness = make_witness(dice)
    args = witness["args"]
    pool = make_pool(dice, args, tight=kind != "A")
    target = max(1, round(sum(args["segment_durations"]) + dice.uniform(-1, 1)))
    specs = timing_specs(dice, args, target, tight=kind != "A") | content_specs(dice, args, pool)
    # A list is empty if the witness leaves nothing to exclude.
    types = [name for name, spec in specs.items() if [] not in spec.values()]
    types = dice.sample(types, len(types) if kind == "C" else dice.randint(4, 11))
    task = {
        "task_id": f"s{seed}-{number:04}",
        "task_type": kind,
        "brief": f"Cut about {target} seconds from these clips.",
        "target_duration": target,
        "clip_pool": pool,
        "constraint_ledger": [
            {"item_id": f"L{place}", "type": name, "spec": specs[name], "satisfied": False}
            for place, name in enumerate(types, 1)
        ],
    }
    assert not failing(task, witness), task["task_id"]
    return task, witness


def make_tasks(seed: int, count: int) -> list[Record]:
    return [make_task(seed, number)[0] for number in range(count)]


def spoil(task: Record, witness: Record, number: int) -> Record:
    """The task with entries added that contradict each other, or its pool, in one of seven ways."""
    first, total = witness["args"]["selected_sequence"][0], task["target_duration"]
    clip = next(clip for clip in task["clip_pool"] if clip["clip_id"] == first)
    footage = sum(clip["duration"] for clip in task["clip_pool"])
    opens = ("must_open_with", {"clip_id": first})
    once = ("max_repeats_per_clip", {"max_count": 1})
    ways: list[list[tuple[str, Record]]] = [
        [opens, ("must_exclude_clip", {"clip_ids": [first]})],
        [opens, ("tag_exclusion", {"tags": [clip["scene"]]})],
        [("tag_inclusion", {"tags": ["unicorn"]})],
        [
            ("target_duration", {"value_sec": total + 9}),
            ("duration_tolerance", {"tolerance_sec": 3}),
        ],
        [once, ("target_duration", {"value_sec": footage + 3})],
        [
            ("pacing", {"min_avg_sec": 4, "max_avg_sec": 4.4}),
            ("target_duration", {"value_sec": 10, "tolerance_sec": 1}),
        ],
        [
            opens,
            ("pacing", {"min_avg_sec": clip["duration"] + 0.1, "trend": "accelerating"}),
        ],
    ]
    added = [
        {"item_id": f"X{place}", "type": name, "spec": spec}
        for place, (name, spec) in enumerate(ways[number % len(ways)], 1)
    ]
    return task | {"constraint_ledger": task["constraint_ledger"] + added}


def make_unsatisfiable_tasks(seed: int, count: int) -> list[Record]:
    return [spoil(*make_task(seed, number), number) for number in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints satisfiable RefineCut tasks, one a line.")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for task in make_tasks(options.seed, options.count):
        print(json.dumps(task))


if __name__ == "__main__":
    main()
