"""What English terms mean, worked out beforehand by `benchmarks.search_thesaurus`."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meetscope.assets import WEIGHTS
from meetscope.indexing.concordance import code_of
from meetscope.language.encoder import Vectors

THESAURUS_FILE = WEIGHTS / "thesaurus.safetensors"
_UNLIKE = 35
"""Percent."""
_OF_AN_UNLISTED_TERM = 0.42
"""Names and jargon mostly carry much of a query."""


def related(term: str) -> dict[int, float]:
    """The codes of terms of like meaning, each with how far it is from being unlike this one."""
    if (row := _row_of(term)) is None:
        return {}
    tables = _tables()
    codes, percents = tables["codes"][tables["nearest"][row]], tables["percent"][row]
    found = zip(codes.tolist(), percents.tolist(), strict=True)
    return {code: (percent - _UNLIKE) / 100 for code, percent in found if percent > _UNLIKE}


def cosine(term: str, vector: Vectors) -> float:
    """Roughly, from a bit a dimension. Encoding the term would take a fifth of a search's time."""
    if (row := _row_of(term)) is None:
        return _OF_AN_UNLISTED_TERM
    tables = _tables()
    return float(np.where(np.unpackbits(tables["signs"][row]), *tables["levels"]) @ vector)


def _row_of(term: str) -> int | None:
    codes, code = _tables()["codes"], np.uint32(code_of(term))
    row = min(int(codes.searchsorted(code)), len(codes) - 1)
    return row if codes[row] == code else None


@cache
def _tables() -> dict[str, NDArray[Any]]:
    from safetensors.numpy import load_file

    return load_file(THESAURUS_FILE)
