"""Runs commands, and measures what they use."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

type Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    wall_seconds: float
    # User and system time, of child processes too.
    cpu_seconds: float
    peak_mib: float


def measure(*commands: Command) -> Usage:
    """Runs the commands at the same time, and ends the benchmark if one fails."""
    with tempfile.TemporaryFile() as log:
        start = time.monotonic()
        running = [
            subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            for command in commands
        ]
        cpu_seconds, peak_kib = 0.0, 0
        for process in running:
            _, status, used = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            cpu_seconds += used.ru_utime + used.ru_stime
            peak_kib = max(peak_kib, used.ru_maxrss)
        wall_seconds = time.monotonic() - start
        for command, process in zip(commands, running, strict=True):
            if process.returncode != 0:
                log.seek(0)
                raise SystemExit(f"{command[0]} failed:\n{log.read().decode(errors='replace')}")
    return Usage(wall_seconds, cpu_seconds, peak_kib / 1024)
