"""What the API gives back. Each is frozen, and its fields are those of the commands' JSON."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Literal, TypeVar

from meetscope.choices import Order

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")
TextKind = Literal["talk", "chat", "notes", "bookmark", "title"]
FileState = Literal["in use", "spare", "detached", "missing"]


class Rows(list[T]):
    """A list of results of one kind."""

    def __init__(self, kind: type[T], rows: Iterable[T] = ()) -> None:
        super().__init__(rows)
        self._kind = kind

    def to_frame(self) -> "pandas.DataFrame":
        """A column for each field, even if there are no rows."""
        import pandas

        columns = [field.name for field in fields(self._kind)]  # type: ignore[arg-type]
        return pandas.DataFrame(list(map(vars, self)), columns=columns)


@dataclass(frozen=True)
class MeetingInfo:
    id: str
    title: str
    date: str
    """ISO 8601, as precise as the source: a day, a local time, or a time with its zone."""
    date_is_guess: bool
    series: str | None
    duration: float
    speakers: tuple[str, ...]
    """The most talkative first."""
    rooms: tuple[str, ...]
    bots: tuple[str, ...]
    timing: str
    language: str
    recording: str | None
    """An absolute path."""
    url: str | None
    url_offset: float
    shift: float
    trim: tuple[float | None, float | None]
    version: str
    """The id of the transcript in use."""


@dataclass(frozen=True)
class SearchFilters:
    """As the home page has them."""

    among: list[MeetingInfo] | None
    speaker: str
    hot_only: bool
    exact: bool
    order: Order = Order.BEST


@dataclass(frozen=True)
class Line:
    id: str
    speaker: str | None
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Snippet:
    speaker: str | None
    text: str
    marks: tuple[tuple[int, int], ...]
    """Where in the text the query's words stand."""


@dataclass(frozen=True)
class SearchHit:
    meeting: str
    title: str
    date: str
    start: float
    end: float
    score: float
    text: str
    speaker: str | None
    kind: TextKind
    by_meaning: bool
    heard_as: str | None
    """What stands here for a word of the query that is not itself said here."""
    url: str | None
    snippets: tuple[Snippet, ...]
    """The text again, a piece for each speaker."""


@dataclass(frozen=True)
class UnclearName:
    """Whom a query asks about, when that is several of the archive's people, or none."""

    name: str
    people: tuple[str, ...]


class SearchHits(Rows[SearchHit]):
    """Best first."""

    unsaid: tuple[str, ...] = ()
    """The query's words that nobody says."""
    misheard: tuple[str, ...] = ()
    """Those of them for which other words stand in."""
    unclear_name: UnclearName | None = None
    spellings: tuple[str, ...] = ()
    """If nothing was found, words that the archive has and that may have been meant."""


@dataclass(frozen=True)
class Mentions:
    meeting: str
    title: str
    date: str
    said: int
    misheard: int
    """Times that other words stand for the query's. They are not counted as said."""
    forms: tuple[tuple[str, int], ...] = ()
    """Of one word or phrase, each form that is counted as said, and how often."""


@dataclass(frozen=True)
class Citation:
    meeting: str
    title: str
    date: str
    start: float
    end: float
    speaker: str | None
    text: str
    kind: TextKind
    is_earlier: bool
    """The question asks how things stand, and the first citation is from a later day."""
    url: str | None
    sentences: tuple[tuple[float, float], ...] = ()
    """Of talk, when each quoted sentence starts and ends. Others may speak between them."""


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str | None
    """The citations' words and speakers. None if the archive has no answer."""
    citations: tuple[Citation, ...]
    unclear_name: UnclearName | None


@dataclass(frozen=True)
class Chapter:
    id: str
    start: float
    end: float
    title: str
    is_small_talk: bool
    returns_to: int | None
    """The earlier chapter whose topic this one takes up again, by its place."""


@dataclass(frozen=True)
class Quotation:
    """An ellipsis stands where words were cut."""

    start: float
    end: float
    speaker: str | None
    text: str


@dataclass(frozen=True)
class Point:
    """Of a summary."""

    start: float
    end: float
    speaker: str | None
    subject: str
    quote: str
    text: str
    """The subject and the quotation, to be read alone."""


@dataclass(frozen=True)
class Outcome:
    id: str
    meeting: str
    title: str
    date: str
    kind: str
    """`decision` or `action`."""
    state: str
    """An action is `open` or `done`, and a decision `decided`. Either may be `dismissed`."""
    start: float
    end: float
    speaker: str | None
    """Of the first quotation."""
    subject: str
    quotes: tuple[Quotation, ...]
    """None for one that someone has added, which stands at the meeting's end."""
    text: str
    """The subject and the quotations, to be read alone; or else what someone reworded them to."""
    owner: str | None
    due: str | None
    """In the words that were used, such as `by Friday`."""
    is_sure: bool
    is_reworded: bool


@dataclass(frozen=True)
class Agenda:
    """Where a series stands before its next meeting."""

    series: str
    last: MeetingInfo
    decided: tuple[Outcome, ...]
    """In the last meeting."""
    done: tuple[Outcome, ...]
    """The last meeting's actions that have been ticked off."""
    open: tuple[Outcome, ...]
    """From any of its meetings, the latest first."""


@dataclass(frozen=True)
class Topic:
    id: str
    name: str
    seconds: float
    meetings: tuple[str, ...]
    """Their ids, oldest first."""
    first: str
    last: str
    """Dates."""
    is_hidden: bool


@dataclass(frozen=True)
class Discussion:
    """What one meeting said about a topic or a query."""

    topic: str
    """Its name, or the query."""
    meeting: str
    title: str
    date: str
    start: float
    end: float
    seconds: float
    """Spent on it. Other things may have come between `start` and `end`."""
    subjects: tuple[str, ...]
    """The titles of its chapters."""
    speakers: tuple[str, ...]
    """The most heard first."""
    quote: Quotation | None
    outcomes: tuple[Outcome, ...]
    is_said: bool
    """False for a question, or a query that is nowhere said whole: this is only among its best hits."""
    is_debated: bool
    url: str | None


class Timeline(Rows[Discussion]):
    """Oldest first."""

    name: str = ""
    """The topic's, or the query."""
    total: int = 0
    """How many rows it has in all, whatever the limit."""


@dataclass(frozen=True)
class Visit:
    meeting: str
    title: str
    date: str
    start: float


@dataclass(frozen=True)
class Recurrence:
    """A chapter's topic, and the nearest other meetings that have it."""

    chapter: str
    topic: str
    name: str
    before: Visit | None
    next: Visit | None


@dataclass(frozen=True)
class Talker:
    name: str
    meetings: int
    seconds: float
    share: float
    """Of a meeting's talk, on average over those in which they spoke."""
    talkativity: float | None
    """Against the middle one of their circle's regulars. None if there is too little to go on."""
    circle: str | None
    """The connected meetings in which they talked longest, named by their series."""
    first: str
    last: str


@dataclass(frozen=True)
class Turnout:
    """Someone's part in one meeting."""

    meeting: str
    title: str
    date: str
    series: str | None
    seconds: float
    share: float
    expected: float | None
    """The share that their talkativity predicts in that company."""


@dataclass(frozen=True)
class Bookmark:
    id: str
    meeting: str
    time: float
    note: str


@dataclass(frozen=True)
class Stretch:
    """Any part of a meeting, to be quoted in a briefing."""

    meeting: str
    start: float
    end: float
    kind: TextKind = "talk"
    """For `chat` or `bookmark`, it is what was written at `start`."""


@dataclass(frozen=True)
class FileInfo:
    id: str
    kind: Literal["transcript", "recording", "chat", "notes"]
    name: str
    path: str
    """Where it was when it was imported."""
    state: FileState
    remark: str


@dataclass(frozen=True)
class Edit:
    id: int
    made: str
    description: str
    meetings: tuple[str, ...]
    is_undone: bool


@dataclass(frozen=True)
class ImportedFile:
    file: str
    status: Literal["added", "updated", "unchanged", "skipped", "failed"]
    detail: str
    meeting: str | None = None
    warning: str = ""
    """What is wrong with a file that was used all the same."""


@dataclass(frozen=True)
class Phantom:
    meeting: str
    title: str
    file: str
    reason: str


@dataclass(frozen=True)
class Progress:
    task: str
    done: int
    total: int
    problem: str = ""
    """What went wrong in this step, without stopping the rest."""


JobEnding = Literal["done", "failed", "cancelled"]


@dataclass(frozen=True, kw_only=True)
class Job:
    """An import that was started in the app."""

    id: str
    title: str
    ending: JobEnding | None
    progress: Progress | None
    """None while it waits, and once it has ended."""
    seconds_left: float | None
    reports: list[ImportedFile]
    problems: list[str]
    can_retry: bool


OnProgress = Callable[[Progress], object]


def ignore(_: object) -> None:
    """For a caller who does not follow the work."""
