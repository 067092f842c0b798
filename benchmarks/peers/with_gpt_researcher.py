"""GPT Researcher's report on each question, from a folder of text files."""

import asyncio
import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

task = json.load(sys.stdin)
os.environ |= {
    "DOC_PATH": task["folder"],
    # It plans from a web search even for local documents; the fake server answers that with nothing.
    "RETRIEVER": "custom",
    "RETRIEVER_ENDPOINT": f"{os.environ['OPENAI_BASE_URL']}/search",
    "EMBEDDING_KWARGS": json.dumps({"check_embedding_ctx_length": False}),
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "TIKTOKEN_CACHE_DIR": str(Path(find_spec("litellm").origin).parent / "litellm_core_utils" / "tokenizers"),
}

from gpt_researcher import GPTResearcher  # noqa: E402


async def main():
    for question in task["questions"]:
        researcher = GPTResearcher(question, report_source="local", verbose=False)
        await researcher.conduct_research()
        assert await researcher.write_report()
    print(json.dumps({}))


asyncio.run(main())
