"""The checks accept any wording of a right answer, and refuse a wrong one."""

import unittest

from . import checks
from .checks import Case, Wrong
from .clients import Reply
from .official import covering_pages
from .plane import Address
from .proxy import Exchange, busy_seconds
from .report import replace_marked
from .servers import environment
from .settings import ROOT


class Answers(unittest.IsolatedAsyncioTestCase):
    def test_a_list_may_have_any_wording_and_order(self) -> None:
        for text in ("2 items\nA-1 | due 2027-01-06\n3D-2 | See B-9", "- [3D-2]\n- A-1: UTF-8"):
            checks.lists(text, {"A-1", "3D-2"}, 200)

    def test_a_list_may_not_lack_add_or_repeat_a_key(self) -> None:
        for text in ("", "A-1", "A-1\nA-2\nA-3", "A-1\nA-1", "A-1\nA-22"):
            with self.subTest(text), self.assertRaises(Wrong):
                checks.lists(text, {"A-1", "A-2"}, 200)

    def test_a_cut_list_gives_the_true_count(self) -> None:
        checks.lists("1 of 3\nA-2", {"A-1", "A-2", "A-3"}, 1)
        with self.assertRaises(Wrong):
            checks.lists("1 item\nA-3", {"A-1", "A-2", "A-3"}, 1)

    def test_a_count_is_a_whole_number_outside_keys(self) -> None:
        checks.counts("There are 1,708.", 1708)
        for text in ("1708 items", "1,708 items", "7080", "BIG-708"):
            with self.subTest(text), self.assertRaises(Wrong):
                checks.counts(text, 708)

    def test_a_fact_is_not_part_of_a_longer_word(self) -> None:
        with self.assertRaises(Wrong):
            checks.mentions("Welcome user-12", ["user-1"])

    def test_a_discussion_keeps_its_authors_and_order(self) -> None:
        facts: list[str | tuple[str, ...]] = [("ann", "a@x.test"), "first", "bo", "second"]
        checks.in_order("a@x.test: first\nbo: second", facts)
        for text in ("bo: second\nann: first", "bo: first\nann: second"):
            with self.subTest(text), self.assertRaises(Wrong):
                checks.in_order(text, facts)

    async def test_a_failed_or_incomplete_reply_is_never_right(self) -> None:
        case = Case("tool", {}, lambda reply: checks.mentions(reply.text, ["A-1"]))
        self.assertIsNone(await case.fault(Reply("A-1")))
        for reply in (Reply("A-2"), Reply("A-1", failed=True), Reply("A-1\nIncomplete: B")):
            self.assertIsNotNone(await case.fault(reply))


class Harness(unittest.TestCase):
    def test_overlapping_requests_count_once(self) -> None:
        spans = [(5, 6), (0, 2), (1, 3), (1, 2)]
        self.assertEqual(busy_seconds([Exchange("", *span) for span in spans]), 4)

    def test_pages_cover_the_wanted_rows(self) -> None:
        for first, last in ((0, 0), (170, 245), (990, 1400), (10, 4500)):
            size, pages = covering_pages(list(range(first, last + 1)))
            self.assertLessEqual(pages.start * size, first)
            self.assertGreater(pages.stop * size, last)

    def test_a_server_is_never_left_to_its_default_url(self) -> None:
        with self.assertRaises(ValueError):
            environment(ROOT, Address("", "key", "acme"))

    def test_only_the_marked_text_is_replaced(self) -> None:
        document = replace_marked("a<!-- x -->old<!-- /x -->b", "x", "new")
        self.assertEqual(document, "a<!-- x -->\n\nnew\n\n<!-- /x -->b")
