"""Finding a meeting in a list or a menu."""

from datetime import date

import pytest

from meetscope.pages.parts import labelled
from meetscope.sharing.filtering import is_match
from tests.helpers import add, talk_about, vtt, write

MEETINGS = {
    "Café 007": date(2026, 3, 12),
    "Café 012": date(2026, 8, 3),
    "Budget 2026-03": date(2025, 12, 20),
    "Market": date(2026, 10, 26),
}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2026-03", ["Café 007", "Budget 2026-03"]),
        ("2026-1", []),
        ("2026/8/3", ["Café 012"]),
        ("12 March 2026", ["Café 007"]),
        ("mar", ["Café 007", "Market"]),
        ("aug 2026", ["Café 012"]),
        ("CAFE 7", ["Café 007"]),
        ("2025", ["Budget 2026-03"]),
        ("26.10.2026 mark", ["Market"]),
        (" ", list(MEETINGS)),
    ],
)
def test_a_filter_takes_words_and_dates(typed, expected):
    assert [title for title, day in MEETINGS.items() if is_match(typed, title, day)] == expected


def test_meetings_with_one_title_on_one_day_are_told_apart_in_a_menu(archive, tmp_path):
    for time, subject in {"09.00": "pears", "15.30": "geese"}.items():
        add(
            archive, write(tmp_path / f"2026-03-02 {time}.00 Orchard.vtt", vtt(talk_about(subject)))
        )
    assert list(labelled(archive.meetings())) == [
        "Orchard, 2 Mar 2026, at 15:30",
        "Orchard, 2 Mar 2026, at 09:00",
    ]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("meeting", ["apples 9", "Apples 10", "Éclairs", "Figs"]),
        ("-date", ["Éclairs", "apples 9", "Figs", "Apples 10"]),
        ("-length", ["Apples 10", "Figs", "apples 9", "Éclairs"]),
    ],
)
def test_the_whole_list_is_sorted_before_its_first_rows_are_taken(
    archive, tmp_path, order, expected
):
    for day, title in enumerate(["Apples 10", "Figs", "apples 9", "Éclairs"], 1):
        turn = f"SPEAKER x 1 0 {100 - day} <NA> <NA> Ann"
        add(archive, write(tmp_path / f"2026-03-0{day} {title}.rttm", turn))
    rows = archive.views.table(archive.meetings(), order, 3)
    assert [row["title"] for row in rows] == expected[:3]
