#!/usr/bin/env bash
# Fuzzes readers side by side: fuzz/run.sh [SECONDS] [TARGET...]. Logs and findings go to fuzz/work/TARGET.
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(pdn record fen name weights envelope)

# The coverage flags of cargo-fuzz, which stable Rust accepts. The readers have no unsafe code to sanitize.
flags=-Cpasses=sancov-module
for option in level=4 inline-8bit-counters pc-table trace-compares; do
    flags+=" -Cllvm-args=-sanitizer-coverage-$option"
done
host=$(rustc --print host-tuple)
RUSTFLAGS=$flags cargo build --release --examples --target "$host" --target-dir target

fuzz() {
    mkdir -p "work/$1/corpus"
    cp "target/$host/release/examples/$1" "work/$1/fuzzer"
    cd "work/$1"
    if [ -f "../../seeds/$1.txt" ]; then
        awk '{ printf "%s", $0 > ("corpus/seed-" NR) }' "../../seeds/$1.txt"
    fi
    local TIMEFORMAT="$1: %R s, of which %U s on the CPU" status=0
    time ./fuzzer corpus -max_total_time="$seconds" -max_len=8192 -timeout=20 -print_final_stats=1 2>log || status=$?
    echo "$1: $(awk '/number_of_executed_units/ { print $2 }' log) inputs, exit status $status"
    return "$status"
}

running=()
for target in "${targets[@]}"; do
    fuzz "$target" &
    running+=($!)
done
failed=0
for process in "${running[@]}"; do
    wait "$process" || failed=1
done
exit "$failed"
