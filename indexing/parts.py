"""The keyword index on disk: parts of some hours each, every one of them written whole.

tantivy keeps a deleted document's words, and merges segments until rewriting one takes minutes. So
no writer ever opens the index itself. A part is written as an index of its own, and its segments are
moved in and listed in `meta.json`. To change or remove a meeting, its part is written again.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import tantivy

from meetscope.storage.catalogue import Entry

_PART_SECONDS = 32 * 3600
"""Larger parts are quicker to search, and slower to write again."""
_LEAST_SECONDS = 600
"""That a meeting counts for, however short."""
_MOST_SMALL_PARTS = 6
Documents = Callable[[Entry], Iterable[tantivy.Document]]


class _Part(msgspec.Struct):
    revisions: dict[int, int]
    segments: list[dict[str, Any]]


class Parts:
    def __init__(self, folder: Path, schema: tantivy.Schema) -> None:
        self._folder, self._schema = folder, schema
        self.listing = folder / "meta.json"

    def revisions(self) -> dict[int, int]:
        return {number: rev for part in self._parts() for number, rev in part.revisions.items()}

    def rewrite(self, entries: Mapping[int, Entry], documents: Documents) -> None:
        """Make the index hold these meetings as they are now, and nothing else."""
        wanted = {number: entry.revision for number, entry in entries.items()}.items()
        kept, batches, indexed = [], [], set()
        for part in self._parts():
            current = [entries[number] for number, _ in part.revisions.items() & wanted]
            indexed |= {entry.number for entry in current}
            if len(current) == len(part.revisions):
                kept.append(part)
            elif current:
                batches.append(current)
        # Changed meetings stay apart from the rest, since they may well be changed again.
        batches += _batched(entry for number, entry in entries.items() if number not in indexed)

        small = [
            p for p in kept if _seconds(map(entries.__getitem__, p.revisions)) < _PART_SECONDS / 2
        ]
        if len(small) > _MOST_SMALL_PARTS:
            kept = [part for part in kept if part not in small]
            batches += _batched(entries[number] for part in small for number in part.revisions)
        self._publish([*kept, *(self._write(batch, documents) for batch in batches)])

    def _parts(self) -> list[_Part]:
        payload = json.loads(self.listing.read_bytes()).get("payload") or "[]"
        return msgspec.json.decode(payload, type=list[_Part])

    def _write(self, entries: list[Entry], documents: Documents) -> _Part:
        draft = self._folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            writer = tantivy.Index(self._schema, str(draft)).writer(64_000_000, num_threads=1)
            for entry in sorted(entries, key=lambda entry: entry.number):
                for document in documents(entry):
                    writer.add_document(document)
            writer.commit()
            writer.wait_merging_threads()
            segments = json.loads((draft / "meta.json").read_bytes())["segments"]
            for file in (
                file for segment in segments for file in draft.glob(f"{_stem(segment)}.*")
            ):
                file.rename(self._folder / file.name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return _Part({entry.number: entry.revision for entry in entries}, segments)

    def _publish(self, parts: list[_Part]) -> None:
        segments = [segment for part in parts for segment in part.segments]
        listing = json.loads(self.listing.read_bytes())
        listing |= {"segments": segments, "payload": msgspec.json.encode(parts).decode()}
        (draft := self.listing.with_suffix(".new")).write_text(json.dumps(listing))
        draft.replace(self.listing)
        shutil.rmtree(self._folder / "draft", ignore_errors=True)
        in_use = set(map(_stem, segments))
        for file in self._folder.glob("[0-9a-f]" * 32 + ".*"):
            if file.stem not in in_use:
                # Windows keeps a file that a search still has open, until the next time.
                with suppress(PermissionError):
                    file.unlink()


def _stem(segment: dict[str, Any]) -> str:
    return str(segment["segment_id"]).replace("-", "")


def _seconds(entries: Iterable[Entry]) -> float:
    return sum(max(entry.duration, _LEAST_SECONDS) for entry in entries)


def _batched(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    for entry in entries:
        batch.append(entry)
        if _seconds(batch) >= _PART_SECONDS:
            yield batch
            batch = []
    if batch:
        yield batch
