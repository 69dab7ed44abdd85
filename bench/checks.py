"""Judging an answer by the facts in it, whatever its wording. A check raises `Wrong`."""

import html
import re
from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass

from .clients import Reply
from .plane import Row

_KEY = re.compile(r"(?<![\w-])(?=\d*[A-Z])[A-Z0-9]+-\d+\b")


class Wrong(Exception):
    """An answer, or what Plane holds after it, is not what it should be."""


@dataclass
class Case:
    """One call of ours, and the check of an answer to it."""

    tool: str
    args: Row
    check: Callable[[Reply], Awaitable[None] | None]

    async def fault(self, reply: Reply) -> str | None:
        """What is wrong with the reply, if anything."""
        if admits_failure(reply):
            return f"failed: {reply.text.strip()[-200:]}"
        try:
            if pending := self.check(reply):
                await pending
        except Wrong as wrong:
            return f"wrong: {wrong}"
        return None


def admits_failure(reply: Reply) -> bool:
    return reply.failed or bool(re.search(r"^Incomplete:", reply.text, re.MULTILINE))


def plain(markup: str) -> str:
    """The text of the editor's HTML."""
    inline = re.sub(r"</?(?:strong|em|b|i|u|s|a|span|code)\b[^>]*>", "", markup)
    return html.unescape(re.sub(r"<[^>]*>", " ", inline))


def words(markup: str) -> list[str]:
    return re.findall(r"[^\W_]{3,}", html.unescape(re.sub(r"<[^>]*>", " ", markup)))


def keys(text: str) -> list[str]:
    """The first key of each line. A later one is part of a title."""
    return [found[0] for line in text.splitlines() if (found := _KEY.search(line))]


def same(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise Wrong(f"{what} is {found!r:.200}, not {expected!r:.200}")


def _whole(fact: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(fact)}(?![^\W_])")


def mentions(text: str, facts: Iterable[str]) -> None:
    if missing := [fact for fact in facts if not _whole(fact).search(text)]:
        raise Wrong(f"{missing[:5]} not in {text[:200]!r}")


def in_order(text: str, facts: Iterable[str | tuple[str, ...]]) -> None:
    """Each fact follows the one before. Of a tuple, any one will do."""
    position = 0
    for fact in facts:
        choices = (fact,) if isinstance(fact, str) else fact
        ends = [found.end() for one in choices if (found := _whole(one).search(text, position))]
        if not ends:
            raise Wrong(f"{fact!r} not in its place, {text[position:][:200]!r}")
        position = min(ends)


def counts(text: str, expected: int) -> None:
    """The count is given, outside any key or date."""
    numbers = re.findall(r"(?<![\w-])\d+(?:,\d{3})*(?![\w-])", text)
    if expected not in [int(number.replace(",", "")) for number in numbers]:
        raise Wrong(f"the count {expected} not in {text[:200]!r}")


def lists(text: str, expected: Collection[str], limit: int) -> None:
    """Exactly these keys, each once; or, of more than `limit`, that many and the true count."""
    shown = keys(text)
    if extra := set(shown) - set(expected):
        raise Wrong(f"{sorted(extra)[:5]} listed, but do not match")
    same("the number of keys", len(shown), min(len(expected), limit))
    same("the number of different keys", len(set(shown)), len(shown))
    if len(expected) > limit:
        counts(text, len(expected))
