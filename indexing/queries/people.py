"""The archive's people, as a query names them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from meetscope.indexing.queries.intent import ABOUT_A_PERSON
from meetscope.indexing.queries.query import Query, parse_query
from meetscope.language.tokens import STOP_WORDS, search_words, tokens


class People:
    def __init__(self, names: Sequence[str], chatters: Sequence[str] = ()) -> None:
        self._names, self._chatters = names, chatters
        self.by_word: dict[str, list[str]] = {}
        """By each word of their names, and of the teams that follow them."""
        for name in names:
            for word in search_words(name):
                self.by_word.setdefault(word, []).append(name)

    def parse(self, text: str, speaker: str, languages: Sequence[str]) -> Query:
        """In `what did Ana say about`, Ana is a speaker if she can be, and else one of the words."""
        whole, chosen = parse_query(text, languages), (speaker,) if speaker else ()
        if not (frame := ABOUT_A_PERSON.match(text[:10_000])):
            return replace(whole, speakers=chosen, named=self._named_in(whole.text))
        who, subject = frame["who"].strip(), text[frame.end() :]
        is_a_name = who[0].isupper() and who != "I"
        called = self._called(who, is_a_name=is_a_name)
        speakers, passed_over = chosen or called, called if chosen and speaker not in called else ()
        is_meant = speakers and (is_a_name or not chosen) and not passed_over
        query = parse_query(subject if is_meant else f"{who} {subject}", languages)
        is_unclear = len(speakers) > 1 or (is_a_name and not speakers)
        return replace(
            query,
            speakers=speakers,
            named=self._named_in(query.text),
            intent=whole.intent,
            unclear_name=who if is_unclear else "",
            passed_over=passed_over,
        )

    def _called(self, who: str, *, is_a_name: bool) -> tuple[str, ...]:
        wanted = set(tokens(who))
        if not wanted or (STOP_WORDS.issuperset(wanted) and not is_a_name):
            return ()

        def is_called(name: str) -> bool:
            # What follows a name in brackets or after a bar is a team.
            return wanted <= set(tokens(re.split(r"[(\[|]", name)[0] or name))

        return tuple(filter(is_called, self._names)) or tuple(filter(is_called, self._chatters))

    def _named_in(self, text: str) -> tuple[str, ...]:
        """A capitalised word names those who have a word that starts with it."""
        capitalised = " ".join(word for word in text.split()[:40] if word[0].isupper())
        starts = tuple(w for w in search_words(capitalised) if len(w) > 2 and w not in STOP_WORDS)
        if not starts:
            return ()
        named = (names for word, names in self.by_word.items() if word.startswith(starts))
        return tuple(dict.fromkeys(name for names in named for name in names))
