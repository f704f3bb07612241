"""RTTM: who spoke when, without the words."""

from meetscope.meeting.record import Meeting


def as_rttm(meeting: Meeting, title: str) -> str:
    return "".join(
        f"SPEAKER {_field(title)} 1 {start:.3f} {end - start:.3f} <NA> <NA> "
        f"{_field(meeting.name(speaker) or 'unknown')} <NA> <NA>\n"
        for start, end, speaker in meeting.utterances.rows()
    )


def _field(text: str) -> str:
    return "_".join(text.split())
