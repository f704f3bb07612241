"""Who is who, among planted voices whose prints any network might have made."""

import numpy as np
import pytest

from benchmarks.speakers import shifted
from meetscope.importing.discovery import Found
from meetscope.importing.filing import file_transcription
from meetscope.speech.pipeline import Heard
from meetscope.speech.speakers import speakers_among
from meetscope.speech.voices import Voice
from meetscope.storage import voices
from meetscope.storage.files import Version
from tests.helpers import inside, meeting_of, talk_about, write

PEOPLE = np.random.default_rng(0).normal(size=(9, 64))


def planted(order, seed=0):
    """Two turns of four seconds in each window. One person's are one voice."""
    random = np.random.default_rng(seed)

    def print_of(centre):
        vector = centre + 0.7 * random.normal(size=64)
        return (vector / np.linalg.norm(vector)).astype(np.float32).tobytes()

    return [
        Voice(
            window=10.0 * (turn // 2),
            spans=[(5.0 * turn, 5.0 * turn + 4)],
            seconds_alone=4,
            seconds_measured=4,
            measures=[print_of(PEOPLE[who]), print_of(PEOPLE[who])],
            disguised=print_of(random.normal(size=64)) if turn < 3 else b"",
        )
        for turn, who in enumerate(order)
        if turn % 2 == 0 or order[turn - 1] != who
    ]


def who_speaks(speakers, order):
    turns = speakers.turns
    return {(order[round(start / 5)], int(who)) for start, _, who in turns.rows()}


@pytest.mark.parametrize("scale", [1, 0.5, 0.05])
@pytest.mark.parametrize("people", [1, 2, 7])
def test_people_are_counted_wherever_the_similarities_lie(people, scale):
    order = np.random.default_rng(people).integers(0, people, 80).tolist()
    found = speakers_among(shifted(planted(order), scale), None, are_prints=True)
    assert len(found.names) == len(who_speaks(found, order)) == people


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_given_count_is_kept_and_a_stray_voice_is_nobody(count):
    order = [8, *np.random.default_rng(0).integers(0, 3, 79).tolist()]
    found = speakers_among(planted(order), count, are_prints=True)
    assert len(found.names) == count
    if count == 3:
        assert len({pair for pair in who_speaks(found, order) if pair[0] != 8}) == 3


@pytest.mark.parametrize("are_prints", [True, False])
@pytest.mark.parametrize("count", [None, 3])
def test_one_short_voice_is_one_person(are_prints, count):
    [voice] = planted([0])
    voice.seconds_alone, voice.measures = 0.3, voice.measures[:1]
    assert speakers_among([voice], count, are_prints=are_prints).names == ["Speaker 1"]


@pytest.mark.parametrize("scale", [1, 0.2])
def test_a_named_voice_is_suggested_elsewhere_until_it_is_forgotten(archive, tmp_path, scale):
    for seed, (subject, cast) in enumerate([("pears", [0, 1]), ("plums", [1, 2])]):
        lines = [
            (a, b, f"Speaker {n % 2 + 1}", text)
            for n, (a, b, _, text) in enumerate(talk_about(subject))
        ]
        speakers = speakers_among(shifted(planted(cast * 9, seed), scale), None, are_prints=True)
        path = write(tmp_path / f"{subject}.wav", "")
        heard = Heard(meeting_of(lines), speakers)
        file_transcription(inside(archive).store, Found(path, path), subject, heard)
    archive.rename("Speaker 2", "Karl", meeting="pears")
    assert voices.suggested_names(inside(archive).store, 2) == {"Speaker 1": "Karl"}
    archive.forget_voice("Karl")
    assert voices.suggested_names(inside(archive).store, 2) == {}
    assert [list(version.voices) for version in inside(archive).store.files.every(Version)] == [
        ["Speaker 1"],
        ["Speaker 1", "Speaker 2"],
    ]
