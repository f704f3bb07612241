"""Key lines, decisions and actions on AMI, each team in one fold. `--save` writes the weights."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from benchmarks import ami_labels
from benchmarks.corpora import print_table, unpacked
from meetscope.learning.linear import Groups, Linear, Rows, sigmoid
from meetscope.learning.sentences import Sentences
from meetscope.learning.wording import everyday_grams, fit_wording
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Flags
from meetscope.structure.quotes import KINDS, WEIGHTS_FILE, QuoteModel, is_firm, sentence_features

CREDIT = "Trained on the summaries of the AMI Meeting Corpus (Carletta et al. 2005), CC BY 4.0."
FOLDS = 5
LINES_A_MEETING = {"decisions": 1.4, "actions": 1.8}


@dataclass(frozen=True, eq=False)
class Example:
    fold: int
    sentences: Sentences
    features: Groups
    truth: dict[str, Flags]


def load_examples() -> list[Example]:
    names = ami_labels.names("extractive", "summlink")
    teams = sorted({name[:6] for name in names})
    examples = []
    for name in names:
        sentences = Sentences.of(ami_labels.meeting(name))
        start, end = sentences.spans.start[:, None], sentences.spans.end[:, None]
        truth = {}
        for kind, spans in ami_labels.summary_spans(name).items():
            first, last = np.array(spans).reshape(-1, 2).T
            # Others' talk overlaps an act too, but does not begin or end on the same word.
            shares_an_edge = (np.abs(start - first) < 0.02) | (np.abs(end - last) < 0.02)
            holds_it = (start <= first) & (last <= end) & (last - first > 1.5)
            truth[kind] = (shares_an_edge | holds_it).any(axis=1)
        examples.append(
            Example(teams.index(name[:6]) % FOLDS, sentences, sentence_features(sentences), truth)
        )
    return examples


def train(examples: Sequence[Example], vocabulary: list[str]) -> QuoteModel:
    def fit_words(chosen: Sequence[Example]) -> QuoteModel:
        lines = [grams for example in chosen for grams in example.sentences.grams]
        targets = {kind: np.concatenate([e.truth[kind] for e in chosen]) * 1.0 for kind in KINDS}
        return QuoteModel(
            CREDIT, {k: fit_wording(lines, t, vocabulary) for k, t in targets.items()}, {}, {}
        )

    without = {
        fold: fit_words([e for e in examples if e.fold != fold])
        for fold in {e.fold for e in examples}
    }
    features = [without[e.fold].with_wording(e.sentences, e.features) for e in examples]
    scorers = {
        kind: Linear.fit(
            [
                Rows(f, e.truth[kind], e.sentences.lengths >= 3)
                for f, e in zip(features, examples, strict=True)
            ],
            list(features[0]),
            inverse_penalty=0.05,
        )
        for kind in KINDS
    }
    thresholds, firmness = {}, [is_firm(example.sentences) for example in examples]
    for kind, lines in LINES_A_MEETING.items():
        ranked = np.sort(
            np.concatenate(
                [
                    sigmoid(scorers[kind].log_odds(f)) * firm
                    for f, firm in zip(features, firmness, strict=True)
                ]
            )
        )
        thresholds[kind] = round(float(ranked[-round(lines * len(examples))]), 4)
    return msgspec.structs.replace(fit_words(examples), scorers=scorers, thresholds=thresholds)


def main() -> None:
    examples = load_examples()
    # Only what ICSI's people say too, so that AMI's remote controls are no sign of a decision.
    icsi = everyday_grams([read_meeting(path) for path in sorted(unpacked("icsi").glob("B*.mrt"))])
    vocabulary = sorted(set(icsi) & set(everyday_grams([e.sentences.meeting for e in examples])))
    if "--save" in sys.argv:
        WEIGHTS_FILE.write_bytes(msgspec.json.encode(train(examples, vocabulary)))
        return
    models = [train([e for e in examples if e.fold != fold], vocabulary) for fold in range(FOLDS)]
    tallies = {kind: np.zeros(4) for kind in KINDS}
    for example in examples:
        model, sentences = models[example.fold], example.sentences
        probabilities = model.probabilities(sentences, example.features)
        outcomes = model.outcomes(sentences, probabilities)
        picks = {kind: [n for n, found in outcomes.items() if found == kind] for kind in KINDS}
        picks["summary"] = np.argsort(-probabilities["summary"])[:10].tolist()
        for kind, picked in picks.items():
            truth, longest = example.truth[kind], np.argsort(-sentences.lengths)[: len(picked)]
            tallies[kind] += (
                len(picked),
                truth[picked].sum(),
                truth[longest].sum(),
                truth.mean() * len(picked),
            )
    tallies["decisions and actions"] = tallies["decisions"] + tallies["actions"]
    print_table(
        [
            f"AMI, {len(examples)} meetings",
            "Lines a meeting",
            "Precision",
            "Longest sentences",
            "Random",
        ],
        [
            [kind, f"{lines / len(examples):.1f}", *(f"{right / lines:.1%}" for right in rights)]
            for kind, (lines, *rights) in tallies.items()
        ],
    )


if __name__ == "__main__":
    main()
