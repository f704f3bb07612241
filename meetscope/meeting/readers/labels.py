"""Telling `Ana Ruiz: hello` from `Short version: no`, however a file sets its names off."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

TIME = "\ue000"
"""Stands in a line for a time that was taken out of it."""
DECORATION = f" \t-–—|•·:>,/*={TIME}"

_NESTED = r"(?:[^()\[\]]|\([^()]{0,60}\)|\[[^\[\]]{0,60}\]){1,120}"
COLON = re.compile(rf"(?P<label>.{{1,120}}?)(?::(?=[\s{TIME}]|$)|：)(?P<talk>.*)")
ALONE = re.compile(r"(?!\d+$)(?P<label>(?:(?!: \w).){1,120})(?P<talk>)")
BRACKETS = re.compile(rf"[\[(<【](?P<label>{_NESTED}?)[\])>】]:?(?P<talk>.*)")
DASH = re.compile(r"(?P<label>.{1,120}?) [-–—>»]{1,2} (?P<talk>.+)")
BAR = re.compile(
    rf"(?P<label>.{{1,120}}?(?: \| [^|.?!{TIME}]{{1,30}}(?= \| [^\W\d]))?) ?\|(?P<talk>.+)"
)
STYLES = (
    COLON,  # Ana: hello
    ALONE,
    BRACKETS,  # [Ana] hello
    re.compile(rf"(?P<label>[^{TIME}]{{1,120}})(?P<talk>{TIME}\W*+.+)"),  # Ana 0:04 hello
    re.compile(r"(?P<label>.{1,120}?)(?:\t|  )(?P<talk>.+)"),
    DASH,  # Ana - hello
    BAR,  # Ana | hello, and Ana | Depot | hello
    re.compile(r"(?P<label>[^:]{1,60}):(?![/\\]|(?<=\d:)\d)(?P<talk>.+)"),  # Ana:hello
    re.compile(rf"(?P<talk>.+) [(\[](?P<label>{_NESTED})[)\]] ?{TIME}?"),  # hello (Ana)
    re.compile(r"(?P<talk>.+)(?: [-–—] |\t)(?P<label>[^\t]{1,80})"),  # hello - Ana
)

_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|\|.*| - .*")
_ENCLOSED = re.compile(r"\[(.*)\]|\(([^()]*(?:\([^()]*\))?)\)|<(.*)>|【(.*)】|\"(.*)\"|_(.+)_")
_ADDRESS = re.compile(r"(?<=\w) <[^\s<>@]{1,64}@[^\s<>@]{1,100}>")
_NEVER_IN_A_NAME = re.compile(
    r"[!?…。，、？！={};$—]|^\W*$|^#|^v?[\d.]*\.\d+$"  # a clause, code or a version
    r"|\b(?!Prof|Mrs|Dra|Sra|Ing|Rev)\w{3,}\. |\w\w(?<![JS]r)\.$"  # the end of a sentence
)
PARTICLES = frozenset("al bin da de del der di dos du el la le of ten ter van von y zu".split())
_NEVER_NAMES = frozenset(
    """
    action agenda answer attendees date decision example first goal next note notes problem ps
    question re reminder second step subject summary time tip todo topic update warning
    applause crosstalk inaudible laughs laughter music noise pause silence
    critical debug error fatal info notice trace warn
    """.split()
)


@dataclass(frozen=True)
class Labels:
    """How a file sets names off from talk, and which names it has."""

    style: re.Pattern[str] = COLON
    names: Collection[str] = ()
    others: Collection[str] = ()
    """Labels that look like no name, though they stand where nearly all others are names."""

    def split(self, line: str) -> tuple[str | None, str]:
        """Who speaks, if the line says so, and the rest of it."""
        label, talk = split_label(line, self.style)
        return (label, talk) if label in self.names else (None, line)


def split_label(line: str, style: re.Pattern[str] = COLON) -> tuple[str | None, str]:
    """What stands where a name would, and the rest. Times in front of the talk stay there."""
    match = style.fullmatch(line.lstrip(DECORATION))
    if not match:
        return None, line
    label, talk = match["label"], match["talk"].lstrip()
    if TIME in line:
        times = TIME * (line.count(TIME) - talk.count(TIME))
        is_last = match.start("label") > match.start("talk") and line.rstrip(")] ").endswith(TIME)
        talk = talk + times if is_last else times + talk
        label = re.sub(rf"[ ,@|·•-]*(?:\b(?:said )?at )?{TIME}", "", label)
    return bare(label) or None, talk


def bare(label: str) -> str:
    """Without the marks and brackets around it."""
    label = (_ADDRESS.sub("", label) if "@" in label else label).strip(DECORATION)
    if label[:1] in '[(<【"_' and len(label) < 200 and (match := _ENCLOSED.fullmatch(label)):
        return bare(match[match.lastindex or 0])
    return label


def without_shared_words(turns: Counter[str]) -> dict[str, str]:
    """What stands by nearly every name, as in "🗣 Ana said", is the layout's and not the name's."""
    words = {label: label.split() for label in turns}
    for edge in (0, -1, -1):
        sharing = defaultdict(list)
        for label, own in words.items():
            if len(own) > 1 and _may_be_the_layouts(own, edge):
                sharing[own[edge]].append(label)
        for labels in sharing.values():
            if len(labels) > 1 and sum(turns[label] for label in labels) > 0.7 * turns.total():
                for label in labels:
                    del words[label][edge]
    return {label: " ".join(own) for label, own in words.items()}


def _may_be_the_layouts(words: Sequence[str], edge: int) -> bool:
    """A symbol, or a small word after capitals; never the "Speaker" of "Speaker 1"."""
    is_small = words[edge][0].islower() and words[0][0].isupper()
    return is_small or not any(map(str.isalnum, words[edge]))


def looks_like_a_name(label: str) -> bool:
    """Capitalised words, a handle, or a script without case; never a clause."""
    words = [word for word in _ASIDE.sub("", label).split() if word not in PARTICLES]
    if not 0 < len(words) <= 6 or len(label) > 100 or label.lower() in _NEVER_NAMES:
        return False
    if _NEVER_IN_A_NAME.search(" ".join(words)):
        return False
    return len(words) == 1 or not any(word.islower() and word.isalpha() for word in words)


def may_be_a_name(label: str) -> bool:
    """`ana ruiz` and `Zoom user` can be names; `So the point is` and `Short version` cannot."""
    is_terse = len(_ASIDE.sub("", label).split()) <= 3 and label[-1:] not in ".?!,"
    is_odd_name = is_terse and (label.islower() or label.lower().endswith((" user", " speaker")))
    return looks_like_a_name(label) or (is_odd_name and label.lower() not in _NEVER_NAMES)


def names_among(labels: Sequence[str | None]) -> Counter[str]:
    """Given the label in each place where a file could have one, the speakers and their counts."""
    counts = Counter(filter(None, labels))
    names = {label for label in counts if looks_like_a_name(label)}
    # Where nearly every place has a label, people's odd display names are labels too.
    if counts.total() > 0.6 * len(labels):
        names |= {label for label in counts if may_be_a_name(label)}
        names |= {label for label, count in counts.items() if count > 1 and _is_a_phrase(label)}
    return Counter({name: counts[name] for name in counts if name in names})


def likeliest(readings: Iterable[tuple[re.Pattern[str], Sequence[str | None]]]) -> Labels:
    """Of several styles, each with the labels that it finds, the one that explains the file.

    An earlier style is a commoner one, and yields only to a clearly better fit.
    """
    best, best_fit = Labels(), 0.0
    for style, labels in readings:
        names = names_among(labels)
        if style is not COLON and len(names) == names.total() and all(map(str.islower, names)):
            continue
        opens = bool(labels) and labels[0] in names
        recurs = names.total() >= 2 * len(names) > 2
        is_usual = names.total() > 0.4 * len(labels)
        # Only a colon is enough by itself: talk is full of dashes and brackets.
        signs = [opens, recurs, is_usual, names.total() > 0.6 * len(labels)]
        is_credible = sum(signs) >= (1 if style is COLON else 2)
        fit = names.total() - len(names) / 2
        if is_credible and fit > 1.25 * best_fit:
            is_regular = names.total() >= 0.6 * len(labels)
            others = {label for label in labels if is_regular and label and _is_a_phrase(label)}
            best, best_fit = Labels(style, frozenset(names), others - set(names)), fit
            # Nothing beats a heading for nearly every time, or a colon on nearly every line of many.
            if names.total() > 0.8 * len(labels) > (200 if style is COLON else 3) and style in (
                COLON,
                ALONE,
            ):
                break
    return best


def _is_a_phrase(label: str) -> bool:
    is_short = label.count(" ") < 10 and not label.endswith((".", "?", "!", "。", "？", "…"))
    return is_short and label.lower() not in _NEVER_NAMES
