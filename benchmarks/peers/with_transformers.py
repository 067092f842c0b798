"""The same reranker and entailment model through `transformers`, on sections that are already retrieved."""

import json
import re
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BATCH, RELEVANT, SURE = 32, 0, 0.5
task = json.load(sys.stdin)


def scorer(name, revision):
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32).eval()

    @torch.inference_mode()
    def score(pairs):
        """In batches of like length, which is the fastest way on a CPU."""
        order, logits = sorted(range(len(pairs)), key=lambda n: len("".join(pairs[n]))), {}
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            firsts, seconds = map(list, zip(*(pairs[n] for n in batch), strict=True))
            inputs = tokenizer(firsts, seconds, padding=True, truncation=True, max_length=512, return_tensors="pt")
            logits |= zip(batch, model(**inputs).logits, strict=True)
        return [logits[n] for n in range(len(pairs))]

    return score, model.config.label2id


def verdicts(claims):
    """Each relevant section is judged on its best two sentences."""
    sections = [(n, re.split(r"(?<=[.!?])\s+", text)) for n, claim in enumerate(claims) for text in claim["sections"]]
    scores = iter(rerank([(claims[n]["claim"], sentence) for n, sentences in sections for sentence in sentences]))
    premises = []
    for n, sentences in sections:
        best = sorted(((next(scores).item(), place) for place in range(len(sentences))), reverse=True)[:2]
        if best[0][0] > RELEVANT:
            premises.append((n, " ".join(sentences[place] for place in sorted(place for _, place in best))))
    sides = [set() for _ in claims]
    for (n, _), logits in zip(premises, entail([(text, claims[n]["claim"]) for n, text in premises]), strict=True):
        sides[n] |= {verdict for verdict, label in VERDICTS.items() if logits.softmax(0)[labels[label]] > SURE}
    return ["DISPUTED" if len(side) > 1 else next(iter(side), "INSUFFICIENT_EVIDENCE") for side in sides]


VERDICTS = {"SUPPORTED": "entailment", "CONTRADICTED": "contradiction"}
(rerank, _), (entail, labels) = scorer(*task["reranker"]), scorer(*task["judge"])
verdicts(task["claims"][:2])
started = time.perf_counter()
found = verdicts(task["claims"])
print(json.dumps({"seconds": time.perf_counter() - started, "verdicts": found}))
