"""The glossary and the details sheet: nothing that was typed is lost without a word."""

from pathlib import Path

import pytest

from meetscope.meeting.readers.details import Details
from meetscope.meeting.readers.glossary import read_glossary
from meetscope.meeting.readers.source import Source
from tests.helpers import read_text

PAIRS = [("SQL", "sequel"), ("Word", "ward"), ("Tern", "turn"), ("Tern", "torn")]


def glossary(text):
    return read_glossary(Source(Path("terms.csv"), text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "SQL,sequel\nWord,ward\nTern,turn,torn",
        "Our terms;\nTerm;Heard as\n\nSQL ; sequel\nWord;ward\nTern;turn, torn\n",
        "SQL\tsequel\r\nWord\tward\r\nTern\tturn\r\nTern\ttorn",
        "# by ear\nSQL,sequel\nWord = ward\nTern -> turn\nTern; torn",
        "- **SQL**: sequel\n* Word: ward\n3. Tern: turn, torn",
        "SQL，sequel\nWord：ward\nTern，turn、torn",
        "SQL: sequel\nWord - ward\nTern: turn, torn",
        'heard as,term\nsequel,SQL\nward,Word\n"turn, torn",Tern',
        "status,term,heard as\nchecked,SQL,sequel\nnew,Word,ward\nnew,Tern,turn;torn",
        "original\tcorrected\tconfidence\nsequel\tSQL\thigh\nward\tWord\tlow\nturn\tTern\thigh\ntorn\tTern\thigh",
        "| Term | Variants |\n|---|---|\n| SQL | sequel |\n| Word | ward |\n| Tern | turn, torn |",
    ],
)
def test_a_glossary_however_it_is_typed(text):
    assert (glossary(text).pairs, glossary(text).problems) == (PAIRS, [])


@pytest.mark.parametrize(
    "pair", [("Word", "said"), ("Term sheet", "other sheet"), ("1:1", "one on one")]
)
@pytest.mark.parametrize("above", ["SQL,sequel", "Term,Heard as\nSQL,sequel", "SQL: sequel"])
def test_an_entry_that_looks_like_something_else_is_kept(above, pair):
    assert glossary(f"{above}\n{','.join(pair)}").pairs == [("SQL", "sequel"), pair]


def test_what_a_glossary_cannot_use_is_named():
    found = glossary("SQL,sequel,checked\nKestrel\n,turn\n#ops,hash ops,checked")
    assert found.pairs == [("SQL", "sequel"), ("#ops", "hash ops")]
    assert found.problems == [
        "only the first 2 columns were used; head others “heard as” to use them",
        "line 2 ('Kestrel') has nothing that it is heard as",
        "line 3 ('turn') has no term",
    ]


def test_a_bad_cell_is_named_and_the_rest_of_its_row_is_kept():
    sheet = read_text(
        "file,title,date,url,offset\na.vtt,Frost,01/02/2026,youtu.be/a,n/a\n"
        "b.vtt,Pump,2026-02-01,ask Karl,-1:30\nc.vtt,,,,NaN\n,Heaters,,,",
        "details.csv",
    )
    assert sheet.rows == (
        Details("a.vtt", "Frost", "", "", "https://youtu.be/a", 0),
        Details("b.vtt", "Pump", "2026-02-01", "", "", -90),
        Details("c.vtt", "", "", "", "", 0),
    )
    assert [problem.partition(":")[0] for problem in sheet.problems] == [
        "line 2, date", "line 2, offset", "line 3, url", "line 4, offset", "line 5, which names no file",
    ]  # fmt: skip
    assert "day first or month first" in sheet.problems[0]
