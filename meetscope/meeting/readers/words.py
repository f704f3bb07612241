"""From a stream of timed words to utterances, for sources that have no cues of their own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from meetscope.language.tokens import SENTENCE_ENDS, is_unspaced
from meetscope.meeting.assemble import UNTIMED, Cue

PAUSE_BETWEEN_UTTERANCES = 1.5
LONG_UTTERANCE = 30.0


@dataclass(slots=True)
class Word:
    text: str
    start: float | None
    end: float | None
    speaker: str | None = None


def are_words(entries: Sequence[Word]) -> bool:
    single = sum(" " not in entry.text and len(entry.text.encode()) < 20 for entry in entries)
    return single > 0.9 * len(entries) and len(entries) > 2


def cue_of(words: list[Word], start: float, end: float | None) -> Cue:
    """One speaker's words as a cue. `start` and `end` serve if no word has a time."""
    texts: list[str] = []
    times: list[tuple[float, float]] = []
    for word in words:
        time = UNTIMED if word.start is None or word.end is None else (word.start, word.end)
        for piece in word.text.split():
            # Recognisers give Chinese and Japanese in pieces that are written without spaces.
            if texts and is_unspaced(piece) and is_unspaced(texts[-1][-1]):
                texts[-1] += piece
                times[-1] = (times[-1][0], time[1])
            else:
                texts.append(piece)
                times.append(time)
    if timed := [word for word in words if word.start is not None]:
        start = min(word.start or 0 for word in timed)
        end = max(word.end or word.start or 0 for word in timed)
    return Cue(start, end, words[0].speaker, " ".join(texts), times)


def utterances_of(words: Iterable[Word]) -> list[Cue]:
    """Break each speaker's words at the ends of sentences and at pauses."""
    runs: defaultdict[str | None, list[list[Word]]] = defaultdict(list)
    for word in words:
        own = runs[word.speaker]
        if not own or _breaks(own[-1], word):
            own.append([])
        own[-1].append(word)
    return [cue_of(run, 0.0, None) for own in runs.values() for run in own]


def _breaks(run: list[Word], word: Word) -> bool:
    if word.start is None or run[-1].end is None:
        return False
    pause = word.start - run[-1].end
    overlong = word.start - (run[0].start or word.start) > LONG_UTTERANCE and pause > 0.2
    return run[-1].text.endswith(SENTENCE_ENDS) or pause > PAUSE_BETWEEN_UTTERANCES or overlong
