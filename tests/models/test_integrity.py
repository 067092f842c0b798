"""A local model is used only if it passes its checksum and its probe."""

import asyncio
import shutil

import numpy as np
import pytest

from citeproof_cli.diagnosis import machine
from citeproof_models.local import loader, store
from citeproof_models.local.catalog import PINNED, Role, fingerprint, model_for
from citeproof_models.local.inference import rerank
from citeproof_models.local.onnx_model import OnnxModel

QUERY, PASSAGES = "Is the lake open?", ["The lake is closed to swimmers.", "Rye is a grain."]


@pytest.fixture(autouse=True)
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(loader, "_loaded", {})
    monkeypatch.setattr(loader, "_refused", {})


@pytest.fixture
def weights(monkeypatch, tmp_path):
    """The reranker's weights, in a cache of this test's own."""
    store.prepare([Role.RERANKER])
    usual = store.folder_of(PINNED[Role.RERANKER])
    monkeypatch.setenv("CITEPROOF_CACHE", str(tmp_path))
    return shutil.copytree(usual, store.folder_of(PINNED[Role.RERANKER])) / "model.weights"


def zero_part_of(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 4)
        file.write(bytes(16_000_000))


async def test_a_model_that_is_damaged_while_in_use_is_rebuilt(weights):
    before = await rerank(QUERY, PASSAGES)
    zero_part_of(weights)
    assert await rerank(QUERY, PASSAGES) == pytest.approx(before)


async def test_doctor_and_readiness_name_a_damaged_model_until_it_is_rebuilt(weights):
    zero_part_of(weights)
    assert "the cached reranker model fails its checksum" in str(list(machine.models()))
    assert await loader.model_faults() == ["the reranker model fails its checksum"]
    async with asyncio.timeout(100):
        while await loader.model_faults() or not store.is_ready(Role.RERANKER):
            await asyncio.sleep(0.2)
    assert not store.is_damaged(Role.RERANKER)


async def test_a_judge_that_supports_everything_is_refused(monkeypatch):
    monkeypatch.setattr(OnnxModel, "outputs", lambda _, batch: np.tile([5.0, 0, 0], (len(batch), 1)))
    with pytest.raises(store.ModelUnavailableError, match="fails its known-answer probe"):
        await loader.load(Role.JUDGE)
    assert await loader.model_faults() == ["the judge model fails its known-answer probe"]


async def test_a_model_that_is_no_judge_is_refused_as_one(monkeypatch):
    monkeypatch.setenv(Role.JUDGE.setting, f"{PINNED[Role.RERANKER].name}@{PINNED[Role.RERANKER].revision}")
    with pytest.raises(store.ModelUnavailableError, match="is not a classifier with a label named entailment"):
        await loader.load(Role.JUDGE)


def test_no_default_overrules_an_operators_own_judge(monkeypatch):
    usual = fingerprint()
    monkeypatch.setenv(Role.JUDGE.setting, "/models/own")
    assert model_for(Role.LARGE_JUDGE).name == "/models/own"
    assert {role for role, name in fingerprint().items() if name != usual[role]} == {"judge", "large_judge"}
