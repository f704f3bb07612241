"""The general text reader, on invented layouts with planted answers, and on what is no transcript."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetscope.errors import BadFileError, UnknownLayoutError
from meetscope.meeting.readers import Notes
from meetscope.meeting.record import Timing
from tests.helpers import lines_of, read_text, vtt

TALK = [
    (4, "Ines Moreau", "The frost took half of the apricots."),
    (19, "Karl Brandt", "In short: we need heaters by 10:30 at the latest."),
    (75, "Ines Moreau", "The quote (from Lyon) came in - it is 20 pages long."),
    (130, "Zoë O'Neil", "Yes."),
    (3590, "Karl Brandt", "I need 5 minutes to order the pump."),
    (3725, "Ines Moreau", "Then we are done, Karl."),
]
CLOCKS = {
    "short": lambda t: f"{t // 3600}:{t // 60 % 60:02}:{t % 60:02}" if t >= 3600 else f"{t // 60}:{t % 60:02}",
    "minutes": lambda t: f"{t // 60:02}:{t % 60:02}",
    "full": lambda t: f"{t // 3600:02}:{t // 60 % 60:02}:{t % 60:02}",
    "milliseconds": lambda t: f"{t // 3600:02}:{t // 60 % 60:02}:{t % 60:02},000",
    "frames": lambda t: f"{t // 3600:02};{t // 60 % 60:02};{t % 60:02};00",
    "letters": lambda t: f"{t // 3600}h{t // 60 % 60:02}m{t % 60:02}s",
    "seconds": lambda t: f"{t}.00s",
}  # fmt: skip
WALL_CLOCKS = {
    "afternoon": lambda t: f"{3 + t // 3600}:{t // 60 % 60:02}:{t % 60:02} PM",
    "chinese": lambda t: f"下午{3 + t // 3600}:{t // 60 % 60:02}:{t % 60:02}",
    "german": lambda t: f"{15 + t // 3600}:{t // 60 % 60:02}:{t % 60:02} Uhr",
    "over noon": lambda t: f"{(11 + t // 3600) % 12 + 1:02}:{t // 60 % 60:02}:{t % 60:02}",
    "dated": lambda t: f"2026-03-04 {15 + t // 3600}:{t // 60 % 60:02}:{t % 60:02}",
    "iso": lambda t: f"2026-03-04T{15 + t // 3600}:{t // 60 % 60:02}:{t % 60:02}.000Z",
    "offset": lambda t: f"2026-03-04T{15 + t // 3600}:{t // 60 % 60:02}:{t % 60:02}.000000+01:00",
    "american": lambda t: f"03/04/2026, {3 + t // 3600}:{t // 60 % 60:02}:{t % 60:02} PM",
    "spelled": lambda t: f"Mar 4, 2026 {15 + t // 3600}:{t // 60 % 60:02}:{t % 60:02}",
}
LAYOUTS = [
    "{t} - {n}\n  {x}", "{t} {n}\n{x}", "{n} {t}\n{x}", "{n}  {t}\n{x}", "{n} ({t})\n{x}", "{n} ({t}):\n{x}",
    "{n} | {t}\n{x}", "{n} • {t}\n{x}", "{n} - {t}\n{x}", "{n}, {t}\n{x}", "{n} @ {t}\n{x}", "[{n}] {t}\n{x}",
    "{n}: {t}\n{x}", "{n}: ({t})\n{x}", "### {n} [{t}]\n\n{x}", "**{n}** *{t}*\n> {x}", "@{t} - {n}\n{x}",
    "{n}\n{t}\n{x}", "{t}\n{n}\n{x}", "{t}\n{n}:\n{x}", "{t}\n{n}: {x}", "{n}\n{t} {x}", "{n}:\n[{t}] {x}",
    "{i}\n{t}\n{n}: {x}", "{i}. [{t}] {n}: {x}", "- **{n}** ({t}): {x}", "**{n} ({t}):** {x}",
    "**[{t}] {n}:** {x}", "[{t}] **{n}** {x}", "[{t}](https://example.org/v) {n}: {x}", "`{t}` {n}: {x}",
    "<{t}> {n}: {x}", "[{t}] <{n}> {x}", "[{t}] [{n}] {x}", "({t}) {n} - {x}", "{t} - {n} - {x}",
    "{t} | {n} | {x}", "| {t} | {n} | {x} |", "{t}\t{n}\t{x}", "{n}\t{t}\t{x}", "{t} {n}: {x}", "{t}: {n}: {x}",
    "{n} [{t}]: {x}", "{n} [{t}] {x}", "{n} {t} {x}", "{n} at {t}: {x}", "{n}: [{t}] {x}", "{n}: {t} {x}",
    "[{n} {t}] {x}", "[{t} {n}] {x}", "({n}, {t}) {x}", "【{t}】{n}：{x}", "[{t}] {n}:{x}",
    "{n}: {x} [{t}]", "{n}: {x} ({t})", "{n}: {x} {t}", "{n}\n{x} [{t}]", "{n}: {x}\n{t}", "{n}\n{x}\n{t}",
    "[{t}] {x} ({n})", "{x} — {n}, {t}", "{t}\t{x}\t{n}", "{x}\n— {n}, {t}", "__{n}__ {t}\n{x}",
    "Speaker: {n}\nTime: {t}\nText: {x}", "Sprecher: {n}\nZeit: {t}\nWortlaut: {x}",
    "🗣️ **{n}** ⏱️ {t}\n{x}", "[{t}] {n} said: {x}", "_{n}_: [{t}] {x}", "### [[{n}]] ({t})\n{x}",
    "{n} <a@example.org> {t}\n{x}",
]  # fmt: skip
RANGES = [
    "[{t} - {e}] {n}: {x}", "{t}-{e} {n}\n{x}", "{n} ({t} – {e})\n{x}", "{t} - {e}\n{n}\n{x}",
    "{n}\n{t} - {e}\n{x}", "[{t}] - [{e}] {n}: {x}", "{n} [{t} -> {e}]: {x}", "{t}\t{e}\t{n}\t{x}",
    "{n} {t} --> {e}\n{x}", "{n}: {t} to {e}\n{x}", "Qui: {n}\nDébut: {t}\nFin: {e}\nPropos: {x}",
    "start={t} stop={e} {n}: {x}",
]  # fmt: skip
AROUND = [
    ("", ""),
    ("Orchard\nDate: 4 March 2026, 10:00\nDuration: 1:02:40\nAttendees:\nInes Moreau\nKarl Brandt\n\n---\n\n", ""),
    ("# Verger\n4 mars 2026\n\nRésumé\nLe gel a pris les abricots.\n\n", "\n\nTranscrit par https://example.org"),
    ("Chapters\n0:00 Frost\n12:10 Heaters\n40:00 Pump\n\nTranscript\n", "\n\n----\nEnde der Transkription"),
]  # fmt: skip


def document(layout, clock, talk=TALK, between="\n\n"):
    return between.join(
        layout.format(i=i, t=clock(t), e=clock(t + 3), n=name, x=text)
        for i, (t, name, text) in enumerate(talk, 1)
    )


def said(text, name="file.txt"):
    meeting = read_text(text, name)
    assert not isinstance(meeting, Notes)
    return [(start, who, text) for start, _, who, text in lines_of(meeting)]


@pytest.mark.parametrize("layout", LAYOUTS + RANGES)
def test_name_time_and_talk_in_any_order_and_decoration(layout):
    for clock in CLOCKS.values():
        for above, below in AROUND:
            text = above + document(layout, clock) + below
            assert said(text) == TALK, text


@pytest.mark.parametrize("layout", RANGES)
def test_a_range_gives_the_end(layout):
    meeting = read_text(document(layout, CLOCKS["full"]))
    assert meeting.utterances.end.tolist() == [start + 3 for start, _, _ in TALK]
    assert meeting.timing is Timing.CUES


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_wall_clock_counts_from_the_first_word(layout):
    for clock in WALL_CLOCKS.values():
        text = document(layout, clock, between="\n")
        assert said(text) == [(start - 4, who, text) for start, who, text in TALK], text


names = st.sampled_from(["Ines Moreau", "Karl", "SPEAKER_01", "Speaker 2", "王芳", "Brandt, Jo", "Ольга Ким", "Dr. Ada van Loo"])  # fmt: skip
sentences = st.sampled_from([text for _, _, text in TALK] + ["霜が降りました。", "Да, конечно.", "OK."])  # fmt: skip


@given(
    st.sampled_from(LAYOUTS + RANGES),
    st.sampled_from(list(CLOCKS)),
    st.lists(names, min_size=2, max_size=3, unique=True),
    st.lists(st.tuples(st.integers(9, 80), sentences), min_size=6, max_size=20),
)
def test_any_talk_reads_back(layout, clock, people, turns):
    talk, time = [], 0
    for number, (gap, text) in enumerate(turns):
        talk.append((time, people[number % len(people)], text))
        time += gap
    assert said(document(layout, CLOCKS[clock], talk)) == talk


@pytest.mark.parametrize(
    ("name", "above", "layout"),
    [
        ("a.csv", "", '{t},{n},"{x}"'),
        ("a.md", "| Time | Speaker | Text |\n|---|---|---|\n", "| {t} | {n} | {x} |"),
        ("a.html", "<style>p {}</style>", "<p><b>{n}:</b> <a>[{t}]</a> {x}</p>"),
        ("a.html", "<table>", "<tr><td>{t}</td><td>{n}</td><td>{x}</td></tr>"),
    ],
)
def test_tables_and_web_pages(name, above, layout):
    assert said(above + document(layout, CLOCKS["full"], between="\n"), name) == TALK


def test_a_time_inside_the_talk_places_it():
    text = "Ines: The frost came.\nKarl: We need [01:00] heaters.\nInes: Yes.\nKarl: I will [03:00] order them."
    assert said(text) == [
        (0, "Ines", "The frost came."),
        (59.5, "Karl", "We need heaters."),
        (pytest.approx(60.7, abs=0.1), "Ines", "Yes."),
        (pytest.approx(179.6, abs=0.1), "Karl", "I will order them."),
    ]


def test_a_time_that_closes_a_paragraph_as_f4_writes_it_is_its_end():
    meeting = read_text(
        "I: How was the frost? #00:00:02-5#\n\nB: It took half of the apricots. #00:00:05-0#"
    )
    assert [row[:3] for row in lines_of(meeting)] == [(0, 2.5, "I"), (2.5, 5, "B")]


@pytest.mark.parametrize(
    "notice",
    ["Karl Brandt a quitté la réunion", "Otto Lind hat die Besprechung verlassen", "Ines Moreau が文字起こしを停止しました"],
)  # fmt: skip
def test_notices_are_not_speech_in_any_language(notice):
    text = document("{n}   {t}\n{x}", CLOCKS["short"], between=f"\n\n{notice}\n\n")
    assert said(f"{text}\n\n{notice}") == TALK


@pytest.mark.parametrize("units", [("minutes", "secondes"), ("Minuten", "Sekunden"), ("分", "秒")])
def test_teams_as_pasted_from_the_browser(units):
    spelled = lambda t: f"{t // 60} {units[0]} {t % 60} {units[1]}"  # noqa: E731
    text = "\n".join(
        f"{name[0]}{name.split()[1][0]}\n\n{name}\n{spelled(t)}{t // 60}:{t % 60:02}\n{name} {spelled(t)}\n{x}"
        for t, name, x in TALK
    )
    assert said(text) == TALK


def test_a_company_after_the_name_is_not_part_of_it():
    assert said(document("{t} - {n} (Orchard Ltd)\n{x}", CLOCKS["short"])) == TALK


def test_a_heading_gives_the_zero_of_the_wall_clock():
    text = "Started at 3:00:00 PM\n<3:00:01 PM> Karl Brandt joined the conference\n"
    assert said(text + document("<{t}> {n}: {x}", WALL_CLOCKS["afternoon"], between="\n")) == TALK


def test_paragraphs_and_wrapped_lines_stay_in_their_turn():
    text = "Ines  0:04\nThe frost came to\nNew York City and\nto Lyon.\n\nTuesday 10:30\nis fine.\n\nKarl  0:19\nGood.\n\nInes  0:30\nYes.\n\nSend me the transcript."
    assert [text for _, _, text in said(text)] == [
        "The frost came to New York City and to Lyon. Tuesday 10:30 is fine.",
        "Good.",
        "Yes. Send me the transcript.",
    ]


def test_a_wrapped_line_is_neither_a_notice_nor_a_footer():
    wrapped = "We asked\nKarl Brandt to send the transcript"
    talk = [(t, name, wrapped if t in (75, 3590) else text) for t, name, text in TALK]
    whole = [(name, text.replace("\n", " ")) for _, name, text in talk]
    for layout in ("{n}  {t}\n{x}", "{n}: {x}"):
        assert [line[1:] for line in said(document(layout, CLOCKS["short"], talk))] == whole


@pytest.mark.parametrize(
    ("layout", "title"),
    [
        ("{t} | {n}\n{x}", "Next steps"),
        ("[{t}] **{n}:** {x}", "## Heaters and pumps"),
        ("[{t}] **{n}:** {x}", "## [00:01:15] Heaters"),
        ("[{t}] {n}: {x}", "[00:01:15] Heaters\n---"),
    ],
)
def test_a_sections_title_is_not_talk(layout, title):
    first, second = (document(layout, CLOCKS["full"], part) for part in (TALK[:2], TALK[2:]))
    assert said(f"{first}\n\n{title}\n\n{second}") == TALK


def test_a_last_paragraph_that_was_cut_off_is_no_title():
    talk = [(4, "Ines Moreau", "It froze.\n\nIt thawed.\n\nAnd then I"), *TALK[1:]]
    [first, *_] = said(document("{n}  {t}\n{x}", CLOCKS["short"], talk))
    assert first == (4, "Ines Moreau", "It froze. It thawed. And then I")


def test_a_bookmark_with_its_link_is_not_talk():
    marked = "It froze.\nACTION ITEM: Ring Lyon - WATCH: https://example.org/v?t=9.5  It thawed."
    text = document("{t} - {n}\n{x}", CLOCKS["short"], [(4, "Ines Moreau", marked), *TALK[1:]])
    assert said(text) == [(4, "Ines Moreau", "It froze. It thawed."), *TALK[1:]]


def test_a_name_may_hold_the_bar_that_sets_it_off():
    talk = [(t, name.replace(" Moreau", " | Orchard"), text) for t, name, text in TALK]
    assert said(document("{t} | {n} | {x}", CLOCKS["short"], talk)) == talk


@pytest.mark.parametrize(
    "layout",
    [
        "{n}\n{t} --> {e}\n{x}", "{n}\n\n{t} --> {e}\n\n{x}\n", "{i}\n{n}\n{t} --> {e}\n{x}\n",
        "{n}-{i}\n{t} --> {e}\n{x}\n", '{i} "{n}"\n{t} --> {e}\n{x}\n', "[{n}]\n{t} --> {e}\n{x}\n",
        "{n}:\n{t} --> {e}\n{x}\n", "{t} --> {e}\n{n} | {x}\n", "Cue-{i}\n{t} --> {e}\n{n}: {x}\n",
    ],
)  # fmt: skip
def test_a_cues_name_wherever_it_stands(layout):
    assert said(document(layout, CLOCKS["milliseconds"], between="\n")) == TALK


def test_cues_of_one_word_are_not_names():
    talk = [(n, None, word) for n, word in enumerate(["Yes", "No"] * 4)]
    assert said(document("{t} --> {e}\n{x}", CLOCKS["milliseconds"], talk)) == talk


HIGHLIGHTS = [(430 * n, TALK[n % 2][1], f"Row {n} of the apricots was lost.") for n in range(6)]


@pytest.mark.parametrize(
    ("name", "above", "layout"),
    [
        ("a.csv", "Timestamp,Speaker,Text\n", "{t},{n},{x}"),
        ("a.vtt", "WEBVTT\n\n", "{t} --> {e}\nsprite.jpg#xywh={i}0,0,160,90\n"),
        ("a.vtt", "WEBVTT\n\n", '{t} --> {e}\n{{"slide": {i}}}\n'),
    ],
)
def test_highlights_and_thumbnails_in_a_transcripts_format_are_skipped(name, above, layout):
    with pytest.raises(UnknownLayoutError):
        read_text(above + document(layout, CLOCKS["full"], HIGHLIGHTS, "\n"), name)


def test_chapters_as_cues_are_skipped_but_rare_remarks_are_not():
    with pytest.raises(UnknownLayoutError, match="chapters"):
        read_text(vtt([(600 * n, 600 * n + 600, None, f"Row {n}") for n in range(3)]), "a.vtt")
    remarks = [(t, t + 3, None, text) for t, _, text in HIGHLIGHTS]
    assert lines_of(read_text(vtt(remarks), "a.vtt")) == remarks


def test_hours_and_minutes_alone():
    long = "We talked about the frost and the heaters. " * 12
    text = f"[14:02] Ines: {long}\n[14:03] Karl: {long}\n[14:04] Ines: Good."
    assert [start for start, _, _ in said(text)] == [0, 60, 120]


def test_two_parts_pasted_together_follow_each_other():
    starts = [
        start for start, _, _ in said(document("[{t}] {n}: {x}", CLOCKS["full"], TALK[:4] * 2))
    ]
    assert starts == pytest.approx([4, 19, 75, 130, 134.4, 149.4, 205.4, 260.4])


def test_timed_action_items_below_the_talk_are_notes():
    below = (
        "\n\nAction items\n- [00:19] Karl Brandt: order heaters.\n- [02:10] Ines Moreau: ring Lyon."
    )
    text = document("[{t}] {n}: {x}", CLOCKS["short"]) + below
    assert said(text) == TALK
    assert "order heaters" in read_text(text).notes


def test_notes_above_and_below_are_kept_as_notes():
    meeting = read_text(
        "Resumen\nHelada: se perdió la mitad (00:01:05).\n4 de marzo de 2026\nHuerto - Transcripción\n"
        "00:00:00\nInes: Llegó la helada.\nKarl: Qué pena.\n00:01:05\nInes: Se perdió la mitad.\n"
        "La transcripción finalizó después de 00:02:00\nTareas\nKarl: comprar estufas."
    )
    assert (meeting.title, meeting.date, meeting.duration) == ("Huerto", "2026-03-04", 120)
    assert meeting.texts == ("Llegó la helada.", "Qué pena.", "Se perdió la mitad.")
    assert "se perdió la mitad" in meeting.notes
    assert "comprar estufas" in meeting.notes


@pytest.mark.parametrize(
    "layout", ["{n}: {x}", "**{n}**\n{x}", "[{n}] {x}", "{n} - {x}", "{n}:\n{x}"]
)
def test_dialogue_without_times(layout):
    meeting = read_text("Orchard\n\n" + document(layout, str, TALK * 2))
    assert [row[2:] for row in lines_of(meeting)] == [row[1:] for row in TALK * 2]
    assert meeting.timing is Timing.APPROXIMATE


@pytest.mark.parametrize(
    "layout", ["[{t}] {x}", "{t}\n{x}", "{t} {x}", "({t} - {e}) {x}", "{x} [{t}]"]
)
def test_talk_without_names(layout):
    talk = [(5 * n, None, f"so the frost came early and we need {n} heaters") for n in range(9)]
    assert said(document(layout, CLOCKS["short"], talk, "\n")) == talk


def test_captions_without_times_come_in_fragments():
    pieces = ["Well, the frost", "came early, and", "it took half", "of the apricots", "this year."]
    text = "".join(f"{who}: {piece}\n" for who in ["Ines", "Karl"] * 2 for piece in pieces)
    assert read_text(text).texts == tuple(pieces * 4)


NO_TRANSCRIPTS = {
    "agenda": "Agenda\n10:00 Welcome\n10:15 Budget\n11:00 Close",
    "agenda in sentences": "09:00 We welcome the new members.\n09:15 We go through the budget.\n09:45 We vote on the heaters.",
    "agenda with speakers": "9:00 AM - Ines Moreau: Frost report\n9:20 AM - Karl Brandt: Heaters\n9:50 AM - Ines Moreau: Budget\n10:30 AM - Karl Brandt: Close",
    "agenda of ranges": "10:00-10:15 Welcome (Ines)\nCoffee and introductions.\n10:15-11:00 Budget (Karl)\nWe go through the figures.\n11:00-11:30 Close (Ines)\nNext steps.",
    "programme": "Begrüßung  09:30\nIm großen Saal.\nMittagessen  12:30\nIn der Kantine.\nAbschluss  16:00\nMit Musik.",
    "times alone": "Coffee  10:30\nLunch  12:30\nThe room is on the second floor.",
    "chapters": "0:00 Intro\n1:30 The frost\n5:12 Heaters and what they cost\n12:40 Questions",
    "highlights": "## Highlights\n- [00:03:10] Frost: half of the apricots were lost.\n- [00:17:47] Heaters: twelve are needed by spring.\n- [00:25:58] Pump: the order goes out on Monday.\n- [00:47:22] The budget was agreed.\n- [00:52:00] Storage: the shed is full.",
    "summary with references": "Summary\nThe frost took half of the apricots (00:03:10). Karl will order heaters (00:17:47).\nThe pump is late (00:25:58).\nThe budget was agreed (00:47:22).",
    "close highlights": "".join(f"[{m:02}:{s}] Row {m} of the apricots was lost.\n" for m in (7, 8, 21, 22, 40) for s in (10, 25)),
    "highlights under headings": "".join(f"## {topic}\n[{n}2:10] Row one was lost.\n[{n}3:00] Row two was saved.\n" for n, topic in enumerate(["Frost", "Heaters", "Pump Repairs"], 1)),
    "action items": "Action items\n- Karl: order heaters (12:10)\n- Ines: ring the insurer (25:40)\n- Karl: fix the pump (41:05)\n- Ines: send the minutes (55:00)",
    "highlights with names": document("{t} {n}: {x}", CLOCKS["short"], HIGHLIGHTS),
    "tasks with times": document("- {n}: {x} ({t})", CLOCKS["short"], HIGHLIGHTS),
    "tasks to tick": document("- [ ] {n}: {x}", str, HIGHLIGHTS),
    "tasks": document("- {n}: {x}", str, HIGHLIGHTS),
    "minutes": "Decision: buy heaters.\nOwner: Karl\nWe meet again on Monday at 10:30",
    "form": "Beschluss: Wir kaufen Heizer.\nZuständig: Karl\nFrist: Montag\n\n" * 4,
    "log": "".join(f"2026-03-04 10:00:0{n},120 INFO worker: finished the job without errors.\n" for n in range(9)),
    "log with labels": "".join(f"[10:00:0{n}] ERROR: the disk is full.\n[10:00:0{n}] WARN: trying again later.\n" for n in range(5)),
    "syslog": "".join(f"Mar  4 10:00:0{n} orchard sshd[41{n}]: Accepted key for ines from 10.0.0.{n}\n" for n in range(9)),
    "build": "".join(f"[00:00:0{n}] Compiling src/part_{n}.c -> build/part_{n}.o\n" for n in range(9)),
    "settings": "servers:\n" + "".join(f"  - name: tree{n}\n    host: tree{n}.example.org\n    timeout: 00:00:30\n" for n in range(5)),
    "diary": "".join(f"2026-03-{n:02} 08:{n:02} I pruned another row of the apricots.\n" for n in range(1, 9)),
    "results": "1. Ines Moreau  42:10\n2. Karl Brandt  43:55\n3. Zoë O'Neil  47:02\n4. Otto Lind  51:30",
    "tracks": "1. First Frost (3:45)\n2. Apricot Blues (4:12)\n3. Heater Song (2:58)\n4. Monday Pump (5:01)",
    "recipe": "Boil the apricots for 20 minutes\nAdd the sugar and wait 5 minutes\nStir for 30 seconds\nCool for 2 hours",
    "mail": "From: Ines\nTo: Karl\nSent: 4 March 2026 10:02\nSubject: Frost\n\nThe frost came early.\n\nFrom: Karl\nTo: Ines\nSent: 4 March 2026 10:03\nSubject: Frost\n\nWe need heaters.",
    "attendance": "Ines Moreau\t10:00:05 AM\t11:02:10 AM\nKarl Brandt\t10:01:15 AM\t11:02:11 AM\nOtto Lind\t10:02:40 AM\t10:45:00 AM",
    "changes": "attr: fix an overflow in long lines.\npretty: fix the padding.\n" * 3,
    "manual": "Returns: the number of trees.\nSince: version 2\n\nCall it twice, and wait 5 s\nor 10 s\n" * 3,
    "numbers": "1 0 0 1 0 1 1\n0 1 1 0 1 0 0\n" * 3,
    "versions": "It needs one of these:\nCPython 3.10, 3.11\nand the latest PyPy.\nCPython 3.12, 3.13\nwill follow.",
    "invitation": "Ines is inviting you to a meeting.\nTopic: Frost\nTime: Mar 4, 2026 10:00 AM\nJoin at the usual place.\nPlease be on time.",
}  # fmt: skip


@pytest.mark.parametrize("kind", NO_TRANSCRIPTS)
def test_what_is_no_transcript_stays_notes(kind):
    assert read_text(NO_TRANSCRIPTS[kind]) == Notes(NO_TRANSCRIPTS[kind].strip())


def test_times_out_of_order_are_a_failure_that_says_so():
    with pytest.raises(BadFileError, match="00:59:50 comes after 01:02:05"):
        read_text(document("[{t}] {n}: {x}", CLOCKS["full"], TALK[::-1] * 2))


def test_a_transcript_that_is_a_small_part_of_its_file_says_so():
    notes = "The frost took half of the apricots, and more besides.\n" * 45
    meeting = read_text(notes + document("[{t}] {n}: {x}", CLOCKS["full"]))
    assert meeting.remark.startswith("Only 8% of the file")
    assert meeting.notes == notes.strip()
