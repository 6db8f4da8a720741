"""The files that users may copy or change, under their names in the checkout."""

import hashlib
import json
import shutil
from pathlib import Path

FILES = [
    "LICENSE",
    "README.md",
    "configs/**/*",
    "docs/**/*",
    "environments/llama*.lock",
    "jobs/*",
    "models/manifest.yaml",
    "slurm/**/*",
    "src/cluster/mpi/module.*",
    "src/schema/*.proto",
    "tools/lib/environment.sh",
    "tools/serve-llm",
]


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def copy_editable(root: Path, share: Path, record: Path) -> list[Path]:
    """Leaves what the user has changed, and gives the new versions that it put beside those.

    `record` holds the digests of the files as they were last installed.
    """
    before: dict[str, str] = json.loads(record.read_text())
    sources = [path for pattern in FILES for path in root.glob(pattern) if path.is_file()]
    now = {str(path.relative_to(root)): digest(path) for path in sources}
    set_beside = []
    for name in sorted(before.keys() | now.keys()):
        target = share / name
        if target.exists() and digest(target) not in (before.get(name), now.get(name)):
            if now.get(name) in (None, before.get(name)):
                continue
            target = target.with_name(target.name + ".new")
            set_beside.append(target)
        target.unlink(missing_ok=True)
        if name in now:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, target)
    record.write_text(json.dumps(now, indent=1, sort_keys=True))
    return set_beside
