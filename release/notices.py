"""The licences of the packages that an installation holds parts of."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from release import InstallError

# Compiled into the program, so that no file of theirs tells of them.
COMPILED_IN = {"highfive", "libboost-headers", "libhwy", "nlohmann_json"}

HEADING = """\
This installation holds parts of these conda-forge packages. Each has a folder here with its licence
texts, unless its package has none. Those under a GPL, LGPL or MPL also have their recipe, which
gives the address and checksum of their source, and the patches and options of their build.

"""


def write_notices(folder: Path, environments: list[Path], borrowed: Iterable[Path]) -> None:
    rows = []
    for environment in environments:
        inside = [path for path in borrowed if path.is_relative_to(environment)]
        names = {str(path.relative_to(environment)) for path in inside}
        for record in environment.glob("conda-meta/*.json"):
            package = json.loads(record.read_bytes())
            name, licence = package["name"], package["license"]
            if name not in COMPILED_IN and names.isdisjoint(package["files"]):
                continue
            info = Path(package["extracted_package_dir"]) / "info"
            if not info.is_dir():
                raise InstallError(
                    f"the licence of {name} is gone from {info}; remove {environment} and try again"
                )
            if (info / "licenses").is_dir():
                shutil.copytree(info / "licenses", folder / name)
            if "GPL" in licence or "MPL" in licence:
                shutil.copytree(info / "recipe", folder / name / "recipe")
            rows.append(f"{name:<28} {package['version']:<14} {licence}\n")
    (folder / "README").write_text(HEADING + "".join(sorted(rows)))
