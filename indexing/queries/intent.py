"""What kind of thing an English query asks for, by its wording."""

import re
from dataclasses import dataclass

_OF_ANY = """
    summarize summarise summary discussion discussions discussed discuss discussing talk talked
    talking mention mentioned regarding opinion opinions meeting meetings team group
"""
_OF_THE_LATEST = (
    " status latest newest current currently nowadays recently anymore far stand stands"
)
_OF_A_DECISION = " decide decided decision"
ABOUT_A_PERSON = re.compile(
    r"\s*(?:what|how|why|when|where) (?:did|does|do|has|have) (?P<who>(?:\S+ ){1,4}?)"
    r"(?:say|said|think|thought|feel|suggest|propose|recommend|decide|mention|report|contribute)\w* "
    r"(?:\S+ ){0,3}?(?:about|on|of|regarding) (?=\S)",
    re.IGNORECASE,
)
"""`What did Ana say about` names a speaker, and no subject."""
_QUESTION = re.compile(
    r"[?？]$|^(?:wh(?:o|om|ose|at|en|ere|y|ich)|how|did|does|do|is|are|was|were|has|have|can|will|should)"
    r"\b\S* \S+ \S"
)
_LATEST = re.compile(
    r"\b(?:status|latest|newest|current(?:ly)?|still|yet|now|nowadays|today|so far|any ?more|recently|"
    r"these days|how far along|progress on|update on|going with|end(?:ed)? up|finally|in the end)\b"
    r"|^where (?:do|does|are|is) .*\b(?:stand|at|on|with)\b|\b(?:is|'s) the (?:\w+ )?plan\b"
    r"|^(?:\w+ ){0,4}(?:are|is) (?:\w+ ){1,2}(?:planning|following|using|going)\b"
)
_NOT_OF_TODAY = re.compile(
    r"^(?:why|how can)\b|\b(?:was|were) (?:still|the latest)\b|\bstill\b.*\b(?:if|when|while)\b"
)
"""`Does it still work if…` asks about a case, and not about now."""
_DECISION = re.compile(
    r"\b(?:decid\w+|decision|agree[d]?|settled?|approved?|accept(?:ed)?|rejected|chose|choose|"
    r"pick(?:ed)?|conclu\w+|going with)\b|^(?:did|will|are|do|should) we\b"
)
_OVERVIEW = re.compile(r"\b(?:summar|discuss|opinion|think|thought|talk|said|say\b)")


@dataclass(frozen=True, kw_only=True)
class Intent:
    is_question: bool = False
    wants_overview: bool = False
    """What was said on a subject, and no one fact."""
    wants_latest: bool = False
    wants_decision: bool = False
    wants_person: bool = False
    wants_reason: bool = False
    wants_amount: bool = False

    @property
    def framing(self) -> frozenset[str]:
        """Words that put the question ("which meeting discussed…") and do not say what it is about."""
        words = _OF_ANY + (_OF_THE_LATEST if self.wants_latest else "")
        return frozenset((words + (_OF_A_DECISION if self.wants_decision else "")).split())


def intent_of(text: str) -> Intent:
    text = text.casefold().replace("’", "'")[:500]
    is_question = bool(_QUESTION.search(text))
    wants_reason = text.startswith("why")
    return Intent(
        is_question=is_question,
        wants_overview=not is_question or bool(_OVERVIEW.search(text)),
        wants_latest=is_question and bool(_LATEST.search(text)) and not _NOT_OF_TODAY.search(text),
        wants_decision=is_question and not wants_reason and bool(_DECISION.search(text)),
        wants_person=bool(re.match(r"who(?:m|se)?\b", text)),
        wants_reason=wants_reason,
        wants_amount=bool(
            re.match(r"how (?:many|much|long|big|large|fast|often)|when|what share", text)
        ),
    )
