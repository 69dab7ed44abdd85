#!/bin/sh
# Installs the benchmark's packages and the peers under target/bench, then runs the benchmark.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
export BENCH_HOME="${BENCH_HOME:-$root/target/bench}"

install() {
    [ -d "$BENCH_HOME/$1" ] || python3 -m venv "$BENCH_HOME/$1"
    "$BENCH_HOME/$1/bin/pip" install --quiet --disable-pip-version-check -r "$root/bench/$2"
}
install driver requirements.txt
install official peers/requirements.txt
cp "$root/bench/peers/package.json" "$BENCH_HOME"
npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$BENCH_HOME"

PYTHONPATH="$root" exec "$BENCH_HOME/driver/bin/python" -m bench "$@"
