"""The general JSON reader, on invented shapes with planted answers, and on other JSON."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetscope.errors import BadFileError, UnknownLayoutError
from meetscope.meeting.readers import read_file, read_meeting
from tests.helpers import lines_of, read_text, write

TALK = [
    (4, 7, "Ines Moreau", "The frost took half of the apricots."),
    (19, 21, "Karl Brandt", "Then we need heaters."),
    (75, 78, "Ines Moreau", "The quote came in from Lyon yesterday."),
    (130, 132, "Karl Brandt", "I will order the pump."),
]
PEOPLE = ["Ines Moreau", "Karl Brandt"]


def each(record):
    return [record(*line) for line in TALK]


def words(a, b, text):
    step = (b - a) / len(text.split())
    return [(word, a + n * step, a + (n + 1) * step) for n, word in enumerate(text.split())]


def clock(t):
    return f"{t // 60:02}:{t % 60:02}"


SHAPES = {
    "clocks as strings": each(lambda a, b, n, x: {"sentence": x, "startTime": clock(a), "endTime": clock(b), "speaker_id": 7, "speaker_name": n}),
    "deep inside": {"data": {"transcript": {"title": "Orchard", "summary": {"overview": "Frost."}, "sentences": each(lambda a, b, n, x: {"index": a, "raw_text": x, "text": x, "start_time": a, "end_time": b, "speaker_name": n})}}},
    "a speaker object": {"transcripts": each(lambda a, b, n, x: {"start": a * 1000, "end": b * 1000, "text": x, "speaker": {"color": 3, "id": n[0], "name": n}})},
    "speakers by id": {"speakers": [{"id": 10 + i, "name": n} for i, n in enumerate(PEOPLE)], "items": each(lambda a, b, n, x: {"from": a, "to": b, "content": x, "speakerId": 10 + PEOPLE.index(n)})},
    "speakers in an object": {"speakers": {f"spk_{i}": {"name": n} for i, n in enumerate(PEOPLE)}, "lines": each(lambda a, b, n, x: {"begin": a, "stop": b, "line": x, "speaker": f"spk_{PEOPLE.index(n)}"})},
    "speakers by place": {"speakers": PEOPLE, "segments": each(lambda a, b, n, x: {"start": a, "end": b, "text": x, "speaker": PEOPLE.index(n)})},
    "a length": each(lambda a, b, n, x: {"Offset": a * 10**7, "Duration": (b - a) * 10**7, "Speaker": n, "NBest": [{"Lexical": x.lower(), "Display": x}]}),
    "periods": {"recognizedPhrases": each(lambda a, b, n, x: {"offset": f"PT{a // 60}M{a % 60}S", "duration": f"PT{b - a}S", "speaker": n, "nBest": [{"display": x}]})},
    "offsets": {"entries": each(lambda a, b, n, x: {"startOffset": f"00:{clock(a)}.0000000", "endOffset": f"00:{clock(b)}.0000000", "speakerDisplayName": n, "text": x})},
    "a pair of times": {"chunks": each(lambda a, b, n, x: {"timestamp": [a, b], "text": x, "speaker": n})},
    "times in an object": each(lambda a, b, n, x: {"time": {"begin": {"seconds": a}, "end": {"seconds": b}}, "who": n, "said": x}),
    "kept by id": {"paragraphs": {f"p{a}": {"start": a, "end": b, "text": x, "participant": n} for a, b, n, x in TALK}},
    "a range, and names in the talk": each(lambda a, b, n, x: {"timestamp": f"[{clock(a)} - {clock(b)}]", "text": f"{n}: {x}"}),
    "talk in lines": each(lambda a, b, n, x: {"start": a, "end": b, "speaker": n, "text": x.split(" ", 1)}),
    "lists of one": each(lambda a, b, n, x: {"ts": a, "end_ts": b, "users": [{"username": n}], "transcript": [{"text": x, "confidence": 1}]}),
    "rows": [list(line) for line in TALK],
    "german keys": {"beiträge": each(lambda a, b, n, x: {"nr": TALK.index((a, b, n, x)), "anfang": a, "ende": b, "sprecher": n, "wortlaut": x})},
    "by speaker": {"transcript": [{"speakerId": 1, "speaker": who, "sentences": [{"start": a * 1000, "end": b * 1000, "text": x} for a, b, n, x in TALK if n == who]} for who in PEOPLE]},
    "words only": each(lambda a, b, n, x: {"participant": {"id": 1, "name": n}, "words": [{"text": w, "start_timestamp": {"relative": s}, "end_timestamp": {"relative": e}} for w, s, e in words(a, b, x)]}),
    "words and spaces": {"words": [item for a, b, n, x in TALK for w, s, e in words(a, b, x) for item in ({"text": w, "start": s, "end": e, "type": "word", "speaker_id": n}, {"text": " ", "start": e, "end": e, "type": "spacing", "speaker_id": n})]},
    "words and punctuation": {"monologues": each(lambda a, b, n, x: {"speaker": n, "elements": [*({"type": "text", "value": w, "ts": s, "end_ts": e} for w, s, e in words(a, b, x[:-1])), {"type": "punct", "value": "."}]})},
    "words with units": {"results": each(lambda a, b, n, x: {"alternatives": [{"transcript": x, "words": [{"word": w, "startTime": f"{s:.3f}s", "endTime": f"{e:.3f}s", "speakerLabel": n} for w, s, e in words(a, b, x)]}]})},
    "speakers apart": {"segments": each(lambda a, b, n, x: {"start": a, "end": b, "text": x}), "diarization": each(lambda a, b, n, x: {"start": a, "end": b, "speaker": n})},
    "columns": dict(zip(["start", "end", "speaker", "text"], zip(*TALK, strict=True), strict=True)),
    "numbered columns": {key: {row: line[n] for row, line in enumerate(TALK)} for n, key in enumerate(["start", "end", "speaker", "text"])},
    "talk in pieces": {"events": each(lambda a, b, n, x: {"tStartMs": a * 1000, "dDurationMs": (b - a) * 1000, "speaker": n, "segs": [{"utf8": x.split()[0]}, *({"utf8": f" {w}", "tOffsetMs": 80} for w in x.split()[1:])]})},
    "turns with a topic": {"transcript": each(lambda a, b, n, x: {"speaker": n, "topic": "Frost", "sentences": [{"start": a * 1000, "end": b * 1000, "text": x}]})},
    "the meeting's title in each": each(lambda a, b, n, x: {"meeting_title": "Frost", "start": a, "end": b, "speaker": n, "text": x}),
    "in chapters": {"parts": [{"title": x, "segments": [{"start": a, "end": b, "speaker": n, "text": x}]} for a, b, n, x in TALK]},
    "beside a summary": {"highlights": [{"start": 9, "end": 99, "text": "The frost was discussed at length. " * 9}], "transcript": each(lambda a, b, n, x: {"start": a, "end": b, "speaker": n, "text": x})},
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_the_list_of_talk_is_found_whatever_its_keys(shape):
    assert lines_of(read_text(json.dumps(SHAPES[shape], indent=1), "a.json")) == TALK


@given(
    st.sampled_from([1, 100, 1000, 16_000, 10**6, 10**7, 10**9]),
    st.sampled_from([("start", "end"), ("startTime", "endTime"), ("BEGIN", "STOP"), ("t_start", "t_end")]),
    st.sampled_from(["text", "body", "Utterance", "caption_text"]),
)  # fmt: skip
def test_the_pace_of_speech_settles_the_unit(unit, times, talk):
    records = each(
        lambda a, b, n, x: {times[0]: a * unit, times[1]: b * unit, talk: x, "speaker": n}
    )
    assert lines_of(read_text(json.dumps(records))) == TALK


@pytest.mark.parametrize(
    "time",
    [
        lambda t: f"2026-03-04T15:{clock(t)}.000Z",
        lambda t: f"2026-03-04 15:{clock(t)}+00:00",
        lambda t: 1_772_636_400 + t,
        lambda t: (1_772_636_400 + t) * 1000,
    ],
)
def test_dates_and_clocks_count_from_the_first_word(time):
    records = each(lambda a, b, n, x: {"start_timestamp": time(a), "end_timestamp": time(b), "source": n, "text": x})  # fmt: skip
    meeting = read_text(json.dumps(records))
    assert lines_of(meeting) == [(a - 4, b - 4, who, text) for a, b, who, text in TALK]
    assert meeting.date == "2026-03-04T15:00:04+00:00"


@pytest.mark.parametrize(
    "saved",
    [lambda records: "\n".join(map(json.dumps, records)), lambda records: f"```json\n{json.dumps(records)}\n```\n"],
)  # fmt: skip
def test_json_a_line_at_a_time_or_in_a_fence(saved):
    assert lines_of(read_text(saved(SHAPES["clocks as strings"]), "a.md")) == TALK


def test_a_transcript_as_a_string_for_each_line():
    text = json.dumps(
        {"transcript": each(lambda a, b, n, x: f"[{clock(a)} - {clock(b)}] {n}: {x}")}
    )
    assert lines_of(read_text(text, "a.json")) == TALK


def test_a_list_of_calls_is_a_meeting_for_each(tmp_path):
    said = each(lambda a, b, n, x: {"start": a, "end": b, "speaker": n, "text": x})
    calls = [{"title": "Frost", "sentences": said[:3]}, {"title": "Pump", "sentences": said[1:]}]
    meetings = read_file(write(tmp_path / "a.json", json.dumps({"data": {"transcripts": calls}})))
    assert [(m.title, lines_of(m)) for m in meetings] == [("Frost", TALK[:3]), ("Pump", TALK[1:])]


def test_times_in_no_known_unit_are_a_failure():
    said = each(lambda a, b, n, x: {"start": a * 10**5, "end": b * 10**5, "text": x})
    with pytest.raises(BadFileError, match="limit is 24 hours"):
        read_text(json.dumps({"segments": said + [s | {"start": s["start"] + 10**8, "end": s["end"] + 10**8} for s in said]}))  # fmt: skip


def test_macwhispers_zip(tmp_path):
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as members:
        members.writestr("metadata.json", json.dumps(SHAPES["a speaker object"]))
        members.writestr("originalAudio", bytes(999))
    assert lines_of(read_meeting(write(tmp_path / "a.whisper", package.getvalue()))) == TALK


OTHER = {
    "summary": {"meeting": "Orchard", "frost": [{"timestamp": f"00:0{n}:10", "highlight": "Half of the apricots were lost."} for n in range(5)]},
    "summary with text": {"key_points": [{"timestamp": f"00:{n}7:10", "text": "Half of the apricots were lost."} for n in range(5)]},
    "action items": {"action_items": each(lambda a, b, n, x: {"timestamp": clock(a), "owner": n, "text": x})},
    "tasks": [{"at": f"00:{n}7:10", "owner": PEOPLE[n % 2], "todo": "Order twelve heaters."} for n in range(4)],
    "chapters": [{"start": n * 300_000, "end": (n + 1) * 300_000, "text": title} for n, title in enumerate(["Frost", "Heaters", "The pump"])],
    "chapters with summaries": [{"start": n * 400, "end": (n + 1) * 400, "headline": "Frost", "gist": f"Row {n} of the apricots was lost."} for n in range(4)],
    "moments": {"moments": [{"start": n * 400, "end": n * 400 + 20, "speaker": PEOPLE[n % 2], "text": f"Row {n} of the apricots was lost."} for n in range(6)]},
    "points with names": [{"timestamp": clock(n * 400), "speaker": PEOPLE[n % 2], "text": f"Row {n} of the apricots was lost."} for n in range(6)],
    "sections": [{"start": n * 180, "end": (n + 1) * 180, "text": f"Row {n} of the apricots was lost."} for n in range(6)],
    "titled sections": [{"start": n * 60_000, "end": (n + 1) * 60_000, "title": f"Row {n}", "text": f"Row {n} of the apricots was lost."} for n in range(6)],
    "sections called segments": {"segments": [{"start": clock(n * 400), "end": clock(n * 400 + 400), "text": f"Row {n} of the apricots was lost."} for n in range(6)]},
    "bookings": [{"room": room, "seats": 4 + n * n, "floor": 1} for n, room in enumerate(["Amber", "Birch", "Cedar", "Delta"])],
    "calendar": [{"start": f"2026-03-04T{9 + 2 * n:02}:00:00Z", "end": f"2026-03-04T{10 + 2 * n}:00:00Z", "body": "We prune the apricots together."} for n in range(4)],
    "log": [{"time": f"2026-03-04T10:00:0{n}Z", "level": "info", "message": "The job finished without errors."} for n in range(9)],
    "messages over days": [{"ts": str(1_772_636_400 + n * 50_000), "user": PEOPLE[n % 2], "text": "The frost came early."} for n in range(6)],
    "a model's conversation": {"messages": [{"role": role, "content": "Tell me about frost."} for role in ("user", "assistant") * 4]},
    "attendance": {"participants": each(lambda a, b, n, x: {"name": n, "join_time": clock(a), "duration": b})},
    "products": [{"id": n * n, "price": 5 + n * n, "description": "A heater that keeps the frost off a whole row."} for n in range(5)],
    "entities": {"results": [{"start": n * 20, "end": n * 20 + 4, "text": "Lyon", "label": "PLACE"} for n in range(5)]},
    "settings": {"name": "package", "segments": 3, "scripts": {"start": "serve"}},
    "numbers": [1, 2, 3],
    "nothing": [],
}  # fmt: skip


@pytest.mark.parametrize("kind", OTHER)
def test_other_json_is_skipped_and_never_read_as_text(kind):
    with pytest.raises(UnknownLayoutError):
        read_text(json.dumps(OTHER[kind], indent=2), "a.json")
