"""The mock model as a program that a job starts, as it would start vLLM. It notes what it sees."""

import argparse
import json
import os
import time
from pathlib import Path

from mock_llm import MockModel, obedient
from mock_server import Handler, Server


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("notes", type=Path)
    parser.add_argument("--host", required=True)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--first-start", choices=["stalls", "dies"])
    options = parser.parse_args()
    fault = None if os.environ.get("SLURM_RESTART_COUNT") else options.first_start
    model, loaded = MockModel(), time.monotonic() + 1
    model.key = os.environ["VLLM_API_KEY"]

    def answer(call):
        if fault == "dies":
            os._exit(1)
        time.sleep(600 if fault else 0.1)
        return obedient(call)

    def respond(request):
        note = {"client": request.client_address[0], "route": request.route, "key": model.key}
        note |= {"gpus": os.environ["CUDA_VISIBLE_DEVICES"], "loaded": time.monotonic() > loaded}
        with options.notes.open("a") as notes:
            notes.write(json.dumps(note) + "\n")
        if request.route == "/health":
            request.send(200 if note["loaded"] else 503)
        else:
            model(request)

    model.answer = answer
    with Server((options.host, options.port), Handler) as server:
        server.usual, server.script, server.requests = respond, [], []
        server.serve_forever()


if __name__ == "__main__":
    main()
