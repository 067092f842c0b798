"""PaperQA2 on a folder of text files: the seconds to its first search, or answers to some questions."""

import asyncio
import json
import os
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

# LiteLLM ships the price list and the tokenizer files that it would otherwise download.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(find_spec("litellm").origin).parent / "litellm_core_utils" / "tokenizers")

from paperqa import Docs, Settings


async def main(task):
    # Citations are given, so that indexing asks no language model and no metadata service.
    settings = Settings(embedding=task["embedding"], parsing={"use_doc_details": False, "multimodal": False})
    embedding_model, docs = settings.get_embedding_model(), Docs()
    await embedding_model.embed_documents(["warm up"])
    started = time.perf_counter()
    for path in sorted(Path(task["folder"]).iterdir()):
        await docs.aadd(path, citation=path.stem, docname=path.stem, settings=settings, embedding_model=embedding_model)
    assert await docs.retrieve_texts(task["query"], 10, settings, embedding_model)
    seconds = time.perf_counter() - started
    if task["questions"]:
        urlopen(f"{os.environ['OPENAI_BASE_URL']}/indexed").close()
    for question in task["questions"]:
        assert (await docs.aquery(question, settings=settings)).contexts
    print(json.dumps({"seconds": seconds}))


asyncio.run(main(json.load(sys.stdin)))
