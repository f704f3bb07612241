"""Words to terms: one spelling for every way of typing a word, then its stem."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

import Stemmer

from meetscope.language.detection import ENGLISH
from meetscope.language.patterns import deferred

MAX_TOKEN_LENGTH = 64
SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")
# Scripts written without spaces (kana, Han, Thai, Lao, Khmer, Myanmar), and Hangul, whose words
# carry their particles: each character is a token, and a word is found as a phrase.
_UNSPACED = (
    "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af\u0e00-\u0eff\u1780-\u17ff\u1000-\u109f"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # \w leaves out their vowel signs
_TOKEN = deferred(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_INDIC}])+(?:(?<=\b\w)(?:\+\+|#))?")
_IS_UNSPACED = deferred(rf"[{_UNSPACED}]")
_ACCENTS = deferred("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
_SPELLED_OUT = deferred(r"(?<![^\W_])[a-z](?:[_.][a-z](?![^\W_]))+")
_ELIDED = deferred(r"'s\b|\b(?:[cdjlmnst]|qu)'(?=[aeiouh]\w)|'")
_CONTRACTED = deferred(r"(?<=\w)'(?=(?:d|ll|re|ve|m)\b)")
_AT_DIGITS = deferred(r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")

STOP_WORDS = frozenset(
    """
    a about above actually after again against ago all almost along already also although always
    am an and another any anybody anyone anything anyway anyways are arent around as at away back
    basically be because been before being below between bit both but by came can cannot cant
    cause come comes coming could couldnt did didnt do does doesnt doing done dont down during each
    either else enough even ever every everybody everyone everything exactly few for from further
    get gets getting give go goes going gone gonna good got gotta great guess guy guys had hadnt
    has hasnt have havent having he her here hers herself him himself his how however i id if ill
    im in into is isnt it itd itll its itself ive just kind kinda knew know less let like little
    look lot lots made make makes many may maybe me mean means might mine more most much must my
    myself need neither never no nope nor not nothing now of off often on once one ones only onto
    or other others otherwise our ours ourselves out over own perhaps please pretty probably put
    quite rather really right said same say saying says see seem seems shall she should shouldnt
    since so some somebody somehow someone something sometimes somewhere sorry sort sorta still
    stuff such sure take than thank thanks that thatd thatll the their theirs them themselves then
    there these they theyd theyll theyre theyve thing things think this those though thought
    through to too two under unless until up upon us very wanna want wanted was wasnt way we wed
    well went were werent weve what whatever when where whether which while who whom whose why
    will with within without wont would wouldnt yes yet you youd youll your youre yours yourself
    youve
    ah aha alright eh ehm em er erm ha hm hmm huh mhm mm mmm nnn oh ok okay ooh oops uh uhh uhm um
    umm wow yeah yep yup
    b c d e f g h j k l m n o p q r s t u v w x y z th wh sh
    """.split()
)
"""English function words, then filled pauses, then the letters that false starts leave behind."""
NUMBER_WORDS = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
    "sixty seventy eighty ninety hundred thousand".split()
)
_MISTAKEN_STEMS = {
    "as": "as", "is": "is", "one": "one", "ones": "one", "news": "news", "his": "his",
}  # fmt: skip
"""Porter's algorithm would make these into other everyday words: a, I, on, new, hi."""


@lru_cache(maxsize=2**17)
def tokens(text: str) -> tuple[str, ...]:
    """`Café's` → cafe; `P_Z_M` and `P.Z.M.` → pzm; `SpeechDat-Car` → speechdat, car."""
    return _split(_SPELLED_OUT.sub(_joined, plain(text)))


@lru_cache(maxsize=2**17)
def search_words(text: str) -> tuple[str, ...]:
    """Finer than tokens, and with their accents: `DevNet5` → devnet, 5; `we'd` → we, d."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("’", "'")
    return _split(_AT_DIGITS.sub(" ", _CONTRACTED.sub(" ", _SPELLED_OUT.sub(_joined, text))))


def plain(text: str) -> str:
    """In lower case, without accents."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    return unicodedata.normalize("NFC", text)


def is_unspaced(token: str) -> bool:
    return not token.isascii() and _IS_UNSPACED.match(token) is not None


@lru_cache(maxsize=2**17)
def stem(token: str, language: str = ENGLISH) -> str:
    stemmer = _stemmer(language)
    # Porter's algorithm stems "s" to nothing.
    return (stemmer and stemmer.stemWord(token)) or token


@lru_cache(maxsize=2**17)
def term_of(word: str, language: str = ENGLISH) -> str:
    """What a search word is indexed as. Stemmers need the accents, all but the English one."""
    if language != ENGLISH:
        return plain(stem(word, language))
    return _MISTAKEN_STEMS.get(word) or stem(plain(word))


def terms_of(texts: Iterable[str], language: str = ENGLISH) -> list[str]:
    return [term_of(word, language) for text in texts for word in search_words(text)]


@lru_cache(maxsize=2**17)
def content_terms(word: str, language: str = ENGLISH) -> tuple[str, ...]:
    """The terms of a word that can tell a topic: no stop word, and no fragment such as `recog-`."""
    if word.endswith("-"):
        return ()
    ignored = stop_words(language)
    return tuple(stem(token, language) for token in tokens(word) if token not in ignored)


@cache
def stop_words(language: str) -> frozenset[str]:
    """With and without their accents. Other languages' are Stopwords ISO's."""
    if language == ENGLISH:
        return STOP_WORDS
    import stopwordsiso

    # A single character of an unspaced script is as often a part of a word as a word.
    listed = {word for word in stopwordsiso.stopwords(language) if word and not is_unspaced(word)}
    return frozenset(listed | set(map(plain, listed))) or STOP_WORDS


@cache
def search_stop_words(language: str) -> frozenset[str]:
    """Search words part a contraction, so `id` and `ill` are words, and `ll` is none."""
    listed = stop_words(language)
    return listed - {"id", "ill", "wed"} | {"ll", "re", "ve"} if language == ENGLISH else listed


def _joined(letters: re.Match[str]) -> str:
    return letters[0][::2]


def _split(text: str) -> tuple[str, ...]:
    return tuple(token[:MAX_TOKEN_LENGTH] for token in _TOKEN.findall(_ELIDED.sub("", text)))


@cache
def _stemmer(language: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer("porter" if language == ENGLISH else language, 0)
    except KeyError:
        return None
