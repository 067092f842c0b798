import pytest

import citeproof_documents
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_documents.file import File
from citeproof_documents.pool import ParserPool, WorkerLimits

NOTE = File("note.txt", b"Four berths.")


@pytest.mark.parametrize(
    ("limits", "code"),
    [(WorkerLimits(stall_seconds=0), "timed_out"), (WorkerLimits(memory_bytes=1), "input_too_large")],
)
async def test_a_reader_that_passes_a_limit_is_ended(limits, code):
    ((item,),) = await ParserPool(limits).read_some([NOTE])
    assert (item.external_id, item.code) == ("note.txt", code)


async def test_a_reader_that_has_died_is_replaced():
    pool = ParserPool()
    await pool.read_some([NOTE])
    (worker,) = pool._idle
    worker.end()
    ((item,),) = await pool.read_some([NOTE])
    pool.close()
    assert item.text == "Four berths."


async def test_a_turn_ends_once_it_has_given_much_text_or_lost_its_reader():
    pool, long = ParserPool(), File("long.txt", b"Four berths.\n" * 200_000)
    await pool.read_some([NOTE])
    assert [item.external_id for (item,) in await pool.read_some([NOTE, long, NOTE])] == ["note.txt", "long.txt"]
    pool.close()
    assert len(await ParserPool(WorkerLimits(stall_seconds=0)).read_some([NOTE, NOTE])) == 1


async def test_too_many_bytes_reach_no_reader():
    (item,) = await citeproof_documents.read("big.pdf", bytes(DOCUMENT_BYTES + 1))
    assert item.reason == "input_too_large: it is over the limit of 100 MB"
