import math
from collections import Counter

import numpy as np
import pytest

from benchmarks import baselines
from benchmarks.turn_boundaries import invented_floor
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Spans
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.habits import habits_of
from meetscope.structure.talkativity import fit_talkativity, log_ratio
from meetscope.structure.topic_matrix import (
    Rarity,
    term_weights,
    terms_by_minute,
    topic_similarities,
)
from meetscope.structure.turn_matrix import turn_distances
from meetscope.structure.turns import NOBODY, dominant_speakers, transitions, transitions_of
from tests.helpers import add, meeting_of


def conversation(casts, frames, seed=0):
    """Turns of about three seconds, among each cast in turn."""
    random = np.random.default_rng(seed)
    return np.concatenate([np.repeat(random.choice(cast, frames // 12), 12) for cast in casts])


def test_the_latest_starter_holds_the_floor():
    talk = Spans.of([(0, 2, 0), (0.5, 1, 1), (2.5, 3, 1)])
    assert dominant_speakers(talk, 3).tolist() == [0, 0, 1, 1, 0, 0, 0, 0, NOBODY, NOBODY, 1, 1]


def test_transitions_pass_over_silence():
    turns = transitions_of(np.array([0, 0, NOBODY, 1, 1, 0]), 2)
    assert turns.counts().tolist() == [[1, 1], [1, 1]]
    assert turns.time.tolist() == [0.25, 0.75, 1, 1.25]


@pytest.mark.parametrize("speakers", [2, 3, 5, 10, 20, 40])
def test_planted_boundaries_are_recovered_at_every_size(speakers):
    turns = transitions_of(invented_floor(speakers, parts=4, seed=0), speakers)
    assert turn_boundaries(turns, 1.5) == pytest.approx([900, 1800, 2700], abs=60)


@pytest.mark.parametrize("speakers", [1, 2, 3, 5, 10, 20, 40])
def test_a_steady_conversation_has_no_boundary(speakers):
    floor = conversation([range(speakers)], 14_400)
    assert turn_boundaries(transitions_of(floor, speakers), 1.5) == []


def test_boundaries_equal_those_of_a_direct_loop():
    turns = transitions_of(conversation([[0, 1], [0, 1, 2], [0, 2], [1, 2]], 720, seed=3), 3)
    direct = baselines.turn_splits(turns.target.tolist(), 3, 0.5, margin=120)
    assert len(direct) >= 2
    assert turn_boundaries(turns, 0.5) == turns.time[direct].tolist()


def test_turn_distances_follow_the_definition_and_silence_is_blank():
    floor = np.r_[
        conversation([[0, 1], [1, 2, 4]], 240), [NOBODY] * 480, conversation([[0, 1]], 240, seed=1)
    ]
    distances = turn_distances(transitions_of(floor, 5), 5)
    first, second = (
        baselines.transition_counts(floor[:240], 5),
        baselines.transition_counts(floor[239:480], 5),
    )
    assert distances[0, 1] == pytest.approx(baselines.symmetric_kl(first, second))
    assert distances[0, 4] < distances[0, 1] / 5
    assert np.isnan(distances[2:4]).all()
    assert np.isnan(distances[:, 2:4]).all()


def test_topic_similarity_by_hand():
    meeting = meeting_of(
        [
            (0, 5, "A", "Um, the frosts, frost and pumps."),
            (60, 65, "A", "Frost, heaters."),
            (120, 125, "A", "Uh, yeah, OK."),
        ]
    )
    minutes = terms_by_minute(meeting)
    assert minutes == [Counter(frost=2, pump=1), Counter(frost=1, heater=1), Counter()]
    similarities = topic_similarities(
        term_weights(minutes, Rarity(99, {"frost": 10, "pump": 1, "heater": 1}))
    )
    frost, rare = math.log(10), math.log(100)
    twice = (1 + math.log(2)) * frost
    assert similarities[0, 1] == pytest.approx(
        twice * frost / math.hypot(twice, rare) / math.hypot(frost, rare)
    )
    assert np.isnan(similarities[2]).all()


def test_default_penalty_gives_the_papers_granularity_on_real_meetings(icsi):
    meetings = [read_meeting(path) for path in icsi.glob("B*.mrt")]
    counts = [len(turn_boundaries(transitions(m), default_penalty(m))) + 1 for m in meetings]
    assert 4 <= np.median(counts) <= 10


def test_habits_by_hand():
    lines = [
        (0, 20, "A", ""),
        (5, 5.5, "B", ""),
        (19, 25, "B", ""),
        (26, 30, "A", ""),
        (31, 33, "C", ""),
    ]
    a, b, c = habits_of(meeting_of(lines))
    assert (a.seconds, a.turns, a.longest, a.follows, a.interruptions) == (24, 2, (0, 20), 1, 0)
    assert (b.seconds, b.turns, b.interruptions, c.follows) == (6.5, 1, 1, 0)
    assert habits_of(meeting_of(lines, knows_overlap=False))[1].interruptions is None


def test_planted_talkativity_is_recovered():
    random = np.random.default_rng(0)
    planted = np.array([3, 1.5, 0.7, 0.5, 0.2, 0.1])
    seconds = np.where(
        random.random((6, 40)) < 0.7, planted[:, None] * random.uniform(500, 900, 40), np.nan
    )
    model = fit_talkativity(seconds)
    assert model.index == pytest.approx(planted, rel=1e-4)
    assert np.nanmax(np.abs(log_ratio(model.actual, model.predicted))) < 1e-3
    assert (np.isnan(model.actual) == np.isnan(seconds)).all()


def test_talkativity_explains_much_of_icsis_bmr_meetings(icsi, archive):
    add(archive, *icsi.glob("Bmr*.mrt"))
    model = fit_talkativity(archive.views.attendance(archive.meetings(series="Bmr")).seconds)
    present = ~np.isnan(model.actual)
    assert np.nansum(model.predicted, axis=0) == pytest.approx(1)
    assert np.corrcoef(model.actual[present], model.predicted[present])[0, 1] > 0.7


@pytest.mark.parametrize(
    ("seconds", "index"),
    [
        ([[30], [10]], [1.5, 0.5]),
        ([[30]], [1]),
        ([[30, np.nan], [10, np.nan], [np.nan, 900], [np.nan, 100]], [1.5, 0.5, 1.8, 0.2]),
        ([[30], [0]], [2, 0]),
    ],
    ids=["one meeting", "one speaker", "groups that never meet", "someone silent"],
)
def test_talkativity_stays_sound(seconds, index):
    model = fit_talkativity(np.array(seconds, float))
    assert model.index == pytest.approx(index, abs=0.01)
    assert np.isfinite(log_ratio(model.actual, model.predicted)[~np.isnan(model.actual)]).all()
