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

# These are the system's, as conda-forge has no Chromium. Only in CI are they installed.
ensure_chromium_and_zsh() {
  local missing=() as_root=()
  [[ $(type -P chromium-headless-shell chromium chromium-browser google-chrome) ]] ||
    missing+=(chromium-headless-shell)
  type -P zsh >/dev/null || missing+=(zsh)
  ((${#missing[@]} > 0)) || return 0
  if [[ -z ${CI:-} ]]; then
    say "some tests will skip for want of ${missing[*]}"
    return 0
  fi
  say "installing ${missing[*]} with apt-get"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}
