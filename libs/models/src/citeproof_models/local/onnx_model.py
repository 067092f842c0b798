"""A loaded ONNX model with its tokenizer."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from citeproof_models.local import checksums
from citeproof_models.local.catalog import pinned_with
from citeproof_models.local.store import GRAPH, OVERFLOW_PROBE

Floats = NDArray[np.float32]

# Enough rows to keep the matrix kernels busy; few enough to stay in the CPU's cache and to give way quickly.
_BATCH_TOKENS = 384
_SPECIAL_TOKENS = 4


def _session(graph: Path, *, avoid_overflow: bool = False) -> onnxruntime.InferenceSession:
    """Open an inference session. With `avoid_overflow`, 8-bit products cannot overflow but take twice as long."""
    options = onnxruntime.SessionOptions()
    # Batches run side by side on threads of ours, which scales better than splitting each and never spins.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    options.add_session_config_entry("session.x64quantprecision", str(int(avoid_overflow)))
    # The fused normalisation is several times slower than its parts.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


class OnnxModel:
    def __init__(self, folder: Path, window: int) -> None:
        overflows = _session(folder / OVERFLOW_PROBE).run(None, {"bytes": np.full((16, 16), 255, np.int64)})[0].any()
        self.name = folder.name
        self.stamps = checksums.stamps_of(folder)
        self.pinned = pinned_with(checksums.source_of(folder))
        self._session = _session(folder / GRAPH, avoid_overflow=bool(overflows))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        config = json.loads((folder / "config.json").read_bytes())
        self._padding: int = config.get("pad_token_id") or 0
        names = config.get("id2label", {"0": "label_0", "1": "label_1"})
        self.labels: dict[str, int] = {str(name).casefold(): int(index) for index, name in names.items()}
        self.room = window - _SPECIAL_TOKENS

    def encode(self, text: str | tuple[str, str], *, special_tokens: bool = True) -> Encoding:
        """Tokenize a text or a pair. A literal "[SEP]" in it is treated as text, not as the special token."""
        return self._tokenizer.encode(
            text, add_special_tokens=special_tokens, encode_special_tokens=True, padding=None, truncation=None
        )

    def decode(self, ids: Sequence[int]) -> str:
        return self._tokenizer.decode(ids, skip_special_tokens=False)

    def length(self, text: str) -> int:
        return len(self.encode(text, special_tokens=False))

    def windows(self, text: str, room: int) -> list[str]:
        """Split the text into overlapping pieces of at most `room` tokens each."""
        length = self.length(text)
        if length <= room:
            return [text]
        count = length * 5 // (room * 4) + 1
        step = len(text) / count
        starts = [int(max(0, number * step - step / 5)) for number in range(count)]
        pieces = (text[start : round((number + 1) * step)] for number, start in enumerate(starts))
        return [window for piece in pieces for window in self.windows(piece, room)]

    def outputs(self, batch: Sequence[Encoding]) -> Floats:
        """Return the graph's main output, padded to the longest encoding."""
        return self.all_outputs(batch)[0]

    def all_outputs(self, batch: Sequence[Encoding]) -> list[Floats]:
        shape = (len(batch), max(map(len, batch)))
        ids, types, mask = np.full(shape, self._padding, np.int64), np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, encoding in enumerate(batch):
            filled = (row, slice(len(encoding)))
            ids[filled], types[filled], mask[filled] = encoding.ids, encoding.type_ids, 1
        given = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        return list(self._session.run(None, {i.name: given[i.name] for i in self._session.get_inputs()}))

    def run(self, batch: Sequence[Encoding]) -> Floats:
        """Return a classifier's logits, or the mean of an embedder's token states."""
        output = self.outputs(batch)
        if output.ndim == 2:
            return output
        return np.stack([states[: len(encoding)].mean(axis=0) for states, encoding in zip(output, batch, strict=True)])


def batches_by_length(encodings: Sequence[Encoding]) -> Iterator[list[int]]:
    """Yield batches of indexes, grouped by length to keep padding low."""
    batch: list[int] = []
    for index in sorted(range(len(encodings)), key=lambda index: len(encodings[index])):
        length = len(encodings[index])
        if batch and (length * (len(batch) + 1) > _BATCH_TOKENS or length > len(encodings[batch[0]]) * 1.15 + 2):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
