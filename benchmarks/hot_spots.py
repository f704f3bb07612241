"""The default hot-spot model under cross-validation by meeting, for each kind of source.

`--save` writes the shipped weights.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import CORPORA, encode, print_table, unpacked
from benchmarks.labelled import icsi
from benchmarks.unseen import tags_of
from meetscope.assets import WEIGHTS
from meetscope.hotspot.corpus import read_corpus
from meetscope.hotspot.debate import debate_features, debate_model
from meetscope.hotspot.detectors import DEFAULT_WEIGHTS
from meetscope.hotspot.inputs import Signals, Turns
from meetscope.hotspot.moments import Scores, hot_spots_of
from meetscope.hotspot.scoring import folds, unweighted_average_recall
from meetscope.hotspot.training import examples_of, train
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Sentences
from meetscope.meeting.activity import count_touching
from meetscope.meeting.record import Meeting

SOURCES = {
    "Overlap and laughter (ICSI)": Signals(
        Turns.OVERLAPPING, laughter=True, wording=True, topic=True
    ),
    "Overlap, no laughter (Teams)": Signals(
        Turns.OVERLAPPING, laughter=False, wording=True, topic=True
    ),
    "Cue times only (Zoom)": Signals(Turns.CAPTIONS, laughter=False, wording=True, topic=True),
    "Overlap, no laughter, with the voice": Signals(
        Turns.OVERLAPPING, laughter=False, wording=True, topic=True, voice=True
    ),
    "Cue times, with the voice": Signals(
        Turns.CAPTIONS, laughter=False, wording=True, topic=True, voice=True
    ),
    "Cue times and `[laughter]` marks": Signals(
        Turns.CAPTIONS, laughter=True, wording=True, topic=True
    ),
    "Starts of turns (Otter)": Signals(Turns.STARTS, laughter=False, wording=True, topic=True),
    "No speakers (Whisper)": Signals(Turns.UNATTRIBUTED, laughter=False, wording=True, topic=True),
    "Zoom, without the encoder": Signals(Turns.CAPTIONS, laughter=False, wording=True, topic=False),
    "Zoom, not in English": Signals(Turns.CAPTIONS, laughter=False, wording=False, topic=False),
}


def main() -> None:
    fold_of = {example.name: example.fold for example in icsi()}

    def read(meeting: Meeting) -> Reading:
        sentences = Sentences.of(meeting)
        return Reading(sentences, tags_of(sentences, fold_of[meeting.title]))

    corpus = [
        examples_of(labelled, encode, read)
        for labelled in read_corpus(unpacked("icsi"), CORPORA / "icsi-prosody.tsv.xz")
    ]
    if "--save" in sys.argv:
        (WEIGHTS / DEFAULT_WEIGHTS).write_bytes(train(corpus).to_bytes())
        return
    windows, top_three = defaultdict(list), defaultdict(list)
    for training, test in folds(corpus):
        model = train(training, SOURCES.values())
        for name, signals in SOURCES.items():
            for example in (meeting[signals.turns] for meeting in test):
                # As in the product, a meeting with no sound is scored without it.
                seen = replace(signals, voice=signals.voice and example.inputs.prosody is not None)
                reading, own, truth = (
                    example.inputs.reading,
                    example.inputs.windows,
                    example.labelled,
                )
                debate = debate_model().scorer.probabilities(debate_features(reading, own))
                found = hot_spots_of(
                    Scores(reading, own, model.involvement(example.inputs, seen), debate)
                )
                probability = np.array(found.probabilities)
                rows = np.column_stack([truth.is_hot, probability, probability >= found.threshold])
                windows[name].append(rows[truth.is_scored])
                start, end = np.reshape([m.peak for m in found.hot_moments[:3]], (-1, 2)).T
                top_three[name] += list(count_touching(truth.involved, start, end) > 0)

    figures, reliability = [], []
    edges = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1]
    for name in SOURCES:
        is_hot, probability, called = np.concatenate(windows[name]).T
        recall = unweighted_average_recall(is_hot > 0, called > 0)
        area = roc_auc_score(is_hot, probability)
        figures.append([name, f"{recall:.1f}", f"{area:.3f}", f"{np.mean(top_three[name]):.0%}"])
        bins = [np.digitize(probability, edges[1:-1]) == n for n in range(len(edges) - 1)]
        cells = [
            f"{probability[b].mean():.2f} → {is_hot[b].mean():.2f}" if b.sum() > 30 else ""
            for b in bins
        ]
        reliability.append([name, *cells])
    print(f"{len(corpus)} meetings, {len(is_hot):,} windows, {is_hot.mean():.1%} hot\n")
    print_table(["Source", "UAR", "AUC", "Top three shown whose peak is hot"], figures)
    print_table(["Predicted → observed", *(f"to {edge}" for edge in edges[1:])], reliability[:3])


if __name__ == "__main__":
    main()
