"""The slow work that follows an import or an edit: encoding, analyses and converting recordings."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

from meetscope.errors import BadFileError, MeetscopeError
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.language.encoder import Encoder, installed_encoder, load_encoder
from meetscope.language.models import ModelUnavailableError
from meetscope.results import OnProgress, Progress
from meetscope.storage.catalogue import Entry

_ANALYSING = "Indexing by meaning, finding chapters and hot spots"
log = logging.getLogger(__name__)


def unencoded(indexed: IndexedStore) -> list[Entry]:
    return indexed.search.caches.vectors.lacking(indexed.catalogue)


def unfinished(indexed: IndexedStore) -> list[Entry]:
    """The meetings that still wait for an analysis or a playable recording."""
    waiting = {entry.id for entry in indexed.analyses.lacking(indexed.catalogue)}
    return [
        e for e in indexed.catalogue if e.id in waiting or indexed.playback.awaits_conversion(e)
    ]


def work_off(indexed: IndexedStore, on_progress: OnProgress) -> None:
    """Interrupted, this loses one meeting's work at most."""
    with indexed.folder.lock("analysis"):
        indexed.update()
        to_encode = unencoded(indexed)
        encoder = _encoder(on_progress) if to_encode else None
        due = {entry.id for entry in indexed.analyses.lacking(indexed.catalogue)}
        due |= {entry.id for entry in to_encode if encoder}
        # The latest meetings are the likeliest to be looked for.
        latest_first = [entry for entry in indexed.catalogue.entries[::-1] if entry.id in due]
        following = {entry.id: after for entry, after in pairwise(latest_first)}

        def encode(entry: Entry) -> None:
            vectors = indexed.search.caches.vectors
            if encoder and vectors.lacking([entry]):
                vectors.encode(entry, encoder)

        def analyse(entry: Entry) -> None:
            encode(entry)
            # Analyses leave cores idle, so the next meeting is encoded meanwhile. Whatever goes
            # wrong with that goes wrong again in its own turn, and is dealt with there.
            with ThreadPoolExecutor(1) as meanwhile:
                if after := following.get(entry.id):
                    meanwhile.submit(lambda: encode(indexed.store.entry(after.number)))
                indexed.search.caches.analyses.hot_spots(entry, listen=True)
                indexed.search.caches.analyses.subjects(entry)  # and the recap

        _each(indexed, _ANALYSING, latest_first, analyse, on_progress)
        unplayable = list(filter(indexed.playback.awaits_conversion, indexed.catalogue))
        _each(indexed, "Converting recordings", unplayable, indexed.playback.convert, on_progress)


def _encoder(on_progress: OnProgress) -> Encoder | None:
    if not installed_encoder():
        on_progress(Progress("Downloading the encoder (23 MB)", 0, 1))
    try:
        return load_encoder()
    except ModelUnavailableError as error:
        problem = f"{error}. Until it can be, search is by keyword alone."
        on_progress(Progress(_ANALYSING, 0, 0, problem))
        return None


def _each(
    indexed: IndexedStore,
    task: str,
    entries: list[Entry],
    work: Callable[[Entry], None],
    on_progress: OnProgress,
) -> None:
    for done, entry in enumerate(entries, 1):
        problem, began = "", time.perf_counter()
        try:
            indexed.repairing(partial(work, indexed.store.entry(entry.number)))
        except BadFileError as error:
            problem = f"The recording of “{entry.title}”: {error}."
        except MeetscopeError:
            if indexed.store.has(entry.number):
                raise
        log.info("%s: meeting %s, in %.1f s", task, entry.id, time.perf_counter() - began)
        on_progress(Progress(task, done, len(entries), problem))
