"""Sentences worth quoting: key lines, and likely decisions and action items."""

import re
from functools import cache

import msgspec
import numpy as np

from meetscope.assets import WEIGHTS
from meetscope.learning.linear import Columns, Groups, Linear, blur, sigmoid
from meetscope.learning.sentences import Sentences
from meetscope.learning.wording import wording_scores
from meetscope.meeting.record import Flags, Floats

WEIGHTS_FILE = WEIGHTS / "quotes.json"
KINDS = ("summary", "decisions", "actions")
_CUES = {
    "decides": r"\b(?:we(?:'ve| have)? (?:decided|agreed? (?:on|to)|chose|choose|settled)"
    r"|(?:the|our) decision (?:is|was) (?:to|that)|(?:it's|is|that's) (?:decided|agreed|settled)"
    r"|(?:we(?:'ll| will|'re| are)?|let's) (?:gonna |going to )?(?:go|going|stick|sticking) (?:with|for))\b",
    "promises": r"\b(?:i|you|he|she)(?:'ll| will|(?:'m|'re| am| are) (?:gonna|going to)) "
    r"(?!be (?:a|the|able)|say|have to say|tell you|see\b|like)\w+",
    "plans": r"\bwe(?:'ll| will|(?:'re| are) (?:gonna|going to)| need to| should| have to| want)\b",
    "asks": r"\b(?:please|(?:can|could|would) you|i(?:'d| would)? (?:want|like) you to|action item)\b",
    "dates": r"\b(?:next (?:meeting|week|time|month)|(?:by|on|before) (?:\w+day|the end)"
    r"|tomorrow|today|tonight|this (?:week|afternoon))\b",
    "doubts": r"\?|\b(?:maybe|might|if|perhaps|don't know|could|would|whether|haven't|i guess)\b",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _CUES.items()}


class Quote(msgspec.Struct, frozen=True):
    start: float
    end: float
    speaker: int
    text: str
    kind: str = ""


class QuoteModel(msgspec.Struct, frozen=True):
    credit: str
    wording: dict[str, dict[str, float]]
    scorers: dict[str, Linear]
    thresholds: dict[str, float]

    def with_wording(self, sentences: Sentences, features: Groups) -> Groups:
        scores = {kind: wording_scores(sentences.grams, self.wording[kind]) for kind in KINDS}
        nearby = {f"{kind} nearby": blur(values, 4) for kind, values in scores.items()}
        return features | {"wording": scores | nearby}

    def probabilities(self, sentences: Sentences, features: Groups) -> dict[str, Floats]:
        groups = self.with_wording(sentences, features)
        return {kind: sigmoid(self.scorers[kind].log_odds(groups)) for kind in KINDS}

    def outcomes(self, sentences: Sentences, probabilities: dict[str, Floats]) -> dict[int, str]:
        """The sentences that are sure enough to be a decision or an action, and which of the two."""
        sureness = np.array([probabilities[kind] / self.thresholds[kind] for kind in KINDS[1:]])
        # AMI's teams never say "we have decided" or "I will by Friday" enough to teach it, but others do.
        cues = _cues(sentences)
        plain = np.array(
            [cues["decides"], np.maximum(cues["promises"], cues["asks"]) * cues["dates"]]
        )
        sureness += plain
        best = sureness.max(axis=0) * is_firm(sentences)
        most = 12 * (1 + int(sentences.meeting.duration // 5400))
        chosen = [n for n in np.argsort(-best, kind="stable")[:most].tolist() if best[n] >= 1]
        return {n: KINDS[1 + sureness[:, n].argmax()] for n in sorted(chosen)}


@cache
def quote_model() -> QuoteModel:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=QuoteModel)


def sentence_features(sentences: Sentences) -> Groups:
    spans, count = sentences.spans, len(sentences)
    sentence, term = sentences.mentions
    content = np.bincount(sentence, minlength=count)
    recurrence = np.bincount(sentence, np.log(np.bincount(term)[term]), count)
    place = (spans.start - spans.start[0]) / (spans.end.max() - spans.start[0] + 1)
    share = np.bincount(spans.speaker + 1, sentences.lengths)[spans.speaker + 1] / (
        sentences.lengths.sum() + 1
    )
    return {
        "form": {
            "length": np.log1p(np.minimum(sentences.lengths, 30)),
            "content": np.log1p(np.minimum(content, 10)),
            "recurring words": recurrence / (content + 1),
            "usual share": share,
            "place": place,
            "near the end": np.exp((place - 1) / 0.1),
        },
        "cues": _cues(sentences),
    }


def is_firm(sentences: Sentences) -> Flags:
    """An outcome is stated without a question or a hedge, and not in a ramble."""
    return np.asarray(
        (sentences.lengths >= 5) & (sentences.lengths <= 35) & (_cues(sentences)["doubts"] == 0)
    )


def _cues(sentences: Sentences) -> Columns:
    return {
        name: np.array([bool(pattern.search(text)) for text in sentences.texts]) * 1.0
        for name, pattern in _PATTERNS.items()
    }


def quote(sentences: Sentences, number: int, kind: str = "") -> Quote:
    """The sentence without fillers; a short one comes with what its speaker said just before."""
    spans, speaker = sentences.spans, int(sentences.spans.speaker[number])
    start, text = spans.start[number], sentences.texts[number]
    if len(sentences.terms[number]) < 4:
        earlier = (
            n for n in range(number - 1, max(number - 4, -1), -1) if spans.speaker[n] == speaker
        )
        before = next(earlier, None)
        if before is not None and start - spans.end[before] < 2 and sentences.lengths[before] <= 25:
            start, text = spans.start[before], f"{sentences.texts[before]} {text}".strip()
    return Quote(float(start), float(spans.end[number]), speaker, text[:1].upper() + text[1:], kind)
