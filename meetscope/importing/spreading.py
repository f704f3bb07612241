"""An import on a cluster: finding its workers, and having them encode what has come in."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from meetscope.errors import MeetscopeError
from meetscope.indexing import backlog
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.language.encoder import Encoder, Vectors, load_encoder
from meetscope.results import OnProgress, Progress
from meetscope.workers import Workers

_ENCODING = "Indexing by meaning"


def workers_at(address: str | None, on_progress: OnProgress) -> AbstractContextManager[Workers]:
    if not address:
        return nullcontext(Workers())
    from meetscope.cluster import connected

    return connected(address, on_progress)


def encode(indexed: IndexedStore, workers: Workers, on_progress: OnProgress) -> None:
    """Whatever the workers cannot encode is left for this machine, with the other analyses."""
    with indexed.folder.lock("analysis"):
        indexed.update()
        entries = indexed.repairing(lambda: backlog.unencoded(indexed))
        encode_one = partial(indexed.search.caches.vectors.encode, encoder=_FarEncoder(workers))
        try:
            with ThreadPoolExecutor(workers.room) as threads:
                for done, _ in enumerate(threads.map(encode_one, entries), 1):
                    on_progress(Progress(_ENCODING, done, len(entries)))
        except MeetscopeError as error:
            on_progress(Progress(_ENCODING, 0, 0, f"Encoding goes on without the cluster: {error}"))


class _FarEncoder(Encoder):
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._workers.run(partial(_encode, list(texts)))


def _encode(texts: list[str]) -> Vectors:
    return load_encoder().encode(texts)
