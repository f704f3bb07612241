"""What people have said about a name and what it was heard as: that it is the name, or is not."""

from collections.abc import Callable

from meetscope.errors import MeetscopeError
from meetscope.language.tokens import search_words
from meetscope.storage.log import EVERYWHERE, Change
from meetscope.storage.store import Store

Words = tuple[str, ...]
Verdicts = dict[Words, dict[Words, bool]]
"""By name, and then by what was heard."""
_FIELD = "hearings"


def verdicts(store: Store) -> Verdicts:
    found: Verdicts = {}
    for target, is_so in store.log.everywhere(_FIELD).items():
        name, heard = _pair(target)
        found.setdefault(name, {})[heard] = is_so
    return found


def judge(
    store: Store, name: str, heard: str, *, is_so: bool, is_said: Callable[[Words], bool]
) -> int | None:
    typed, said = search_words(name), search_words(heard)
    is_one_word = len(typed) == 1 or (len(name.split()) <= 2 and any(map(str.isdecimal, typed)))
    if not is_one_word or said in ((), typed):
        raise MeetscopeError("Give a name of one word, and the other words that it was heard as.")
    if not is_said(said):
        raise MeetscopeError(f"Nobody says “{heard}”. The glossary takes pairs for later meetings.")
    if verdicts(store).get(typed, {}).get(said) == is_so:
        return None
    name, heard = " ".join(typed), " ".join(said)
    description = f"{'Confirmed' if is_so else 'Rejected'} “{heard}” as “{name}”"
    return store.edit(description, [Change(EVERYWHERE, _FIELD, f"{name}\t{heard}", is_so)])


def erase_unheard(store: Store, is_said: Callable[[Words], bool]) -> None:
    """What was heard is a meeting's words, and goes with the last that has them.

    The name is the owner's own, as a glossary's is: it need not be in any meeting.
    """
    targets = {change.target for change in store.log.ever_made(EVERYWHERE, _FIELD)}
    gone = [(_FIELD, target) for target in targets if not is_said(_pair(target)[1])]
    with store.transaction():
        store.log.erase([], gone)


def _pair(target: str) -> tuple[Words, Words]:
    name, heard = target.split("\t")
    return tuple(name.split()), tuple(heard.split())
