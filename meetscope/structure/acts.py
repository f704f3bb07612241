"""What an English sentence does: promise, plan, ask or decide; and whom it asks."""

import re
from enum import StrEnum
from functools import lru_cache

from meetscope.language.fillers import capitalised
from meetscope.language.tokens import STOP_WORDS


class Act(StrEnum):
    PROMISE = "promises"
    PLAN = "plans"
    REQUEST = "asks"
    ASSIGNMENT = "assigns"
    DECISION = "decides"
    RUNS_THE_MEETING = "runs the meeting"


_ASIDES = (
    r"(?:[,…]* (?:\w+ly|mind|just|also|then|still|now|maybe|like|kind of|sort of|go ahead and|try to))*[,…]* "
)
_ONLY_TALK = (
    r"(?:say|start (?:with|by|off)|begin|share my|stop sharing|go(?:ing)? (?:through|over|into|first|next|on)"
    r"|(?:get|come|go) (?:back )?to|get started|show|present|talk (?:about|through)|leave it|hand|pass"
    r"|mention|read (?:it )?out|skip|see|hear|imagine|understand|tell|speak|move (?:on|to)|jump|dive"
    r"|call it|explain|walk|summari[sz]e|recap|assume|guess|confirm that|wrap|give (?:a|an|you|the) "
    r"(?:\w+ )?(?:update|overview|summary|intro\w*)|be (?:brief|quick|back)|keep (?:it|this) (?:short|brief))\b"
)
"""What is done within the meeting, and leaves nothing to do afterwards."""
_WILL = r"(?:'ll| will|(?:'m|'re| am| are)(?: \w+)? (?:gonna|going to|planning (?:to|on)|happy to|aiming))"
_I = rf"\b(?:i(?:{_WILL}| can| need to| plan to| have to| intend to)|let me(?! know)|my (?:plan|next step) is)"
_WE = rf"\b(?:we(?:{_WILL}| need to| should| plan| aim| hope to| intend to)|let's)"
_YOU = r"\b(?:(?:can|could|would|will) you|if you (?:can|could)|please)"
_CROWD = r"(?:(?:any|every|some)(?:one|body)|people|folks|you all|you guys|others)"
_GROUP = r"((?:[A-Z]\w+ )?(?:(?:\w+ )?(?:teams?|devs)|[a-z]{3,}(?:er|or|ent|ant|ee|ead)s))"
"""Nouns for people mostly end so."""
_ADDRESSED = [
    re.compile(pattern.replace("THEM", rf"(?:(?:all|the|other|of|more|any|our),? )*(?:{_CROWD}|{_GROUP})"))
    for pattern in (
        r"\b(?:[Ii]f|[Cc]an|[Cc]ould|[Mm]aybe),? THEM,? (?:could|can|please|have a|take a)\b",
        r"\b(?:ask(?:ing)?|encourage|urge|remind|invite|love|want|(?:'d|would) like|(?:good|great|possible|nice) for),? THEM,? to\b",
        r"\bTHEM,? (?:please|(?:should|needs? to|can) (?:\w+ly |go and )?(?:look|take a|have a|review|check|comment|reach|send|try|give|let))\b",
    )
]
_PATTERNS = {
    act: re.compile(pattern, re.IGNORECASE)
    for act, pattern in {
        Act.PROMISE: rf"{_I}(?!{_ASIDES}{_ONLY_TALK}) ",
        Act.PLAN: rf"{_WE}(?!{_ASIDES}{_ONLY_TALK}) |\b(?:next steps?|the plan is|to-dos?)\b",
        Act.REQUEST: rf"{_YOU}(?!{_ASIDES}{_ONLY_TALK})\b|\blet (?:me|us) know|\bfeel free to"
        r"|\bwould be (?:\w+ )?(?:good|great|nice|helpful) (?:if|to (?:get|have)|for)"
        r"|\b(?:call to action|action item|would appreciate)|\bcan we (?:get|have)\b"
        r"|(?:^|[,…] |\b(?:so|just|do|maybe|then) )(?:(?:take|have) a look|reach out|make sure|chime in|ping)\b",
        Act.ASSIGNMENT: r"(?-i:\b[A-Z][a-z]{2,})(?:'ll| will| is going to| can| to|'s aiming) ",
        Act.DECISION: r"\b(?:we(?:'ve| have)? (?:decided|agreed?|chose|choose|settled)|decision is"
        r"|(?:it's|is|that's) (?:decided|agreed|settled|approved|accepted|rejected)|let's do (?:that|it)"
        r"|no (?:\w+ )?objections?|(?:rough|have|general) (?:consensus|agreement)|consider (?:it|this|that)"
        r"|(?:we(?:'ll| will|'re| are| can)?|let's) (?:gonna |going to )?"
        r"(?:(?:go|going|stick) (?:with|for|ahead)|mov(?:e|ing) forward|keep|postpone|reject|not))\b",
        Act.RUNS_THE_MEETING: rf"(?:{_I}|{_WE}|{_YOU}){_ASIDES}{_ONLY_TALK}"
        r"|\b(?:my screen|next (?:topic|item|slide)|on the agenda|in(?:to)? (?:the|our) chat)\b",
    }.items()
}
ACCEPTS = re.compile(
    r"^(?:\w+, ){0,2}(?:sure|will do|of course|no problem|can do|happy to|(?:i|we)(?:'ll| will| can))\b",
    re.IGNORECASE,
)
EVERYONE = "Everyone"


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
