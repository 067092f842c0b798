"""Download one model and convert it into the cache. `store.prepare` runs this module as a subprocess."""

import io
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import HfApi, hf_hub_download
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

from citeproof_models.local import checksums
from citeproof_models.local.catalog import Model, Role, model_for, pinned_with
from citeproof_models.local.encoders import convert
from citeproof_models.local.graph import write_overflow_probe
from citeproof_models.local.store import GRAPH, OVERFLOW_PROBE, folder_of

_CONFIG_FILES = ("config.json", "tokenizer.json")
_WEIGHTS = "model.safetensors"
_SHIPPED_GRAPHS = ("onnx/model.onnx", "model.onnx")


def _print_progress(what: str, done: float = 0, total: float = 0) -> None:
    print("progress", what, int(done), int(total), sep="\t", flush=True)


def _download(model: Model, name: str, *, again: bool = False) -> Path:
    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if name not in _CONFIG_FILES:
                _print_progress(f"Downloading {model.short_name}", self.n, self.total or 0)

    return Path(hf_hub_download(model.name, name, revision=model.revision, tqdm_class=Bar, force_download=again))


def _fetch(model: Model, name: str) -> Path:
    return Path(model.name, name) if Path(model.name).is_dir() else _download(model, name)


def _checked_weights(model: Model) -> tuple[Path, str]:
    """Return the weights and their checksum. A pinned model's are downloaded once more if they do not match its pin."""
    weights = _fetch(model, _WEIGHTS)
    sha256 = checksums.sha256_of(weights)
    if model.sha256 not in ("", sha256):
        weights = _download(model, _WEIGHTS, again=True)
        if (sha256 := checksums.sha256_of(weights)) != model.sha256:
            raise ValueError(f"{_WEIGHTS} does not match its pinned checksum")
    return weights, sha256


def _shipped_graph(model: Model) -> str | None:
    """Return the ONNX graph that comes with the model. Pinned weights are always converted, as their heads expect."""
    own_weights = Path(model.name, _WEIGHTS)
    if model.sha256 or (own_weights.exists() and pinned_with(checksums.sha256_of(own_weights))):
        return None
    if Path(model.name).is_dir():
        return next((name for name in _SHIPPED_GRAPHS if Path(model.name, name).exists()), None)
    files = {file.rfilename for file in HfApi().model_info(model.name, revision=model.revision).siblings or ()}
    return next((name for name in _SHIPPED_GRAPHS if name in files), None)


def build(role: Role) -> None:
    model = model_for(role)
    folder = folder_of(model)
    folder.parent.mkdir(parents=True, exist_ok=True)
    _print_progress(f"Downloading {model.short_name}")
    with FileLock(f"{folder}.lock"):
        if checksums.is_intact(folder):
            return
        draft = Path(f"{folder}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for name in _CONFIG_FILES:
            shutil.copyfile(_fetch(model, name), draft / name)
        if shipped := _shipped_graph(model):
            shutil.copyfile(_fetch(model, shipped), draft / GRAPH)
            sha256 = checksums.sha256_of(draft / GRAPH)
        else:
            weights, sha256 = _checked_weights(model)
            _print_progress(f"Preparing {model.short_name}")
            convert(json.loads((draft / "config.json").read_bytes()), weights, draft / GRAPH)
        write_overflow_probe(draft / OVERFLOW_PROBE)
        checksums.record(draft, sha256)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


if __name__ == "__main__":
    try:
        build(Role(sys.argv[1]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {' '.join(str(error).split())}")
