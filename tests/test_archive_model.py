"""Random use of an archive, against a model of what it should then hold.

Every line has one word that no other has, by which search must find it or must not.
"""

import shutil
import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from meetscope import Archive
from tests.helpers import add, find, holding, long_talk, upload, vtt, write

LINES = 24
NAMES = st.sampled_from(["transcript", "Standup", "Standup (1)", "Board 2026-05-04"])


@dataclass
class Call:
    lines: list
    chat: str
    id: str = ""
    imported: int = 0
    """How many of its lines the longest file so far had."""
    is_removed: bool = False
    edits: list = field(default_factory=list)
    """Those in force: the edit, and a trim's first and last line or a correction's line and word."""

    def words(self):
        """What should be found, by line."""
        trims = [change for _, kind, change in self.edits if kind == "trim"]
        first, last = trims[-1] if trims else (0, LINES)
        words = {n: self.lines[n][3].split()[0] for n in range(self.imported)}
        words |= dict(change for _, kind, change in self.edits if kind == "correction")
        return (
            {} if self.is_removed else {n: w for n, w in words.items() if w and first <= n <= last}
        )


class ArchiveUse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.archive = Archive(self.root / "archive 0")
        self.calls, self.files, self.ever, self.numbers = [], {}, set(), count(1)

    def teardown(self):
        self.archive.close()
        shutil.rmtree(self.root)

    def word(self):
        self.ever.add(word := f"marker{next(self.numbers)}x")
        return word

    def present(self):
        return [call for call in self.calls if not call.is_removed]

    def zero_of(self, call):
        """Where the call's first line is shown, or would be."""
        numbers = {word: n for n, word in call.words().items()}
        line = self.archive.read(call.id)[0]
        return line.start - 6 * numbers[line.text.split()[0]]

    def bring_in(self, call, name, length, how):
        files = {f"{name}.vtt": vtt(call.lines[:length])}
        if not call.id:
            files[f"{name}.txt"] = f"00:00:00\tInes Moreau:\t{call.chat}\n"
        if how == "upload":
            reports = upload(self.archive, files)
        else:
            paths = [write(self.root / "files" / file, text) for file, text in files.items()]
            self.files |= {path: path.read_bytes() for path in paths}
            reports = add(self.archive, *(paths if how == "file" else [paths[0].parent]))
        [call.id] = {r.meeting for r in reports if Path(r.file).name == f"{name}.vtt" and r.meeting}
        call.imported, call.is_removed = max(call.imported, length), False

    @initialize()
    def first_call(self):
        self.new_call("Standup", LINES, "folder")

    @rule(
        name=NAMES, length=st.integers(18, LINES), how=st.sampled_from(["folder", "file", "upload"])
    )
    def new_call(self, name, length, how):
        talk = long_talk(len(self.calls), LINES)
        lines = [(a, b, who, f"{self.word()} {text}") for a, b, who, text in talk]
        self.calls.append(call := Call(lines, self.word()))
        self.bring_in(call, name, length, how)

    @rule(data=st.data(), length=st.integers(18, LINES), how=st.sampled_from(["file", "upload"]))
    def another_download(self, data, length, how):
        call = data.draw(st.sampled_from(self.calls))
        call.imported = 0 if call.is_removed else call.imported
        self.bring_in(call, f"download {next(self.numbers)}", length, how)

    @rule()
    def import_the_folder_again(self):
        add(self.archive, self.root / "files")
        for call in self.present():  # one that was brought back gets its other files back too
            on_disk = b"".join(self.files.values())
            there = [n + 1 for n, line in enumerate(call.lines) if line[3].encode() in on_disk]
            call.imported = max([call.imported, *there])

    @precondition(present)
    @rule(data=st.data(), first=st.integers(0, 5), last=st.integers(12, LINES))
    def trim(self, data, first, last):
        call = data.draw(st.sampled_from(self.present()))
        zero = self.zero_of(call)
        edit = self.archive.edit(
            call.id, trim=(max(zero + 6 * first - 0.5, 0), zero + 6 * last + 5.5)
        )
        if edit:
            call.edits.append((edit, "trim", (first, last)))

    @precondition(present)
    @rule(data=st.data(), is_emptied=st.booleans())
    def correct(self, data, is_emptied):
        call = data.draw(st.sampled_from(self.present()))
        line = data.draw(st.sampled_from(self.archive.read(call.id)[:-3]))
        word = "" if is_emptied else self.word()
        edit = self.archive.correct(
            call.id, line, text=word and f"{word} {line.text.partition(' ')[2]}"
        )
        call.edits.append(
            (edit, "correction", (round((line.start - self.zero_of(call)) / 6), word))
        )

    @precondition(lambda self: self.archive.people())
    @rule(data=st.data(), new=st.sampled_from(["Ines Moreau", "Lena", "Karl Brandt"]))
    def rename(self, data, new):
        self.archive.rename(data.draw(st.sampled_from(self.archive.people())), new)

    @precondition(lambda self: any(call.edits for call in self.calls))
    @rule(data=st.data())
    def undo(self, data):
        call = data.draw(st.sampled_from([call for call in self.calls if call.edits]))
        self.archive.undo(call.edits.pop(data.draw(st.integers(0, len(call.edits) - 1)))[0])

    @precondition(lambda self: len(self.present()) > 1)
    @rule(data=st.data())
    def move_a_chat(self, data):
        source, target = data.draw(st.permutations(self.present()))[:2]
        for file in self.archive.files(source.id):
            if file.kind == "chat":
                self.archive.move(file.id, target.id)

    @precondition(present)
    @rule(data=st.data())
    def remove(self, data):
        call = data.draw(st.sampled_from(self.present()))
        words = [*call.words().values(), call.lines[0][3].split()[0]]
        self.archive.remove(call.id)
        call.is_removed, call.edits = True, []
        assert [holding(self.archive.folder, word) for word in (words[0], *words[-2:])] == [[]] * 3

    @precondition(present)
    @rule(data=st.data(), seconds=st.sampled_from([0, 20, 90]))
    def shift(self, data, seconds):
        self.archive.edit(data.draw(st.sampled_from(self.present())).id, shift=seconds)

    @precondition(present)
    @rule(data=st.data(), is_joined=st.booleans())
    def split_and_mend(self, data, is_joined):
        """While they are apart, neither half may show what was trimmed or taken out."""
        call = data.draw(st.sampled_from(self.present()))
        versions = [file for file in self.archive.files(call.id) if file.kind == "transcript"]
        if len(versions) > 1:
            edit = self.archive.split(data.draw(st.sampled_from(versions)).id)
            [other] = set(edit.meetings) - {call.id}
            heard = {
                line.text.split()[0] for one in edit.meetings for line in self.archive.read(one)
            }
            assert heard == set(call.words().values())
            if is_joined:
                self.archive.undo(self.archive.join(call.id, other))
            self.archive.undo(edit)

    @rule(is_restored=st.booleans())
    def move_the_archive(self, is_restored):
        home, target = self.archive.folder, self.root / f"archive {next(self.numbers)}"
        if is_restored:
            self.archive.backup(target)
        self.archive.close()
        shutil.rmtree(home) if is_restored else home.rename(target)
        self.archive = Archive(target)

    @invariant()
    def what_was_said_is_found_and_nothing_else(self):
        expected = {word: call.id for call in self.calls for word in call.words().values()}
        talk = self.ever - {call.chat for call in self.calls}
        found = {word: hit.meeting for word in talk for hit in find(self.archive, word)}
        assert found == expected
        assert len(self.archive) == len(self.present())

    @invariant()
    def the_users_files_are_unchanged(self):
        assert {path: path.read_bytes() for path in self.root.glob("files/*")} == self.files


TestArchiveUse = ArchiveUse.TestCase
TestArchiveUse.settings = settings(max_examples=12, stateful_step_count=18)
