"""Telling `Ana Ruiz: hello` from `Short version: no`."""

import re
from collections import Counter
from collections.abc import Sequence

_LABEL = re.compile(
    r"(?:>>|-)?\s*(?:\[([^\[\]]{1,80})\]:|(.{1,100}?)\s?(?::(?=\s|$)|：))\s*(.*)", re.S
)
_BRACKETED = re.compile(r"\[((?i:speaker)[ _]?\w+)\]\s*(.*)", re.S)
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|\|.*| - .*")
_PARTICLES = frozenset("al bin da de del der di du la le of van von y".split())
_HEADINGS = frozenset(
    """
    action agenda answer attendees date decision example first goal next note notes problem ps
    question re reminder second step subject summary time tip todo topic update warning
    """.split()
)


def split_label(line: str) -> tuple[str | None, str]:
    """What stands before the first colon, and the rest."""
    if match := _BRACKETED.fullmatch(line):
        return match[1], match[2].removeprefix(":")
    if match := _LABEL.fullmatch(line):
        return (match[1] or match[2]).strip(), match[3]
    return None, line


def looks_like_a_name(label: str) -> bool:
    """Capitalised words, a handle, or a script without case; never a clause."""
    words = [word for word in _ASIDE.sub("", label).split() if word not in _PARTICLES]
    if not 0 < len(words) <= 6 or len(label) > 100 or label.lower() in _HEADINGS:
        return False
    if re.search(r"[!?。，]|\w{4}\.(?: |$)", " ".join(words)):
        return False
    return len(words) == 1 or not any(word.islower() and word.isalpha() for word in words)


def speaker_labels(lines: Sequence[str]) -> set[str]:
    """Which labels in a file's lines are speakers: none, in a file that only has stray colons."""
    labels = [split_label(line)[0] for line in lines]
    counts = Counter(label for label in labels if label)
    mostly_labelled = counts.total() > 0.6 * len(lines)
    # Where nearly every line has a label, people's odd display names are labels too.
    names = {
        label
        for label, count in counts.items()
        if looks_like_a_name(label)
        or (mostly_labelled and label.lower() not in _HEADINGS and (count > 1 or _is_terse(label)))
    }
    labelled = sum(counts[name] for name in names)
    opens_with_a_name = bool(labels) and labels[0] in names
    recurs = labelled >= 2 * len(names) > 2
    return names if opens_with_a_name or recurs or labelled > 0.4 * len(lines) else set()


def _is_terse(label: str) -> bool:
    """`ana ruiz` and `Zoom user` can be names; `So the point is` and `Short version` cannot."""
    words = _ASIDE.sub("", label).split()
    return len(words) <= 3 and (label.islower() or label.lower().endswith((" user", " speaker")))
