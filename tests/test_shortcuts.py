"""What search works out for itself, to be quick, equals what the library would have said."""

import re
import subprocess
import sys

import huggingface_hub
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz, process

from meetscope.indexing.queries.spellings import Spellings
from meetscope.indexing.sentences import Sentence
from meetscope.language.encoder import REPOSITORY
from meetscope.language.frequency import commonness
from meetscope.language.models import cached_file, revision_of
from meetscope.language.patterns import deferred
from meetscope.sharing.key_quotation import key_quotation
from meetscope.structure.subjects import Notable
from tests.helpers import inside

WORDS = st.text("abcz", max_size=7)


@given(st.lists(WORDS, max_size=30), WORDS | st.text(max_size=5))
def test_like_spellings_are_those_of_a_plain_scan(words, word):
    scanned = process.extract(word, words, scorer=fuzz.ratio, limit=5, score_cutoff=68)
    found = Spellings(words).like(word, most=5, least=68)
    assert found == [(place, score) for _, score, place in scanned]


@pytest.mark.parametrize(("word", "language"), [("the", "en"), ("plum", "en"), ("pflaume", "de")])
def test_commonness_is_wordfreqs(word, language):
    zipf = wordfreq.zipf_frequency(word, language, "small")
    assert commonness(word, [language]) == pytest.approx(max(zipf - 3, 0), abs=0.011)
    assert commonness(word, ["xx"]) == commonness("quorva", [language]) == 0


@pytest.mark.parametrize("name", ["tokenizer.json", "absent.json"])
def test_a_models_file_is_where_the_hub_keeps_it(encoder, name):
    path = huggingface_hub.try_to_load_from_cache(
        REPOSITORY, name, revision=revision_of(REPOSITORY)
    )
    assert str(cached_file(REPOSITORY, name)) == str(path)


def test_a_search_imports_nothing_slow_that_it_has_no_use_for(sample, encoder):
    script = (
        "import sys, meetscope; meetscope.Archive(sys.argv[1]).search('goat'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, sample.folder], text=True)
    assert not {"scipy.sparse", "wordfreq", "huggingface_hub.file_download"} & set(loaded.split())


def test_a_deferred_pattern_matches_as_a_compiled_one():
    ours, plain = deferred(r"(p\w+)s", re.IGNORECASE), re.compile(r"(p\w+)s", re.IGNORECASE)
    for text in ("Plums and pears", "no fruit"):
        assert ours.findall(text) == plain.findall(text)
        assert ours.sub(r"\1", text) == plain.sub(r"\1", text)
    assert (ours.pattern, ours.flags) == (plain.pattern, plain.flags)


def test_opening_an_archive_compiles_no_pattern_of_an_analysis(sample):
    script = (
        "import re, sys; plain = re.compile;"
        "re.compile = lambda *a, **k: print(sys._getframe(1).f_globals['__name__']) or plain(*a, **k);"
        "import meetscope; meetscope.Archive(sys.argv[1]).meetings()"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, sample.folder], text=True)
    assert "meetscope." in modules
    assert not re.findall(r"meetscope\.(?:structure|hotspot|learning|language)\S*", modules)


def test_a_key_quotation_is_the_best_of_all_and_not_the_most_promising(orchard, archive):
    texts = ["Yes, fine.", "The twelve heaters for the lower apricot field arrive early in March."]
    sentences = [
        Sentence(range(1), n, n + 1, None, text, "en", True) for n, text in enumerate(texts)
    ]
    entry = inside(archive).catalogue.find(orchard.id)
    assert key_quotation(entry, sentences, [Notable(0.5, 0.2)]).text == texts[1]
    assert key_quotation(entry, [], []) is None
