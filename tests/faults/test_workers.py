"""Extraction that hangs, dies or swells is ended, and the next page is read."""

from contextlib import aclosing

import anyio
import pytest

from crawler.model import Capture, now
from crawler.workers import Extractor
from fixtures_site.scenarios.faults import SENTENCE, page
from tests.faults.family import descendants, eventually, with_role
from tests.harness import alive

pytestmark = pytest.mark.anyio


def capture(html):
    return Capture("http://a.test/", "http://a.test/", 200, "text/html", html.encode(), now())


async def test_a_worker_that_hangs_is_killed():
    before = descendants()
    async with aclosing(Extractor(timeout_seconds=0.5)) as extractor:
        await extractor.warm()
        workers = await eventually(lambda: with_role("worker", descendants() - before))
        for worker in workers:
            worker.suspend()
        assert (await extractor.extract(capture(page()))).outcome == "timeout"
        assert not alive(workers)


async def test_a_worker_that_died_while_idle_does_not_cost_the_next_page():
    before = descendants()
    async with aclosing(Extractor()) as extractor:
        await extractor.warm()
        workers = await eventually(lambda: with_role("worker", descendants() - before))
        for worker in workers:
            worker.kill()
        await eventually(lambda: not alive(workers))
        assert (await extractor.extract(capture(page()))).text == SENTENCE


async def test_a_page_on_which_every_worker_dies_is_a_miss():
    before = descendants()

    async def kill_each():
        while True:
            for worker in await eventually(lambda: alive(with_role("worker", descendants() - before))):
                worker.kill()
            await anyio.sleep(0.05)

    async with aclosing(Extractor()) as extractor, anyio.create_task_group() as tasks:
        tasks.start_soon(kill_each)
        miss = await extractor.extract(capture(page()))
        tasks.cancel_scope.cancel()
    assert miss.detail == "The text extractor crashed on it."


async def test_a_page_that_takes_too_much_memory_is_too_large_and_the_next_is_read():
    heavy = page(markup=f"<p a b c d e f g h i j k l m n o>{SENTENCE}</p>" * 200_000)
    async with aclosing(Extractor(memory_bytes=300_000_000)) as extractor:
        miss = await extractor.extract(capture(heavy))
        assert miss.detail == "Taking out its text took more than 300 MB of memory."
        assert (await extractor.extract(capture(page()))).text == SENTENCE
