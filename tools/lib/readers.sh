# shellcheck shell=bash
# Sourced by tools/test: the programs of others with which the tests read what Cineloom writes.

# Prints a folder for PYTHONPATH that has environments/readers.txt, for the Python $1.
timeline_readers() {
  local python=$1 list=$ROOT/environments/readers.txt prefix work
  prefix=$CINELOOM_HOME/envs/readers-$(sha256sum <"$list" | head -c 12)
  if [[ ! -d $prefix ]]; then
    say "installing OpenTimelineIO into $prefix (once)"
    work=$(mktemp --directory "$prefix.XXXXXX")
    "$python" -m pip install --quiet --no-deps --root-user-action ignore --target "$work" \
      --requirement "$list" >&2 || die "cannot install $list"
    # Another clone may have been quicker.
    mv --no-target-directory "$work" "$prefix" 2>/dev/null || rm -rf "$work"
  fi
  printf '%s\n' "$prefix"
}

# conda-forge has no Chromium, so it is the system's. Only in CI is one installed.
ensure_chromium() {
  local name as_root=()
  for name in chromium-headless-shell chromium chromium-browser google-chrome; do
    ! command -v "$name" >/dev/null || return 0
  done
  if [[ -z ${CI:-} ]]; then
    say "Chromium is not on PATH, so the tests of the report pages will skip"
    return 0
  fi
  say "installing Chromium with apt-get"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends chromium-headless-shell >/dev/null
}
