"""Loading each model once per process, when it is first needed, and only if it passes its checks."""

import asyncio
import threading
from contextlib import suppress

from citeproof_models.local import checksums
from citeproof_models.local.catalog import JUDGES, Model, Role, model_for
from citeproof_models.local.nli_labels import log_probabilities
from citeproof_models.local.onnx_model import OnnxModel
from citeproof_models.local.store import ModelUnavailableError, folder_of, is_damaged, prepare

_PROBE_PREMISE = "The museum is closed to visitors on Mondays."
_PROBE_TRUE, _PROBE_FALSE = "The museum is closed on Mondays.", "The museum is open to visitors on Mondays."

_loaded: dict[Model, OnnxModel] = {}
_refused: dict[Model, str] = {}
_loading = {role: threading.Lock() for role in Role}


async def load(role: Role) -> OnnxModel:
    """Return the role's model. One that fails its checksum is rebuilt; a judge that fails its probe is refused."""
    return _current(model_for(role)) or await asyncio.to_thread(_load, role)


async def model_faults() -> list[str]:
    """Return what is wrong with the local models, for a readiness probe, and start to rebuild any that is damaged."""
    damaged = await asyncio.to_thread(lambda: [role for role in Role if is_damaged(role)])
    for role in damaged:
        if not _loading[role].locked():
            threading.Thread(target=_rebuild, args=[role], daemon=True).start()
    refused = {role: _refused[model_for(role)] for role in JUDGES if model_for(role) in _refused}
    return [
        f"the {role} model {fault}" for role, fault in (dict.fromkeys(damaged, "fails its checksum") | refused).items()
    ]


def _current(model: Model) -> OnnxModel | None:
    """Return the loaded model, unless its files were written to since: they are mapped into memory, not copied."""
    loaded = _loaded.get(model)
    return loaded if loaded and loaded.stamps == checksums.stamps_of(folder_of(model)) else None


def _load(role: Role) -> OnnxModel:
    model = model_for(role)
    with _loading[role]:
        if loaded := _current(model):
            return loaded
        prepare([role])
        loaded = OnnxModel(folder_of(model), model.window)
        if role in JUDGES and (fault := _probe_fault(loaded)):
            _refused[model] = fault
            raise ModelUnavailableError(role, fault)
        _refused.pop(model, None)
        _loaded[model] = loaded
        return loaded


def _rebuild(role: Role) -> None:
    # If this fails, the model stays damaged, and readiness goes on saying so.
    with _loading[role], suppress(ModelUnavailableError):
        prepare([role])


def _probe_fault(judge: OnnxModel) -> str | None:
    """Ask the judge two questions whose answers are known, and say what is wrong if it misses either."""
    logits = judge.outputs([judge.encode((_PROBE_PREMISE, hypothesis)) for hypothesis in (_PROBE_TRUE, _PROBE_FALSE)])
    try:
        supported = [log_probabilities(row, judge.labels).argmax() == 0 for row in logits]
    except ValueError as error:
        return str(error)
    return None if supported == [True, False] else "fails its known-answer probe"
