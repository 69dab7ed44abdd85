name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.100 --component clippy,rustfmt && rustup default 1.100
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: PATH="$RUNNER_TEMP/bin:$PATH" bash .ci/run

  # On Linux, `checks` runs the tests.
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.100 --component clippy,rustfmt && rustup default 1.100
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
