"""Imports a service's bootstrap module. Each is slow to import, so a command loads only those that it runs."""

from typing import TYPE_CHECKING, Protocol

from citeproof_contracts.services import SERVICES

if TYPE_CHECKING:
    from citeproof_runtime.resources import Resources
    from citeproof_runtime.service import Service

__all__ = ["SERVICES", "import_bootstrap"]


class Bootstrap(Protocol):
    def build(self, resources: "Resources") -> "Service": ...

    def main(self) -> None: ...


def import_bootstrap(service: str) -> Bootstrap:
    match service:
        case "admission":
            from citeproof_admission import bootstrap as admission

            return admission
        case "gather":
            from citeproof_gather import bootstrap as gather

            return gather
        case "verify":
            from citeproof_verify import bootstrap as verify

            return verify
        case "synthesize":
            from citeproof_synthesize import bootstrap as synthesize

            return synthesize
        case "publish":
            from citeproof_publish import bootstrap as publish

            return publish
    raise ValueError(f"there is no service named {service}")
