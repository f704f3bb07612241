"""Writes the thesaurus: each usual English term's vector, and the terms that are most like it."""

import numpy as np
import wordfreq
from safetensors.numpy import save_file

from meetscope.indexing.concordance import code_of
from meetscope.indexing.ranking.thesaurus import THESAURUS_FILE
from meetscope.language.encoder import load_encoder
from meetscope.language.tokens import STOP_WORDS, term_of

CREDIT = "Words from wordfreq (CC BY-SA 4.0), compared by all-MiniLM-L6-v2 (Apache 2.0)."
NEIGHBOURS = 24

if __name__ == "__main__":
    commonest: dict[int, str] = {}
    for word in wordfreq.iter_wordlist("en", "small"):
        if word.isascii() and word.isalpha() and len(word) > 2 and word not in STOP_WORDS:
            commonest.setdefault(code_of(term_of(word)), word)
    codes = np.array(sorted(commonest), np.uint32)
    vectors = load_encoder().encode([commonest[code] for code in codes.tolist()])
    # All single words are somewhat alike to it.
    vectors -= (mean := vectors.mean(axis=0))
    # This step keeps a vector's product with itself as it was.
    step = np.square(vectors).sum() / np.abs(vectors).sum()
    signs, levels = np.packbits(vectors > 0, axis=1), np.array([mean + step, mean - step])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = np.empty((len(codes), NEIGHBOURS), np.uint16)
    percent = np.empty_like(nearest, np.uint8)
    for rows in np.array_split(np.arange(len(codes)), 20):
        cosines = vectors[rows] @ vectors.T
        cosines[np.arange(len(rows)), rows] = 0
        nearest[rows] = best = np.argpartition(-cosines, NEIGHBOURS)[:, :NEIGHBOURS]
        percent[rows] = np.rint(100 * np.take_along_axis(cosines, best, axis=1))
    tables = {
        "codes": codes,
        "nearest": nearest,
        "percent": percent,
        "signs": signs,
        "levels": levels,
    }
    save_file(tables, THESAURUS_FILE, {"credit": CREDIT})
