"""The dependencies passed to the synthesize stage."""

from dataclasses import dataclass

from citeproof_models.gateway import Gateway
from citeproof_models.judge import Judge
from citeproof_runtime.resources import Resources


@dataclass(frozen=True)
class Dependencies:
    resources: Resources
    judge: Judge
    gateway: Gateway
