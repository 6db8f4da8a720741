"""Prints measurements beside their targets."""

import operator
from statistics import median

COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge}


def show(what: str, basis: str, value: str, target: str = "", verdict: str = "") -> None:
    print(f"  {what:<38}{basis:<26}{value:<20}{target:<9}{verdict}".rstrip(), flush=True)


def heading(text: str) -> None:
    print(f"\n{text}")
    show("", "measured", "ratio", "target")


def judge(what: str, basis: str, values: list[float], target: str) -> bool:
    """Shows the median of the rounds and their range. Returns whether it meets `target`."""
    value = f"{median(values):.2f}"
    if len(values) > 1:
        value += f" ({min(values):.2f}-{max(values):.2f})"
    if not target:
        show(what, basis, value)
        return True
    comparison, bound = target.split()
    met = bool(COMPARISONS[comparison](median(values), float(bound)))
    show(what, basis, value, target, "met" if met else "MISSED")
    return met


def judge_ratio(what: str, unit: str, pairs: list[tuple[float, float]], target: str = "") -> bool:
    basis = " / ".join(f"{median(side):.1f} {unit}" for side in zip(*pairs, strict=True))
    return judge(what, basis, [above / below for above, below in pairs], target)


def judge_share(what: str, part: float, whole: float, target: str = "", unit: str = "") -> bool:
    basis = f"{round(part, 1):g} of {round(whole, 1):g} {unit}"
    return judge(what, basis, [part / whole if whole else 0], target)


def judge_fact(what: str, basis: str, holds: bool) -> bool:
    show(what, basis, "", "", "met" if holds else "MISSED")
    return holds
