"""Runs each recipe whose files are missing, or were made by another version of it."""

import argparse
import hashlib
import importlib
import inspect
import os
import pkgutil
import sys
import tempfile
import time
from pathlib import Path
from types import ModuleType

from . import recipes
from .sources import ExportError


def recipe_named(name: str) -> ModuleType:
    return importlib.import_module(f"{recipes.__name__}.{name}")


def make_missing(name: str, folder: Path) -> None:
    recipe = recipe_named(name)
    version = hashlib.sha256(inspect.getsource(recipe).encode()).hexdigest()
    stamp = folder / f".{name}.version"
    present = all((folder / file).exists() for file in [*recipe.FILES, stamp.name])
    if present and stamp.read_text() == version:
        return
    print(f"cineloom: making {', '.join(recipe.FILES)} (once)", flush=True)
    started = time.monotonic()
    # Inside the folder, as a rename cannot cross file systems.
    with tempfile.TemporaryDirectory(prefix=f".{name}-", dir=folder) as scratch:
        for file in recipe.FILES:
            for root in (Path(scratch), folder):
                (root / file).parent.mkdir(exist_ok=True)
        recipe.export(Path(scratch))
        for file in recipe.FILES:
            made = Path(scratch) / file
            with made.open("rb") as content:
                os.fsync(content.fileno())
            made.replace(folder / file)
    stamp.write_text(version)
    print(f"cineloom: {name} took {time.monotonic() - started:.0f} s", flush=True)


def main() -> int:
    known = [module.name for module in pkgutil.iter_modules(recipes.__path__)]
    parser = argparse.ArgumentParser(prog="tools/export-models", usage="%(prog)s [NAME...]")
    parser.add_argument("folder", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", choices=known, metavar="NAME", help=", ".join(known))
    arguments = parser.parse_args()

    usual = [name for name in known if not getattr(recipe_named(name), "ON_REQUEST", False)]
    status = 0
    for name in arguments.names or usual:
        try:
            make_missing(name, arguments.folder)
        except ExportError as error:
            print(f"cineloom: {name}: {error}", file=sys.stderr)
            status = 1
    return status


sys.exit(main())
