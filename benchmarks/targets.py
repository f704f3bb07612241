"""What each sentence and word should score, from 0 to 1. NaN is where the labels do not say."""

import numpy as np

from benchmarks.ami_labels import Span
from benchmarks.labelled import CALLS, Example, Note, share_of, terms
from meetscope.learning.linear import Columns
from meetscope.meeting.activity import count_touching
from meetscope.meeting.record import Flags, Floats, Spans


def targets(example: Example) -> Columns:
    found: Columns = {}
    if example.chapters:
        found["opens topic"] = np.maximum(opens(example), 0.3 * after_boundary(example, -2, 12))
    if example.corpus == CALLS:
        found |= {name: within(example, spans) * 1.0 for name, spans in example.spans.items()}
        found |= _outcomes(example) | _highlights(example) | {"in title": _in_title(example)}
    else:
        found |= _liveliness(example) | (_summarised(example) if example.spans else {})
    return found


def within(example: Example, spans: list[Span]) -> Flags:
    said = example.sentences.spans
    middle = (said.start + said.end) / 2
    return count_touching(Spans.of([(*span, 0) for span in spans]), middle, middle) > 0


def after_boundary(example: Example, begin: float, end: float) -> Flags:
    """The sentences that start this long after a true boundary."""
    lags = example.sentences.spans.start[:, None] - np.array(example.boundaries)
    return ((begin <= lags) & (lags <= end)).any(axis=1)


def opens(example: Example) -> Flags:
    """The first sentence with a few words at each boundary."""
    start = example.sentences.spans.start
    worded = np.flatnonzero(example.sentences.lengths >= 3)
    places = np.searchsorted(start[worded], np.array(example.boundaries) - 2)
    return np.isin(np.arange(len(start)), worded[np.minimum(places, len(worded) - 1)])


def states(example: Example, note: Note) -> Floats:
    """How far each sentence states this outcome, by its nearness and the words that they share."""
    sentences = example.sentences
    start, end = sentences.spans.start, sentences.spans.end
    # The label's time is a cue's start, rounded down.
    distance = np.maximum(np.maximum(start - note.time - 4, note.time + 1 - end), 0)
    shared = np.array([share_of(terms(note.text), terms(text)) for text in sentences.texts])
    fit = (shared + 0.15 * (distance == 0) * (sentences.lengths >= 4)) * np.exp(-distance / 20)
    relative = fit / max(fit.max(), 0.1) * (distance < 45)
    return np.where(relative > 0.35, relative, 0)


def _outcomes(example: Example) -> Columns:
    meeting, speakers = example.meeting, example.sentences.spans.speaker
    outcome, decision, own = np.zeros(len(speakers)), *np.full((2, len(speakers)), np.nan)
    for note in example.notes:
        stated = states(example, note)
        is_best = stated > outcome
        outcome[is_best], decision[is_best] = stated[is_best], note.kind == "decision"
        if note.kind == "action":
            owner = terms(note.owner or "")
            own[is_best] = [bool(owner & terms(meeting.name(s) or "")) for s in speakers[is_best]]
    return {"outcome": outcome, "decision": decision, "own task": own}


def _highlights(example: Example) -> Columns:
    """Highlights have no times, so each is placed where its rarer terms are said."""
    sentences = example.sentences
    said, start = [terms(text) for text in sentences.texts], sentences.spans.start
    highlight, noted = np.zeros(len(said)), [set() for _ in said]

    def note_words(text: str, time: float) -> None:
        for n in np.flatnonzero(np.abs(start - time) < 60):
            noted[n] |= terms(text)

    for text in example.highlights:
        has = np.array([[term in own for own in said] for term in terms(text)])
        rarity = np.log(len(said) / (has.sum(axis=1) + 1)) * has.any(axis=1)
        fit = rarity @ has / (rarity.sum() + 1e-9)
        highlight = np.maximum(highlight, np.clip((fit - 0.2) / 0.3, 0, 1))
        note_words(text, start[fit.argmax()])
    for note in example.notes:
        note_words(note.text, note.time)
    return {"highlight": highlight, "in notes": _words_among(example, noted)}


def _in_title(example: Example) -> Floats:
    chapter = np.searchsorted(example.boundaries, example.sentences.spans.start + 2)
    return _words_among(example, [terms(example.chapters[n][1]) for n in chapter])


def _words_among(example: Example, wanted: list[frozenset[str]]) -> Floats:
    texts = zip(example.sentences.texts, wanted, strict=True)
    return np.array([share_of(terms(word), own) for text, own in texts for word in text.split()])


def _summarised(example: Example) -> Columns:
    start, end = example.sentences.spans.start[:, None], example.sentences.spans.end[:, None]

    def holds(kind: str) -> Flags:
        first, last = np.array(example.spans[kind]).reshape(-1, 2).T
        # Others' talk overlaps an act too, but does not begin or end on the same word.
        shares_an_edge = (np.abs(start - first) < 0.02) | (np.abs(end - last) < 0.02)
        return (shares_an_edge | (start <= first) & (last <= end) & (last - first > 1.5)).any(
            axis=1
        )

    decides, acts = holds("decisions"), holds("actions")
    # AMI links a decision to the whole discussion of it, and its summaries take a fifth of the talk.
    return {
        "outcome": np.maximum(0.5 * decides, acts),
        "decision": np.where(decides | acts, ~acts, np.nan),
        "highlight": 0.4 * holds("summary"),
    }


def _liveliness(example: Example) -> Columns:
    said, labels = example.sentences.spans, example.hot_spots
    laughs = (labels or example).meeting.laughs
    found = {"draws a laugh": np.minimum(count_touching(laughs, said.end - 1, said.end + 2), 3) / 3}
    if labels:
        middle = (said.start + said.end) / 2
        involved, in_hot_spot, near = (
            count_touching(spans, middle - margin, middle + margin) > 0
            for spans, margin in (
                (labels.involved, 0),
                (labels.in_hot_spot, 0),
                (labels.involved, 12),
            )
        )
        found["involved"] = 0.5 * involved + 0.2 * in_hot_spot + 0.3 * near
    return found
