"""What an English sentence does: promise, plan, ask or decide; and whom it asks."""

import re
from enum import StrEnum
from functools import lru_cache

from meetscope.language.fillers import capitalised
from meetscope.language.patterns import deferred
from meetscope.language.tokens import STOP_WORDS


class Act(StrEnum):
    PROMISE = "promises"
    PLAN = "plans"
    REQUEST = "asks"
    ASSIGNMENT = "assigns"
    DECISION = "decides"
    RUNS_THE_MEETING = "runs the meeting"


def _one_of(patterns: str) -> str:
    """These patterns, parted by semicolons, as alternatives."""
    return f"(?:{'|'.join(one.strip() for one in patterns.split(';'))})"


_ADVERB = _one_of(
    r"\w+ly; mind; just; also; then; still; now; maybe; like; kind of; sort of; go ahead and; try to"
)
_WITHIN_THE_MEETING = _one_of(
    r"""say; start (?:with|by|off); begin; share my; stop sharing; get started; show; present;
    go(?:ing)? (?:through|over|into|first|next|on); (?:get|come|go) (?:back )?to; talk about;
    talk through; turn to; leave it; hand; pass; mention; read (?:it )?out; skip; see; hear; imagine;
    understand; tell; speak; move (?:on|to); jump; dive; call it; explain; walk; summari[sz]e; recap;
    assume; guess; confirm that; wrap; be (?:brief|quick|back); keep (?:it|this) (?:short|brief);
    give (?:an?|you|the) (?:\w+ )?(?:update|overview|summary|intro\w*)"""
)
_ONLY_TALKS = rf"(?:[,…]* {_ADVERB})*[,…]* {_WITHIN_THE_MEETING}\b"
"""What follows `I will` or `can you` when that leaves nothing to do afterwards."""
_INTENDING = _one_of("gonna; going to; planning (?:to|on); happy to; aiming")
_WILL = rf"(?:'ll| will|(?:'m|'re| am| are)(?: \w+)? {_INTENDING})"
_I = r"\b" + _one_of(
    f"i{_WILL}; i can; i (?:need|plan|have|intend) to; let me(?! know); my (?:plan|next step) is"
)
_WE = r"\b" + _one_of(f"we{_WILL}; we (?:should|plan|aim); we (?:need|hope|intend) to; let's")
_YOU = r"\b" + _one_of("(?:can|could|would|will) you; if you (?:can|could); please")
_BIDDING = _one_of("(?:take|have) a look; reach out; make sure; chime in; ping")

_NAME = rf"(?-i:\b(?=[A-Z][a-z])(?!(?i:{'|'.join(sorted(STOP_WORDS))})\b)[A-Z][a-z]{{2,}})"
_NO_BIDDING = _one_of(
    r"is; are; was; has; do; does; did; and; or; in; on; for; with; \w+(?:s|ed|ing)"
)
TOLD = rf", (?!{_NO_BIDDING} )[a-z]{{3,}} (?:the|an?|our|your) "
"""What follows a name in `Tom, order the cabinet`."""
_CROWD = _one_of("(?:any|every|some)(?:one|body); people; folks; you all; you guys; others")
_GROUP = r"((?:[A-Z]\w+ )?(?:(?:\w+ )?(?:teams?|devs)|[a-z]{3,}(?:er|or|ent|ant|ee|ead)s))"
"""Nouns for people mostly end so."""
_THEM = rf"(?:(?:all|the|other|of|more|any|our),? )*(?:{_CROWD}|{_GROUP})"
_ASKING = _one_of(
    "ask(?:ing)?; encourage; urge; remind; invite; love; want; (?:'d|would) like;"
    "(?:good|great|possible|nice) for"
)
_A_FAVOUR = _one_of("look; take a; have a; review; check; comment; reach; send; try; give; let")
_ADDRESSED = [
    deferred(rf"\b{pattern}\b")
    for pattern in (
        rf"(?:[Ii]f|[Cc]an|[Cc]ould|[Mm]aybe),? {_THEM},? (?:could|can|please|have a|take a)",
        rf"{_ASKING},? {_THEM},? to",
        rf"{_THEM},? (?:please|(?:should|needs? to|can) (?:\w+ly |go and )?{_A_FAVOUR})",
    )
]
_PATTERNS = {
    act: deferred(pattern, re.IGNORECASE)
    for act, pattern in {
        Act.PROMISE: rf"{_I}(?!{_ONLY_TALKS}) |\byou will have (?:it|them|that)\b",
        Act.PLAN: rf"{_WE}(?!{_ONLY_TALKS}) |\b(?:next steps?|the plan is|to-dos?)\b",
        Act.REQUEST: rf"{_YOU}(?!{_ONLY_TALKS})\b|\blet (?:me|us) know|\bfeel free to"
        r"|\bwould be (?:\w+ )?(?:good|great|nice|helpful) (?:if|to (?:get|have)|for)"
        rf"|\b(?:call to action|action item|would appreciate)|{_NAME}{TOLD}"
        rf"|(?:^|[,…] |\b(?:so|just|do|maybe|then) ){_BIDDING}\b",
        Act.ASSIGNMENT: rf"{_NAME}(?:'ll| will| is going to| can|'s aiming)(?!{_ONLY_TALKS}) ",
        Act.DECISION: r"\b(?:we(?:'ve| have)? (?:decided|agreed?|chose|choose|settled)|decision is"
        r"|(?:it's|is|that's) (?:decided|agreed|settled|approved|accepted|rejected)|let's do (?:that|it)"
        r"|no (?:\w+ )?objections?|(?:rough|have|general) (?:consensus|agreement)|consider (?:it|this|that)"
        r"|(?:we(?:'ll| will|'re| are| can)?|let's) (?:gonna |going to )?"
        r"(?:(?:go|going|stick) (?:with|for|ahead)|mov(?:e|ing) forward|keep|postpone|reject|not))\b",
        Act.RUNS_THE_MEETING: rf"(?:{_I}|{_WE}|{_YOU}){_ONLY_TALKS}"
        r"|\b(?:my screen|next (?:topic|item|slide)|on the agenda|in(?:to)? (?:the|our) chat)\b",
    }.items()
}
ACCEPTS = deferred(
    r"^(?:\w+, ){0,2}(?:sure|will do|of course|no problem|can do|happy to|(?:i|we)(?:'ll| will| can))\b",
    re.IGNORECASE,
)
DECLINES = deferred(
    r"(?:^of course not|\bi(?: can't| cannot| won't| will not|'ll not))\b(?!.*\bi(?:'ll| will| can) )",
    re.IGNORECASE,
)
_ASSIGNEE = deferred(
    rf"(?:^|, |\b(?:and|so|then|think) )({_NAME})(?<!ing)"
    r"(?:'ll| will| is going to| can) (?!(?:be|have|not) )"
)
EVERYONE = "Everyone"


def assignee(text: str) -> str | None:
    """`Maria will call the bank` → Maria."""
    found = _ASSIGNEE.search(text)
    return found[1] if found and acts_of(text) == {Act.ASSIGNMENT} else None


@lru_cache(maxsize=2**14)
def acts_of(text: str) -> frozenset[Act]:
    acts = {act for act, pattern in _PATTERNS.items() if pattern.search(text)}
    return frozenset(acts | {Act.REQUEST} if addressee(text) else acts)


@lru_cache(maxsize=2**14)
def addressee(text: str) -> str | None:
    """`If the reviewers could have a look` → Reviewers; `can someone please` → Everyone."""
    for found in (pattern.search(text) for pattern in _ADDRESSED):
        if found:
            words = [word for word in (found[1] or "").split() if word.lower() not in STOP_WORDS]
            return capitalised(" ".join(words)) or EVERYONE
    return None
