"""The benchmark. `run.sh` starts it, and docs/performance.md explains it."""
