"""Each chapter's phrases, with the evidence that they belong in its title."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from meetscope.language.frequency import commonness
from meetscope.language.patterns import deferred
from meetscope.language.tokens import content_terms
from meetscope.learning.linear import Columns, Groups, sigmoid
from meetscope.learning.reading import Reading
from meetscope.learning.tagger import Tags
from meetscope.meeting.record import Flags, Floats, Ints
from meetscope.structure.phrases import Mention, Terms, mentions

_IDENTIFIER = deferred(r"[A-Z]+[- ]\d{3,5}$")
_EARLY = 60
"""Words into a chapter."""


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """A row for each phrase of each chapter."""

    reading: Reading
    chapters: Sequence[range]
    rows: dict[tuple[int, Terms], int]
    mentions: list[Mention]
    row_of_mention: Ints

    @classmethod
    def of(cls, reading: Reading, chapters: Sequence[range]) -> Self:
        """`chapters` holds each one's sentences."""
        chapter_of = {sentence: n for n, own in enumerate(chapters) for sentence in own}
        heard = [mention for mention in mentions(reading) if mention.sentence in chapter_of]
        rows: dict[tuple[int, Terms], int] = {}
        row = [rows.setdefault((chapter_of[m.sentence], m.terms), len(rows)) for m in heard]
        return cls(reading, chapters, rows, heard, np.array(row, np.int64))

    @cached_property
    def chapter(self) -> Ints:
        return np.array([chapter for chapter, _ in self.rows], np.int64)

    @cached_property
    def terms(self) -> list[Terms]:
        return [terms for _, terms in self.rows]

    @cached_property
    def spellings(self) -> list[str]:
        """The commonest in the whole meeting."""
        counts: defaultdict[Terms, Counter[str]] = defaultdict(Counter)
        for mention in self.mentions:
            counts[mention.terms][mention.spelling] += 1
        return [max(counts[terms], key=counts[terms].__getitem__) for terms in self.terms]

    @cached_property
    def share_in_chapter(self) -> Floats:
        return self._count / self._in_meeting(self._count)

    @cached_property
    def is_attested(self) -> Flags:
        """Whether it is known to be a noun phrase: by a capital, an article, or being said again."""
        nouns = self._in_meeting(self._total(np.array([m.follows_article for m in self.mentions])))
        is_name = np.array([not spelling.islower() for spelling in self.spellings])
        is_short = np.array([len(terms) == 1 for terms in self.terms])
        return np.asarray(is_name | (nouns > 0) & (is_short | (self._in_meeting(self._count) > 1)))

    @cached_property
    def features(self) -> Groups:
        tags = self.reading.tags
        return {"counts": self._counts()} | ({"wording": self._wording(tags)} if tags else {})

    def mean_of_words(self, values: Floats) -> Floats:
        """For each phrase, the mean of the values that its single words have."""
        rows, firsts = self._words
        return np.add.reduceat(values[rows], firsts) / np.diff(firsts, append=len(rows))

    def _counts(self) -> Columns:
        sentences, count, place = self.reading.sentences, self._count, self._place
        speaker = sentences.spans.speaker[[m.sentence for m in self.mentions]]
        length = np.array([sentences.lengths[own].sum() + 1 for own in self.chapters])[self.chapter]
        size = np.array([len(terms) for terms in self.terms])
        first, last = -self._highest(-place), self._highest(place)
        language = [sentences.meeting.language]
        ends = (spelling.lower().split() for spelling in self.spellings)
        commonnesses = np.array([[commonness(own[n], language) for n in (0, -1)] for own in ends])
        return {
            "said once": (self._in_meeting(count) == 1) * 1.0,
            "chapters": np.log(self._in_meeting(np.ones(len(count)))),
            "chapter's length": np.log(length),
            "spread": (last - first) / length,
            "first mention": np.log(5 + first),
            "early mentions": np.log1p(self._total(np.exp(-place / _EARLY))),
            "by the chair": np.log1p(self._total(speaker == sentences.chair)),
            "starts its run": self._log_share([m.starts_run for m in self.mentions]),
            "ends its run": self._log_share([m.ends_run for m in self.mentions]),
            "letters": np.log([len(spelling) for spelling in self.spellings] / size),
            "has a number": np.array([any(map(str.isdigit, s)) for s in self.spellings]) * 1.0,
            "is a number": np.array([spelling[0].isdigit() for spelling in self.spellings]) * 1.0,
            "is an identifier": np.array([bool(_IDENTIFIER.match(s)) for s in self.spellings])
            * 1.0,
            "speakers": np.log(
                np.bincount(np.unique(np.c_[self.row_of_mention, speaker], axis=0)[:, 0])
            ),
            "typed": self._typed(lambda start, end: (start - 30, end)),
            "typed early": self._typed(lambda start, _: (start - 40, start + 90)),
            "its rarest word": commonnesses.min(axis=1),
            "its commonest word": commonnesses.max(axis=1),
            **{f"{words} words": (size == words) * 1.0 for words in (2, 3, 4)},
            **self._with_its_words("count", np.log(count)),
            **self._with_its_words("share", np.log(self.share_in_chapter)),
        }

    def _wording(self, tags: Tags) -> Columns:
        running = np.r_[0, np.cumsum(tags.of_words["in title"])]
        first, last = np.array([(m.words.start, m.words.stop) for m in self.mentions]).T
        tagged = (running[last] - running[first]) / (last - first)
        opens = sigmoid(tags.of_sentences["opens topic"])[[m.sentence for m in self.mentions]]
        early = sigmoid(tagged) * np.exp(-self._place / _EARLY)
        return {
            "early tags": np.log(self._total(early) + 0.01),
            "announced": np.log(self._total(opens) + 0.02),
            "a noun": self._log_share([m.follows_article and m.ends_run for m in self.mentions]),
            "no noun's ending": np.array([s.endswith(("ed", "ly")) for s in self.spellings]) * 1.0,
            "capitals": np.array([not spelling.islower() for spelling in self.spellings]) * 1.0,
            **self._with_its_words("all tags", np.log(self._total(sigmoid(tagged)))),
            **self._with_its_words("best tag", self._highest(tagged)),
        }

    def _typed(self, when: Callable[[float, float], tuple[float, float]]) -> Floats:
        """How often all of a phrase's words are in the chat, `when` in its chapter's start and end."""
        meeting, said = self.reading.meeting, self.reading.sentences.spans
        counts: list[Counter[str]] = []
        for own in self.chapters:
            begin, end = when(said.start[own.start], said.end[own.stop - 1])
            texts = (m.text for m in self.reading.chat if begin <= m.time < end)
            counts.append(
                Counter(t for text in texts for t in content_terms(text, meeting.language))
            )
        terms = (content_terms(spelling, meeting.language) for spelling in self.spellings)
        rows = zip(self.chapter, terms, strict=True)
        return np.log1p([min((counts[n][term] for term in own), default=0) for n, own in rows])

    @cached_property
    def _count(self) -> Floats:
        return np.bincount(self.row_of_mention) * 1.0

    @cached_property
    def _place(self) -> Floats:
        """How many words into its chapter each mention comes."""
        words_before = np.r_[0.0, np.cumsum(self.reading.sentences.lengths)]
        opening = words_before[[own.start for own in self.chapters]][self.chapter]
        return np.asarray([m.words.start for m in self.mentions] - opening[self.row_of_mention])

    @cached_property
    def _phrase(self) -> Ints:
        """Rows that differ only in their chapter share a number."""
        numbers: dict[Terms, int] = {}
        return np.array([numbers.setdefault(terms, len(numbers)) for terms in self.terms])

    @cached_property
    def _words(self) -> tuple[Ints, Ints]:
        """The rows of every phrase's single words, end to end, and where each phrase's begin."""
        rows = [[self.rows.get((c, (t,)), n) for t in terms] for (c, terms), n in self.rows.items()]
        return np.concatenate(rows), np.cumsum([0, *map(len, rows[:-1])])

    def _with_its_words(self, name: str, values: Floats) -> Columns:
        rows, firsts = self._words
        return {
            name: values,
            f"{name}, weakest word": np.minimum.reduceat(values[rows], firsts),
            f"{name}, strongest word": np.maximum.reduceat(values[rows], firsts),
        }

    def _total(self, of_mentions: Floats | Flags) -> Floats:
        return np.bincount(self.row_of_mention, of_mentions) * 1.0

    def _highest(self, of_mentions: Floats) -> Floats:
        highest = np.full(len(self.rows), -np.inf)
        np.maximum.at(highest, self.row_of_mention, of_mentions)
        return highest

    def _in_meeting(self, of_rows: Floats) -> Floats:
        return np.bincount(self._phrase, of_rows)[self._phrase] * 1.0

    def _log_share(self, of_mentions: list[bool]) -> Floats:
        true = self._in_meeting(self._total(np.array(of_mentions)))
        return np.log((true + 0.5) / (self._in_meeting(self._count) + 1))
