"""People's edits of a recap: they outlast a new analysis, follow other edits, and can be undone."""

import json
import re
import shutil
from unittest.mock import Mock

import pytest

from meetscope import Archive, ConflictError, MeetscopeError
from meetscope.assets import SAMPLE
from meetscope.learning import tagger
from meetscope.learning.sentences import Quote, Sentences
from meetscope.storage import tags
from meetscope.storage.cache import Cache
from meetscope.storage.headings import with_titles
from meetscope.structure.recap import Chapter
from tests.helpers import ORCHARD, add, meeting_of, write

LAUNCH = "Launch planning"


@pytest.fixture
def launch(archive):
    add(archive, SAMPLE / "2026-02-10 Launch planning.vtt")
    return archive


def outcome_with(archive, words):
    [found] = [one for one in archive.outcomes(possible=True) if words in one.text]
    return found


def line_with(archive, words):
    return next(line for line in archive.read(LAUNCH) if words in line.text)


def test_edits_outlast_a_rebuild_a_shift_and_a_new_name_and_are_undone_one_by_one(launch):
    before, advert = launch.outcomes(), outcome_with(launch, "job advert")
    edits = [
        launch.edit_outcome(LAUNCH, advert, text="Advertise for an apprentice"),
        launch.edit_outcome(LAUNCH, advert.id, owner="Priya Nair", due="by May"),
        launch.dismiss_outcome(LAUNCH, outcome_with(launch, "two prices")),
        launch.mark_outcome(LAUNCH, line_with(launch, "about five metres"), "decision"),
        launch.edit(LAUNCH, shift=20),
        launch.rename("Priya Nair", "Priya"),
    ]
    launch.close()
    shutil.rmtree(launch.folder / "derived")
    with Archive(launch.folder) as again:
        changed = outcome_with(again, "Advertise for an apprentice")
        assert (changed.id, changed.owner, changed.due) == (advert.id, "Priya", "by May")
        assert not any("two prices" in one.text for one in again.outcomes(possible=True))
        marked = outcome_with(again, "about five metres")
        assert (marked.kind, marked.owner, marked.is_sure) == ("decision", None, True)
        assert "Advertise for an apprentice" in again.export(LAUNCH, "md").decode()

        again.undo(edits[0])
        assert outcome_with(again, "job advert").owner == "Priya"
        for edit in edits[1:]:
            again.undo(edit)
        assert again.outcomes() == before


def test_a_marked_line_can_be_changed_dismissed_and_marked_again(launch):
    line = line_with(launch, "about five metres")
    launch.mark_outcome(LAUNCH, line, "action")
    assert launch.mark_outcome(LAUNCH, line, "action") is None
    marked = outcome_with(launch, "about five metres")
    assert (marked.owner, marked.start) == (line.speaker, line.start)
    assert launch.edit_outcome(LAUNCH, marked, owner=line.speaker) is None
    launch.dismiss_outcome(LAUNCH, marked)
    with pytest.raises(ConflictError):
        launch.edit_outcome(LAUNCH, marked, text="Too late")
    launch.mark_outcome(LAUNCH, line, "decision")
    assert outcome_with(launch, "about five metres").id == marked.id


def test_a_reworded_outcome_stays_when_its_line_no_longer_sounds_like_one(launch):
    launch.edit_outcome(LAUNCH, outcome_with(launch, "job advert"), text="Advertise the job")
    launch.correct(LAUNCH, line_with(launch, "job advert"), text="The college is by the river.")
    assert outcome_with(launch, "Advertise the job").is_reworded


def test_nothing_trimmed_shows_in_a_recap(launch):
    launch.edit_outcome(LAUNCH, outcome_with(launch, "two prices"), text="Zebra pricing")
    launch.mark_outcome(LAUNCH, line_with(launch, "about five metres"), "action")
    launch.rename_chapter(LAUNCH, launch.chapters(LAUNCH)[1].id, "Zebra locks")
    launch.analyse()
    launch.edit(LAUNCH, trim=(540, 900))
    listed = json.dumps(launch.views.table([LAUNCH])[0]["covered"])
    for shown in (
        listed,
        *(launch.export(LAUNCH, form).decode() for form in ("md", "json", "html")),
    ):
        assert not any(words in shown for words in ("Zebra", "five metres", "Northgate"))
    exported = json.loads(launch.export(LAUNCH))
    parts = [*exported["summary"], *exported["outcomes"], *exported["hot_spots"]["moments"]]
    assert all(540 <= part["start"] < part["end"] <= 900 for part in parts)


def test_correcting_one_word_leaves_the_chapters_and_the_outcomes_ids(launch):
    def ids():
        return [one.id for one in (*launch.chapters(LAUNCH), *launch.outcomes())]

    before = ids()
    for line in launch.read(LAUNCH)[5::40]:
        edit = launch.correct(LAUNCH, line, text=f"Quokka {line.text.partition(' ')[2]}")
        assert ids() == before
        launch.undo(edit)


def test_a_renamed_chapter_is_the_subject_of_all_that_lies_in_it(launch):
    advert = outcome_with(launch, "job advert")
    [chapter] = [c for c in launch.chapters(LAUNCH) if c.title == advert.subject]
    launch.rename_chapter(LAUNCH, chapter.id, "Workshop")
    assert outcome_with(launch, "job advert").text.startswith("Workshop: “")


@pytest.mark.parametrize(
    "details", [{"kind": "wish"}, {"colour": "red"}, {"kind": "decision", "owner": "Tom"}]
)
def test_bad_details_are_refused_and_nothing_is_saved(launch, details):
    with pytest.raises(MeetscopeError):
        launch.edit_outcome(LAUNCH, outcome_with(launch, "job advert"), **details)
    assert launch.history() == []


def test_a_change_of_kind_is_undone_under_a_later_edit(launch):
    advert = outcome_with(launch, "job advert")
    first = launch.edit_outcome(LAUNCH, advert.id, kind="decision")
    launch.edit_outcome(LAUNCH, advert.id, text="Advertise the job")
    assert outcome_with(launch, "Advertise the job").kind == "decision"
    launch.undo(first)
    after = outcome_with(launch, "Advertise the job")
    assert (after.kind, after.owner, after.due) == ("action", advert.owner, advert.due)


def test_an_edited_action_keeps_its_owner_and_date_when_the_analysis_loses_it(launch):
    advert = outcome_with(launch, "job advert")
    other = next(name for name in launch.meeting(LAUNCH).speakers if name != advert.owner)
    launch.edit_outcome(LAUNCH, advert, text="Advertise the job")
    line = line_with(launch, "job advert")
    launch.correct(LAUNCH, line, text="The college is by the river.", speaker=other)
    after = outcome_with(launch, "Advertise the job")
    assert (after.owner, after.due) == (advert.owner, advert.due)


def test_two_people_change_one_outcome_and_neither_overwrites_the_other(launch):
    seen = outcome_with(launch, "job advert")
    launch.edit_outcome(LAUNCH, seen, text="Advertise the job")
    launch.edit_outcome(LAUNCH, seen, owner="The workshop")
    with pytest.raises(ConflictError, match="Advertise the job"):
        launch.edit_outcome(LAUNCH, seen, text="Hire someone")
    assert outcome_with(launch, "Advertise the job").owner == "The workshop"


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        ({"320": "Mine"}, [(0, "A"), (300, "Mine"), (600, "C"), (900, "D")]),
        ({"320": "Mine", "300": ""}, [(0, "A"), (300, "B"), (600, "C"), (900, "D")]),
        ({"150": "Mine"}, [(0, "A"), (150, "Mine"), (300, "B"), (600, "C"), (900, "D")]),
        ({"-200": "Early", "1300": "Late"}, [(0, "A"), (300, "B"), (600, "C"), (900, "D")]),
    ],
)
def test_a_title_stays_with_its_own_stretch_of_talk(titles, expected):
    line = Quote(200, 205, 0, "Said at 200.")
    found = [
        Chapter(0, 300, "A", False, None, [line]),
        Chapter(300, 600, "B", False, None, []),
        Chapter(600, 900, "C", False, None, []),
        Chapter(900, 1200, "D", False, 1, []),
    ]
    shown = with_titles(found, titles, 0)
    assert [(chapter.start, chapter.title) for chapter in shown] == expected
    assert [chapter.end for chapter in shown] == [*(start for start, _ in expected[1:]), 1200]
    assert shown[shown[-1].returns_to].start == 300
    assert [c.start <= 200 < c.end for c in shown] == [bool(c.key_lines) for c in shown]


def test_renaming_needs_a_chapter_and_a_new_title(launch):
    chapter = launch.chapters(LAUNCH)[1]
    assert launch.rename_chapter(LAUNCH, chapter.id, chapter.title) is None
    with pytest.raises(ConflictError):
        launch.rename_chapter(LAUNCH, f"{launch.meeting(LAUNCH).id}-99999", "Nowhere")
    assert launch.history() == []


def test_highlights_are_headed_only_by_what_is_heard_in_them(launch):
    for chapter in launch.chapters(LAUNCH):
        launch.rename_chapter(LAUNCH, chapter.id, f"Zebra {chapter.title}")
    page = launch.export(LAUNCH, "html", highlights=2).decode()
    player = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["player"]
    assert "Zebra" not in page
    heard = " ".join(player["lines"]["text"]).lower()
    assert all(m["subject"] and m["subject"].lower().split()[0] in heard for m in player["moments"])


def test_german_is_quoted_as_it_was_said(archive, tmp_path):
    said = [
        "Heute geht es um das Budget für die neue Lagerhalle in Hamburg.",
        "Der Leiter sagt, dass er die Halle, die die Stadt anbietet, mieten will.",
    ]
    cues = "".join(f"00:{n}0.000 --> 00:{n}8.000\nAnna: {text}\n\n" for n, text in enumerate(said))
    add(archive, write(tmp_path / "Lager.vtt", f"WEBVTT\n\n{cues}"))
    assert [point.quote for point in archive.summary("Lager")] == said
    archive.mark_outcome("Lager", archive.read("Lager")[1], "decision")
    assert [one.quotes[0].text for one in archive.outcomes()] == said[1:]


def test_a_summary_keeps_signs_that_stand_alone(archive, tmp_path):
    said = "We have decided that R & D will get 20 % of the budget, which is 900 € a month."
    add(archive, write(tmp_path / "Money.vtt", f"WEBVTT\n\n00:01.000 --> 00:09.000\nAnn: {said}\n"))
    assert [point.quote for point in archive.summary("Money")] == [said]


def test_talk_is_tagged_again_only_when_what_the_tagger_sees_has_changed(archive, monkeypatch):
    add(archive, *SAMPLE.glob("*Rider privacy*"))
    [meeting] = archive.meetings()
    first, second, *_ = meeting.speakers
    tagged = Mock(wraps=tagger.tagged)
    monkeypatch.setattr(tags, "tagged", tagged)

    def quotations():
        archive.analyse()
        return [one.quotes[0].text for one in archive.outcomes(meeting, possible=True)]

    before = quotations()
    assert before
    archive.rename(first, "Zora")
    assert (quotations(), tagged.call_count) == (before, 1)
    archive.rename(second, "Zora")  # fewer turns now change hands
    quotations()
    assert tagged.call_count == 2
    archive.correct(meeting, archive.read(meeting)[0].id, text="Other words.")
    quotations()
    assert tagged.call_count == 3


def test_kept_tags_are_the_taggers(tmp_path):
    sentences = Sentences.of(meeting_of(ORCHARD))
    results = Cache(tmp_path / "cache.sqlite", lambda _: True)
    fresh = tagger.tagged(sentences)
    for kept in (tags.kept_tags(results, 1, sentences) for _ in range(2)):
        own, expected = (one.of_sentences | one.of_words for one in (kept, fresh))
        assert own == {tag: pytest.approx(scores) for tag, scores in expected.items()}
