"""The glossary: pairs of a term and another way in which it is said, spelled or misheard."""

from collections.abc import Iterable

from meetscope.meeting.assemble import tidy
from meetscope.storage.log import EVERYWHERE, Change
from meetscope.storage.store import Store

Pair = tuple[str, str]


def glossary(store: Store) -> list[Pair]:
    return [(term, other) for term, other in store.log.everywhere("glossary").values()]


def edit_glossary(store: Store, add: Iterable[Pair], remove: Iterable[Pair]) -> int | None:
    known = set(glossary(store))
    added = [pair for pair in _tidied(add) if pair not in known]
    removed = [pair for pair in _tidied(remove) if pair in known]
    changes = [Change(EVERYWHERE, "glossary", "\t".join(pair), pair) for pair in added]
    changes += [Change(EVERYWHERE, "glossary", "\t".join(pair), None) for pair in removed]
    parts = [
        f"{verb} “{pairs[0][0]}”" + (f" and {len(pairs) - 1} more" if pairs[1:] else "")
        for verb, pairs in (("added", added), ("removed", removed))
        if pairs
    ]
    return store.edit(f"Glossary: {', '.join(parts)}", changes)


def _tidied(pairs: Iterable[Pair]) -> list[Pair]:
    return list(dict.fromkeys((tidy(term), tidy(other)) for term, other in pairs if tidy(term)))
