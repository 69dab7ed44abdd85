"""The parts of the benchmark, in the order of a whole run."""

from . import (
    commands,
    crowd,
    duplicates,
    kit,
    members,
    mirror,
    own_time,
    soak,
    startup,
    tasks,
    tools,
)

PARTS = {
    "startup": startup.run,
    "tasks": tasks.run,
    "own-time": own_time.run,
    "mirror": mirror.run,
    "duplicates": duplicates.run,
    "tools": tools.run,
    "commands": commands.run,
    "kit": kit.run,
    "soak": soak.run,
    "members": members.run,
    "crowd": crowd.run,
    "signed-in": crowd.run_signed_in,
}
