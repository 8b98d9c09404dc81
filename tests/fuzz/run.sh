#!/bin/bash
# Fuzzes the parsers, with the compiled core under coverage, AddressSanitizer and UBSan.
#
#   tests/fuzz/run.sh [SECONDS [TARGET...]]     by default, 600 seconds for each target
#
# It needs Linux, clang and CMake, and a Python ($PYTHON) with atheris, nanobind and NumPy. $JOBS
# targets run at once. The corpus, the logs and any failing input are kept in build/fuzz/found.
set -euo pipefail
cd "$(dirname "$0")/../.."
python=$(command -v "${PYTHON:-python3}")
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] ||
    targets=(rle states macrocell plaintext life105 life106 mcell zip paste apgcode rule rulefile integer)
build=$PWD/build/fuzz

cmake -S . -B "$build/core" -DCMAKE_CXX_COMPILER=clang++ -DPython_EXECUTABLE="$python" \
    -DHASHLIFE_SANITIZE=fuzzer-no-link,address,bounds,null,shift,signed-integer-overflow > /dev/null
cmake --build "$build/core" > /dev/null
rm -rf "$build/hashlife"
mkdir -p "$build/hashlife" "$build/found"
find hashlife -name '*.py' -exec cp --parents {} "$build" \;
cmake --install "$build/core" --prefix "$build" > /dev/null

runtime=$("$python" -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so
# Recording long stacks makes a tree of 10,000 levels ten times slower under the sanitizer.
export ASAN_OPTIONS=detect_leaks=0:malloc_context_size=2:detect_stack_use_after_return=0
fuzz() {
    local log=$build/found/$1.log
    PYTHONPATH=$build LD_PRELOAD="$runtime $(clang++ -print-file-name=libstdc++.so)" \
        "$python" tests/fuzz/run_target.py "$1" "$seconds" "$build/found" > "$log" 2>&1 ||
        { echo "$1: FAILED, see $log"; return 1; }
    echo "$1: $(grep '^Done' "$log")"
}
export -f fuzz
export build python runtime seconds
printf '%s\n' "${targets[@]}" | xargs -P "${JOBS:-1}" -I{} bash -c 'fuzz {}'
