"""Group commit and the fair queue."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st

from citeproof_runtime.group_commit import GroupCommitter
from citeproof_runtime.messaging.fair_queue import FairQueue


async def test_what_queues_during_a_write_shares_the_next_and_one_bad_row_fails_alone():
    writes = []

    async def write(items):
        writes.append(list(items))
        return [10 // item for item in items]

    group = GroupCommitter(write)
    outcomes = await asyncio.gather(group(1), group(0), group(5), return_exceptions=True)
    assert writes[0] == [1, 0, 5]
    assert (outcomes[0], type(outcomes[1]), outcomes[2]) == (10, ZeroDivisionError, 2)


@given(st.lists(st.sampled_from("abc"), max_size=40), st.integers(3, 6))
def test_every_message_starts_once_in_its_tenants_order_and_no_tenant_is_left_without_a_slot(tenants, slots):
    queue, running, started = FairQueue(slots), [], []
    for number, tenant in enumerate(tenants):
        queue.put(tenant, number)
        running += queue.pop_ready()
        assert tenant in dict(running)
    while running:
        assert len(running) <= slots + 2
        started.append(running.pop(0))
        queue.release(started[-1][0])
        running += queue.pop_ready()
    assert sorted(started, key=lambda pair: pair[0]) == sorted((tenant, n) for n, tenant in enumerate(tenants))
