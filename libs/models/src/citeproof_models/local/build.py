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

from citeproof_models.local.catalog import PINNED, Model, Role, model_for
from citeproof_models.local.encoders import convert
from citeproof_models.local.graph import write_overflow_probe
from citeproof_models.local.store import GRAPH, OVERFLOW_PROBE, folder_of

_CONFIG_FILES = ("config.json", "tokenizer.json")
_WEIGHTS = "model.safetensors"
_SHIPPED_GRAPHS = ("onnx/model.onnx", "model.onnx")


def _print_progress(what: str, done: float = 0, total: float = 0) -> None:
    print("progress", what, int(done), int(total), sep="\t", flush=True)


def _download(model: Model, name: str) -> Path:
    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if name not in _CONFIG_FILES:
                _print_progress(f"Downloading {model.short_name}", self.n, self.total or 0)

    return Path(hf_hub_download(model.name, name, revision=model.revision, tqdm_class=Bar))


def _fetch(model: Model, name: str) -> Path:
    return Path(model.name, name) if Path(model.name).is_dir() else _download(model, name)


def _shipped_graph(model: Model) -> str | None:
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
        if folder.is_dir():
            return
        draft = Path(f"{folder}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for name in _CONFIG_FILES:
            shutil.copyfile(_fetch(model, name), draft / name)
        if model != PINNED[role] and (shipped := _shipped_graph(model)):
            shutil.copyfile(_fetch(model, shipped), draft / GRAPH)
        else:
            weights = _fetch(model, _WEIGHTS)
            _print_progress(f"Preparing {model.short_name}")
            convert(json.loads((draft / "config.json").read_bytes()), weights, draft / GRAPH)
        write_overflow_probe(draft / OVERFLOW_PROBE)
        draft.rename(folder)


if __name__ == "__main__":
    try:
        build(Role(sys.argv[1]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {' '.join(str(error).split())}")
