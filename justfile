# Conveniences. Cargo alone builds, runs and tests parlour.

parlour := "target/release/parlour"
peers := "target/peers"

# List the recipes
default:
    @just --list

# Build the program
build:
    cargo build --release

# Run the Rust tests
test:
    cargo test

# Check formatting and lints
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- --deny warnings

# Write the types of Python's commands, after .ci/python has installed the package
stubs:
    target/venv/bin/python crates/python/tests/test_stubs.py

# Do all that CI does
ci:
    .ci/run

# Install the programs that parlour is measured against
peers:
    test -d {{peers}} || python3 -m venv {{peers}}
    {{peers}}/bin/pip install --quiet --disable-pip-version-check -r bench/requirements.txt
    npm install --silent --prefix {{peers}} rapid-draughts@1.0.6

# Print our rates beside OpenSpiel's and rapid-draughts'
bench: build peers
    NODE_PATH={{peers}}/node_modules {{peers}}/bin/python bench/compare.py {{parlour}}

# Run the Connect Four study from a crate outside the checkout, as docs/your-own-game.md describes
own-game:
    #!/usr/bin/env bash
    set -euo pipefail
    here=$PWD away=$(mktemp -d)
    cargo new --quiet --vcs none "$away/my-game" && cd "$away/my-game"
    cp "$here"/examples/connect_four/*.rs src/
    cargo add --quiet --path "$here" && cargo add --quiet --path "$here/crates/core"
    cargo run --release --target-dir "$here/target" -- run "$here/examples/connect_four/study.toml"

# Measure a Python function as the net, beside the built-in net and OpenSpiel's search
bench-own-net: build peers
    {{peers}}/bin/pip install --quiet --disable-pip-version-check .
    OPENBLAS_NUM_THREADS=1 {{peers}}/bin/python bench/batched_net.py {{parlour}}

# Measure vector_env beside OpenSpiel's SyncVectorEnv
bench-vector-env: peers
    {{peers}}/bin/pip install --quiet --disable-pip-version-check .
    OPENBLAS_NUM_THREADS=1 {{peers}}/bin/python bench/vector_env.py

# Play a draughts agent against GuiCheckers, over the three-move deck
guicheckers agent="net:ms=20": build peers
    {{parlour}} match draughts {{quote(agent)}} "engine:ms=20,cmd={{peers}}/bin/python engines/samuel_engine.py" --games 312 --openings three-move

# Run experiments/NAME.toml into results/NAME; remove that folder first to run it afresh
publish name: build
    {{parlour}} run experiments/{{name}}.toml --out results/{{name}}

# Train the built-in nets, and put them where the next build embeds them
nets: (publish "net-draughts") (publish "net-dominoes")
    cp results/net-draughts/work/english/latest.safetensors crates/agents/nets/draughts-english.safetensors
    cp results/net-draughts/work/household/latest.safetensors crates/agents/nets/draughts-household.safetensors
    cp results/net-dominoes/work/all/latest.safetensors crates/agents/nets/dominoes.safetensors

# Make the built-in strategies of the agent `equilibrium`, and put them where the next build embeds them
strategies: five-tiles seven-tiles (publish "equilibrium")
    for step in one:1 two:2 three:3 four-taught:4; do cp results/equilibrium/work/${step%:*}/strategy.bin crates/agents/strategies/${step#*:}.bin; done
    {{parlour}} teach dominoes:hand=5 --solution runs/five --net results/equilibrium/work/five-net/latest.safetensors --megabytes 5 --out runs/five-taught
    cp runs/five-taught/strategy.bin crates/agents/strategies/5.bin
    cp runs/seven/strategy.bin crates/agents/strategies/7.bin

# Solve the five-tile game, for results/five-tiles
five-tiles: build
    {{parlour}} equilibrium dominoes:hand=5 --out runs/five --iterations 16
    cd runs/five && cp result.json report.html *.csv *.csv.gz *.svg ../../results/five-tiles

# Train the net for seven tiles, for results/seven-tiles
seven-tiles: build
    {{parlour}} equilibrium dominoes --out runs/seven --iterations 896 --hands 50 --seed 1
    cd runs/seven && cp result.json report.html *.csv *.svg ../../results/seven-tiles

# Solve every five-tile and seven-tile deal, for results/open-hands
open-hands: build
    {{parlour}} odds dominoes:hand=5 --agent open --exact --study --out runs/open-hands-5
    {{parlour}} odds dominoes --agent open --exact --study --out runs/open-hands-7

# Run the tests that are too slow for every change
slow-tests:
    cargo test --release -p parlour-endgames -p parlour-odds -- --ignored

# Fuzz every reader
fuzz seconds="600":
    fuzz/run.sh {{seconds}}

# Type-check the workspace for Windows, and the kernels for 64-bit ARM
cross:
    .ci/cross check

# Run the Rust tests built for Windows, under Wine
wine *args:
    .ci/cross wine {{args}}

# Run the Rust tests built for 64-bit ARM Linux, under QEMU
qemu *args:
    .ci/cross qemu {{args}}
