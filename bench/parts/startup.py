"""From spawn to `tools/list`: time, memory and the size of the list."""

from dataclasses import dataclass
from statistics import median
from time import perf_counter

from .. import servers, tokens
from ..clients import compact
from ..plane import Address
from ..report import Section, Target, millis, table
from ..servers import Server
from ..settings import Settings

_STARTS = 9
_TOOLS = 33
_MOST_TOKENS = 4000


@dataclass
class Start:
    seconds: float
    mebibytes: float
    tools: int
    tokens: int


async def _measure(settings: Settings, plane: Address, server: Server) -> Start:
    times, memory = [], []
    for _ in range(_STARTS):
        start = perf_counter()
        async with servers.stdio(settings, plane, server) as client:
            tools = await client.tools()
            times.append(perf_counter() - start)
            memory.append(servers.mebibytes(client.process, peak=True))
    seen = [
        {key: tool.get(key) for key in ("name", "description", "inputSchema")} for tool in tools
    ]
    [count] = tokens.count(settings.home, [[compact(seen)]])
    return Start(median(times), median(memory), len(tools), count)


def _ratio(what: str, theirs: float, ours: float, goal: int) -> Target:
    return Target(what, f"{goal}×", f"{theirs / ours:.1f}×", theirs >= goal * ours)


async def run(settings: Settings) -> Section:
    async with servers.stand_in(settings) as plane:
        starts = {server: await _measure(settings, plane, server) for server in Server}
    ours, official, npm = starts[Server.OURS], starts[Server.OFFICIAL], starts[Server.NPM]
    head = ["Server", "Tools", "Spawn to `tools/list`", "Peak memory", "Tokens in the list"]
    rows = [
        (
            server,
            start.tools,
            f"{millis(start.seconds)} ms",
            f"{start.mebibytes:.1f} MiB",
            start.tokens,
        )
        for server, start in starts.items()
    ]
    targets = [
        _ratio("Starts sooner than the official server", official.seconds, ours.seconds, 100),
        _ratio("Starts sooner than the npm server", npm.seconds, ours.seconds, 20),
        _ratio("Less memory than the official server", official.mebibytes, ours.mebibytes, 6),
        Target(
            "Tokens in the tool list",
            f"under {_MOST_TOKENS:,}",
            f"{ours.tokens:,}",
            ours.tokens < _MOST_TOKENS,
        ),
        Target("Tools listed", str(_TOOLS), str(ours.tools), ours.tools >= _TOOLS),
    ]
    return Section("startup", [table(head, rows)], targets)
