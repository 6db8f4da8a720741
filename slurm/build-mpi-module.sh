#!/usr/bin/env bash
# Builds Cineloom's MPI module against a site's own MPI. `cineloom prepare` runs this.
set -euo pipefail
if (($# != 2)); then
  echo "usage: slurm/build-mpi-module.sh MPICXX MODULE.so" >&2
  exit 2
fi
compiler=$1 target=$2 part=$2.$$.part
source=$(dirname "$0")/../src/cluster/mpi/module.cc
mkdir -p "$(dirname "$target")"
trap 'rm -f "$part"' EXIT

build() {
  "$compiler" -std=c++17 -O2 -fPIC -shared -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX "$source" \
    -o "$part" "$@"
}

# The program's own library path has another MPI, with its own hwloc, PMIx and UCX, and would be
# searched first. So the module names every library that this MPI needs, and where each lies.
build
flags=("-Wl,--enable-new-dtags" "-Wl,--no-as-needed")
while read -r library; do
  flags+=("$library" -Xlinker -rpath -Xlinker "$(dirname "$library")")
done < <(ldd "$part" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p')
build "${flags[@]}"
mv "$part" "$target"
