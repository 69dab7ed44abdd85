"""Many HTTP clients at once, each with its own credential and connection."""

import asyncio
import re
from dataclasses import replace
from itertools import cycle, islice
from resource import RLIMIT_NOFILE, getrlimit, setrlimit
from statistics import median, quantiles
from time import perf_counter

import aiohttp

from .. import checks, oauth, reads, servers
from ..checks import Case
from ..clients import Http, Reply
from ..plane import Address, connect
from ..project import readable
from ..report import Section, Target, millis, table
from ..settings import Settings

_CALLS = 12_000
_CALLS_A_SECOND_OF_0_1_0 = 1408
MEMORY_CAP_MIB = 256


async def _cases(address: Address) -> list[Case]:
    """Gives the key's user an item. Each answer then differs from every other user's."""
    async with connect(address) as plane:
        me = await plane.me()
        acme = (await readable(plane))["ACME"]
        item = await acme.add(name=f"Welcome {me['display_name']}", assignees=[me["id"]])

    def names_only_me(reply: Reply) -> None:
        checks.same("the user", set(re.findall(r"[\w.-]+@[\w.-]*\w", reply.text)), {me["email"]})

    return [
        Case("plane_whoami", {}, names_only_me),
        reads.listing("plane_list_my_issues", {}, [item]),
        reads.show(item),
    ]


async def run(settings: Settings) -> Section:
    return await _crowd("crowd", settings, clients=200, signs_in=False)


async def run_signed_in(settings: Settings) -> Section:
    return await _crowd("signed-in", settings, clients=1000, signs_in=True)


async def _crowd(name: str, settings: Settings, *, clients: int, signs_in: bool) -> Section:
    # Each client holds a socket, and many systems allow a process only 1,024 unless it asks.
    _, most_files = getrlimit(RLIMIT_NOFILE)
    setrlimit(RLIMIT_NOFILE, (most_files, most_files))
    times: list[float] = []
    faults: list[str] = []

    async def visit(url: str, key: str, secret: str, cases: list[Case]) -> None:
        async with aiohttp.ClientSession() as session:
            client = Http(session, url, secret)
            await client.initialize()
            for case in islice(cycle(cases), _CALLS // clients):
                reply = await client.call(case.tool, case.args)
                times.append(reply.seconds)
                if fault := await case.fault(reply):
                    faults.append(f"{key} {case.tool} {fault}")

    async with (
        servers.stand_in(settings) as address,
        servers.http(settings, address) as (url, process),
    ):
        keys = [f"demo-user-{number}" for number in range(clients)]
        cases = {key: await _cases(replace(address, key=key)) for key in keys}
        secrets = {key: await oauth.sign_in(url, key) if signs_in else key for key in keys}
        idle, start = servers.mebibytes(process), perf_counter()
        await asyncio.gather(*(visit(url, key, secrets[key], cases[key]) for key in keys))
        seconds, peak = perf_counter() - start, servers.mebibytes(process, peak=True)
    rate = round(len(times) / seconds)
    results = {
        "Clients": clients,
        "Calls": len(times),
        "Calls a second": rate,
        "Median, ms": millis(median(times)),
        "99th percentile, ms": millis(quantiles(times, n=100)[-1]),
        "Idle, MiB": f"{idle:.1f}",
        "Peak, MiB": f"{peak:.1f}",
    }
    crossed = f"Errors or crossed answers among {clients:,} clients"
    goal = _CALLS_A_SECOND_OF_0_1_0
    targets = [
        Target(crossed, "0", str(len(faults)), not faults),
        Target("Calls a second", f"at least {goal:,}", f"{rate:,}", rate >= goal),
        Target("Peak memory, MiB", f"under {MEMORY_CAP_MIB}", f"{peak:.1f}", peak < MEMORY_CAP_MIB),
    ]
    return Section(name, [table(results, [results.values()])], targets, faults)
