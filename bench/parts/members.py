"""A large team on one HTTP server: each member searches once, and nobody's mirror is used again."""

import asyncio

import aiohttp

from .. import servers
from ..clients import Http
from ..report import Section, Target
from ..settings import Settings
from .crowd import MEMORY_CAP_MIB

_MEMBERS = 2000
_AT_ONCE = 16


async def run(settings: Settings) -> Section:
    faults: list[str] = []
    keys = (f"demo-user-{number}" for number in range(_MEMBERS))

    async def search(url: str) -> None:
        for key in keys:
            async with aiohttp.ClientSession() as session:
                client = Http(session, url, key)
                reply = await client.call("plane_search_issues", {"query": "export orders"})
            if reply.failed or "ACME-122" not in reply.text:
                faults.append(f"{key}: {reply.text[:200]}")

    async with (
        servers.stand_in(settings, items=300) as address,
        servers.http(settings, address) as (url, process),
    ):
        await asyncio.gather(*(search(url) for _ in range(_AT_ONCE)))
        peak = servers.mebibytes(process, peak=True)
    targets = [
        Target(f"Wrong answers among {_MEMBERS:,} members", "0", str(len(faults)), not faults),
        Target("Peak memory, MiB", f"under {MEMORY_CAP_MIB}", f"{peak:.1f}", peak < MEMORY_CAP_MIB),
    ]
    return Section("members", [], targets, faults)
