"""Starting and stopping the processes under test, and the stand-in for Plane."""

import asyncio
import os
import re
import shutil
import socket
import sqlite3
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from enum import StrEnum
from pathlib import Path
from time import perf_counter
from urllib.parse import urlsplit

import aiohttp

from .clients import Reply, Stdio, compact
from .plane import Address
from .settings import Settings

_LONGEST_LINE = 256 << 20


class Server(StrEnum):
    OURS = "plane-mcp"
    OFFICIAL = "Official 0.3.5"
    NPM = "npm 0.1.5"


def environment(home: Path, plane: Address | None) -> dict[str, str]:
    """None of the user's settings, kits or proxies reach a server."""
    variables = {"PATH": os.environ["PATH"], "HOME": str(home)}
    if plane is None:
        return variables
    # Without a URL, every server would call Plane's cloud. A real Plane is behind the proxy.
    if urlsplit(plane.url).hostname != "127.0.0.1":
        raise ValueError(f"A server is given only a loopback URL, not {plane.url!r}.")
    return variables | {
        "PLANE_BASE_URL": plane.url,
        "PLANE_API_HOST_URL": plane.url,
        "PLANE_API_KEY": plane.key,
        "PLANE_WORKSPACE_SLUG": plane.workspace,
        "FASTMCP_CHECK_FOR_UPDATES": "off",
    }


def clear_mirror(settings: Settings) -> None:
    shutil.rmtree(settings.home / ".cache/plane-mcp", ignore_errors=True)


def expire_names(settings: Settings) -> None:
    """Makes the cached reads ten minutes older, which saves waiting for that."""
    for file in (settings.home / ".cache/plane-mcp").glob("*.mirror"):
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("UPDATE kept SET read_at = read_at - 600e6")


@asynccontextmanager
async def _spawn(
    settings: Settings, plane: Address | None, *command: str | Path, capture: bool = False
) -> AsyncIterator[Process]:
    with (settings.home / "servers.log").open("ab") as log:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE if capture else log,
            env=environment(settings.home, plane),
            cwd=settings.home,
            limit=_LONGEST_LINE,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@asynccontextmanager
async def stand_in(settings: Settings, **options: object) -> AsyncIterator[Address]:
    command = ("demo", "--options", compact(options))
    async with _spawn(settings, None, settings.binary, *command) as process:
        assert process.stdout
        lines = [(await process.stdout.readline()).decode().strip() for _ in range(3)]
        if not all(lines):
            raise SystemExit(f"The stand-in did not start; see {settings.home}/servers.log.")
        said = dict(line.split("=", 1) for line in lines)
        yield Address(said["PLANE_BASE_URL"], said["PLANE_API_KEY"], said["PLANE_WORKSPACE"])


@asynccontextmanager
async def stdio(
    settings: Settings, plane: Address, server: Server = Server.OURS
) -> AsyncIterator[Stdio]:
    commands: dict[Server, list[str | Path]] = {
        Server.OURS: [settings.binary],
        Server.OFFICIAL: [settings.home / "official/bin/plane-mcp-server", "stdio"],
        Server.NPM: ["node", settings.home / "node_modules/.bin/plane-mcp-server"],
    }
    async with _spawn(settings, plane, *commands[server]) as process:
        client = Stdio(process)
        await client.initialize()
        yield client


@asynccontextmanager
async def http(settings: Settings, plane: Address) -> AsyncIterator[tuple[str, Process]]:
    """Our HTTP server, once it answers: its MCP URL and its process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        listen = f"127.0.0.1:{free.getsockname()[1]}"
    async with _spawn(settings, plane, settings.binary, "http", "--listen", listen) as process:
        async with asyncio.timeout(10), aiohttp.ClientSession() as session:
            while True:
                with suppress(aiohttp.ClientConnectionError):
                    async with session.get(f"http://{listen}/health"):
                        break
                await asyncio.sleep(0.01)
        yield f"http://{listen}/mcp", process


async def command(
    settings: Settings, plane: Address | None, *arguments: str, typed: str = ""
) -> Reply:
    """Runs our binary to its end, with `typed` on its stdin."""
    start = perf_counter()
    async with _spawn(settings, plane, settings.binary, *arguments, capture=True) as process:
        out, errors = await process.communicate(typed.encode() + b"\n")
        failed = process.returncode != 0
        text = (out + errors if failed else out).decode()
        return Reply(text, failed, seconds=perf_counter() - start)


def mebibytes(process: Process, *, peak: bool = False) -> float:
    """Resident memory, now or at its highest."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[0]) / 1024
