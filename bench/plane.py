"""Plane's API, asked directly: the truth that answers are checked against."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import aiohttp

Row = dict[str, Any]
OPEN = ["backlog", "unstarted", "started"]
_READ_ATTEMPTS = 8


@dataclass(frozen=True)
class Address:
    url: str
    key: str = field(repr=False)
    workspace: str


class Plane:
    """One key's view of one workspace. A path is under the workspace unless it starts with `/`."""

    def __init__(self, address: Address, session: aiohttp.ClientSession) -> None:
        self.address = address
        self._session = session

    def _request(self, method: str, path: str, **options: Any) -> Any:
        if not path.startswith("/"):
            path = f"/api/v1/workspaces/{self.address.workspace}/{path}"
        return self._session.request(
            method,
            self.address.url + path,
            headers={"X-API-Key": self.address.key},
            allow_redirects=False,
            **options,
        )

    async def send(self, method: str, path: str, body: Row | None = None, **params: Any) -> Any:
        async with self._request(method, path, json=body, params=params) as response:
            if response.status >= 300:
                response.reason = (await response.text())[:200]
            response.raise_for_status()
            return await response.json(content_type=None)

    async def get(self, path: str, **params: Any) -> Any:
        """Reads, and asks again after the faults that the soak injects."""
        for _ in range(_READ_ATTEMPTS - 1):
            try:
                return await self.send("GET", path, **params)
            except aiohttp.ClientResponseError as error:
                if error.status not in (502, 504):
                    raise
            except (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
                continue
        return await self.send("GET", path, **params)

    async def rows(self, path: str, **params: Any) -> list[Row]:
        found: list[Row] = []
        while True:
            page = await self.get(path, per_page=1000, **params)
            if isinstance(page, list):
                return page
            found += page["results"]
            if not page["next_page_results"]:
                return found
            params["cursor"] = page["next_cursor"]

    async def me(self) -> Row:
        user: Row = await self.get("/api/v1/users/me/")
        return user

    async def item(self, key: str) -> Row:
        """An item with its names, its `key`, and the `path` of its own routes."""
        row: Row = await self.get(f"work-items/{key}/", expand="state,labels,assignees")
        return row | {"key": key, "path": f"projects/{row['project']}/work-items/{row['id']}/"}

    async def comments(self, item: Row) -> list[Row]:
        """Oldest first."""
        return (await self.rows(f"{item['path']}comments/", expand="actor"))[::-1]

    async def file(self, item: Row, asset: str) -> bytes:
        async with self._request("GET", f"{item['path']}attachments/{asset}/") as redirect:
            signed = redirect.headers["Location"]
        async with self._session.get(signed, raise_for_status=True) as response:
            return await response.read()


@asynccontextmanager
async def connect(address: Address) -> AsyncIterator[Plane]:
    async with aiohttp.ClientSession() as session:
        yield Plane(address, session)
