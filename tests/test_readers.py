"""Each layout, in invented samples whose right answers were worked out by hand."""

import io
import json

import docx
import pytest
from praatio.textgrid import IntervalTier, Textgrid
from pympi import Eaf

from meetscope.errors import BadFileError
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Message, Timing
from tests.helpers import lines_of, read_text, vtt, write

FROST, HEAT = "The frost came early.", "We need heaters."
WORDS = [
    ("The", 1.5, 2),
    ("frost", 2, 2.5),
    ("came", 2.5, 3),
    ("early.", 3, 4),
    ("We", 65, 66),
    ("need", 66, 67),
    ("heaters.", 67, 68),
]
WHO = ["Ines"] * 4 + ["Karl"] * 3
TIMED = {
    "zoom": f"WEBVTT\n\n1\n00:00:01.500 --> 00:00:04.000\nInes: {FROST}\n\n2\n00:01:05.000 --> 00:01:08.000\nKarl: {HEAT}\n",
    "teams": f"WEBVTT\n\nNOTE a: b\nmore\n\n00:01.500 --> 00:04.000\n<v Ines>{FROST}</v>\n\n01:05.000 --> 01:08.000\n<v.x Karl>We <b>need</b>\nheaters.</v>",
    "old teams": f"0:1:5.0 --> 0:1:8.0\n<v Karl>{HEAT}</v>\n\n0:0:1.500 --> 0:0:4.0\n<v Ines>{FROST}</v>",
    "old teams pasted": f"0:0:1.500 --> 0:0:4.0\nInes\n{FROST}\n0:1:5.0 --> 0:1:8.0\nKarl\n{HEAT}",
    "webex": f'WEBVTT\n\n1 "Ines" (77)\n00:00:01.500 --> 00:00:04.000\n{FROST}\n\n2 "Karl" (78)\n00:01:05.000 --> 00:01:08.000\n{HEAT}',
    "srt": f"1\n00:00:01,500 --> 00:00:04,000\nInes: {FROST}\n\n2\n00:00:09,000 --> 00:00:10,000\n\n3\n00:01:05,000 --> 00:01:08,000\n>> Karl: {HEAT}",
    "whisperx srt": f"1\n00:00:01,500 --> 00:00:04,000\n[Ines]: {FROST}\n2\n00:01:05,000 --> 00:01:08,000\n[Karl]: {HEAT}",
    "sbv": f"0:00:01.500,0:00:04.000\nInes: {FROST}\n\n0:01:05.000,0:01:08.000\nKarl: {HEAT}",
    "stm": f";; comment\ncall 1 Ines 1.5 4 <o,f0,female> {FROST}\ncall 1 Karl 65 68 {HEAT}",
    "csv": f'Text,End Time,Speaker Name,Start (s)\n"{FROST}",4,Ines,1.5\n,,,\n{HEAT},68,Karl,65',
    "csv from a spreadsheet": f"Orchard;;;\n\nWHO;FROM;TO;TEXT\nInes;1,5;4;{FROST}\nKarl;65;68;{HEAT}",
    "csv with clocks": f"start,duration,speaker,text\n0:00:01.5,2.5,Ines,{FROST}\n1:05,3,Karl,{HEAT}",
    "tsv with grouped milliseconds": f"start\tend\tspeaker\ttext\n1,500\t4,000\tInes\t{FROST}\n65,000\t68,000\tKarl\t{HEAT}",
    "tsv in milliseconds": f"start\tend\tspeaker\ttext\n1500\t4000\tInes\t{FROST}\n65000\t68000\tKarl\t{HEAT}",
    "seglst": json.dumps([
        {"session_id": "a", "speaker": "Ines", "start_time": "1.5", "end_time": "4", "words": FROST},
        {"session_id": "a", "speaker": "Karl", "start_time": 65, "end_time": 68, "words": HEAT},
    ]),
    "whisperx": json.dumps({"segments": [{"start": 1.5, "end": 68, "text": "", "speaker": "Ines", "words": [
        {"word": w} if w == "frost" else {"word": w, "start": a, "end": b, "speaker": who}
        for (w, a, b), who in zip(WORDS, WHO, strict=True)
    ]}]}),
    "aws": json.dumps({"results": {"items": [
        {"start_time": str(a), "end_time": str(b), "speaker_label": who, "alternatives": [{"content": w}]}
        for (w, a, b), who in zip(WORDS, WHO, strict=True)
    ]}}),
    "deepgram": json.dumps({"results": {"channels": [{"alternatives": [{"words": [
        {"word": "x", "punctuated_word": w, "start": a, "end": b, "speaker": who}
        for (w, a, b), who in zip(WORDS, WHO, strict=True)
    ]}]}]}}),
    "assemblyai": json.dumps({"words": [
        {"text": w, "start": a * 1000, "end": b * 1000, "confidence": 1, "speaker": who}
        for (w, a, b), who in zip(WORDS, WHO, strict=True)
    ]}),
}  # fmt: skip
STARTS = {
    "otter": f"Ines  0:00\n{FROST}\n\nKarl  1:05\n{HEAT}\n\nTranscribed by https://otter.ai",
    "teams pasted": f"Ines started transcription\n\nInes   0:00\n{FROST}\n\nKarl joined the meeting\n\nKarl 1 minute 5 seconds\n{HEAT}",
    "zoom captions at midnight": f"[Ines] 23:59:30\n{FROST}\n\n[Karl] 00:00:35\n{HEAT}",
    "zoom's older captions": f"14:10:00 Ines: {FROST}\n14:11:05 Karl: {HEAT}",
    "stamped": f"[00:00] Ines: {FROST}\n[01:05] Karl: {HEAT}",
    "meet": f"Notes: none\nOrchard - Transcript\n### 00:00:00\n**Ines:** {FROST}\n### 00:01:05\nKarl: {HEAT}\nTranscription ended after 00:02:00",
}
SAVED_AS = {
    "plain": lambda text: (text, "utf-8"),
    "on Windows": lambda text: (text.replace("\n", "\r\n"), "utf-8-sig"),
    "as UTF-16": lambda text: (text, "utf-16"),
    "padded": lambda text: ("\n\n" + text.replace("\n", "  \n") + "\n\n\n", "utf-8"),
}


@pytest.mark.parametrize("saving", SAVED_AS)
@pytest.mark.parametrize("layout", TIMED)
def test_timed_layouts(layout, saving):
    text, encoding = SAVED_AS[saving](TIMED[layout])
    meeting = read_text(text, encoding=encoding)
    assert lines_of(meeting) == [(1.5, 4, "Ines", FROST), (65, 68, "Karl", HEAT)]
    assert meeting.timing.has_ends


@pytest.mark.parametrize("saving", SAVED_AS)
@pytest.mark.parametrize("layout", STARTS)
def test_layouts_without_ends_get_short_estimates(layout, saving):
    text, encoding = SAVED_AS[saving](STARTS[layout])
    meeting = read_text(text, encoding=encoding)
    assert [(a, who, said) for a, _, who, said in lines_of(meeting)] == [
        (0, "Ines", FROST),
        (65, "Karl", HEAT),
    ]
    assert 1 < meeting.utterances.end[0] < 4
    assert not meeting.timing.has_ends
    assert not meeting.knows_overlap


@pytest.mark.parametrize(
    "cells", [("1.5", "1,234.5", "1,240"), ("1,5", "1.234,5", "1.240"), ("1,5", "1 234,5", "1240")]
)
def test_thousands_separators(cells):
    meeting = read_text("start;text\n" + "".join(f"{cell};{FROST * 9}\n" for cell in cells))
    assert meeting.utterances.start.tolist() == [1.5, 1234.5, 1240]


def test_word_document(tmp_path):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in (
        "Orchard-20260302_090000-Meeting Recording",
        f"\nInes   0:10\n{FROST}\nSee you at 10:30",
        f"Karl   1:05\n{HEAT}",
    ):
        document.add_paragraph(paragraph)
    document.save(file)
    meeting = read_meeting(write(tmp_path / "a.docx", file.getvalue()))
    assert (meeting.title, meeting.date) == ("Orchard", "2026-03-02T09:00:00")
    assert meeting.texts == (f"{FROST} See you at 10:30", HEAT)


def test_turns_under_one_mark_share_its_time_by_their_length():
    words = "word " * 150
    meeting = read_text(f"00:00:00\nInes: {words}\nKarl: {words * 2}\n00:03:00\nInes: Yes.")
    assert meeting.timing is Timing.APPROXIMATE
    assert meeting.utterances.start.tolist() == pytest.approx([0, 60, 180], abs=0.5)


def srt(*lines):
    return "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{line}\n\n"
        for n, line in enumerate(lines)
    )


@pytest.mark.parametrize(
    ("lines", "speakers"),
    [
        (["Ines: One.", "Two.", "Karl: Three.", "Four."], ["Ines", "Ines", "Karl", "Karl"]),
        (
            ["ines 🍑: One.", "ines 🍑: Two.", "Hm.", "Karl (he) | Farm: In short: no."],
            ["ines 🍑", "ines 🍑", None, "Karl (he) | Farm"],
        ),
        (["Hello.", "Here is the thing: frost.", "Note: it is cold.", "Yes."], [None] * 4),
        (
            ["Ines: One.", "Ines: Two.", "So the point is: frost.", "Karl: Yes."],
            ["Ines", "Ines", None, "Karl"],
        ),
        (["王芳：你好", "李明：早上好"], ["王芳", "李明"]),
    ],
)
def test_a_colon_does_not_always_follow_a_name(lines, speakers):
    assert [who for _, _, who, _ in lines_of(read_text(srt(*lines)))] == speakers


def test_teams_parts_join_across_an_interjection():
    guid = "0" * 8 + "-0000" * 3 + "-" + "0" * 12
    cues = [
        ("4-0", 1, 3, "Ines", "The frost"),
        ("5-0", 2, 3, "Karl", "Mhm."),
        ("4-1", 3, 5, "Ines", "came early."),
    ]
    text = "WEBVTT\n\n" + "".join(
        f"{guid}/{n}\n00:0{a}.000 --> 00:0{b}.000\n<v {who}>{said}</v>\n\n"
        for n, a, b, who, said in cues
    )
    meeting = read_text(text)
    assert lines_of(meeting) == [(1, 5, "Ines", FROST), (2, 3, "Karl", "Mhm.")]
    assert meeting.words.start[2] == 3
    assert meeting.knows_overlap


def test_youtube_says_each_word_once():
    meeting = read_text(
        "WEBVTT\n\n00:01.000 --> 00:03.000\n \nfrost<00:01.800><c> came</c>\n\n00:03.000 --> 00:03.010\nfrost came\n \n\n"
        "00:03.010 --> 00:05.000\nfrost came\nso<00:04.000><c> early</c>\n"
    )
    assert list(zip(meeting.word_texts, meeting.words.start, strict=True)) == [
        ("frost", 1),
        ("came", 1.8),
        ("so", 3.01),
        ("early", 4),
    ]


def test_laughter_marks_become_events():
    meeting = read_text(srt("Ines: Well (laughs) no.", "Karl: [Laughter]", "Ines: I laughed."))
    assert meeting.texts == ("Well no.", "I laughed.")
    assert [meeting.name(who) for who in meeting.laughs.speaker] == ["Ines", "Karl"]
    assert not read_text(vtt()).knows_laughter


def test_a_cue_stretched_over_silence_is_not_all_talk():
    meeting = read_text(vtt([(0, 600, "Ines", "Yes.")]))
    assert meeting.words.end.max() < 5


def test_markup_that_was_said_stays_text():
    assert read_text(srt("if a < b then <script>x</script> &amp; <i>done</i>")).texts == (
        "if a < b then <script>x</script> & done",
    )


def test_rttm_has_speakers_but_no_words():
    meeting = read_text(
        "SPEAKER a 1 1.5 2.5 <NA> <NA> Ines <NA> <NA>\nSPEAKER a 1 3 2 <NA> <NA> Karl <NA> <NA>"
    )
    assert lines_of(meeting) == [(1.5, 4, "Ines", ""), (3, 5, "Karl", "")]
    assert not meeting.has_words


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "00:02:30\tInes:\tSee https://example.org\nand this"),
        ("a.txt", "00:02:30 From Ines to Everyone:\n\tSee https://example.org\n\tand this"),
        ("a.txt", "00:02:30\t From  Ines : See https://example.org\nand this"),
        (
            "Orchard - Chat.sbv",
            "00:02:30.000,00:02:33.000\nInes: See https://example.org\nand this",
        ),
    ],
)
def test_chat_is_never_speech(name, text):
    assert read_text(text, name).messages == (
        Message(150, "Ines", "See https://example.org\nand this"),
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.vtt", "", "empty"),
        ("a.vtt", "WEBVTT\n", "no timed cues"),
        ("a.vtt", vtt() + "\n00:09:00.000 --> 00:0x\nCut", "line 15"),
        ("a.vtt", vtt([(9999 * 3600, 9999 * 3600 + 1, "Ines", "Late.")]), "limit is 24 hours"),
        ("a.vtt", vtt([(n, n + 1, f"P{n}", "Hi.") for n in range(1001)]), "1,001 speakers"),
        ("a.json", '{"segments": [{"start": 1, "te', "JSON is broken"),
        ("a.json", "[" * 100_000, "nests deeper"),
        ("a.json", '{"segments": [{"start": NaN, "end": 1, "text": "x"}]}', "not a number"),
        ("a.csv", "start,text\nsoon,Hello", "line 2"),
        ("a.json", '{"transcript": [{"text": "Hello."}]}', "'transcript' has no start times"),
        ("a.TextGrid", 'File type = "ooTextFile"\nitem [1]:', "not a whole TextGrid"),
        ("a.eaf", "<ANNOTATION_DOCUMENT><TIER>", "XML is broken"),
        ("a.docx", "not a zip", "Word"),
        ("a.mrt", "<Meeting><Transcript>", "XML is broken"),
        (
            "a.mrt",
            '<!DOCTYPE m [<!ENTITY a "aaaa">]><Meeting><Transcript>&a;</Transcript></Meeting>',
            "entities",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_its_cause(name, text, cause):
    with pytest.raises(BadFileError, match=cause):
        read_text(text, name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_accents_survive_even_late_in_a_long_file(encoding):
    lines = [(n, n + 1, "Karl", FROST) for n in range(4000)] + [
        (4000, 4001, "José Muñoz", "Mañana, sí.")
    ]
    assert read_text(vtt(lines), encoding=encoding).speakers == ("Karl", "José Muñoz")


def cues(*blocks):
    return "WEBVTT\n\n" + "".join(
        f"{identifier}\n00:0{n}.000 --> 00:0{n}.900{rest}\n\n"
        for n, (identifier, rest) in enumerate(blocks)
    )


@pytest.mark.parametrize(
    "block",
    [
        ("{who}", "\n{text}"), ("{n} - {who}", "\n{text}"), ("{n}", "\n{who}\n{text}"), ("", "\n({who})\n{text}"),
        ("", "\n[{who}] {text}"), ("", "\n({who}) {text}"), ("", "\n- {who}:\n{text}"), ("", " [{who}]\n{text}"),
        ("", " {who}: {text}"), ("", " align:start\n<b>{who}:</b> {text}"), ("cue-{n}", "\n<v //{who}>{text}//"),
    ],
)  # fmt: skip
def test_where_a_cue_names_its_speaker(block):
    talk = [
        ("Ines Moreau", FROST),
        ("Speaker 2", HEAT),
        ("Ines Moreau", "Yes."),
        ("Speaker 2", "Good."),
    ]
    blocks = [
        [part.format(n=n, who=who, text=text) for part in block]
        for n, (who, text) in enumerate(talk)
    ]
    assert [row[2:] for row in lines_of(read_text(cues(*blocks)))] == talk


@pytest.mark.parametrize(
    "blocks",
    [
        [("Intro", "\nHello."), ("Middle", "\nFrost."), ("Outro", "\nBye.")],
        [("", "\n[Music] la la"), ("", "\n[Music] la"), ("", "\n(applause) Thanks.")],
        [("", "\nThe frost came\nearly."), ("", "\nYes.\nIt did."), ("", "\nWe need\nheaters.")],
    ],
)
def test_cues_that_name_nobody(blocks):
    assert read_text(cues(*blocks)).speakers == ()


def test_a_second_speaker_inside_a_cue():
    meeting = read_text(
        cues(
            ("", "\n(Ines Moreau)\nOne."), ("", "\n(Ines Moreau)\nTwo.\n-\n \n(Karl Brandt)\nSix.")
        )
    )
    assert [row[2:] for row in lines_of(meeting)] == [
        ("Ines Moreau", "One."),
        ("Ines Moreau", "Two."),
        ("Karl Brandt", "Six."),
    ]


def test_spellings_of_one_name_are_one_speaker():
    meeting = read_text(
        srt("JOSE MUNOZ: One.", "José Muñoz: Two.", "JoseMunoz: Three.", "Josef: Four.")
    )
    assert meeting.speakers == ("José Muñoz", "Josef")


def test_a_transcript_in_one_cue_is_spread_out_and_says_so():
    meeting = read_text(vtt([(60, 60.8, "Ines", f"{FROST} " * 100)]))
    assert (len(meeting.texts), meeting.timing) == (100, Timing.APPROXIMATE)
    assert meeting.duration == pytest.approx(60 + 100 * 1.5)
    assert "no room for its words" in meeting.remark


def test_elan_and_praat_as_their_libraries_write_them(tmp_path):
    eaf, grid = Eaf(), Textgrid(0, 70)
    eaf.add_linguistic_type("gloss", "Symbolic_Association", timealignable=False)
    for start, end, who, text in [(1.5, 4, "Ines", FROST), (65, 68, "Karl", HEAT)]:
        eaf.add_tier(f"tx@{who}", part=who)
        eaf.add_annotation(f"tx@{who}", int(start * 1000), end * 1000, text)
        eaf.add_tier(f"fr@{who}", "gloss", f"tx@{who}", part=who)
        eaf.add_ref_annotation(f"fr@{who}", f"tx@{who}", int(start * 1000) + 1, "Le gel.")
        grid.addTier(IntervalTier(who, [(start, end, text)], 0, 70))
        grid.addTier(IntervalTier(f"{who} - phones", [(start, end, "DH")], 0, 70))
    eaf.to_file(tmp_path / "a.eaf")
    for form in ("long", "short"):
        grid.save(str(tmp_path / f"{form}.TextGrid"), f"{form}_textgrid", includeBlankSpaces=True)
    for name in ("a.eaf", "long.TextGrid", "short.TextGrid"):
        assert lines_of(read_meeting(tmp_path / name)) == [
            (1.5, 4, "Ines", FROST),
            (65, 68, "Karl", HEAT),
        ]


@pytest.mark.parametrize(
    "date", ["4 mars 2026", "4. März 2026", "4 de marzo de 2026", "4 марта 2026", "2026年3月4日", "March 4th, 2026"]
)  # fmt: skip
def test_dates_in_the_users_language(date):
    assert read_text(f"{date}\n\n{STARTS['otter']}").date == "2026-03-04"
