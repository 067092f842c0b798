"""Checks for dangling references in manifests. An API server accepts these, but the deployment then does not work."""

from collections.abc import Iterator, Sequence
from typing import Any

Manifest = dict[str, Any]


def of_kind(manifests: Sequence[Manifest], *kinds: str) -> dict[str, Manifest]:
    return {manifest["metadata"]["name"]: manifest for manifest in manifests if manifest["kind"] in kinds}


def _selectors(manifests: Sequence[Manifest]) -> Iterator[tuple[str, dict[str, str]]]:
    for name, service in of_kind(manifests, "Service").items():
        yield f"Service {name}", service["spec"]["selector"]
    for kind, field in (("PodDisruptionBudget", "selector"), ("NetworkPolicy", "podSelector")):
        for name, manifest in of_kind(manifests, kind).items():
            yield f"{kind} {name}", manifest["spec"][field].get("matchLabels", {})


def _referenced_objects(manifests: Sequence[Manifest], pods: Sequence[Manifest]) -> Iterator[tuple[str, str]]:
    for scaled in of_kind(manifests, "ScaledObject").values():
        yield "Deployment", scaled["spec"]["scaleTargetRef"]["name"]
    for ingress in of_kind(manifests, "Ingress").values():
        for path in (path for rule in ingress["spec"]["rules"] for path in rule["http"]["paths"]):
            yield "Service", path["backend"]["service"]["name"]
    for volume in (volume for pod in pods for volume in pod["spec"].get("volumes", ())):
        if claim := volume.get("persistentVolumeClaim"):
            yield "PersistentVolumeClaim", claim["claimName"]


def dangling(manifests: Sequence[Manifest]) -> list[str]:
    pods = [owner["spec"]["template"] for owner in of_kind(manifests, "Deployment", "StatefulSet", "Job").values()]
    unmatched = [
        f"{owner} selects no pod"
        for owner, wanted in _selectors(manifests)
        if not any(wanted.items() <= pod["metadata"]["labels"].items() for pod in pods)
    ]
    missing = [
        f"no {kind} is named {name}"
        for kind, name in _referenced_objects(manifests, pods)
        if name not in of_kind(manifests, kind)
    ]
    return unmatched + missing
