"""The recap on real calls, cross-validated by series. `--save` writes the shipped weights.

The figures are those that the corpus's README defines.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import msgspec
import numpy as np

from benchmarks import chapters
from benchmarks.corpora import encode, print_table
from benchmarks.labelled import CALLS, Example, Note, share_of, terms
from benchmarks.targets import states, targets
from benchmarks.unseen import CREDIT, one_to_one, ratio, reading_of, without_each_fold
from meetscope.learning.linear import Linear, Rows, Variants
from meetscope.meeting.excerpts import excerpt_texts
from meetscope.structure.chapters import ChapterModel, find_chapters
from meetscope.structure.context import clauses_around
from meetscope.structure.outcome_cues import outcome_features
from meetscope.structure.outcomes import OutcomeModel
from meetscope.structure.owners import Settlement
from meetscope.structure.phrase_table import PhraseTable
from meetscope.structure.quotes import Quotable
from meetscope.structure.recap import WEIGHTS_FILE, Recap, RecapModel, recap

SURE, POSSIBLE = 0.16, 0.09
IDLE_TITLES = ("Opening", "Closing")
Figures = dict[str, tuple[float, float]]
"""One call's share of each figure's numerator and denominator."""


def true_chapters(call: Example) -> list[range]:
    cuts = np.searchsorted(call.sentences.spans.start, np.array(call.boundaries) - 2).tolist()
    return [range(*edges) for edges in pairwise([0, *cuts, len(call.sentences)])]


@cache
def quotable_of(call: Example) -> Quotable:
    return Quotable(reading_of(call))


@cache
def title_rows(call: Example) -> Rows:
    """A phrase is right if the title holds it, and a little right if it holds most of it."""
    titles = [title for _, title in call.chapters]
    chapters = zip(titles, true_chapters(call), strict=True)
    members = [range(0) if title in IDLE_TITLES else own for title, own in chapters]
    table = PhraseTable.of(reading_of(call), members)
    phrases = zip(table.spellings, table.chapter, strict=True)
    truth = np.array([share_of(terms(phrase), terms(titles[n])) ** 3 for phrase, n in phrases])
    return Rows(table.features, truth)


def outcome_rows(call: Example, model: ChapterModel) -> Rows:
    """In the chapters that are found, since the true ones end more neatly than any that it will see."""
    found = find_chapters(reading_of(call), chapters.tables_of(call), model)
    return Rows(outcome_features(quotable_of(call), found), targets(call)["outcome"])


@cache
def settlements(call: Example) -> list[tuple[Note, Settlement]]:
    quotable, found = quotable_of(call), []
    for note in call.notes:
        for n in np.flatnonzero(states(call, note) >= 0.6).tolist():
            if n in quotable.reading.business:
                quoted = quotable.sentences_of(clauses_around(quotable, n, set(), is_plain=False))
                found.append((note, Settlement(quotable.reading, n, quoted)))
    return found


def owner_rows(owner: str, settlement: Settlement) -> Rows:
    """An owner who is none of the speakers is the room, whatever the minutes call it."""
    truth = np.array([bool(terms(owner) & terms(name or "")) for name in settlement.candidates])
    truth[-1] |= not terms(owner) & terms(" ".join(settlement.reading.meeting.speakers))
    return Rows(settlement.roles, truth)


def train(examples: Sequence[Example], choices: Sequence[list[str]]) -> RecapModel:
    calls = [example for example in examples if example.corpus == CALLS]
    chapter_model = chapters.train(examples, choices)
    outcomes = [outcome_rows(call, chapter_model) for call in calls]
    settled = [pair for call in calls for pair in settlements(call)]
    kinds = [Rows({"form": own.form}, np.array([n.kind == "decision"])) for n, own in settled]
    owners = [owner_rows(note.owner, own) for note, own in settled if note.owner]
    titles, title_choices = list(map(title_rows, calls)), [["counts", "wording"], ["counts"]]
    return RecapModel(
        CREDIT,
        chapter_model,
        Variants.fit(titles, title_choices, inverse_penalty=0.1),
        OutcomeModel(
            scorer=Linear.fit(outcomes, list(outcomes[0].features), inverse_penalty=0.03),
            is_decision=Linear.fit(kinds, ["form"], inverse_penalty=0.03),
            owner=Linear.fit(owners, ["roles"], inverse_penalty=0.03),
            sure=SURE,
            possible=POSSIBLE,
        ),
    )


def chapter_figures(call: Example, found: Recap) -> Figures:
    cuts = [chapter.start for chapter in found.chapters[1:]]
    near = one_to_one((abs(a - b), a, b) for a in call.boundaries for b in cuts if abs(a - b) <= 60)

    def title_scores() -> Iterator[float]:
        ends = [*call.boundaries, call.meeting.duration]
        for (start, title), end in zip(call.chapters, ends, strict=True):
            if title not in IDLE_TITLES:
                ours = max(
                    found.chapters, key=lambda c: min(c.end, end) - max(c.start, start)
                ).title
                yield 2 * len(terms(title) & terms(ours)) / (len(terms(title)) + len(terms(ours)))

    titles = list(title_scores())
    return {
        "Boundary F1": (2 * len(near), len(cuts) + len(call.boundaries)),
        "Title F1": (sum(titles), len(titles)),
    }


def quotation_figures(call: Example, found: Recap, *, with_subjects: bool) -> Figures:
    def shown(time: float, text: str) -> str:
        return f"{found.chapter_at(time).title}: {text}" if with_subjects else text

    sure = [outcome for outcome in found.outcomes if outcome.is_sure]
    texts = [shown(o.time, " ".join(quote.text for quote in o.quotes)) for o in sure]
    pairs = one_to_one(
        (distance, k, n)
        for k, note in enumerate(call.notes)
        for n, outcome in enumerate(sure)
        if (distance := abs(note.time - outcome.quotes[0].start)) <= 90
        and share_of(terms(note.text), terms(texts[n], 60)) >= 0.25
    )
    matches = [(call.notes[k], sure[n]) for k, n in pairs.items()]
    owned = [bool(terms(k.owner) & terms(ours.owner or "", 4)) for k, ours in matches if k.owner]
    summary = terms(" ".join(shown(quote.start, quote.text) for quote in found.summary), 200)
    covered = [share_of(terms(highlight), summary) >= 0.4 for highlight in call.highlights]
    return {
        "Decisions and actions, F1": (2 * len(pairs), len(sure) + len(call.notes)),
        "Their precision": (len(pairs), len(sure)),
        "Kind right": (sum(note.kind == ours.kind for note, ours in matches), len(pairs)),
        "Owner right": (sum(owned), len(owned)),
        "Summary coverage": (np.mean(covered), 1) if covered else (0, 0),
    }


def main() -> None:
    examples = chapters.with_chapters()
    if "--save" in sys.argv:
        WEIGHTS_FILE.write_bytes(msgspec.json.encode(train(examples, chapters.CHOICES)))
        return
    models = [train(seen, chapters.CHOICES[:1]) for seen in without_each_fold(examples)]
    calls = [example for example in examples if example.corpus == CALLS]
    recaps = {
        call: recap(reading_of(call), encode(excerpt_texts(call.meeting)), models[call.fold])
        for call in calls
    }
    whole = [
        chapter_figures(call, found) | quotation_figures(call, found, with_subjects=True)
        for call, found in recaps.items()
    ]
    bare = [quotation_figures(call, found, with_subjects=False) for call, found in recaps.items()]
    print_table(
        [f"{len(calls)} calls", "As exported", "The quotations without their subjects"],
        [
            [
                name,
                *(ratio(calls, [f[name] for f in own]) for own in (whole, bare) if name in own[0]),
            ]
            for name in whole[0]
        ],
    )


if __name__ == "__main__":
    main()
