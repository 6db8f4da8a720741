"""How well a job of CoinVE-Bench's size keeps a slow judge busy."""

import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bench.programs import CINELOOM, FFMPEG
from bench.table import heading, judge_fact, judge_share
from bench.usage import measure

CASES, QUESTIONS = 361, 4131
IN_FLIGHT, REPLY_SECONDS = 16, 1.0
METRIC_OF_TYPE = {
    "Single-TF": "Semantic Accuracy",
    "AB-MCQ": "Scope Accuracy",
    "Dual-TF": "Motion Naturalness",
    "Score-MCQ": "Content Preservation",
}


class SlowJudge(ThreadingHTTPServer):
    """Speaks Gemini's API on loopback."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        # When each request came, and when its reply left.
        self.spans: list[tuple[float, float]] = []


class Handler(BaseHTTPRequestHandler):
    server: SlowJudge

    def send(self, reply: object) -> None:
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.send({})

    def do_POST(self) -> None:
        start = time.monotonic()
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        count = body["contents"][0]["parts"][-1]["text"].count('"question":')
        answers = [{"id": f"i{index}", "answer": 1} for index in range(count)]
        time.sleep(max(0, start + REPLY_SECONDS - time.monotonic()))
        self.server.spans.append((start, time.monotonic()))
        self.send({"candidates": [{"content": {"parts": [{"text": json.dumps(answers)}]}}]})

    def log_message(self, *_: object, **__: object) -> None:
        pass


def write_inputs(folder: Path) -> None:
    clip = folder / "clip.mp4"
    picture = "testsrc2=size=640x360:rate=16:duration=5"
    subprocess.run([*FFMPEG, "-f", "lavfi", "-i", picture, "-b:v", "800k", clip], check=True)
    (folder / "edited").mkdir()
    kinds = list(METRIC_OF_TYPE.items())
    cases = []
    for case in range(CASES):
        (folder / f"edited/{case}.mp4").hardlink_to(clip)
        questions = [
            {"type": kind, "metric": metric, "question": f"{number}?", "expected_answer": "Yes"}
            for turn, number in enumerate(range(case, QUESTIONS, CASES))
            for kind, metric in [kinds[turn % len(kinds)]]
        ]
        groups = [{"questions": questions}]
        cases.append({"id": case, "src_video": str(clip), "evaluation_groups": groups})
    (folder / "checklist.json").write_text(json.dumps(cases))


def most_at_once(spans: list[tuple[float, float]]) -> int:
    return max(sum(start <= moment < end for start, end in spans) for moment, _ in spans)


def bench_ranks(folder: Path, ranks: int) -> bool:
    out = folder / f"scores-{ranks}"
    with SlowJudge() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1beta"
        entry = {"api": "gemini", "url": url, "model": "slow", "in_flight": IN_FLIGHT}
        (folder / "llms.yaml").write_text(json.dumps({"llms": {"slow": entry}}))
        command: list[str | Path] = [CINELOOM, "score", "coinve", "--ranks", str(ranks)]
        command += ["--input", folder / "checklist.json", "--gen-video-dir", folder / "edited"]
        command += ["--out-dir", out, "--config", folder / "llms.yaml", "--llm", "slow"]
        used = measure(command)
        server.shutdown()
    busy = sum(end - start for start, end in server.spans) / IN_FLIGHT
    summary = json.loads((out / "checklist_stats.json").read_text())["summary"]
    most = most_at_once(server.spans)
    what = f"{ranks} rank{'s' if ranks > 1 else ''}"
    return all(
        [
            judge_share(
                f"{what}: allowed requests in flight", busy, used.wall_seconds, ">= 0.9", "s"
            ),
            judge_fact(f"{what}: never more than allowed", f"{most} at most", most <= IN_FLIGHT),
            judge_fact(
                f"{what}: each batch asked once",
                f"{len(server.spans)} requests",
                len(server.spans) == CASES * len(METRIC_OF_TYPE)
                and summary["answered_questions"] == QUESTIONS,
            ),
        ]
    )


def bench_judges(folder: Path) -> bool:
    heading(f"CoinVE: {CASES} cases, {IN_FLIGHT} requests allowed, {REPLY_SECONDS:g} s a reply")
    write_inputs(folder)
    met = [bench_ranks(folder, ranks) for ranks in (1, 4)]
    return all(met)
