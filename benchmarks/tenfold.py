"""Search at 10,000 hours, simulated: the 1,000-hour archive's index and sign bits, ten times over.

Those two grow with the archive. The meetings that a search then opens are the original thousand.
"""

import json
import os
import resource
import tempfile
import uuid
from pathlib import Path

import numpy as np

from benchmarks.corpora import BUILD, print_table
from benchmarks.large_archive import large_archive
from benchmarks.search_cases import icsi_questions
from benchmarks.stopwatch import each_timed
from meetscope.choices import Mode
from meetscope.indexing.keyword_index import KeywordIndex
from meetscope.indexing.request import Request
from meetscope.indexing.signs import SignIndex
from tests.helpers import inside

COPIES = 10


def repeated_index(source: Path, target: Path) -> KeywordIndex:
    meta = json.loads((source / "meta.json").read_text())
    originals, meta["segments"] = meta["segments"], []
    for segment in originals * COPIES:
        old, new = uuid.UUID(segment["segment_id"]), uuid.uuid4()
        meta["segments"].append(segment | {"segment_id": str(new)})
        for file in source.glob(f"{old.hex}*"):
            os.link(file, target / file.name.replace(old.hex, new.hex))
    (target / "meta.json").write_text(json.dumps(meta))
    return KeywordIndex(target)


if __name__ == "__main__":
    archive = large_archive(1000)
    search, caches = inside(archive).search, inside(archive).search.caches
    signs = caches.vectors.signs()
    search.ranker._signs = SignIndex(
        {n + 10**5 * k: bits for k in range(COPIES) for n, bits in signs.items()}
    )
    search.ranker._signs._numbers %= 10**5
    texts = [question.text for question in icsi_questions() if question.kind == "query"][::2]
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        search._index = search.ranker._index = repeated_index(caches.index.folder, Path(folder))
        times = {
            mode: each_timed(lambda text, mode=mode: search.run(Request(text, mode=mode)), texts)
            for mode in Mode
        }
    print_table(
        ["Mode", "p95 ms"], [[mode, f"{np.percentile(own, 95):.0f}"] for mode, own in times.items()]
    )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
