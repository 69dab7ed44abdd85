"""A loopback relay in front of Plane that counts requests and notes when Plane was busy.

It reads only request heads and copies all other bytes, so it adds little time.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from time import perf_counter
from urllib.parse import urlsplit

from .plane import Address

_CHUNK = 1 << 20


@dataclass
class Exchange:
    line: str
    start: float
    end: float


class Proxy:
    def __init__(self, plane: Address) -> None:
        self.address = plane
        self._plane = urlsplit(plane.url)
        self._exchanges: list[Exchange] = []
        self._relays: set[asyncio.Task[None]] = set()

    def take(self) -> list[Exchange]:
        """The API requests since the last `take`."""
        taken, self._exchanges = self._exchanges, []
        return [exchange for exchange in taken if "/api/" in exchange.line]

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        relay = asyncio.create_task(self._relay(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)

    async def _relay(self, client: asyncio.StreamReader, back: asyncio.StreamWriter) -> None:
        secure = self._plane.scheme == "https"
        port = self._plane.port or (443 if secure else 80)
        plane, forth = await asyncio.open_connection(
            self._plane.hostname, port, ssl=secure, limit=_CHUNK
        )
        current = Exchange("", 0, 0)

        async def copy_replies() -> None:
            with suppress(ConnectionError):
                while chunk := await plane.read(_CHUNK):
                    current.end = perf_counter()
                    back.write(chunk)
            back.close()

        replies = asyncio.create_task(copy_replies())
        host = f"\r\nHost: {self._plane.netloc}".encode()
        try:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                while head := await client.readuntil(b"\r\n\r\n"):
                    length = re.search(rb"(?i)\r\ncontent-length: *(\d+)", head)
                    body = await client.readexactly(int(length[1]) if length else 0)
                    now = perf_counter()
                    current = Exchange(head.partition(b"\r\n")[0].decode(), now, now)
                    self._exchanges.append(current)
                    forth.write(re.sub(rb"(?i)\r\nhost:[^\r]*", host, head) + body)
        finally:
            replies.cancel()
            forth.close()
            back.close()


@asynccontextmanager
async def counting(plane: Address) -> AsyncIterator[Proxy]:
    """A proxy whose `address` stands for `plane`."""
    proxy = Proxy(plane)
    async with await asyncio.start_server(proxy._accept, "127.0.0.1") as server:
        port = server.sockets[0].getsockname()[1]
        proxy.address = replace(plane, url=f"http://127.0.0.1:{port}{urlsplit(plane.url).path}")
        yield proxy


def busy_seconds(exchanges: list[Exchange]) -> float:
    """The time during which Plane had at least one of these requests."""
    total = reached = 0.0
    for exchange in sorted(exchanges, key=lambda exchange: exchange.start):
        total += max(0.0, exchange.end - max(exchange.start, reached))
        reached = max(reached, exchange.end)
    return total
