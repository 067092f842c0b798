"""The local models, converted and quantised, against `transformers` in full precision."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from citeproof_cli.stack.servers import free_port
from citeproof_models.local.catalog import Role
from citeproof_models.local.entailment import entail, read_windows, windows_of
from citeproof_models.local.inference import embed, rerank
from citeproof_models.local.loader import load

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_bytes())
PAIRS = [tuple(pair) for pair in REFERENCE["pairs"]]
FILLER = "The harbour office keeps its records in a back room. " * 150


async def test_the_judge_agrees_with_its_reference():
    judge = await load(Role.JUDGE)
    outputs = await read_windows(judge, [windows_of(judge, pair)[0][0] for pair in PAIRS])
    assert [math.exp(own[0]) for own, _ in outputs] == pytest.approx(REFERENCE["judge"], abs=0.03)


@pytest.mark.parametrize("role", [Role.RERANKER, Role.MULTILINGUAL_RERANKER])
async def test_a_reranker_agrees_with_its_reference(role):
    logits = [(await rerank(first, [second], role))[0] for first, second in PAIRS]
    assert logits == pytest.approx(REFERENCE[role], abs=0.3)


@pytest.mark.parametrize("role", [Role.EMBEDDER, Role.MULTILINGUAL_EMBEDDER])
async def test_an_embedder_agrees_with_its_reference(role):
    vectors = [await embed(pair, role) for pair in PAIRS]
    assert [float(first @ second) for first, second in vectors] == pytest.approx(REFERENCE[role], abs=0.02)


async def test_a_premise_too_long_for_the_judge_is_read_to_its_end():
    (reading,) = await entail([(f"{FILLER}The lighthouse is painted red.", "The lighthouse is painted red.")])
    assert reading.support > 0.6


def test_with_no_network_the_message_names_the_model_and_the_setting(tmp_path):
    offline = {"CITEPROOF_CACHE": str(tmp_path), "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    offline["HF_ENDPOINT"] = f"http://127.0.0.1:{free_port()}"
    command = [sys.executable, "-m", "citeproof_models.local", "reranker"]
    ran = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True, check=False)
    assert ran.returncode == 1
    assert all(words in ran.stderr for words in ("ms-marco-MiniLM-L6-v2", "CITEPROOF_RERANKER_MODEL"))
