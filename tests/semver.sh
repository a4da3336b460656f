#!/usr/bin/env bash
# Checks the public Rust items of a release against the working tree. Usage: tests/semver.sh COMMIT
# The root crate is left to tests/compatibility.rs, since cargo-semver-checks cannot follow a re-export from another crate.
set -euo pipefail
cd "$(dirname "$0")/.."

crates=(agents core endgames eval mcts net records report selfplay)
packages=("${crates[@]/#/--package=parlour-}")
work=$PWD/target/semver

# Left to itself, the tool would build the dependencies again for each crate and each version.
document() {
    # Cargo takes the two trees for one. Every crate depends on core, so this makes it read them all again.
    cargo clean --quiet --target-dir "$work/target" --package=parlour-core
    RUSTC_BOOTSTRAP=1 RUSTDOCFLAGS="-Zunstable-options --output-format=json --document-private-items --document-hidden-items" \
        cargo doc --quiet --lib --no-deps --target-dir "$work/target" "${packages[@]}"
    mv "$work/target/doc" "$work/$1"
}

rm -rf "$work"/{source,old,new}
mkdir -p "$work/source"
git archive "$1" | tar -x -C "$work/source"
(cd "$work/source" && document old)
document new

status=0
for crate in "${crates[@]}"; do
    cargo semver-checks --release-type minor \
        --baseline-rustdoc "$work/old/parlour_$crate.json" --current-rustdoc "$work/new/parlour_$crate.json" || status=1
done
exit $status
