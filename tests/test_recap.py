"""Chapters and quotations, against the scripts of the sample meetings."""

import numpy as np

from benchmarks.chapters import matched, window_errors
from meetscope.assets import SAMPLE
from meetscope.language.fillers import without_fillers
from meetscope.meeting.readers import read_meeting
from meetscope.structure.recap import recap
from tests.helpers import lines_of, meeting_of, recap_of, record_of

LAUNCH = SAMPLE / "2026-02-10 Launch planning.vtt"


def scripted_boundaries(meeting):
    script = (SAMPLE.parent / "scripts" / f"{LAUNCH.stem}.txt").read_text().splitlines()
    openers = [script[n + 1].split(": ", 1)[1] for n, row in enumerate(script) if row == "--"]
    return [float(meeting.utterances.start[meeting.texts.index(text)]) for text in openers]


def test_chapters_start_where_the_script_changes_topic(sample):
    entry = sample.meeting("Launch planning")
    truth, chapters = (
        scripted_boundaries(record_of(sample, entry)),
        recap_of(sample, entry).chapters,
    )
    exact = [
        chapter for chapter in chapters[1:] if min(abs(chapter.start - time) for time in truth) < 15
    ]
    assert len(exact) >= 0.7 * (len(chapters) - 1) >= 3
    assert [chapter.end for chapter in chapters[:-1]] == [chapter.start for chapter in chapters[1:]]
    assert "lock" in chapters[0].title.lower()
    assert any(chapter.returns_to == 0 for chapter in chapters)


def test_a_long_silence_is_no_chapter():
    lines = lines_of(read_meeting(LAUNCH))
    paused = [
        (a + 1500, b + 1500, who, text) if a > 100 else (a, b, who, text)
        for a, b, who, text in lines
    ]
    meeting = meeting_of(paused)
    for chapter in recap(meeting, None, None).chapters:
        assert (
            (meeting.words.start >= chapter.start) & (meeting.words.start < chapter.end)
        ).sum() >= 25


def test_every_line_is_a_quotation_and_the_plain_outcomes_are_found(sample):
    entry = sample.meeting("Launch planning")
    meeting, found = record_of(sample, entry), recap_of(sample, entry)
    for quote in [
        *found.outcomes,
        *(line for chapter in found.chapters for line in chapter.key_lines),
    ]:
        said = (
            (meeting.words.start >= quote.start)
            & (meeting.words.end <= quote.end)
            & (meeting.words.speaker == quote.speaker)
        )
        assert quote.text.split() == without_fillers(np.array(meeting.word_texts)[said])
    kinds = {quote.text: quote.kind for quote in found.outcomes}
    assert kinds["So we have decided on two prices."] == "Decision"
    assert kinds["I will write the job advert tomorrow and take it to the college."] == "Action"


def test_fillers_go_and_nothing_else():
    assert (
        without_fillers("So, um, I - I th- think we we can pay 5 5 euros".split())
        == "So, I think we can pay 5 5 euros".split()
    )


def test_scoring_agrees_with_nltk():
    from nltk.metrics import pk, windowdiff

    truth, found = [300, 700], [340, 500, 520]
    theirs, ours = ("".join(str(int(s in cuts)) for s in range(1, 1000)) for cuts in (truth, found))
    assert np.allclose(
        window_errors(truth, found, 1000), (pk(theirs, ours, 167), windowdiff(theirs, ours, 167))
    )
    assert matched([100, 200, 900], [190, 195, 198]) == 2
