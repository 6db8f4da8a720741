# shellcheck shell=bash
# Sourced by the tools: finds, and on first use installs, the locked conda-forge environments.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CINELOOM_HOME=$(realpath -m "${CINELOOM_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/cineloom}")
MICROMAMBA_RELEASE=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0

say() { printf 'cineloom: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 3 --output "$2" "$1"
  else
    wget --quiet --output-document "$2" "$1"
  fi
}

fetch_micromamba() {
  local target=$1 url=$MICROMAMBA_RELEASE/micromamba-linux-64 expected
  say "no micromamba, mamba or conda on PATH; fetching $url"
  mkdir -p "$(dirname "$target")"
  if ! download "$url" "$target.part" || ! download "$url.sha256" "$target.sha256"; then
    die "cannot download $url; put micromamba, mamba or conda on PATH and try again"
  fi
  expected=$(head -c 64 "$target.sha256")
  [[ $(sha256sum <"$target.part") == "$expected "* ]] || die "$url does not match its checksum"
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# Runs the first package manager that there is, with conda-forge as its only channel.
package_manager() {
  local program own=$CINELOOM_HOME/bin/micromamba
  if ! program=$(type -P micromamba || type -P mamba || type -P conda); then
    [[ -x $own ]] || fetch_micromamba "$own"
    program=$own
  fi
  # glibc 2.28 keeps the packages usable on RHEL 8, which many clusters run.
  CONDA_OVERRIDE_GLIBC=2.28 MAMBA_ROOT_PREFIX=$CINELOOM_HOME/mamba \
    CONDA_PKGS_DIRS=$CINELOOM_HOME/mamba/pkgs \
    "$program" "$@" --yes --quiet --override-channels --channel conda-forge
}

install_environment() {
  local name=$1 prefix=$2
  [[ $(uname -sm) == "Linux x86_64" ]] || die "the environments are locked for Linux on x86-64 only"
  say "installing the $name environment into $prefix (once)"
  rm -rf "$prefix" # What an interrupted install left.
  if ! package_manager create --prefix "$prefix" --file "$ROOT/environments/$name.lock" \
    >"$prefix.log"; then
    cat "$prefix.log" >&2
    die "cannot install the $name environment"
  fi
  touch "$prefix/.complete"
}

# Prints the folder of environment $1. Its name holds a hash of the lock file, so clones share it
# for as long as they agree on the packages.
environment() {
  local name=$1 prefix
  prefix=$CINELOOM_HOME/envs/$name-$(sha256sum <"$ROOT/environments/$name.lock" | head -c 12)
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$CINELOOM_HOME/envs" || die "cannot write to $CINELOOM_HOME; set CINELOOM_HOME"
    (
      flock 9 2>/dev/null || true # Some cluster file systems have no locks.
      [[ -e $prefix/.complete ]] || install_environment "$name" "$prefix"
    ) 9>"$CINELOOM_HOME/envs/.lock" || exit
  fi
  printf '%s\n' "$prefix"
}

# Prints cpu or cuda: what tools/setup was last told, or else cuda where NVIDIA's driver is loaded.
variant() {
  if [[ -s $ROOT/build/.variant ]]; then
    cat "$ROOT/build/.variant"
  elif [[ -e /proc/driver/nvidia/version ]]; then
    echo cuda
  else
    echo cpu
  fi
}

# Puts the build environment in force for this shell.
activate() {
  if [[ $(variant) == cuda ]]; then
    # A login node has no GPU to tell the package manager of.
    CINELOOM_ENV=$(CONDA_OVERRIDE_CUDA=12.9 environment build-cuda) || exit
  else
    CINELOOM_ENV=$(environment build) || exit
  fi
  export CINELOOM_ENV PATH=$CINELOOM_ENV/bin:$PATH
  CINELOOM_FONTS=$(environment fonts) || exit
  export CINELOOM_FONTS
  # Where tools/setup puts its build of whisper.cpp, and CMake looks for it.
  CINELOOM_WHISPER=$CINELOOM_HOME/envs/whisper-$(
    cat "$ROOT"/{environments/build.lock,tools/lib/whisper.sh} | sha256sum | head -c 12
  )
  export CINELOOM_WHISPER
  export CCACHE_DIR=$CINELOOM_HOME/ccache CCACHE_BASEDIR=$ROOT CCACHE_NOHASHDIR=1
  export CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros
}
