import math
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import PorterStemmer
from rank_bm25 import BM25Okapi

from meetscope.choices import Mode, Order
from meetscope.indexing.concordance import SLOTS_PER_MEETING
from meetscope.indexing.hits import Stretch, merge_excerpts, places
from meetscope.indexing.queries.query import parse_query
from meetscope.indexing.request import Request
from meetscope.language.tokens import stem, terms_of, tokens
from tests.helpers import add, find, hot_spots_of, inside, meeting_with, record_of, vtt, write

MODES = pytest.mark.parametrize("mode", Mode)


def test_stems_are_porters(sample):
    oracle = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    words = {
        token
        for entry in sample.meetings()
        for word in record_of(sample, entry).word_texts
        for token in tokens(word)
    }
    assert len(words) > 1000
    assert {word: stem(word) for word in words} == {
        word: oracle.stem(word) or word for word in words
    }
    assert stem("s") == "s"


def test_ranking_agrees_with_rank_bm25(sample):
    keys, documents = [], []
    for entry in inside(sample).catalogue:
        meeting = record_of(sample, entry)
        for excerpt in range(int(meeting.duration // 15) + 1):
            within = (meeting.words.start >= 15 * excerpt) & (
                meeting.words.start < 15 * excerpt + 30
            )
            if within.any():
                keys.append(entry.number * SLOTS_PER_MEETING + excerpt)
                documents.append(terms_of(np.array(meeting.word_texts)[within].tolist()))
    oracle = BM25Okapi(documents, k1=1.2)
    counts = {term: sum(term in document for document in documents) for term in oracle.idf}
    oracle.idf = {
        term: math.log(1 + (len(keys) - n + 0.5) / (n + 0.5)) for term, n in counts.items()
    }
    shared = []
    for text in (
        "the lock and the battery",
        "parking permit from the city",
        "euros a month",
        "who repairs the brakes",
        "children in the box",
    ):
        theirs = [keys[n] for n in np.argsort(-oracle.get_scores(terms_of(text.split())))[:10]]
        ours = inside(sample).search.caches.index.excerpts(parse_query(text, ["en"]), None, 10)
        shared.append(len(set(theirs) & set(ours)))
        assert theirs[0] in list(ours)[:2]
    assert np.mean(shared) >= 9


def test_adjacent_relevant_excerpts_merge():
    scores = {5: 10, 6: 8, 4: 7, 9: 6, 7: 2, 3: 1, 8: 1}
    assert list(merge_excerpts(scores)) == [Stretch(4, 6, 5, 10), Stretch(9, 9, 9, 6)]


@MODES
def test_a_hit_starts_where_the_matching_talk_starts(archive, orchard, mode):
    hits = find(archive, "heaters", mode)
    assert sorted(hit.start for hit in hits) == [7, 70]
    line = next(hit for hit in hits if hit.start == 70).snippets[0]
    assert [line.text[a:b] for a, b in line.marks] == ["heaters"]
    assert len(find(archive, "heaters", mode, by="meeting")) == 1


@MODES
def test_with_word_times_a_hit_starts_within_a_second_of_the_word(sample, mode):
    hit = find(sample, "herring", mode)[0]
    meeting = record_of(sample, hit.meeting)
    assert 0 <= meeting.words.start[meeting.word_texts.index("herring,")] - hit.start < 1


@MODES
def test_phrases_and_exclusions(archive, tmp_path, mode):
    meeting_with(
        archive, tmp_path, "The water pump broke.", "We pump water uphill.", "A diesel pump."
    )
    assert [hit.start for hit in find(archive, '"water pump"', mode)] == [1]
    assert [hit.start for hit in find(archive, "pump -water", mode)] == [121]
    assert sorted(hit.start for hit in find(archive, "pump -“water pump”", mode)) == [61, 121]


@MODES
@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("SpeechDat-Car", "speechdat car"), ("SpeechDat-Car", "Speech-Dat"), ("Speech Dat", "speechdat"), ("O_K", "ok"),
        ("P.Z.M.", "pzm"), ("PZM", "p z m"), ("PZM", "P_Z_M"), ("Café Ørsted", "cafe orsted"), ("resume", "résumé"), ("C++", "c++"),
    ],
)  # fmt: skip
def test_words_are_found_however_they_are_typed(archive, tmp_path, mode, said, typed):
    meeting_with(
        archive, tmp_path, "Nothing here but plan c and the weather.", f"We talked of {said} today."
    )
    assert find(archive, typed, mode)[0].start == 61


@MODES
@pytest.mark.parametrize(
    ("texts", "typed"),
    [
        (
            [
                "Wir beginnen heute mit dem Wetter und der Ernte.",
                "Die Häuser müssen vor dem Winter gestrichen werden.",
            ],
            "Haus",
        ),
        (["今天先说天气。", "我们下周讨论预算问题。"], "预算"),
        (["今日は天気の話から始めます。", "来週の会議で予算を決めましょう。"], "予算はいつ決める"),
        (["Сначала поговорим о погоде.", "Мы обсуждали новые контракты вчера."], "контракт"),
    ],
)
def test_other_languages(archive, tmp_path, mode, texts, typed):
    assert find(meeting_with(archive, tmp_path, *texts), typed, mode)[0].start == 61


@MODES
def test_filters(sample, mode):
    hits = find(sample, "goat", mode, speaker="Maya Okafor")
    assert {line.speaker for hit in hits for line in hit.snippets if line.marks} == {"Maya Okafor"}
    hits = find(sample, "goat", mode, among=sample.meetings(since=date(2026, 4, 1)))
    assert {hit.title for hit in hits} == {"First ten days"}
    hits = find(sample, "bike", mode, hot_only=True)
    assert hits
    assert all(hot_spots_of(sample, hit.meeting).covers(hit.start) for hit in hits)
    assert len(hits) < len(find(sample, "bike", mode))


@MODES
@given(
    text=st.lists(
        st.sampled_from(
            [
                '"',
                "-",
                "lock",
                "AND",
                " OR ",
                "7",
                "(",
                "*",
                ":",
                "\\",
                " ",
                "~",
                "the",
                "霜",
                "\0",
                "“",
                "\ud800",
            ]
        ),
        max_size=7,
    ).map("".join)
)
def test_no_query_is_an_error(sample, mode, text):
    assert all(hit.start <= hit.end for hit in find(sample, text, mode))


def test_meaning_finds_what_the_words_do_not(sample):
    assert not find(sample, "surveillance")
    hit = find(sample, "surveillance of people's whereabouts by GPS", Mode.HYBRID)[0]
    assert hit.title in ("Rider privacy", "Launch planning")
    hits = find(sample, "freezing climate", Mode.HYBRID)
    assert ("Battery test results", True) in [(hit.title, hit.by_meaning) for hit in hits[:3]]


@pytest.mark.parametrize("text", ["medieval poetry", "xqzvk", "quantum chromodynamics lecture"])
def test_a_query_about_nothing_finds_nothing(sample, text):
    assert find(sample, text, Mode.HYBRID) == []


def test_a_rare_word_beats_the_common_one_with_its_stem(archive, tmp_path):
    meeting_with(
        archive,
        tmp_path,
        "In general, generally, the general case.",
        "Somebody has to start the generator before the rest of us arrive.",
    )
    assert find(archive, "generator", Mode.HYBRID)[0].start == 61


@pytest.mark.parametrize(
    ("name", "heard"),
    [
        ("Kubernetes", "cooper netties"),
        ("Grafana", "graph Anna"),
        ("Zendesk", "send desk"),
        ("Kafka", "Cafca"),
    ],
)
def test_misheard_names_are_found(archive, tmp_path, name, heard):
    meeting_with(
        archive,
        tmp_path,
        "Copper is a great metal for the desk.",
        f"We moved everything to {heard} last week.",
    )
    hits = archive.search(name)
    assert (hits[0].start, hits.misheard) == (61, (name,))
    assert (hits[0].by_meaning, hits[0].heard_as) == (False, heard.lower())
    assert [(one.said, one.misheard) for one in archive.mentions(name)] == [(0, 1)]


def test_sound_alikes_are_offered_beside_exact_hits_and_the_glossary_uses_them(archive, tmp_path):
    meeting_with(
        archive,
        tmp_path,
        "The SIG meets on Monday.",
        "The cig has a new chair.",
        "Our budget is spent.",
    )
    assert [hit.start for hit in find(archive, "SIG")] == [1]
    assert ("cig",) in inside(archive).search.rewriter.hearings.sound_alikes(("sig",))
    assert find(archive, "budgte").spellings == ("budget",)
    archive.edit_glossary(add=[("SIG", "cig"), ("money pot", "budget")])
    assert sorted(hit.start for hit in find(archive, "SIG")) == [1, 61]
    assert [hit.start for hit in find(archive, "money pot")] == [121]


@MODES
def test_a_title_is_found_but_never_hides_the_talk(archive, tmp_path, mode):
    meeting_with(
        archive, tmp_path, "Good morning.", "The harvest is late.", name="Harvest retrospective"
    )
    assert [(hit.kind, hit.start) for hit in find(archive, "retrospective", mode)] == [("title", 0)]
    assert [(hit.kind, hit.start) for hit in find(archive, "harvest", mode)] == [("talk", 61)]


def test_a_meeting_that_waits_to_be_encoded_again_keeps_its_place(archive, tmp_path, encoder):
    for name, count in (("Long", 6), ("Short", 2), ("Passing", 1)):
        talk = [f"The {name} irrigation pump leaks."] * count + ["We go on to the budget."] * 12
        meeting_with(archive, tmp_path, *talk, name=name)
    archive.analyse()

    def titles():
        return [hit.title for hit in archive.search("irrigation pump", by="meeting")]

    assert titles()[0] == "Long"
    archive.edit("Long", shift=60)
    assert archive.unfinished() == [archive.meeting("Long").id]
    assert titles()[0] == "Long"


def test_similar_moments(sample):
    hit = find(sample, "one in seven failed")[0]
    entry = inside(sample).catalogue.find(hit.meeting)
    similar = inside(sample).search.like_moment(entry, hit.start, Request(""))
    assert any(
        other.entry.title == "Permit and suppliers" and other.start > 110 for other in similar
    )
    assert all(other.entry != entry or abs(other.start - hit.start) > 30 for other in similar)


def test_similar_moments_follow_the_speaker_and_the_order(archive, tmp_path, encoder):
    for day, speaker in ((1, "Ines"), (2, "Karl"), (3, "Noor"), (4, "Karl")):
        lines = [(0, 9, speaker, f"The frost took {day} rows of apricots.")]
        add(archive, write(tmp_path / f"Orchard 2026-03-0{day}.vtt", vtt(lines)))
    archive.analyse()

    def days(**asked):
        first, request = inside(archive).catalogue.entries[0], Request("", **asked)
        return [hit.entry.day.day for hit in inside(archive).search.like_moment(first, 0, request)]

    assert days(order=Order.OLDEST) == [2, 3, 4]
    assert days(order=Order.NEWEST, speaker="Karl") == [4, 2]


def test_related_meetings_are_those_on_the_same_subject(archive, tmp_path, encoder):
    subjects = {
        "frost": "The frost killed the blossom on our fruit trees.",
        "harvest": "We picked apples and pears in the orchard.",
        "outage": "The database server crashed during the deployment.",
        "release": "We deployed the new database version to the servers.",
    }
    for name, text in subjects.items():
        meeting_with(archive, tmp_path, text, name=name)
    archive.analyse()
    related = {name: archive.views.player(name)["related"] for name in subjects}
    assert {name: [other["title"] for other in others] for name, others in related.items()} == {
        "frost": ["harvest"],
        "harvest": ["frost"],
        "outage": ["release"],
        "release": ["outage"],
    }


@pytest.mark.parametrize("before", range(7, 12))
def test_a_snippet_is_of_whole_words(archive, tmp_path, before):
    text = f"Well {'I’m ' * 9}{'so ' * before}pump {'x2 ' * (before + 5)}{'we’ll ' * 20}"
    [hit] = meeting_with(archive, tmp_path, text).search("pump")
    assert set(hit.text.split()) <= {"…", *text.split()}


def test_someone_who_only_chats_can_be_chosen(archive, tmp_path):
    chat = [(2, "Karl Brandt", "The pump is mended"), (3, "Ines", "Which pump do you mean")]
    meeting_with(archive, tmp_path, "The pump is broken.", chat=chat)
    for hits in (
        archive.search("pump", speaker="Karl"),
        archive.search("What did Karl say about the pump?"),
    ):
        assert [(hit.kind, hit.text) for hit in hits] == [("chat", "The pump is mended")]


def test_places_are_a_minute_apart():
    scores = {10: 5.0, 14: 4.0, 6: 3.0, 15: 2.0, 5: 1.0}
    assert [place.best for place in places(scores)] == [10, 15, 5]


def test_a_related_word_tips_the_ranking_and_is_not_marked(archive, tmp_path):
    for name in ("Fertiliser", "Physician", "Envelope"):
        meeting_with(
            archive,
            tmp_path,
            *["It rained."] * 9,
            f"The {name.lower()} was late for the Monday visit.",
            name=name,
        )
    first = archive.search("doctor late for Monday visit")[0]
    marked = [one.text[a:b] for one in first.snippets for a, b in one.marks]
    assert (first.title, marked) == ("Physician", ["late", "Monday", "visit"])
