"""Replies to the planning questions, for a mock server. They test the protocol and the checks."""

import re

NO_LENGTH = {"about": 0, "at_least": 0, "at_most": 0, "each_clip": 0, "each_film": 0}
NO_PACE = {"at_least": 0, "at_most": 0, "trend": "any"}


def kind_of(call):
    return call.body["response_format"]["json_schema"]["name"]


def stage(what, **fields):
    lists = {name: [] for name in ["named_titles", "likely_titles", "people", "search"]}
    rest = {"speaker": "", "quotation": "", "seconds": 0, "order": "forward", "plays": 1}
    return {"what": what, "kind": "moment", "footage": "new"} | lists | rest | fields


def brief(*stages, **fields):
    rest = {"order": "as_listed", "exclusions": [], "seconds": NO_LENGTH, "operations": []}
    return {"stages": list(stages), "pace": NO_PACE} | rest | fields


def revision(*stages):
    fields = ["what", "likely_titles", "people", "search"]
    return {"reason": "As scripted.", "stages": [{f: s[f] for f in fields} for s in stages]}


def numbers_with(call, words):
    """Of the rows or parts that hold the words."""
    rows = re.findall(r"^\[(\d+)\] (.*)$", call.text, re.MULTILINE)
    return [int(number) for number, text in rows if words in text]


def wanted(call):
    return re.search(r'^The stage to find now: "(.*)"$', call.text, re.MULTILINE)[1]


def found(first, last, quote):
    passage = {"first": first, "last": last, "key": first, "quote": quote}
    return absent("found", "It is there.") | {"passages": [passage]}


def absent(verdict="not_here", finding="It is not there.", nearest=0, quote=""):
    near = {"nearest": nearest, "nearest_quote": quote}
    return {"finding": finding, "verdict": verdict, "passages": []} | near


def literal_outline(call):
    parts = numbers_with(call, wanted(call))[:6] or [1]
    return {"story": "It may be there.", "parts": parts, "search": []}


def literal_footage(call):
    rows = numbers_with(call, wanted(call))
    return found(rows[0], rows[0], wanted(call)) if rows else absent()


def literal_brief(call):
    text = re.search(r'^The instruction: "(.*)"$', call.text, re.MULTILINE)[1]
    return brief(*(stage(words, search=[words]) for words in text.split(", then ")))


def script(**replies):
    """Each is a reply, or a function of the call. By default, a stage is words to find in a row."""
    defaults = {"brief": literal_brief, "outline": literal_outline, "footage": literal_footage}
    replies = defaults | {"revise": revision()} | replies

    def answer(call):
        reply = replies[kind_of(call)]
        return reply(call) if callable(reply) and not isinstance(reply, type) else reply

    return answer
