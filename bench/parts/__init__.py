"""The parts of the benchmark, in the order of a whole run."""

from . import crowd, kit, own_time, soak, startup, tasks, tools

PARTS = {
    "startup": startup.run,
    "tasks": tasks.run,
    "own-time": own_time.run,
    "tools": tools.run,
    "kit": kit.run,
    "soak": soak.run,
    "crowd": crowd.run,
    "signed-in": crowd.run_signed_in,
}
