"""From the archive's own records to the results that programs are given."""

from meetscope.meeting.record import Meeting
from meetscope.results import FileInfo, FileState, Line, MeetingInfo
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import File, RecordingFile, Version
from meetscope.storage.store import Store


def meeting(store: Store, entry: Entry) -> MeetingInfo:
    recording = store.recordings.find(entry.recording)
    return MeetingInfo(
        id=entry.id,
        title=entry.title,
        date=entry.date,
        date_is_guess=entry.date_is_guess,
        series=entry.series or None,
        duration=entry.duration,
        speakers=tuple(entry.talk),
        rooms=tuple(name for name, role in entry.roles.items() if role == "room"),
        bots=tuple(name for name, role in entry.roles.items() if role == "bot"),
        timing=entry.timing.value,
        language=entry.language,
        recording=str(recording) if recording else None,
        url=entry.url or None,
        url_offset=entry.url_offset,
        shift=entry.shift,
        trim=entry.trim,
        version=entry.version,
    )


def lines(said: Meeting, ids: list[str]) -> list[Line]:
    rows = zip(ids, said.utterances.rows(), said.texts, strict=True)
    return [Line(id_, said.name(who), start, end, text) for id_, (start, end, who), text in rows]


def files(store: Store, entry: Entry) -> list[FileInfo]:
    def state_of(file: File) -> FileState:
        if not store.files.placement(file).is_attached:
            return "detached"
        if isinstance(file, RecordingFile) and not store.recordings.find(file):
            return "missing"
        is_chosen = file.id in (entry.version, entry.recording and entry.recording.id)
        return "spare" if isinstance(file, Version | RecordingFile) and not is_chosen else "in use"

    return [
        FileInfo(file.id, file.kind, file.name, file.path, state_of(file), file.remark)
        for file in store.files.all_of(entry.number)
    ]
