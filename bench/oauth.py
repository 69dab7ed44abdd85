"""Signing in to our HTTP server, as a client and its person would."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from secrets import token_urlsafe
from urllib.parse import parse_qs, urlsplit

import aiohttp


async def sign_in(mcp_url: str, key: str) -> str:
    """An access token that stands for `key`."""
    root, verifier = mcp_url.removesuffix("mcp") + "oauth", token_urlsafe(32)
    challenge = urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("=")
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        description = {"client_name": "Benchmark", "redirect_uris": ["http://127.0.0.1/callback"]}
        async with session.post(f"{root}/register", json=description) as response:
            client = {"client_id": (await response.json())["client_id"]}
        form = client | {"response_type": "code", "key": key}
        form |= {"code_challenge": challenge, "code_challenge_method": "S256"}
        async with session.post(f"{root}/authorize", data=form, allow_redirects=False) as response:
            [code] = parse_qs(urlsplit(response.headers["Location"]).query)["code"]
        form = client | {
            "grant_type": "authorization_code",
            "code": code,
            "code_verifier": verifier,
        }
        async with session.post(f"{root}/token", data=form) as response:
            return str((await response.json())["access_token"])
