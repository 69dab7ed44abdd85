"""Our own time on calls that the cache serves, and the memory that kept rows take."""

from dataclasses import dataclass, field
from statistics import median, quantiles

from .. import reads, servers
from ..checks import Case
from ..clients import Client
from ..plane import connect
from ..project import readable
from ..proxy import Proxy, busy_seconds, counting
from ..report import Section, Target, millis, table
from ..settings import Settings

_CACHED_CALLS = 1000
_SEARCHES = 30


@dataclass
class Size:
    """The results with one size of project. Memory is in MiB."""

    items: int
    idle: float = 0.0
    holding: float = 0.0
    peak: float = 0.0
    seconds: dict[str, list[float]] = field(default_factory=dict)
    requests: dict[str, int] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    async def repeat(self, client: Client, proxy: Proxy, name: str, case: Case, times: int) -> None:
        """The first call fills the cache, and is not timed."""
        await client.call(case.tool, case.args)
        proxy.take()
        for _ in range(times):
            reply = await client.call(case.tool, case.args)
            exchanges = proxy.take()
            self.seconds.setdefault(name, []).append(reply.seconds - busy_seconds(exchanges))
            self.requests[name] = max(self.requests.get(name, 0), len(exchanges))
            if fault := await case.fault(reply):
                self.faults.append(f"{name} {fault}")

    def bytes_per_item(self) -> float:
        return (self.holding - self.idle) * 2**20 / self.items


async def _measure(settings: Settings, items: int) -> Size:
    size = Size(items)
    async with (
        servers.stand_in(settings, items=items) as address,
        connect(address) as plane,
        counting(address) as proxy,
        servers.stdio(settings, proxy.address) as client,
    ):
        big = (await readable(plane))["BIG"]
        states = [state["name"] for state in await big.rows("states")]
        cached = reads.naming("plane_list_states", {"project": "BIG"}, states)
        searches = {
            "Search the text": await reads.started_with(big, "nightly jobs"),
            "Count by fields": await reads.urgent_open_count(big),
            "List my items": await reads.my_open_items(plane, [big]),
        }
        searches["List my items"].args["project"] = "BIG"
        await size.repeat(client, proxy, "List the states", cached, _CACHED_CALLS)
        size.idle = servers.mebibytes(client.process)
        for name, case in searches.items():
            await size.repeat(client, proxy, name, case, _SEARCHES)
        size.holding = servers.mebibytes(client.process)
        size.peak = servers.mebibytes(client.process, peak=True)
    return size


async def run(settings: Settings) -> Section:
    small, large = sizes = [await _measure(settings, items) for items in (5_000, 50_000)]
    times = [
        (
            name,
            size.items,
            size.requests[name],
            millis(median(seconds)),
            millis(quantiles(seconds, n=10)[-1]),
        )
        for size in sizes
        for name, seconds in size.seconds.items()
    ]
    memory = [
        (
            size.items,
            *(f"{m:.1f}" for m in (size.idle, size.holding, size.peak)),
            round(size.bytes_per_item()),
        )
        for size in sizes
    ]
    cached, *searches = (median(seconds) for seconds in small.seconds.values())
    growth = large.bytes_per_item() / small.bytes_per_item()
    requests = max(max(size.requests.values()) for size in sizes)
    blocks = [
        table(["Repeated call", "Items", "Requests", "Median, ms", "90th percentile, ms"], times),
        table(["Items kept", "Before, MiB", "Holding, MiB", "Peak, MiB", "Bytes per item"], memory),
    ]
    targets = [
        Target("A cached call", "under 1 ms", f"{millis(cached)} ms", cached < 0.001),
        Target(
            "The slowest filter of 5,000 rows",
            "under 20 ms",
            f"{millis(max(searches))} ms",
            max(searches) < 0.02,
        ),
        Target("Requests for a repeated search", "1", str(requests), requests == 1),
        Target(
            "Memory holding 5,000 items",
            "under 64 MiB",
            f"{small.holding:.1f} MiB",
            small.holding < 64,
        ),
        Target(
            "Memory per item, 50,000 against 5,000",
            "at most 1.25×",
            f"{growth:.2f}×",
            growth <= 1.25,
        ),
    ]
    return Section("own-time", blocks, targets, small.faults + large.faults)
