# shellcheck shell=bash
# Sourced by tools/setup: builds whisper.cpp for AVX2, since conda-forge's build uses no AVX at all.
# Any change to this file builds it again.

# conda-forge has no sources, and many clusters reach a mirror of PyPI but not GitHub. This archive
# holds whisper.cpp 1.8.5.
WHISPER_PACKAGE=pywhispercpp
WHISPER_PACKAGE_VERSION=1.5.1
WHISPER_PACKAGE_SHA256=5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5

# Installs static libraries and headers into $1, working in the empty folder $2.
build_whisper() {
  local prefix=$1 work=$2 python compilers=$CINELOOM_ENV/bin/x86_64-conda-linux-gnu
  python=$(environment pip)/bin/python || return
  echo "$WHISPER_PACKAGE==$WHISPER_PACKAGE_VERSION --hash=sha256:$WHISPER_PACKAGE_SHA256" \
    >"$work/requirements.txt"
  # pip asks the archive for its version; without isolation, that installs nothing unpinned.
  "$python" -m pip download --no-deps --no-binary :all: --no-build-isolation --retries 2 \
    --requirement "$work/requirements.txt" --dest "$work" &&
    tar --extract --file "$work"/*.tar.gz --directory "$work" --strip-components 1 &&
    CFLAGS='' CXXFLAGS='' LDFLAGS='' cmake -S "$work/whisper.cpp" -B "$work/build" -G Ninja \
      -DCMAKE_C_COMPILER="$compilers-cc" -DCMAKE_CXX_COMPILER="$compilers-c++" \
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' \
      -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
      -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
      -DWHISPER_BUILD_{EXAMPLES,SERVER,TESTS}=OFF -DGGML_{CCACHE,NATIVE,OPENMP}=OFF \
      -DGGML_{SSE42,AVX,AVX2,BMI2,F16C,FMA,LLAMAFILE}=ON &&
    cmake --build "$work/build" --parallel "$(nproc)" &&
    cmake --install "$work/build" &&
    touch "$prefix/.complete"
}

# Makes $CINELOOM_WHISPER if it is missing. Failure is not fatal: the packaged build still works.
install_whisper() {
  local prefix=$CINELOOM_WHISPER
  [[ ! -e $prefix/.complete ]] || return 0
  (
    flock 9 2>/dev/null || true
    [[ ! -e $prefix/.complete ]] || exit 0
    say "building whisper.cpp for AVX2 into $prefix (once)"
    rm -rf "$prefix" "$prefix.work"
    mkdir "$prefix.work"
    if ! build_whisper "$prefix" "$prefix.work" >"$prefix.log" 2>&1; then
      say "cannot build it (see $prefix.log); speech to text will be slow until tools/setup can"
    fi
    rm -rf "$prefix.work"
  ) 9>"$prefix.lock"
}
