"""Seeded property tests: readers on arbitrary input, and interval logic against a grid of booleans."""

import contextlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetscope.errors import MeetscopeError
from meetscope.hotspot.windows import Windows
from meetscope.meeting import codec
from meetscope.meeting.activity import count_touching, join, time_covered
from meetscope.meeting.readers import read
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Spans
from meetscope.meeting.writers.captions import as_srt, as_vtt
from meetscope.meeting.writers.spreadsheet import as_csv
from tests.helpers import lines_of, meeting_of, read_text
from tests.test_readers import STARTS, TIMED

spans = st.lists(
    st.tuples(st.integers(0, 200), st.integers(1, 40), st.integers(0, 2)), max_size=15
).map(lambda rows: Spans.of([(start, start + length, who) for start, length, who in rows]))
words = st.sampled_from(
    [
        "frost",
        "café",
        "霜",
        "=1+1",
        "<b>",
        "&amp;",
        '"so"',
        "a,b;c",
        "-->",
        "7",
        "it's",
        "🍑",
        "'=x",
        "NOTE",
    ]
)
lines = st.lists(
    st.tuples(
        st.integers(500, 9000),
        st.sampled_from(["Ines", "Brandt, Karl", "Zoë O'Neil"]),
        st.lists(words, min_size=1, max_size=6),
    ),
    min_size=1,
    max_size=8,
).map(
    lambda rows: [
        (10.0 * n, (10_000 * n + ms) / 1000, who, " ".join(said))
        for n, (ms, who, said) in enumerate(rows)
    ]
)


def grid(spans):
    """How many spans cover each second."""
    return np.array(
        [((spans.start <= second) & (second < spans.end)).sum() for second in range(300)]
    )


@given(spans, st.integers(0, 3))
def test_join_fills_short_gaps_only(spans, gap):
    joined = join(spans, gap)
    for speaker in range(3):
        seconds = np.flatnonzero(grid(spans[spans.speaker == speaker]))
        runs = np.split(seconds, np.flatnonzero(np.diff(seconds) > gap + 1) + 1)
        assert joined[joined.speaker == speaker].rows() == [
            (r[0], r[-1] + 1, speaker) for r in runs if len(r)
        ]


@given(spans, st.integers(0, 200), st.integers(1, 90), st.integers(1, 3))
def test_cover_and_count(spans, start, length, depth):
    window = np.array([start], float), np.array([start + length], float)
    assert (
        time_covered(spans, *window, depth=depth)
        == (grid(spans)[start : start + length] >= depth).sum()
    )
    assert (
        count_touching(spans, *window)
        == ((spans.start < start + length) & (spans.end > start)).sum()
    )


@given(spans)
def test_windows_pair_with_the_spans_that_they_overlap(spans):
    windows = Windows(np.arange(0, 240, 15.0))
    overlaps = (spans.start < windows.end[:, None]) & (spans.end > windows.start[:, None])
    assert sorted(zip(*windows.pairs(spans), strict=True)) == sorted(
        zip(*np.nonzero(overlaps), strict=True)
    )


@pytest.mark.parametrize("write", [as_vtt, as_srt, as_csv])
@given(lines=lines)
def test_what_is_written_reads_back(write, lines):
    assert lines_of(read_text(write(meeting_of(lines)))) == lines


@given(lines)
def test_storage_keeps_a_meeting_whole(lines):
    meeting = meeting_of(lines)
    stored = codec.from_bytes(codec.to_bytes(meeting))
    assert lines_of(stored) == lines
    assert stored.words.rows() == meeting.words.rows()


@pytest.mark.parametrize("layout", [*TIMED, *STARTS])
@given(
    at=st.floats(0, 1), cut=st.integers(0, 30), junk=st.text('-:,.;"[]{}<>\n\t 019e', max_size=5)
)
def test_a_damaged_file_gives_a_sound_meeting_or_a_message(layout, at, cut, junk):
    text = (TIMED | STARTS)[layout]
    place = int(at * len(text))
    with contextlib.suppress(MeetscopeError):
        content = read(
            [Source(Path("a.txt"), (text[:place] + junk + text[place + cut :]).encode())]
        )
        for meeting in content if isinstance(content, list) else ():
            said, words = meeting.utterances, meeting.words
            assert (np.diff(said.start) >= 0).all()
            assert (
                (said.start >= 0) & (said.start <= said.end) & (said.end <= meeting.duration)
            ).all()
            assert len(words) == len(meeting.word_texts)
            assert (
                (words.start >= said.start[meeting.word_utterance]) & (words.start <= words.end)
            ).all()
