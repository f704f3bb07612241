"""How long each command takes, as a whole process."""

import tempfile
from collections import defaultdict
from pathlib import Path
from shutil import copytree

from benchmarks.corpora import BUILD, print_table
from benchmarks.large_archive import write_meeting
from benchmarks.stopwatch import timed
from meetscope import Archive
from meetscope.results import MeetingInfo
from tests.helpers import run, write

_ROUNDS = 3
_LINES = """\
list --help
list --json
search overlap --mode keyword
search overlap
search QUESTION
ask QUESTION
outcomes --json
prepare SERIES
people
people PERSON
topics
timeline testing
brief TOPIC
export ID --format json
export ID --format html
files ID
history
glossary
analyse
backup FOLDER
edit ID --title Renamed
undo
add-outcome ID Write
done OUTCOME
edit-outcome OUTCOME --owner PERSON
edit-topic TOPIC --name NAME
heard NAME overlap
rename PERSON NAME --meeting ID
join ID OTHER
detach FILE
move FILE ID
split FILE
remove ID
import HOUR""".splitlines()
"""In an order in which each has something to do. Words in capitals are filled in."""
_ONCE = "rename PERSON NAME"
"""Last, since each meeting that the person speaks in is then analysed again."""


def _twin(archive: Archive, meeting: MeetingInfo, scratch: Path) -> tuple[str, str]:
    """A meeting that can be joined to this one, and its file."""
    text = archive.export(meeting, "vtt").decode().replace(" and ", " or ")
    name = f"{meeting.title} {meeting.date[:10]} again.vtt"
    archive.add(write(scratch / name, text), analyse=False)
    [file] = (one.id for one in archive.files(meeting) if one.name == name)
    [twin] = set(archive.split(file).meetings) - {meeting.id}
    return twin, file


def _words(archive: Archive, turn: int, scratch: Path) -> dict[str, object]:
    """Each turn takes another meeting, since the last one's is gone."""
    meeting = archive.meetings()[2 * turn]
    archive.edit(meeting, series=(series := meeting.series or "Weekly"))
    twin, file = _twin(archive, meeting, scratch)
    archive.analyse()
    return {
        "QUESTION": "Who runs the tests?",
        "ID": meeting.id,
        "SERIES": series,
        "PERSON": meeting.speakers[0],
        "OUTCOME": next(one.id for one in archive.outcomes() if one.state == "open"),
        "OTHER": twin,
        "FILE": file,
        "TOPIC": min(archive.topics(), key=lambda topic: abs(len(topic.meetings) - 10)).id,
        "NAME": f"Quorva{'n' * turn}",
        "FOLDER": scratch / f"backup {turn}",
        "HOUR": write_meeting(20_000 + turn, scratch),
    }


def _milliseconds(archive: Archive, line: str, words: dict[str, object]) -> int:
    arguments = [words.get(word, word) for word in line.split()]
    return round(timed(lambda: run(*arguments, archive=archive.folder)))


def time_commands(archives: dict[str, Archive]) -> None:
    times = defaultdict(list)
    for name, original in archives.items():
        with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
            archive = Archive(copytree(original.folder, Path(scratch, "archive")))
            for turn in range(_ROUNDS):
                words = _words(archive, turn, Path(scratch))
                for line in _LINES:
                    times[name, line].append(_milliseconds(archive, line, words))
            times[name, _ONCE].append(_milliseconds(archive, _ONCE, words))
    print_table(
        ["Whole process, ms", *archives],
        [
            [f"`{line}`", *(min(times[name, line]) for name in archives)]
            for line in [*_LINES, _ONCE]
        ],
    )
