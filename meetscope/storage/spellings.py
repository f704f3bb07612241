"""Labels that differ only in case, spacing or accents are one person, shown in one spelling."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from meetscope.meeting.names import folded, one_spelling_each
from meetscope.storage.database import Database

T = TypeVar("T")


def settle(db: Database, meeting: int, labels: Iterable[str]) -> dict[str, str]:
    """Note a meeting's labels, and give for each the best spelling that the archive has."""
    db.run("DELETE FROM labels WHERE meeting = ?", meeting)
    sql = "SELECT DISTINCT label FROM labels WHERE folded = ?"
    labels = list(labels)
    best = one_spelling_each([*labels, *(k for own in labels for k in db.column(sql, folded(own)))])
    rows = ((meeting, label, folded(label), best[label]) for label in labels)
    db.run_many("INSERT INTO labels VALUES (?, ?, ?, ?)", rows)
    return {label: best[label] for label in labels}


def outdated_by(db: Database, meeting: int) -> list[int]:
    """Other meetings, which spell one of this one's people otherwise."""
    sql = """SELECT DISTINCT other.meeting FROM labels own JOIN labels other USING (folded)
             WHERE own.meeting = ? AND other.spelling != own.spelling"""
    return db.column(sql, meeting)


def however_spelled(edits: Mapping[str, T], labels: Iterable[str]) -> dict[str, T]:
    """What was said of a label holds for its other spellings, unless they have edits of their own."""
    loosely = {folded(label): value for label, value in edits.items()}
    return {label: loosely[folded(label)] for label in labels if folded(label) in loosely} | {
        **edits
    }
