"""BERT, RoBERTa and DeBERTa-v3 as ONNX graphs, written straight from their weights so that torch is never needed."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file

from citeproof_models.local.graph import Array, Graph

_END = 2**62


def _bert_weight_name(name: str) -> str:
    bare = re.sub(r"^(?:bert|roberta|deberta)\.", "", name)
    return bare.replace("classifier.dense", "pooler.dense").replace("classifier.out_proj", "classifier")


class _Bert:
    inputs: tuple[str, ...] = ("input_ids", "attention_mask", "token_type_ids")
    projections = ("query", "key", "value")
    score_terms = 1

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Array]) -> None:
        self.config = config
        self.weights = {_bert_weight_name(name): array for name, array in weights.items()}
        self.heads: int = config["num_attention_heads"]
        self.scale = float((config["hidden_size"] / self.heads * self.score_terms) ** -0.5)
        self.graph = Graph()
        self.op = self.graph.op
        self.length = self.op("Shape", "input_ids", start=1)

    def weight(self, name: str) -> Array:
        return self.weights[f"{name}.weight"].astype(np.float32)

    def bias(self, name: str) -> Array:
        return self.weights[f"{name}.bias"].astype(np.float32)

    def outputs(self) -> list[str]:
        """Return an embedder's token states, a reader's span logits, or a classifier's logits.

        A classifier also gives the token states that enter its last layer, which a fitted head reads.
        """
        classifies = "classifier.weight" in self.weights
        states = self.normalised("embeddings.LayerNorm", self.embeddings())
        mask = self.op("Cast", "attention_mask", to=TensorProto.INT32)
        layers = [f"encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])]
        for layer in layers:
            entering = states
            attended = self.attention(f"{layer}.attention.self", states, mask)
            if classifies and layer == layers[-1]:
                # A classifier reads the first token alone, so the others need not finish the last layer.
                states, attended = (self.op("Slice", tensor, [0], [1], [1]) for tensor in (states, attended))
            states = self.residual(f"{layer}.attention.output", attended, states)
            (wide,) = self.graph.products(states, self.weight(f"{layer}.intermediate.dense"))
            wide = self.op("BiasGelu", wide, self.bias(f"{layer}.intermediate.dense"))
            states = self.residual(f"{layer}.output", wide, states)
        if "qa_outputs.weight" in self.weights:
            spans = self.op("MatMul", states, self.weight("qa_outputs").T.copy())
            return [self.op("Add", spans, self.bias("qa_outputs"))]
        if not classifies:
            return [states]
        pooled = self.pooled(self.dense("pooler.dense", self.op("Squeeze", states, [1])))
        return [self.dense("classifier", pooled), entering]

    def embeddings(self) -> str:
        types = self.op("Gather", self.weight("embeddings.token_type_embeddings"), "token_type_ids")
        positions = self.op("Slice", self.weight("embeddings.position_embeddings"), [0], self.length)
        return self.op("Add", self.op("Add", self.words(), types), positions)

    def words(self) -> str:
        return self.graph.look_up(self.weight("embeddings.word_embeddings"), "input_ids")

    def attention(self, name: str, states: str, mask: str) -> str:
        names = [f"{name}.{projection}" for projection in self.projections]
        products = self.graph.products(states, *map(self.weight, names))
        query, key, value = (self.op("Add", x, self.bias(name)) for x, name in zip(products, names, strict=True))
        positions = self.position_scores(name, query, key)
        return self.op(
            "MultiHeadAttention", query, key, value, "", mask, positions, num_heads=self.heads, scale=self.scale
        )

    def position_scores(self, name: str, query: str, key: str) -> str:
        return ""

    def residual(self, name: str, tokens: str, skipped: str) -> str:
        (product,) = self.graph.products(tokens, self.weight(f"{name}.dense"))
        total = self.op("Add", self.op("Add", product, self.bias(f"{name}.dense")), skipped)
        return self.normalised(f"{name}.LayerNorm", total)

    def normalised(self, name: str, tokens: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", tokens, self.weight(name), self.bias(name), epsilon=epsilon)

    def dense(self, name: str, rows: str) -> str:
        return self.op("Gemm", rows, self.weight(name), self.bias(name), transB=1)

    def pooled(self, rows: str) -> str:
        return self.op("Tanh", rows)


class _Roberta(_Bert):
    """BERT with other weight names, and with positions that count from after the padding token."""

    inputs = ("input_ids", "attention_mask")

    def embeddings(self) -> str:
        positions = self.weight("embeddings.position_embeddings")[self.config["pad_token_id"] + 1 :]
        table = positions + self.weight("embeddings.token_type_embeddings")[0]
        return self.op("Add", self.words(), self.op("Slice", table, [0], self.length))


class _Deberta(_Bert):
    """BERT with attention that also scores each token against its distance to each other token."""

    inputs = ("input_ids", "attention_mask")
    projections = ("query_proj", "key_proj", "value_proj")
    score_terms = 3

    def embeddings(self) -> str:
        return self.words()

    def pooled(self, rows: str) -> str:
        return self.op("Gelu", rows)

    def position_scores(self, name: str, query: str, key: str) -> str:
        reach = self.config["max_position_embeddings"]
        distances = np.arange(-reach, reach)
        from_queries = self.against_distances(query, self.projected(f"{name}.key_proj", -distances))
        from_keys = self.against_distances(key, self.projected(f"{name}.query_proj", distances))
        return self.op("Add", from_queries, self.op("Transpose", from_keys, perm=[0, 1, 3, 2]))

    def projected(self, name: str, distances: Array) -> Array:
        """Each distance's embedding through a projection, as [head, feature, distance]. No input changes it."""
        table = self.weight("encoder.rel_embeddings")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(
            table.var(1, keepdims=True) + self.config["layer_norm_eps"]
        )
        table = table * self.weight("encoder.LayerNorm") + self.bias("encoder.LayerNorm")
        rows = (table @ self.weight(name).T + self.bias(name))[self.buckets(distances)] * self.scale
        return np.ascontiguousarray(rows.T.reshape(self.heads, -1, len(distances)), np.float16)

    def buckets(self, distances: Array) -> Array:
        """Near distances have a row each; far ones share rows on a logarithmic scale."""
        span = self.config["position_buckets"]
        near, size = span // 2, np.abs(distances)
        growth = np.log(np.maximum(size, near) / near) / np.log((self.config["max_position_embeddings"] - 1) / near)
        bucket = np.where(size <= near, size, np.ceil(growth * (near - 1)) + near) * np.sign(distances)
        return np.asarray(np.clip(bucket + span, 0, 2 * span - 1), np.int64)

    def against_distances(self, tokens: str, table: Array) -> str:
        """`[batch, head, i, j]`: token i's score against the table's column for the distance j - i."""
        op, middle = self.op, [table.shape[-1] // 2]
        needed = op("Slice", table, op("Sub", middle, self.length), op("Add", middle, self.length), [2])
        by_head = op("Transpose", op("Reshape", tokens, [0, 0, self.heads, -1]), perm=[0, 2, 1, 3])
        scores = op("MatMul", by_head, op("Cast", needed, to=TensorProto.FLOAT))
        # Reading the rows back one element shorter shifts each by its own index, far faster than a gather.
        flat = op("Slice", op("Reshape", scores, [0, 0, -1]), self.length, [_END], [2])
        shifted = op("Reshape", flat, op("Concat", [0, 0], self.length, [-1], axis=0))
        return op("Slice", shifted, [0], self.length, [3])


_ENCODERS = {"bert": _Bert, "roberta": _Roberta, "xlm-roberta": _Roberta, "deberta-v2": _Deberta}


def convert(config: Mapping[str, Any], weights: Path, graph: Path) -> None:
    if config["model_type"] not in _ENCODERS or config.get("conv_kernel_size"):
        raise ValueError("it ships no ONNX graph, and only BERT, RoBERTa and DeBERTa-v3 weights can be converted")
    encoder = _ENCODERS[config["model_type"]](config, load_file(weights))
    encoder.graph.save(graph, list(encoder.inputs), encoder.outputs())
