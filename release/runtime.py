"""The program with all that it loads, in one folder that may be moved."""

import re
import shutil
import subprocess
from pathlib import Path

from release import InstallError

# What is opened by name at run time, so that ldd cannot tell of it.
LOADED = [
    "bin/mpirun",
    "bin/prted",
    "bin/prterun",
    "lib/pmix/*.so",
    "lib/ucc/*.so",
    "lib/ucx/*.so.0",
]
# Likewise, in a CUDA build.
LOADED_FOR_CUDA = [
    "lib/libonnxruntime_providers_*.so",
    "lib/libcudnn*.so.9",
    "lib/libnvrtc.so.12",
    "lib/libnvrtc-builtins.so.12.9",
]
# Plug-ins that would be a third of the whole, for what no rank does.
UNUSED = re.compile("cuda|gda|nccl|perftest")
DATA = [
    "etc/*-mca-params.conf",
    "etc/prte-default-hostfile",
    "etc/prte.conf",
    "etc/ucx/*",
    "share/openmpi/**/*",
    "share/pmix/**/*",
    "share/prte/**/*",
    "ssl/cacert.pem",
]
# All that the machine must have.
GLIBC = re.compile(r"(ld-linux-x86-64|lib(anl|c|dl|m|mvec|pthread|resolv|rt|util))\.so\.\d+")
# A node with a GPU has this too.
DRIVER = "libcuda.so.1"
# Libraries look for settings under the folder that they were installed in. On another machine,
# anyone might own that one.
NOWHERE = b"/nonexistent"

# Open MPI finds its parts by these variables once it has been moved.
LAUNCHER = """#!/bin/sh
self=$(readlink -f -- "$0")
home=${{self%/*/*}}
export OPAL_PREFIX="$home" PMIX_PREFIX="$home" PRTE_PREFIX="$home"
exec "$home/{}" "$@"
"""


def with_path_replaced(data: bytes, old: bytes, new: bytes) -> bytes:
    """In an ELF file every string must stay where it is, so the shorter ones are padded."""
    if not data.startswith(b"\x7fELF"):
        return data.replace(old, new)
    assert len(new) <= len(old)
    return re.sub(
        re.escape(old) + b"[^\0]*",
        lambda found: found[0].replace(old, new).ljust(len(found[0]), b"\0"),
        data,
    )


def needed_libraries(programs: list[Path], environment: Path) -> set[Path]:
    # Without the user's variables, so that the loader finds what the program was built with.
    ldd = [shutil.which("ldd") or "ldd", *map(str, programs)]
    listing = subprocess.run(ldd, capture_output=True, text=True, check=True, env={}).stdout
    libraries = set()
    for name, place in re.findall(r"^\t(\S+) => (.*?)(?: \(0x\w+\))?$", listing, re.MULTILINE):
        if GLIBC.fullmatch(name) or name == DRIVER:
            continue
        folder = Path(place).parent.resolve()
        if not folder.is_relative_to(environment.resolve()):
            raise InstallError(f"{name} must come from {environment}, but is: {place}")
        libraries.add(environment / folder.relative_to(environment.resolve()) / name)
    return libraries


def borrowed_files(build: Path, environment: Path) -> dict[str, Path]:
    """The files of the environments that the program needs, by their names in the runtime."""

    def matching(patterns: list[str]) -> list[Path]:
        found = [path for pattern in patterns for path in environment.glob(pattern)]
        return [path for path in found if path.is_file() and not UNUSED.search(path.name)]

    loaded = matching(LOADED)
    if (build / "lib/libcineloom_cuda.so").exists():
        loaded += [path for pattern in LOADED_FOR_CUDA for path in environment.glob(pattern)]
    libraries = needed_libraries([*own_files(build), *loaded], environment)
    paths = [*loaded, *sorted(libraries), *matching(DATA)]
    files = {str(path.relative_to(environment)): path for path in paths}
    # libibverbs falls back on the library path for its drivers.
    files |= {f"lib/{path.name}": path for path in matching(["lib/libibverbs/*.so"])}
    files |= {f"fonts/{path.name}": path.readlink() for path in build.glob("fonts/*")}
    # Other nodes start bin/prted without the launcher's variables, so a script takes its place.
    files["libexec/prted"] = files.pop("bin/prted")
    return files


def own_files(build: Path) -> list[Path]:
    return [build / "bin/cineloom", *build.glob("lib/libcineloom_*.so")]


def write_runtime(home: Path, build: Path, environment: Path, borrowed: dict[str, Path]) -> None:
    def write(name: str, data: bytes, runs: bool) -> None:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch(0o777 if runs else 0o666)
        (home / name).write_bytes(data)

    old = bytes(environment)
    for path in own_files(build):
        data = with_path_replaced(path.read_bytes(), old + b"/lib", b"$ORIGIN/../lib")
        # Libraries' assertions name their headers, and so the home folder of whoever built this.
        data = with_path_replaced(data, bytes(environment.parent), b"/envs")
        write(str(path.relative_to(build)), data, runs=True)
    written: dict[Path, str] = {}
    for name, path in borrowed.items():
        # Two copies of a library would both be loaded.
        if (first := written.setdefault(path.resolve(), name)) != name:
            (home / name).symlink_to((home / first).relative_to((home / name).parent, walk_up=True))
            continue
        # The node's own /etc/libibverbs.d names its InfiniBand drivers.
        new = b"" if name.startswith("lib/libibverbs.") else NOWHERE
        data = with_path_replaced(path.read_bytes(), old, new)
        write(name, data, runs=data.startswith(b"\x7fELF"))
    write("libexec/mpirun", LAUNCHER.format("bin/mpirun").encode(), runs=True)
    write("bin/prted", LAUNCHER.format("libexec/prted").encode(), runs=True)
