"""Many HTTP clients at once, each with its own key and connection."""

import asyncio
import re
from dataclasses import replace
from itertools import cycle, islice
from statistics import median, quantiles
from time import perf_counter

import aiohttp

from .. import checks, reads, servers
from ..checks import Case
from ..clients import Http, Reply
from ..plane import Address, connect
from ..project import readable
from ..report import Section, Target, millis, table
from ..settings import Settings

_CLIENTS, _CALLS_EACH = 200, 60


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
    times: list[float] = []
    faults: list[str] = []

    async def visit(url: str, key: str, cases: list[Case]) -> None:
        async with aiohttp.ClientSession() as session:
            client = Http(session, url, key)
            await client.initialize()
            for case in islice(cycle(cases), _CALLS_EACH):
                reply = await client.call(case.tool, case.args)
                times.append(reply.seconds)
                if fault := await case.fault(reply):
                    faults.append(f"{key} {case.tool} {fault}")

    async with (
        servers.stand_in(settings) as address,
        servers.http(settings, address) as (url, process),
    ):
        keys = [f"demo-user-{number}" for number in range(_CLIENTS)]
        cases = {key: await _cases(replace(address, key=key)) for key in keys}
        idle, start = servers.mebibytes(process), perf_counter()
        await asyncio.gather(*(visit(url, key, cases[key]) for key in keys))
        seconds, peak = perf_counter() - start, servers.mebibytes(process, peak=True)
    results = {
        "Clients": _CLIENTS,
        "Calls": len(times),
        "Calls a second": round(len(times) / seconds),
        "Median, ms": millis(median(times)),
        "99th percentile, ms": millis(quantiles(times, n=100)[-1]),
        "Idle, MiB": f"{idle:.1f}",
        "Peak, MiB": f"{peak:.1f}",
    }
    target = Target(
        f"Errors or crossed answers among {_CLIENTS} clients", "0", str(len(faults)), not faults
    )
    return Section("crowd", [table(results, [results.values()])], [target], faults)
