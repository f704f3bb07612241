from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetscope.assets import SAMPLE
from meetscope.hotspot.corpus import is_involved, read_corpus
from meetscope.hotspot.detectors import Detector
from meetscope.hotspot.features import paper_activity, paper_laughter
from meetscope.hotspot.inputs import Signals, Turns
from meetscope.hotspot.scoring import unweighted_average_recall
from meetscope.hotspot.spots import HotSpots, Moment
from meetscope.hotspot.training import ALL_SIGNALS, examples_of, train
from meetscope.hotspot.windows import Windows
from meetscope.learning.reading import Reading
from meetscope.learning.sentences import Quote, Sentences
from meetscope.meeting import degrade
from meetscope.meeting.assemble import Laugh
from meetscope.meeting.prosody import pitch_and_energy
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Spans
from tests.helpers import ORCHARD, lines_of, meeting_of, write_recording

DETECTOR = Detector()
LAUNCH = read_meeting(SAMPLE / "2026-02-10 Launch planning.vtt")


def spots_of(meeting, recording=None):
    return DETECTOR.hot_spots(Reading.of(meeting), recording=recording)


def without_laughter(meeting):
    return replace(meeting, laughs=Spans.of([]), knows_laughter=False)


def time_of(words):
    return next(
        start
        for start, text in zip(LAUNCH.utterances.start, LAUNCH.texts, strict=True)
        if words in text
    )


@pytest.mark.parametrize(
    ("label", "involved"),
    [
        ("b", True),
        ("c.b+", True),
        ("b**c", True),
        ("b-", False),
        ("10=l=a.a.b.e", True),
        ("10=l=b.b", False),
        ("", False),
    ],
)
def test_label_rule(label, involved):
    assert is_involved(label) == involved


def test_the_papers_features_by_hand():
    lines = [(0, 30, "A", ""), (24, 36, "B", ""), (27, 30, "C", ""), (70, 75, "A", "")]
    meeting = meeting_of(lines, laughs=[Laugh(10, 11, "B"), Laugh(62, 63, "C")])
    windows = Windows.over(meeting)
    columns = paper_activity(meeting, windows) | paper_laughter(meeting, windows)
    assert windows.start.tolist() == [0, 15]
    assert np.array(list(columns.values())).T.tolist() == [
        pytest.approx([36 / 60, 6 / 60, 3 / 60, 0, 0, 0, 3, 3, 1]),
        pytest.approx([26 / 60, 6 / 60, 3 / 60, 0, 0, 0, 3, 3, 1]),
    ]


@pytest.mark.parametrize("source", [lambda meeting: meeting, without_laughter])
def test_the_scripted_argument_and_joke_are_hottest(source):
    found = spots_of(source(LAUNCH))
    argument, joke = sorted(found.moments[:2], key=lambda moment: moment.start)
    assert abs(argument.start - time_of("It's not a contract")) < 45
    assert abs(joke.start - time_of("A real goat")) < 45
    assert not found.covers(time_of("about five metres in the open"))


def test_reasons_name_only_what_the_source_shows():
    def reasons(meeting):
        return " ".join(reason for moment in spots_of(meeting).moments for reason in moment.reasons)

    assert "people laughing" in reasons(LAUNCH)
    zoom = reasons(degrade.as_captions(without_laughter(LAUNCH)))
    assert zoom
    assert "laugh" not in zoom
    assert "at once" not in zoom


def test_a_recording_adds_the_voice():
    zoom = degrade.as_captions(without_laughter(LAUNCH))
    heard = spots_of(zoom, recording=SAMPLE / "2026-02-10 Launch planning.opus")
    assert any("raised voices" in moment.reasons for moment in heard.moments)
    assert heard.probabilities != spots_of(zoom).probabilities


def test_pitch_and_energy_of_a_known_tone(tmp_path):
    pitch, energy = pitch_and_energy(write_recording(tmp_path / "tone.wav", 3, "pcm_s16le"))
    assert [
        np.median(pitch[50 * second : 50 * second + 50]) for second in range(3)
    ] == pytest.approx([300, 310, 320], abs=2)
    assert np.median(energy) == pytest.approx(0.3 / 2**0.5, abs=0.01)


def test_the_model_is_chosen_by_what_the_meeting_can_tell():
    assert Signals.of(LAUNCH, has_vectors=True) == Signals(
        Turns.OVERLAPPING, laughter=True, wording=True, topic=True
    )
    assert Signals.of(replace(meeting_of(ORCHARD), language="de"), has_vectors=True) == Signals(
        Turns.CAPTIONS, laughter=False, wording=False, topic=False
    )
    one_mark_in_an_hour = meeting_of(ORCHARD, laughs=[Laugh(1, 2, None)], duration=3600)
    assert not Signals.of(one_mark_in_an_hour, has_vectors=False).laughter
    assert set(DETECTOR.model.variants) == {signals.name for signals in ALL_SIGNALS}


def test_names_do_not_drive_the_score():
    renamed = replace(LAUNCH, speakers=("me013", "me011", "fe008", "mn015", "me018"))
    assert spots_of(renamed) == spots_of(LAUNCH)
    assert not {"morgan", "pzm", "aurora", "icsi", "smartkom"} & set(
        DETECTOR.model.wording["verbatim"]
    )


def test_highlights_fit_and_are_cut_between_sentences():
    spans, sentences = spots_of(LAUNCH).highlights(2), Sentences.of(LAUNCH).spans
    assert 90 < sum(end - start for start, end in spans) <= 120
    assert all(start in sentences.start and end in sentences.end for start, end in spans)


@given(st.lists(st.tuples(st.floats(1, 75), st.floats(0, 900)), max_size=8), st.floats(0.1, 20))
def test_highlights_never_exceed_their_minutes(lengths, minutes):
    moments = [
        Moment(at, at + peak + rest, (at, at + peak), Quote(at, at + 1, 0, ""), 0.5, 0, (), ())
        for at, (peak, rest) in zip(range(0, 8000, 1000), lengths, strict=False)
    ]
    spans = HotSpots([], [], [], 0.25, moments).highlights(minutes)
    assert sum(end - start for start, end in spans) <= minutes * 60 + 1e-6
    assert bool(spans) == bool(moments)


def test_a_debate_gets_the_time_before_cooler_moments_do():
    debate = Moment(100, 310, (150, 190), Quote(160, 165, 0, ""), 0.1, 0.6, (0, 1), ())
    cool = Moment(400, 440, (400, 440), Quote(410, 415, 0, ""), 0.1, 0, (0,), ())
    spots = HotSpots([], [], [], 0.25, [debate, cool])
    assert spots.highlights(5) == [(100, 310), (400, 440)]
    assert spots.highlights(2) == [(150, 270)]
    assert spots.highlights(0.25) == [(160, 175)]


def test_a_moment_inside_a_ten_minute_turn_stays_short():
    argued = " ".join(text for *_, text in lines_of(LAUNCH)[40:160])
    lines = [
        (0, 8, "A", "What do you make of the prices?"),
        (8, 608, "B", argued),
        (608, 615, "A", "I disagree with all of that."),
    ]
    moments = spots_of(meeting_of(lines)).moments
    assert moments
    assert max(moment.end - moment.start for moment in moments) <= 75


def without_tags(meeting):
    """The shipped tagger has learnt from these meetings, and would flatter the test."""
    return Reading(Sentences.of(meeting), None)


def test_training_learns_what_holds_in_other_meetings(icsi):
    corpus = [
        examples_of(labelled, lambda texts: np.zeros((len(texts), 384)), without_tags)
        for labelled in read_corpus(icsi)
    ]
    signals = Signals(Turns.OVERLAPPING, laughter=True, wording=True, topic=False)
    model = train(corpus[::2], [signals])
    truth, called = [], []
    for example in (meeting[signals.turns] for meeting in corpus[1::2]):
        found, scored = model.involvement(example.inputs, signals), example.labelled.is_scored
        truth += list(example.labelled.is_hot[scored])
        called += list(np.array(found.probabilities)[scored] >= found.threshold)
    assert unweighted_average_recall(np.array(truth), np.array(called)) > 70
