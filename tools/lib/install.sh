# shellcheck shell=bash
# Sourced by tools/install and tools/package.

# Fails now, not after the build, if nothing can be written to the folder $1.
make_writable_folder() {
  if ! mkdir -p -- "$1" 2>/dev/null || [[ ! -w $1 ]]; then die "cannot write to $1"; fi
}

# Installs what tools/setup has built into $1, an absolute path.
install_build() {
  local python
  activate
  python=$(environment pip)/bin/python || exit
  (cd "$ROOT" && "$python" -BEs -m release "$1")
}
