"""Scores from `transformers` in full precision, for `tests/models/reference.json`."""

import json
import sys

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

task = json.load(sys.stdin)


@torch.inference_mode()
def scores(role, name, revision):
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    loader = AutoModel if "embedder" in role else AutoModelForSequenceClassification
    model = loader.from_pretrained(name, revision=revision, dtype=torch.float32).eval()
    for first, second in task["pairs"]:
        if "embedder" in role:
            states = (model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0] for text in (first, second))
            yield torch.cosine_similarity(*(each.mean(0) for each in states), dim=0).item()
        else:
            logits = model(**tokenizer(first, second, return_tensors="pt")).logits[0]
            yield (logits.softmax(0)[model.config.label2id["entailment"]] if role == "judge" else logits[0]).item()


print(json.dumps({role: [round(x, 3) for x in scores(role, *model)] for role, model in task["models"].items()}))
