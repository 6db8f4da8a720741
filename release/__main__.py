"""usage: python -m release PREFIX, with the build environment active and the program built."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from release import InstallError
from release.editable import copy_editable
from release.notices import write_notices
from release.runtime import borrowed_files, write_runtime

ROOT = Path(__file__).resolve().parents[1]
# The libraries are private, so that they shadow none of those in ~/.local or /usr/local.
RUNTIME = "lib/cineloom"
# By this file tools/install knows a runtime that it may replace.
RECORD = "editable.json"
LINK = Path("..", RUNTIME, "bin/cineloom")
COMPLETIONS = {
    "bash": "share/bash-completion/completions/cineloom",
    "zsh": "share/zsh/site-functions/_cineloom",
}


def replace_runtime(runtime: Path) -> None:
    """An earlier one stays until the new one is whole, and has been seen to start."""
    environments = [Path(os.environ[name]) for name in ("CINELOOM_ENV", "CINELOOM_FONTS")]
    build = ROOT / "build"
    runtime.parent.mkdir(parents=True, exist_ok=True)
    # On NFS, the old files of a running job cannot be removed yet.
    with tempfile.TemporaryDirectory(
        prefix=".cineloom-", dir=runtime.parent, ignore_cleanup_errors=True
    ) as work:
        new = Path(work, "new")
        borrowed = borrowed_files(build, environments[0])
        write_runtime(new, build, environments[0], borrowed)
        write_notices(new / "licences", environments, borrowed.values())
        subprocess.run([new / "bin/cineloom", "--version"], check=True, stdout=subprocess.DEVNULL)
        (new / RECORD).write_text("{}")
        if runtime.exists():
            shutil.copyfile(runtime / RECORD, new / RECORD)
            runtime.rename(Path(work, "old"))
        new.rename(runtime)


def install(prefix: Path) -> None:
    replace_runtime(prefix / RUNTIME)
    program = prefix / "bin/cineloom"
    program.parent.mkdir(exist_ok=True)
    if not program.is_symlink():
        program.symlink_to(LINK)
    for shell, name in COMPLETIONS.items():
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).write_bytes(subprocess.check_output([program, "completion", shell]))
    for path in copy_editable(ROOT, prefix / "share/cineloom", prefix / RUNTIME / RECORD):
        print(f"cineloom: kept your changes; this release's file is {path}", file=sys.stderr)


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]))
    except (InstallError, OSError, subprocess.CalledProcessError) as error:
        print(f"cineloom: cannot install: {error}", file=sys.stderr)
        sys.exit(2)
