"""Calling a tool over stdio, over HTTP or on the command line."""

import asyncio
import base64
import itertools
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Protocol

import aiohttp

from .plane import Row

_PROTOCOL = "2025-06-18"
_TIMEOUT_SECONDS = 300


@dataclass
class Reply:
    text: str
    failed: bool = False
    images: list[bytes] = field(default_factory=list)
    seconds: float = 0.0


class Client(Protocol):
    async def call(self, tool: str, args: Row) -> Reply: ...


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


class Mcp(ABC):
    """The few MCP messages that the benchmark needs. An SDK's own time would hide the server's."""

    def __init__(self) -> None:
        self._ids = itertools.count(1)

    @abstractmethod
    async def _exchange(self, message: Row) -> Row:
        """Sends a message, and gives the answer if it has an id."""

    async def _request(self, method: str, params: Row) -> Row:
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            return await self._exchange(message)

    async def initialize(self) -> None:
        client = {"name": "bench", "version": "1"}
        await self._request(
            "initialize", {"protocolVersion": _PROTOCOL, "capabilities": {}, "clientInfo": client}
        )
        await self._exchange({"jsonrpc": "2.0", "method": "notifications/initialized"})

    async def tools(self) -> list[Row]:
        return list((await self._request("tools/list", {}))["result"]["tools"])

    async def call(self, tool: str, args: Row) -> Reply:
        start = perf_counter()
        answer = await self._request("tools/call", {"name": tool, "arguments": args})
        seconds = perf_counter() - start
        if "error" in answer:
            return Reply(answer["error"]["message"], failed=True, seconds=seconds)
        blocks = answer["result"]["content"]
        return Reply(
            "\n".join(block["text"] for block in blocks if block["type"] == "text"),
            answer["result"].get("isError", False),
            [base64.b64decode(block["data"]) for block in blocks if block["type"] == "image"],
            seconds,
        )


class Stdio(Mcp):
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        super().__init__()
        self.process = process
        self._waiting: dict[int, asyncio.Future[Row]] = {}
        self._reader = asyncio.create_task(self._read())

    async def _read(self) -> None:
        assert self.process.stdout
        async for line in self.process.stdout:
            message = json.loads(line)
            if "method" not in message:
                self._waiting.pop(message["id"]).set_result(message)
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_exception(ConnectionError("The server ended; see servers.log."))

    async def _exchange(self, message: Row) -> Row:
        assert self.process.stdin
        self.process.stdin.write(compact(message).encode() + b"\n")
        if "id" not in message:
            return {}
        answer = self._waiting[message["id"]] = asyncio.get_running_loop().create_future()
        return dict(await answer)


class Http(Mcp):
    def __init__(self, session: aiohttp.ClientSession, url: str, key: str) -> None:
        super().__init__()
        self._session, self._url = session, url
        self._headers = {
            "Authorization": f"Bearer {key}",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": _PROTOCOL,
        }

    async def _exchange(self, message: Row) -> Row:
        async with self._session.post(self._url, json=message, headers=self._headers) as response:
            body = await response.text()
            if not response.ok:
                return {"error": {"message": f"HTTP {response.status}: {body}"}}
            return json.loads(body) if "id" in message else {}


@dataclass
class CommandLine:
    """A new process for each call."""

    run: Callable[..., Awaitable[Reply]]

    async def call(self, tool: str, args: Row) -> Reply:
        flags = [
            f"--{name.replace('_', '-')}={one if isinstance(one, str) else compact(one)}"
            for name, value in args.items()
            for one in (value if _is_texts(value) else [value])
        ]
        return await self.run(tool.removeprefix("plane_").replace("_", "-"), *flags)


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)
