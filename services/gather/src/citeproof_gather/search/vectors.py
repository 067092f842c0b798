"""Chooses the model that embeds a collection, and fuses the ranking by vector with the ranking by keyword."""

from collections import defaultdict

import numpy as np

from citeproof_gather.search.keywords import Ranking, SectionId
from citeproof_models.local.catalog import Role, model_for

# How many results of each ranking are fused, and the weight of the vector scores.
FUSION_DEPTH = 100
_VECTOR_WEIGHT = 0.4
_MIN_ENGLISH_SHARE = 0.8

EMBEDDERS = (Role.EMBEDDER, Role.MULTILINGUAL_EMBEDDER)
VECTOR_DTYPE = np.dtype("<f2")


def embedder_for(sections: int, english_sections: int) -> Role:
    return Role.EMBEDDER if english_sections >= _MIN_ENGLISH_SHARE * sections else Role.MULTILINGUAL_EMBEDDER


def embedder_name(embedder: Role) -> str:
    """Return the model's name and revision. Vectors are compared only with others from the same one."""
    model = model_for(embedder)
    return f"{model.name}@{model.revision[:12]}"


def fuse(by_keyword: Ranking, by_vector: Ranking) -> Ranking:
    """Merge two rankings by a weighted sum of min-max scaled scores. Ranks alone would lose the size of a lead."""
    scores: defaultdict[SectionId, float] = defaultdict(float)
    for ranking, share in ((by_keyword, 1 - _VECTOR_WEIGHT), (by_vector, _VECTOR_WEIGHT)):
        values = [score for _, score in ranking] + [0.0] * (len(ranking) < FUSION_DEPTH)
        least, spread = min(values), max(values) - min(values)
        for place, score in ranking:
            scores[place] += share * (score - least) / (spread or 1)
    return sorted(scores.items(), key=lambda ranked: -ranked[1])
