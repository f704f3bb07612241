"""Search: from a request to hits, by keyword as in the paper, or by keyword and meaning together."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from indexing import asides
from indexing.catalogue import Catalogue, Entry, Selection
from indexing.concordance import SLOTS_PER_MEETING
from indexing.derived import Derived
from indexing.expansion import Glossary, Words, expand, respacings, synonyms, with_guesses
from indexing.hits import Hit, Matcher, Stretch, merge_excerpts
from indexing.mode import Mode
from indexing.query import Query, forms_of, parse_query
from indexing.ranker import Ranker
from indexing.request import Request, Results
from indexing.sounds import Lexicon
from meeting.language import ENGLISH
from meeting.tokens import is_unspaced, tokens


class Search:
    """Valid for one state of the archive: `Archive.search` makes another when that changes."""

    def __init__(self, catalogue: Catalogue, derived: Derived, glossary: Glossary) -> None:
        self._catalogue, self._derived, self._index = catalogue, derived, derived.index
        self._languages = catalogue.languages or [ENGLISH]
        self._synonyms = synonyms(glossary)
        self.ranker = Ranker(catalogue, derived)

    def run(self, request: Request) -> Results:
        query = self.understand(request)
        meetings = self.meetings(request)
        if not query.clauses or meetings == []:
            return Results(query, [])
        matcher = self.matcher(query)
        if request.mode is Mode.KEYWORD:
            hits = self._keyword_hits(request, matcher, meetings)
        else:
            matcher.verbatim, keys = self.ranker.verbatim(query, meetings)
            stretches = self.ranker.stretches(request, query, meetings, keys)
            hits = self._collect(request, matcher, stretches)
        return Results(query, self._with_asides(request, query, meetings, hits))

    def understand(self, request: Request) -> Query:
        query = parse_query(request.text, self._languages, request.speaker)
        is_default = request.mode is Mode.HYBRID
        if (who := set(tokens(query.asked_of))) and not query.speaker:
            named = [name for name in self._catalogue.people if who <= set(tokens(name))]
            query = replace(query, speaker=named[0]) if len(named) == 1 else query
        unknown = [clause for clause in query.content if not self._index.excerpt_count(clause)]
        # Pairs of characters that nobody says mostly straddle two words, and are no loss.
        if len(unknown) < len(query.content):
            straddling = [c for c in unknown if is_unspaced(c.words[0]) and not c.is_required]
            query = replace(query, clauses=tuple(c for c in query.clauses if c not in straddling))
        # The paper's method gets help only where it would find nothing.
        if is_default or unknown or any(len(clause.words[0]) == 1 for clause in query.clauses):
            query = expand(query, self._respacings, self._languages)
        if self._synonyms:
            query = expand(query, lambda words: self._synonyms.get(words, ()), self._languages)
        for clause in query.content if is_default and unknown and len(query.content) <= 4 else ():
            if not clause.is_required and not self._index.excerpt_count(clause):
                guesses = self.sound_alikes(clause.words, sure=True)
                query = with_guesses(query, clause, guesses, self._languages) if guesses else query
        return query

    def meetings(self, request: Request) -> list[int] | None:
        """The numbers of the meetings to search; None for all."""
        if request.selection == Selection():
            return None
        return [entry.number for entry in self._catalogue.select(request.selection)]

    def matcher(self, query: Query) -> Matcher:
        return Matcher(query, {clause: self.ranker.idf(clause) for clause in query.content})

    def sound_alikes(self, words: Words, *, sure: bool = False) -> list[Words]:
        """What the archive really holds that could be these words, misheard."""
        typed = forms_of(words, self._languages)
        own = {term for form in typed for term in form}
        alikes = self._lexicon.sound_alikes(words, sure=sure)[:60]
        others = {forms_of(other, self._languages): other for other in reversed(alikes)}
        occurring = (
            other
            for other in alikes
            if (forms := forms_of(other, self._languages))
            and others[forms] == other
            and own.isdisjoint(term for form in forms for term in form)
            and any(map(self._index.form_count, forms))
        )
        return list(islice(occurring, 5))

    def spelling(self, query: Query) -> dict[str, str]:
        """A correction for each word that nobody says, where there is a near one."""
        words = [word for clause in query.content for word in clause.words][:10]
        unknown = (
            w for w in words if not any(map(self._index.form_count, forms_of([w], self._languages)))
        )
        return {word: near for word in unknown if (near := self._lexicon.correction(word))}

    def mentions(self, request: Request, query: Query) -> dict[int, int]:
        """For each meeting, the half-minutes in which all of the query's content words are said."""
        counts = self._index.excerpts_by_meeting(query, self.meetings(request))
        return {number: (count + 1) // 2 for number, count in counts.items()}

    def match_times(self, entry: Entry, query: Query) -> list[float]:
        """Every place in a meeting where most of the query is said, a few seconds apart at least."""
        concordance = self._derived.concordance(entry)
        return self.matcher(query).places(concordance, entry.timing) if concordance else []

    def marks(self, entry: Entry, query: Query) -> list[tuple[int, int]]:
        """Where the query's content words stand in the meeting's text."""
        concordance = self._derived.concordance(entry)
        return self.matcher(query).marks(concordance) if concordance else []

    def like_moment(self, entry: Entry, time: float, request: Request) -> list[Hit]:
        """Other moments that are about the same thing."""
        stretches = self.ranker.stretches_like(entry, time, self.meetings(request))
        return self._collect(request, Matcher(Query("", ()), {}), stretches)

    def _keyword_hits(
        self, request: Request, matcher: Matcher, meetings: Collection[int] | None
    ) -> list[Hit]:
        if not any(map(self._index.excerpt_count, matcher.query.content)):
            return []
        depth = 6 * request.limit * request.hits_per_meeting + 20
        while True:
            scores = self._index.excerpts(matcher.query, meetings, depth)
            hits = self._collect(request, matcher, merge_excerpts(scores), needs_words=True)
            found = len({hit.entry.number for hit in hits}) if request.by_meeting else len(hits)
            if found >= request.limit or len(scores) < depth or depth > 50_000:
                return hits
            depth *= 4

    def _collect(
        self,
        request: Request,
        matcher: Matcher,
        stretches: Iterator[Stretch],
        *,
        needs_words: bool = False,
    ) -> list[Hit]:
        hits: list[Hit] = []
        per_meeting: Counter[int] = Counter()
        for count, stretch in enumerate(stretches):
            number, first = divmod(stretch.first + 1, SLOTS_PER_MEETING)
            if request.by_meeting:
                is_full = len(per_meeting) >= request.limit
                if is_full and (request.hits_per_meeting == 1 or count > 30 * request.limit):
                    break
                if per_meeting[number] >= request.hits_per_meeting or (
                    is_full and not per_meeting[number]
                ):
                    continue
            elif len(hits) >= request.limit:
                break
            entry = self._catalogue.by_number.get(number)
            concordance = entry and self._derived.concordance(entry)
            slots = range(first - 1, first + stretch.last - stretch.first + 1)
            hit = entry and concordance and matcher.hit(entry, concordance, slots, stretch.score)
            if not hit or (needs_words and not hit.coverage):
                continue
            if not request.hot_only or self._derived.hot_spots(hit.entry).covers(hit.start):
                hits.append(hit)
                per_meeting[number] += 1
        return _grouped(hits) if request.by_meeting else hits

    def _with_asides(
        self, request: Request, query: Query, meetings: Collection[int] | None, hits: list[Hit]
    ) -> list[Hit]:
        """Chat, notes, bookmarks and titles come after the talk that has all of the query's words."""
        if request.hot_only:
            return hits
        place = max((n + 1 for n, hit in enumerate(hits) if hit.coverage > 0.999), default=0)
        score = hits[max(place - 1, 0)].score if hits else 1.0
        spoken_in = {hit.entry.number for hit in hits[:place]}
        others = [
            Hit(
                entry,
                aside.time or 0.0,
                aside.time or 0.0,
                score,
                [asides.snippet(aside, query, entry.language)],
                aside.kind,
            )
            for number, aside in self._index.asides(query, meetings, request.limit)
            if (entry := self._catalogue.by_number.get(number))
            and (not query.speaker or aside.author == query.speaker)
            and not (aside.kind == "title" and number in spoken_in)
        ]
        if not others:
            return hits
        merged = [*hits[:place], *others, *hits[place:]]
        if not request.by_meeting:
            return merged[: request.limit]
        return _grouped(merged, request.limit, request.hits_per_meeting)

    def _respacings(self, words: Words) -> list[Words]:
        def occurs(other: Words) -> bool:
            forms = forms_of(other, self._languages)
            return any(
                all(self._index.form_count((t,)) for t in f) and self._index.form_count(f)
                for f in forms
            )

        return list(filter(occurs, respacings(words)))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._derived.cache.words_by_sound())


def _grouped(
    hits: list[Hit], most_meetings: int | None = None, most_each: int | None = None
) -> list[Hit]:
    groups: dict[int, list[Hit]] = {}
    for hit in hits:
        groups.setdefault(hit.entry.number, []).append(hit)
    return [hit for group in list(groups.values())[:most_meetings] for hit in group[:most_each]]
