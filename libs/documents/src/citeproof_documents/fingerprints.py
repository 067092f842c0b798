"""Fingerprints that tell how much of their wording two texts share (MinHash over words and pairs of words)."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import chain, pairwise
from zlib import crc32

import numpy as np

_SIZE = 64
_BAND = 4
_SAMPLE_CHARACTERS = 1_000_000
_FEATURES_AT_ONCE = 2_000
_PRIME = 2**31 - 1
# Stored fingerprints depend on these, so they never change.
_FACTORS = np.array([pow(48_271, number + 7, _PRIME) for number in range(_SIZE)], np.int64)


def fingerprint_of(text: str) -> list[int]:
    words = re.findall(r"[\u3000-\u9fff]|\w+", text[:_SAMPLE_CHARACTERS].casefold())
    features = {*chain(words, map(" ".join, pairwise(words)))} or {""}
    hashes = np.fromiter((crc32(feature.encode()) for feature in features), np.int64, len(features))
    pieces = (hashes[start : start + _FEATURES_AT_ONCE] for start in range(0, len(hashes), _FEATURES_AT_ONCE))
    smallest = reduce(np.minimum, ((np.outer(_FACTORS, piece) % _PRIME).min(axis=1) for piece in pieces))
    return list(smallest.tolist())


def resemblance(one: Sequence[int], other: Sequence[int]) -> float:
    """Estimate the share of the two texts' words and pairs that both have."""
    return sum(a == b for a, b in zip(one, other, strict=True)) / _SIZE


def lookup_keys(fingerprint: Sequence[int], name: str) -> list[int]:
    """Return keys of which a file of the same name, or with much the same wording, almost surely shares one."""
    bands = (str((at, *fingerprint[at : at + _BAND])) for at in range(0, _SIZE, _BAND))
    return [crc32(key.encode(errors="replace")) % _PRIME for key in (base_name(name), *bands)]


def base_name(name: str) -> str:
    """Return a file's name without its folders, its suffix, and what marks a copy or a version."""
    stem = re.sub(r"\.\w{1,5}$", "", re.split(r"[/\\]", name.rstrip("/"))[-1].casefold())
    return re.sub(r"(?:[ _.-]+(?:v\d+|rev\d*|final|new|old|copy|corrected|updated|revised)| ?\(\d+\))+$", "", stem)
