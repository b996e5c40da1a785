import anyio
import pytest

from crawler.browser.turns import MAX_OVERTAKES, Turns

pytestmark = pytest.mark.anyio


async def order_of(sites, tabs=1):
    turns, order = Turns(tabs), []

    async def read(site):
        async with turns.take(site):
            order.append(site)
            await anyio.wait_all_tasks_blocked()

    async with anyio.create_task_group() as tasks:
        for site in sites:
            tasks.start_soon(read, site)
    return "".join(order)


async def test_a_freed_tab_goes_to_a_read_of_the_same_site():
    assert await order_of("abcabca") == "aaabbcc"


async def test_a_busy_site_does_not_keep_another_waiting_for_ever():
    assert (await order_of("ab" + "a" * 2 * MAX_OVERTAKES)).index("b") == MAX_OVERTAKES + 1


async def test_a_read_that_gives_up_waiting_takes_no_tab_and_frees_none():
    turns = Turns(2)
    async with turns.take("a"):
        with anyio.move_on_after(0.01) as heavy:
            async with turns.take("b", tabs=2):
                pass
        async with turns.take("c"):
            with anyio.move_on_after(0.01) as third:
                async with turns.take("d"):
                    pass
    assert heavy.cancelled_caught and third.cancelled_caught
    with anyio.fail_after(5):
        async with turns.take("b", tabs=2):
            pass
