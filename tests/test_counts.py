"""What search says was said, against a plain scan of the transcripts."""

import random
import re
from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from nltk.stem import PorterStemmer

from meetscope import Archive
from meetscope.results import SearchFilters
from tests.helpers import add, find, hot_spots_of, meeting_with, record_of, vtt, write

PEOPLE = ("Ines Moreau", "Karl Brandt", "Noor Haddad")
SAID = "pump pumps pumping water past part wedding we'd frost the of heater heaters pear".split()
TYPED = [*(word for word in SAID if word != "we'd"), "pasta", "party", "pair", "lawsuit"]
stem = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """Invented word salad, with pauses, interruptions, and some words far rarer than others."""
    folder, chance = tmp_path_factory.mktemp("counts"), random.Random(15)
    for month in range(1, 5):
        time, lines = 0, []
        for _ in range(70):
            time += chance.choice([1, 3, 5, 8, 40])
            words = chance.choices(SAID, range(1, len(SAID) + 1), k=chance.randint(1, 7))
            lines.append((time, time + 3, chance.choice(PEOPLE), " ".join(words) + "."))
        write(folder / "calls" / f"Call 2026-0{month}-01.vtt", vtt(lines))
    archive = Archive(folder / "archive")
    add(archive, folder / "calls")
    return archive


def scan(archive, meeting, words, speaker, hot_only):
    """When the phrase is said: by one speaker, with no pause of 15 seconds."""
    record, wanted, times = record_of(archive, meeting), list(map(stem, words)), []
    rows = [
        (stem(part), start, record.name(who))
        for text, (start, _, who) in zip(record.word_texts, record.words.rows(), strict=True)
        for part in re.findall(r"\w+", text)
    ]
    for first in range(len(rows)):
        terms, starts, names = zip(*rows[first : first + len(words)], strict=True)
        is_fluent = all(abs(b - a) < 15 for a, b in zip(starts, starts[1:], strict=False))  # noqa: RUF007
        if list(terms) == wanted and is_fluent and set(names) == {speaker or names[0]}:
            times.append(round(starts[0], 3))
    return [t for t in times if not hot_only or hot_spots_of(archive, meeting).covers(t)]


@given(
    words=st.lists(st.sampled_from(TYPED), min_size=1, max_size=3, unique_by=stem),
    speaker=st.sampled_from([None, *PEOPLE]),
    months=st.sets(st.integers(0, 3), min_size=1),
    hot_only=st.booleans(),
    mode=st.sampled_from(["hybrid", "keyword"]),
    order=st.sampled_from(["best", "newest"]),
)
@example(
    words=["pasta"], speaker=None, months={0, 1, 2, 3}, hot_only=False, mode="hybrid", order="best"
)
@example(
    words=["wedding"], speaker=None, months={0, 1}, hot_only=False, mode="hybrid", order="best"
)
@example(
    words=["pear", "heater"],
    speaker=PEOPLE[0],
    months={0, 1},
    hot_only=False,
    mode="hybrid",
    order="best",
)
def test_counts_and_literal_hits_equal_a_plain_scan(
    talk, words, speaker, months, hot_only, mode, order
):
    among = [talk.meetings()[month] for month in months]
    query = words[0] if len(words) == 1 else f'"{" ".join(words)}"'
    filters = {"among": among, "speaker": speaker, "hot_only": hot_only, "mode": mode}
    truth = {one.id: scan(talk, one, words, speaker, hot_only) for one in among}
    counts = {id_: len(times) for id_, times in truth.items() if times}

    assert {one.meeting: one.said for one in talk.mentions(query, **filters)} == counts
    hits = talk.search(query, limit=1000, order=order, **filters)
    literal = [hit for hit in hits if hit.kind == "talk" and not hit.by_meaning]
    for hit in literal:
        assert any(hit.start <= time <= hit.end for time in truth[hit.meeting])
    for id_, times in truth.items():
        own = [hit for hit in literal if hit.meeting == id_]
        assert all(any(hit.start <= time <= hit.end for hit in own) for time in times)
    shown = SearchFilters(among, speaker or "", hot_only, exact=mode == "keyword")
    cards = talk.views.results(query, shown, 8, {})["meetings"]
    assert {card["id"]: card["said"] for card in cards if card["said"]} == counts


def test_the_hot_spot_filter_counts_only_what_lies_in_one(sample):
    truth = Counter({m.id: len(scan(sample, m, ["bike"], None, True)) for m in sample.meetings()})
    assert {one.meeting: one.said for one in sample.mentions("bike", hot_only=True)} == +truth
    assert 0 < truth.total() < sum(one.said for one in sample.mentions("bike"))


def test_several_words_count_once_where_all_are_said_together(archive, tmp_path):
    texts = {
        1: "The pump.",
        20: "No water.",
        100: "Pump.",
        140: "Water.",
        300: "Water, water, pump.",
    }
    add(archive, write(tmp_path / "a.vtt", vtt([(t, t + 2, "Ines", x) for t, x in texts.items()])))
    assert [one.said for one in archive.mentions("water pump")] == [2]
    assert [one.said for one in archive.mentions("water OR pump")] == [7]
    assert [one.said for one in archive.mentions("pump -water")] == [2]


@pytest.mark.parametrize(("query", "said"), [("phase two", 2), ("two crates", 1), ("shed two", 0)])
def test_a_number_in_words_is_not_dropped(archive, tmp_path, query, said):
    texts = "Phase two.", "Phase 2.", "The next phase.", "A shed.", "Some crates.", "Two crates."
    meeting_with(archive, tmp_path, *texts)
    assert sum(one.said for one in archive.mentions(query)) == said


def test_a_numbered_thing_is_one_term_with_its_number_in_words(archive, tmp_path):
    meeting_with(archive, tmp_path, "Shed 2.", "Shed two.", "Shed 3 has two doors.", "Shed 4.")
    for query in ("shed two", "shed 2"):
        assert [one.said for one in archive.mentions(query)] == [2]


@pytest.mark.parametrize("word", ["AI", "AA", "ID", "UI", "1", "one", "news"])
def test_function_words_are_not_counted_as_another_word(archive, tmp_path, word):
    plain_talk = "As far as I know it is on, as a, a new start, and I'd say for us I agree."
    meeting_with(archive, tmp_path, plain_talk, f"Then {word} came up.")
    assert [one.said for one in archive.mentions(word)] == [1]
    assert [hit.start > 30 for hit in archive.search(word) if not hit.by_meaning] == [True]


def test_hits_can_be_ordered_by_date(talk):
    for order, wanted in (("newest", [4, 3]), ("oldest", [1, 2])):
        hits = find(talk, "frost", "hybrid", by="meeting", limit=2, order=order)
        assert [int(hit.date[5:7]) for hit in hits] == wanted


@pytest.mark.parametrize(
    ("query", "forms"),
    [
        ("generous", {"generous": 1}),
        ("general", {"general": 2, "generally": 1}),
        ("generate", {"generating": 1}),
        ("generous OR generate", {"generous": 1, "generating": 1}),
        ("use", {"used": 1, "using": 1}),
        ('"useful rule"', {"useful rule": 1}),
        ("wedding", {}),
    ],
)
def test_other_words_with_its_stem_are_not_counted(archive, tmp_path, query, forms):
    texts = "A general rule, in general.", "Generous!", "Generally we used rules.", "A useful rule."
    meeting_with(archive, tmp_path, *texts, "Using it, generating.", chat=[(2, "Karl", "On Wed.")])
    assert {form: n for one in archive.mentions(query) for form, n in one.forms} == forms
    hits = [one for hit in archive.search(query) for one in hit.snippets]
    marked = {one.text[a:b].lower() for one in hits for a, b in one.marks}
    assert marked == set(" ".join(forms).split())
