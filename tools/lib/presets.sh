# shellcheck shell=bash
# Sourced by the tools that build in a folder of their own, from the root of the checkout.

# build_preset PRESET TARGET...
# Builds in build-PRESET. CMake remembers compilers and libraries by path, so it starts afresh when
# those may have changed.
build_preset() {
  local preset=$1 stamp="$CINELOOM_ENV ${CINELOOM_CLANG:-} $ROOT"
  shift
  if [[ $(cat "build-$preset/.configured" 2>/dev/null) != "$stamp" ]]; then
    cmake --preset "$preset" --fresh --log-level=WARNING >&2
    printf '%s\n' "$stamp" >"build-$preset/.configured"
  fi
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "$@" >&2
}
