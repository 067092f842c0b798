"""Billed prompt and embedding tokens for one brief on squad2, beside PaperQA2 and GPT Researcher.

One fake server answers all three and counts four characters a token. What PaperQA2 pays once, to index, is left out.
"""

import json
import re
import zlib

from benchmarks import sets
from benchmarks.environments import run_peer
from benchmarks.stacks import fresh_stack
from tests.fakes.model_server import tokens
from tests.fakes.openai import MODEL, FakeOpenAI

QUESTIONS, PEER_QUESTIONS = 40, 10
SQUAD = sets.DATA / "squad2"
DIMENSIONS = 256


def embedding(text):
    vector = [0.0] * DIMENSIONS
    for word in set(re.findall(r"\w{4,}", text.lower())):
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return [value + 0.01 for value in vector]


def reply_to(prompt):
    """The shortest reply that keeps a peer going, since it pays for its own replies again in later prompts."""
    if "relevance_score" in prompt:
        return json.dumps({"summary": "The excerpt bears on the question.", "relevance_score": 8})
    if "agent_role_prompt" in prompt:
        return json.dumps({"server": "Research Agent", "agent_role_prompt": "You are a researcher."})
    if "search queries" in prompt:
        return json.dumps(["background", "details", "dates"])
    return "The sources answer the question."


class Meter(FakeOpenAI):
    """citeproof's calls go to the strict fake; the peers also embed, stream and search."""

    def handle(self, request):
        if request.method == "GET":
            if request.path.endswith("/indexed"):
                self.prompt_tokens = 0
            return 200, {}, []
        body = request.json
        if body["model"] == MODEL:
            return super().handle(request)
        texts = (
            body["input"]
            if "input" in body
            else [json.dumps(message["content"], ensure_ascii=False) for message in body["messages"]]
        )
        self.charge(count := sum(map(tokens, texts)), 0)
        reply = {"id": "fake", "model": body["model"], "created": 0}
        reply["usage"] = {"prompt_tokens": count, "completion_tokens": 0, "total_tokens": count}
        if "input" in body:
            return 200, {}, {**reply, "data": [{"index": n, "embedding": embedding(t)} for n, t in enumerate(texts)]}
        message = {"role": "assistant", "content": reply_to("\n".join(texts))}
        reply["choices"] = [
            {"index": 0, "finish_reason": "stop", "delta" if body.get("stream") else "message": message}
        ]
        if body.get("stream"):
            return 200, {"content-type": "text/event-stream"}, f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n"
        return 200, {}, reply

    def per_question(self, questions, work):
        self.prompt_tokens = 0
        work(questions)
        return self.prompt_tokens / len(questions)


def measure():
    answerable = [row["question"] for row in sets.rows(SQUAD / "questions.jsonl") if row["answerable"]]
    questions = answerable[:: len(answerable) // QUESTIONS][:QUESTIONS]
    with Meter() as meter, fresh_stack(**meter.environment) as stack:
        stack.run("add", SQUAD / "corpus.jsonl", "--wait")
        reports = []
        meter.per_question(questions, lambda asked: reports.extend(map(stack.run.client.ask, asked)))
        # A refusal costs nothing, so it must not lower the mean.
        ours = meter.prompt_tokens / sum(bool(report.answered) for report in reports)

        task = {"folder": sets.as_files(SQUAD / "corpus.jsonl", stack.folder / "files"), "query": questions[0]}
        task["embedding"] = "text-embedding-3-small"
        server = {"OPENAI_BASE_URL": f"{meter.url}/v1", "OPENAI_API_BASE": f"{meter.url}/v1", "OPENAI_API_KEY": "fake"}
        peers = {
            peer: meter.per_question(
                questions[:: QUESTIONS // PEER_QUESTIONS],
                lambda asked, peer=peer: run_peer(peer, {**task, "questions": asked}, **server),
            )
            for peer in ("paperqa", "gpt_researcher")
        }
    best = min(peers.values())
    return {"ours": ours, "peer": best, "ratio": best / ours, "unit": "tokens a brief", "peers": peers}
