"""A real llama.cpp server on loopback, with a very small chat model converted from its publisher's weights."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import httpx
import numpy as np
import safetensors
from huggingface_hub import snapshot_download

from citeproof_cli.stack import programs
from citeproof_cli.stack.servers import free_port
from tests.support.waiting import until

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def llama_server(weights, log, context_tokens):
    """Run a server that takes one request at a time, and yield the variables that point citeproof at it."""
    program = shutil.which("llama-server") or programs.find_or_download("llama-server", print, conda="llama.cpp * cpu*")
    url = f"http://127.0.0.1:{(port := free_port())}"
    options = {"model": weights, "host": "127.0.0.1", "port": port, "ctx-size": context_tokens, "parallel": 1}
    arguments = [str(part) for name, value in options.items() for part in (f"--{name}", value)]

    def ready():
        assert server.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/health", trust_env=False).is_success

    with log.open("w") as file, subprocess.Popen([program, *arguments, "--threads", "1"], stderr=file) as server:
        try:
            until(ready)
            yield {
                "CITEPROOF_MODEL": "openai-compatible",
                "CITEPROOF_MODEL_NAME": MODEL,
                "OPENAI_BASE_URL": f"{url}/v1",
            }
        finally:
            server.kill()


def write_gguf(path):
    """Write the model in llama.cpp's format, with 8-bit weights."""
    folder = Path(snapshot_download(MODEL, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, folder)
    _add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _add_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    ids, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def _add_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size, eight_bit = config["hidden_size"] // config["num_attention_heads"], gguf.GGMLQuantizationType.Q8_0
    for source, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        # A bfloat16 is the upper half of a float32.
        values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        values, name = values.reshape(tensor["shape"]), names.get_name(source, try_suffixes=[".weight"])
        if "attn_q" in name or "attn_k" in name:
            # llama.cpp rotates neighbouring rows of a head, where the source pairs its two halves.
            values = values.reshape(-1, 2, head_size // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, eight_bit), raw_dtype=eight_bit)
