"""Default answers of both fake model servers, for requests that no test has scripted."""

import re


def prompt_data(prompt):
    return dict(re.findall(r'<data name="([^"]*)">(.*?)</data>', prompt, re.DOTALL))


def words(text):
    return set(re.findall(r"\w{3,}|\d+", text.casefold()))


def best_sentence(question, texts):
    """The index of a text, and its sentence that shares most words with the question."""
    sentences = [
        (index, sentence.strip())
        for index, text in enumerate(texts)
        for sentence in re.split(r"(?<=[.!?])\s+|\n", text)
        if sentence.strip()
    ]
    return max(sentences, key=lambda found: len(words(found[1]) & words(question)))


def simplest_instance(schema, root):
    """The plainest value that a JSON schema allows."""
    if "$ref" in schema:
        return simplest_instance(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return simplest_instance(schema["anyOf"][-1], root)
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if schema["type"] == "object":
        return {name: simplest_instance(schema["properties"][name], root) for name in schema.get("required", ())}
    if schema["type"] == "array":
        return [simplest_instance(schema["items"], root)] * schema.get("minItems", 0)
    return {"string": "text", "integer": 1, "number": 1, "boolean": True, "null": None}[schema["type"]]


def _quoting(data):
    index, sentence = best_sentence(data["question"], [text for name, text in data.items() if name != "question"])
    return {"sentences": [{"text": sentence, "quotes": [{"passage": index, "quote": sentence}]}]}


def _reading(data):
    stated = words(data["statement"]) <= words(data["passage"])
    return {"stance": "SUPPORTS" if stated else "NEUTRAL", "close": False}


# By the schema's title: a function of the prompt's data.
ANSWERS = {"QuotingAnswer": _quoting, "Reading": _reading, "Parts": lambda data: {"parts": [data["claim"]]}}


def default_answer(schema, prompt):
    answer = ANSWERS.get(schema.get("title"))
    return answer(prompt_data(prompt)) if answer else simplest_instance(schema, schema)
