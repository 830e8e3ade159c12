#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=configs/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/configs/scripts/setup.sh"
cd "$project"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/strandkv

usage() {
  cat <<'EOF'
Usage: ./test.sh [MODE] [ARGUMENT ...]
Each mode installs the packages that it needs. Those marked * also need micromamba, for conda-forge.

  (none)     the Boost.Test suites; arguments go to ctest
  sanitize   the same under ASan with UBSan, then under TSan
  windows  * the same, built with MinGW and run under Wine, and tests/windows against the .exe
  minimal    builds the server without scripting and TLS
  package  * app/examples against an installed package, the .deb, the tarball, and FetchContent with clang and Boost 1.91
  interop  * the server beside Redis 8.8 and Valkey 9.1, with Node.js 26; arguments go to Python's unittest
  bench    * speed, memory and latency beside those two, on Linux; --help lists the arguments
  fuzz       each libFuzzer target for 30 seconds; arguments go to libFuzzer
  lint     * clang-format, clang-tidy, shellcheck, actionlint, ruff and mypy
  docs       writes docs/settings.md and docs/commands.md from the declarations
EOF
}

# create_from_conda FOLDER PACKAGE...
create_from_conda() {
  command -v micromamba >/dev/null || { say "this mode needs micromamba: https://mamba.readthedocs.io" && exit 1; }
  say "installing ${*:2} into $cache/$1"
  micromamba create -y -q -p "$cache/$1" -c conda-forge "${@:2}" >&2
}

# install_from_conda FOLDER PROGRAM PACKAGE...
install_from_conda() { [[ -x $cache/$1/bin/$2 ]] || create_from_conda "$1" "${@:3}"; }

install_peers() {
  install_packages python3
  install_from_conda peers/redis redis-server redis-server=8.8.0
  install_from_conda peers/valkey valkey-server valkey-server=9.1.0
}

run_suites() {
  build "$1"
  ctest --preset "$1" --parallel "$jobs" "${@:2}"
}

mode_sanitize() {
  run_suites asan "$@"
  run_suites tsan "$@"
}

mode_windows() {
  install_build_packages
  install_from_conda mingw-gcc x86_64-w64-mingw32-g++ gxx_impl_win-64=15.2.0
  install_packages lld wine wine64 dpkg-dev make openssl
  install_peers
  configs/scripts/mingw-libraries.sh
  build windows
  export WINEPREFIX=$project/build/windows/wine WINEDEBUG=-all,+eventlog
  export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=d"
  # Wine names files in the locale's encoding.
  export LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  trap 'wineserver -k' EXIT
  ulimit -n "$(ulimit -Hn)"
  # This lets programs make windows without a display, from Wine's next start.
  wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f &>"$WINEPREFIX/setup.log"
  wineserver -k
  wineserver -w
  # Wine's own processes would otherwise start again for each test, and hold its output open.
  wineserver -p
  # The first program starts them. Services inherit its output, where Wine prints what they send to the Event Log.
  wine cmd /c exit &>"$WINEPREFIX/services.log"
  ctest --preset windows --parallel "$jobs" "$@"
}

mode_minimal() {
  configure test
  # In the tests' own folder, so that ccache has all but the few units that differ.
  cmake --preset test --log-level=WARNING -DSTRANDKV_SCRIPTING=OFF -DSTRANDKV_TLS=OFF >/dev/null
  cmake --build --preset test --parallel "$jobs" --target strandkv-server
}

mode_package() {
  install_packages git clang-22 dpkg-dev file
  install_from_conda peers/redis redis-server redis-server=8.8.0
  [[ -d $cache/boost/lib/cmake/Boost-1.91.0 ]] || create_from_conda boost libboost-devel=1.91.0
  configure test
  cmake --build --preset test --parallel "$jobs" --target strandkv-server
  tests/package/check.sh build/test "$cache/peers/redis/bin/redis-cli" "$cache/boost" "$@"
}

mode_interop() {
  install_peers
  install_from_conda peers/redis7 redis-server redis-server=7.2
  install_packages openssl libyaml-0-2 gdb
  # Unpacked rather than installed, which would start them as services.
  [[ -x $cache/peers/exporter/usr/bin/prometheus-redis-exporter ]] ||
    (cd "$(mktemp -d)" && apt-get download prometheus-redis-exporter && dpkg-deb -x ./*.deb "$cache/peers/exporter")
  [[ -x $cache/peers/nutcracker/usr/sbin/nutcracker ]] ||
    (cd "$(mktemp -d)" && apt-get download nutcracker && dpkg-deb -x ./*.deb "$cache/peers/nutcracker")
  build release
  # For the guide's gdb script: the release build inlines some of its stops away.
  configure test
  cmake --build --preset test --parallel "$jobs" --target strandkv-server
  python3 -m unittest discover --verbose --start-directory tests/interop "$@"
}

mode_bench() {
  install_peers
  install_packages openssl
  build release
  cmake --build --preset release --parallel "$jobs" --target bench >&2
  python3 tests/bench/run.py "$@"
}

mode_fuzz() {
  install_packages clang-22 libclang-rt-22-dev
  CXXFLAGS=$(clang_library_flag) build fuzz
  local source name
  for source in tests/fuzz/*.cpp; do
    name=$(basename "$source" .cpp)
    mkdir -p "build/fuzz/corpus/$name"
    "build/fuzz/tests/fuzz_$name" -max_total_time=30 -artifact_prefix=build/fuzz/ "$@" "build/fuzz/corpus/$name"
  done
}

mode_lint() {
  install_packages git python3 clang-format-22 clang-tidy-22 shellcheck
  install_from_conda linters mypy mypy ruff
  install_from_conda actionlint actionlint actionlint
  git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-22 --dry-run --Werror
  git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
  "$cache/actionlint/bin/actionlint"
  (
    cd tests
    "$cache/linters/bin/ruff" format --config pyproject.toml --check . ../docs/guide
    "$cache/linters/bin/ruff" check --config pyproject.toml . ../docs/guide
    "$cache/linters/bin/mypy" . ../docs/guide
  )
  configure lint
  run-clang-tidy-22 -p build/lint -config-file .clang-tidy -extra-arg="$(clang_library_flag)" -j "$jobs" -quiet
}

mode_docs() {
  build release
  mkdir -p docs
  build/release/strandkv-server --help-settings >docs/settings.md
  build/release/strandkv-server --help-commands >docs/commands.md
}

case ${1:-} in
  sanitize | windows | minimal | package | interop | bench | fuzz | lint | docs) "mode_$1" "${@:2}" ;;
  -h | --help) usage ;;
  "" | -*) run_suites test "$@" ;;
  *) usage >&2 && exit 2 ;;
esac
