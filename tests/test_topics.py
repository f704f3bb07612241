"""Threads through meetings in which topics were planted, their timelines, and edits to them."""

import random
import shutil
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from meetscope import Archive, MeetscopeError
from meetscope.assets import SAMPLE_CHECK_INS
from meetscope.sharing.timeline import spans_around
from meetscope.sharing.topic_view import Axis
from meetscope.structure.subjects import Subject, key_of
from meetscope.structure.threads import Mark, Placed, find_threads
from tests.helpers import add, holding, inside, long_talk, run, run_json, vtt, write

FEBRUARY, MARCH, MAY, LATE_MAY = sorted(SAMPLE_CHECK_INS.glob("*.vtt"))


def chapter(meeting, phrases, theme, series="weekly"):
    """Its first phrase is what it dwells on. Chapters of one theme are alike in meaning."""
    meaning = np.random.default_rng(theme).normal(size=384)
    meaning += np.random.default_rng([theme, meeting]).normal(size=384)
    words = [*phrases.split(), f"only{theme}in{meeting}"]
    weights = [3.0] + [1.0] * (len(words) - 1)
    packed = (20 * meaning).astype(np.int8).tobytes()
    return Placed(
        Subject(0, 60, 60, words, words, weights, packed, {}, []), meeting, series, 7 * meeting
    )


def members(chapters, kept=()):
    return sorted((one.name, list(one.parts)) for one in find_threads(chapters, kept))


@given(st.randoms(use_true_random=False))
def test_planted_threads_are_recovered(chance):
    themes = [(meeting, theme) for meeting in range(8) for theme in chance.sample(range(12), 3)]
    chapters = [chapter(meeting, f"Theme{chr(97 + t)} detail{t}", t) for meeting, t in themes]
    planted = {t: [n for n, (_, own) in enumerate(themes) if own == t] for t in range(12)}
    expected = [(f"Theme{chr(97 + t)}", places) for t, places in planted.items() if len(places) > 1]
    assert members(chapters) == expected


def test_a_shared_word_alone_links_nothing_unless_someone_has_edited_it():
    others = [chapter(n, f"Other{n}", 10 + n) for n in range(6)]
    chapters = [chapter(0, "Pump", 1), chapter(1, "Pump", 2), *others]
    assert members(chapters) == []
    assert members(chapters, {Mark("Pump", 0), Mark("Pump", 1)}) == [("Pump", [0, 1])]


def test_each_series_has_its_own_phase_2_but_shares_what_is_the_same():
    chapters = [
        chapter(meeting, phrase, theme, series)
        for series, meetings, own_theme in (("barn", (0, 1, 2), 1), ("shop", (3, 4), 2))
        for meeting in meetings
        for phrase, theme in (("Phase2", own_theme), ("Frost", 3))
    ]
    assert members(chapters) == [
        ("Frost", [1, 3, 5, 7, 9]),
        ("Phase2", [0, 2, 4]),
        ("Phase2", [6, 8]),
    ]


@pytest.mark.parametrize(
    "spellings",
    [
        ("Plotnet 6", "plotnet6", "Plottnets six"),
        ("RFC-9110", "RFC 9110", "9110"),
        ("locks", "Lock"),
    ],
)
def test_a_phrase_is_one_however_it_is_heard(spellings):
    assert len({key_of(spelling, "en") for spelling in spellings}) == 1
    assert key_of("Plotnet 7", "en") != key_of(spellings[0], "en") != key_of("RFC 9111", "en")


def test_a_mention_takes_the_talk_around_it(archive, orchard):
    entry = inside(archive).catalogue.find(orchard.id)
    assert spans_around([125, 3], entry) == [(1, 33), (123, 145)]
    assert spans_around([3, 100], entry) == [(1, 130)]
    times = random.Random(1).sample(range(145), 9)
    assert all(any(a <= time < b for a, b in spans_around(times, entry)) for time in times)


@pytest.fixture(scope="module")
def three_check_ins(tmp_path_factory, encoder):
    with Archive(tmp_path_factory.mktemp("check-ins")) as archive:
        archive.add(FEBRUARY, MARCH, MAY)
    return archive.folder


@pytest.fixture
def team(three_check_ins, tmp_path):
    return Archive(shutil.copytree(three_check_ins, tmp_path / "team"))


def dates(archive, **options):
    day = {one.id: one.date[5:] for one in archive.meetings()}
    return {one.name: [day[id_] for id_ in one.meetings] for one in archive.topics(**options)}


def test_what_recurs_is_a_topic_with_a_timeline(team):
    assert dates(team) == {"Permit": ["02-03", "03-03"], "Lock": ["02-03", "03-03"]}
    [permit] = [one for one in team.topics() if one.name == "Permit"]
    first, second = rows = team.timeline(permit)
    assert (rows.name, rows.total, first.seconds + second.seconds) == (
        "Permit", 2, pytest.approx(permit.seconds, abs=0.2),
    )  # fmt: skip
    assert (first.start, first.end) == pytest.approx((0, 47), abs=6)
    assert first.speakers[0] == "Elena Rossi"
    assert "Priya Nair" not in first.speakers + second.speakers
    assert all("permit" in row.quote.text for row in rows)
    assert (first.is_debated, second.is_debated) == (False, True)
    assert any("all twelve bays" in one.text for one in second.outcomes)
    assert team.timeline(permit.id, offset=1, limit=1) == [second]
    assert set(dates(team, speaker="Priya")) == {"Lock"}
    assert team.topics(team.meetings(since="2026-05-01")) == []


def test_a_chapter_leads_to_before_and_next(team):
    february, march, _ = team.meetings()
    starts = {one.id: one.start for meeting in (february, march) for one in team.chapters(meeting)}
    earlier, later = ({r.name: r for r in team.recurrences(one)} for one in (february, march))
    for name in ("Permit", "Lock"):
        assert (earlier[name].before, later[name].next) == (None, None)
        ahead, back = earlier[name].next, later[name].before
        assert (ahead.meeting, ahead.start) == (march.id, starts[later[name].chapter])
        assert (back.meeting, back.start) == (february.id, starts[earlier[name].chapter])


def test_a_query_has_a_row_for_each_meeting_that_says_it(team):
    rows = team.timeline("bays")
    saying = [one.id for one in team.meetings() if any("bays" in x.text for x in team.read(one))]
    assert [row.meeting for row in rows] == saying and len(saying) == 3
    assert all("bay" in row.quote.text for row in rows)
    assert team.timeline("bays", among=[]) == team.timeline('"zebra crossing"') == []


def test_a_query_takes_no_outcome_from_the_item_before(team):
    [row] = team.timeline("rain covers", among=team.meetings(since="2026-05-01"))
    earlier = [one for one in team.outcomes(row.meeting) if "reward" in one.quotes[-1].text]
    assert 0 < row.start - earlier[-1].end < 10
    assert "rain covers" in row.quote.text and not set(earlier) & set(row.outcomes)


def test_edits_outlast_imports_and_analyses_and_can_be_undone(team):
    renamed, hidden = team.rename_topic("permit", "City hall"), team.hide_topic("Lock")
    [(id_, name)] = [(one.id, one.name) for one in team.topics()]
    team.add(LATE_MAY, *SAMPLE_CHECK_INS.parent.glob("meetings/*Permit*.vtt"))
    team.edit(team.meetings()[0], series="Stand-up", shift=20)
    team.rename("Elena Rossi", "Elena")
    assert dates(team)[name] == ["02-03", "03-03", "03-17"]
    assert team.timeline(id_).name == "City hall"
    assert {"Lock"} == dates(team, hidden=True).keys() - dates(team).keys()
    assert "Lock" not in {one.name for one in team.recurrences(team.meetings()[0])}
    team.undo(renamed)
    team.undo(hidden)
    assert {"Permit", "Lock"} <= dates(team).keys()


def test_merged_topics_are_one_until_they_are_parted(team):
    before = team.topics()
    merged = team.merge_topics(*before)
    [both] = team.topics()
    assert (both.name, both.seconds) == (
        before[0].name,
        pytest.approx(sum(t.seconds for t in before), abs=0.2),
    )
    assert {team.timeline(one.id).name for one in before} == {both.name}
    assert team.merge_topics(*before) is None
    team.undo(merged)
    assert team.topics() == before
    team.rename_topic("Lock", "PERMIT")
    assert len(team.topics()) == 1
    team.rename_topic("permit", "")
    assert team.topics() == before
    with pytest.raises(MeetscopeError, match="no topic 'Goats'"):
        team.hide_topic("Goats")


def test_an_edit_goes_with_the_last_meeting_that_it_was_about(team):
    team.rename_topic("Permit", "Permit wrangle")
    team.remove(*team.meetings(until="2026-04-01"))
    assert team.history() == team.topics() == []
    assert holding(team.folder, "permit") == []


def test_a_merged_topic_keeps_no_name_from_meetings_that_are_gone(team):
    team.add(LATE_MAY)
    team.merge_topics("Rain covers", "Lock")
    team.hide_topic("Rain covers")
    team.rename_topic("Permit", "City hall")
    team.remove(*team.meetings(since="2026-05-01"))
    assert dates(team).keys() == {"City hall", "Lock"}
    assert holding(team.folder, "Rain covers") == []


def test_an_id_and_a_name_outlast_the_topics_first_meeting(team):
    team.add(*SAMPLE_CHECK_INS.parent.glob("meetings/*Permit*.vtt"))
    [permit] = [one for one in team.topics() if one.name == "Permit"]
    team.rename_topic(permit, "Red tape")
    team.remove(permit.meetings[0])
    rows = team.timeline(permit.id)
    assert (rows.name, tuple(row.meeting for row in rows)) == ("Red tape", permit.meetings[1:])
    assert team.timeline("red tape") == rows


def test_what_is_trimmed_away_is_in_no_topic(team):
    team.edit(team.meetings()[0], trim=(47, None))
    assert "Permit" not in dates(team)


def test_an_archive_without_words_or_meetings_has_no_topics(archive, tmp_path):
    assert archive.topics() == archive.timeline("anything") == []
    (tmp_path / "a.rttm").write_text("SPEAKER a 1 0.0 5.0 <NA> <NA> Ines <NA> <NA>\n")
    add(archive, tmp_path / "a.rttm")
    assert archive.topics() == archive.recurrences("a") == []


def test_the_commands(team):
    run("edit-topic", "Lock", "--name", "Unlocking", archive=team.folder)
    listed = {one["name"]: one["id"] for one in run_json("topics", "--json", archive=team.folder)}
    shown = run(
        "timeline", listed["Unlocking"], "--since", "2026-03-01", archive=team.folder
    ).stdout
    assert shown.startswith("Check-in, 3 Mar 2026, at 0:00\n")
    assert run("brief", listed["Unlocking"], archive=team.folder).stdout.startswith("# Unlocking\n")


def test_without_vectors_shared_phrases_still_link():
    chapters = [chapter(n, f"{name} {name}pipe {name}well", n) for n, name in enumerate("ABCABD")]
    unencoded = [one._replace(subject=replace(one.subject, meaning=b"")) for one in chapters]
    assert members(unencoded) == [("A", [0, 3]), ("B", [1, 4])]


def test_a_silence_is_no_time_spent(archive, tmp_path):
    talk = long_talk(2, 30)
    add(archive, write(tmp_path / "a.vtt", vtt([*talk, (3000, 3005, *talk[0][2:])])))
    indexed = inside(archive)
    assert 170 < sum(one.seconds for one in indexed.analyses.subjects(*indexed.catalogue)) < 240


def test_a_question_gets_its_best_hits_and_says_so(team):
    rows = team.timeline("why did the lock fail?")
    assert rows and not any(row.is_said for row in rows)
    assert "The closest talk to “why did the lock fail?”" in team.briefing(rows).decode()
    assert all(row.is_said for row in team.timeline("lock"))
    assert team.timeline(rows.name, among=rows[0].meeting) == rows[:1]


@given(st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.integers(0, 400) | st.integers(0, 12_000))
def test_any_span_of_dates_has_a_few_ticks_on_its_axis(first, days):
    places = [place for place, _ in Axis(first, first + timedelta(days)).ticks()]
    assert 1 <= len(places) <= 13
    assert places == sorted(set(places)) and 0 <= places[0] <= places[-1] <= 1


@pytest.mark.parametrize(("in_the_shop", "threads"), [("Ines", 1), ("Karl", 2)])
def test_the_same_people_mean_the_same_phase_2_in_another_series(in_the_shop, threads):
    chapters = [
        chapter(n, "Phase2 rollout", 1 + n // 2, "barn" if n < 2 else "shop") for n in range(4)
    ]
    for one, name in zip(chapters, ["Ines", "Ines", in_the_shop, in_the_shop], strict=True):
        one.subject.talk[name] = 60
    others = [chapter(n, f"Other{n}", 10 + n, "rest") for n in range(6)]
    assert len(members(chapters + others)) == threads
