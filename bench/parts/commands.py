"""The commands that are not tools, on a small and a large workspace that the mirror holds."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .. import servers
from ..proxy import Proxy, busy_seconds, counting
from ..report import Section, Target, millis, table
from ..settings import Settings

_SIZES = (100, 50_000)
_REPEATS = 5


def _commands(folder: Path) -> dict[str, list[str]]:
    """By name, in an order in which each can run."""
    return {
        "sync --clear": ["sync", "--clear"],
        "sync, the first": ["sync"],
        "sync, again": ["sync"],
        "stdio, to the end of its input": ["stdio"],
        "doctor": ["doctor"],
        "setup": ["setup", "claude-code"],
        "skill": ["skill"],
        "init": ["init", str(folder)],
        "check, of that kit": ["check", "--kit", str(folder / "kit.yaml")],
        "test, of its case": ["test", str(folder / "tests"), "--kit", str(folder / "kit.yaml")],
        "schema": ["schema"],
        "completions": ["completions", "bash"],
        "--help": ["--help"],
        "login": ["login"],
        "logout": ["logout"],
    }


async def _round(settings: Settings, proxy: Proxy, faults: list[str]) -> dict[str, float]:
    """Our own time for each command."""
    seconds = {}
    with TemporaryDirectory() as folder:
        for name, arguments in _commands(Path(folder, "kit")).items():
            proxy.take()
            typed = proxy.address.key if name == "login" else ""
            reply = await servers.command(settings, proxy.address, *arguments, typed=typed)
            seconds[name] = reply.seconds - busy_seconds(proxy.take())
            if reply.failed:
                faults.append(f"{name}: {reply.text[-200:]}")
    return seconds


async def run(settings: Settings) -> Section:
    faults: list[str] = []
    times: dict[str, list[str]] = {}
    for items in _SIZES:
        async with servers.stand_in(settings, items=items) as address, counting(address) as proxy:
            rounds = [await _round(settings, proxy, faults) for _ in range(_REPEATS)]
        for name in rounds[0]:
            times.setdefault(name, []).append(millis(median(own[name] for own in rounds)))
    header = ["Own time, ms", *(f"{items:,} items" for items in _SIZES)]
    rows = [[name, *own] for name, own in times.items()]
    target = Target("Commands that fail", "0", str(len(faults)), not faults)
    return Section("commands", [table(header, rows)], [target], faults)
