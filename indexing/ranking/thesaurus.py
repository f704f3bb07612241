"""English terms of like meaning. They sway the ranking, and are never marked or counted."""

from functools import cache
from typing import Any

from numpy.typing import NDArray

from meetscope.assets import WEIGHTS
from meetscope.indexing.concordance import code_of

THESAURUS_FILE = WEIGHTS / "thesaurus.safetensors"
"""`benchmarks.search_thesaurus` makes it."""
_UNLIKE = 35
"""Percent."""


def related(term: str) -> dict[int, float]:
    """The codes of other terms, each with how far it is from being unlike this one."""
    tables, code = _tables(), code_of(term)
    codes = tables["codes"]
    row = min(codes.searchsorted(codes.dtype.type(code)), len(codes) - 1)
    if codes[row] != code:
        return {}
    found = zip(
        codes[tables["nearest"][row]].tolist(), tables["percent"][row].tolist(), strict=True
    )
    return {other: (percent - _UNLIKE) / 100 for other, percent in found if percent > _UNLIKE}


@cache
def _tables() -> dict[str, NDArray[Any]]:
    from safetensors.numpy import load_file

    return load_file(THESAURUS_FILE)
