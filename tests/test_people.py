"""Who talks how much: totals, and talkativity where meetings connect people."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse.csgraph import connected_components

from meetscope import Archive, MeetscopeError
from meetscope.structure.talkativity import circles
from tests.helpers import add, run_json, write

# Vic is quiet in the kitchen and leads in the garden, which says nothing of how the others compare.
KITCHEN, GARDEN = (
    {"Ann": 80, "Bo": 40, "Cy": 20, "Vic": 10, "Di": 50},
    {"Vic": 90, "Ed": 30, "Flo": 10},
)
TALK = {f"Kitchen {n}": KITCHEN for n in range(4)} | {f"Garden {n}": GARDEN for n in range(3)}


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("house"))
    for day, (title, talk) in enumerate((TALK | {"Picnic": {"Ann": 10, "Gus": 30}}).items(), 1):
        rows = (
            f"SPEAKER x 1 {100 * n + 7 * day} {seconds} <NA> <NA> {name}"
            for n, (name, seconds) in enumerate(talk.items())
        )
        path = tmp_path_factory.mktemp("calls") / f"2026-03-0{day} {title}.rttm"
        add(archive, write(path, "\n".join(rows)))
    return archive


def test_people_are_compared_only_within_their_circle(house):
    found = {one.name: (one.talkativity, one.circle) for one in house.talkers()}
    assert found == {
        "Ann": (2, "Kitchen"),
        "Di": (1.25, "Kitchen"),
        "Bo": (1, "Kitchen"),
        "Cy": (0.5, "Kitchen"),
        "Vic": (3, "Garden"),
        "Ed": (1, "Garden"),
        "Flo": (0.33, "Garden"),
        "Gus": (None, None),
    }
    assert {one.talkativity for one in house.talkers(house.meetings()[:2])} == {None}


def test_totals_and_a_persons_meetings(house):
    ann, vic, *_ = house.talkers()
    assert (ann.name, ann.meetings, ann.seconds, vic.seconds) == ("Ann", 5, 330, 310)
    assert (ann.share, ann.first, ann.last) == ((4 * 0.4 + 0.25) / 5, "2026-03-01", "2026-03-08")
    shares = [(one.share, one.expected) for one in house.turnouts("ann")]
    assert shares == [(0.4, 0.4)] * 4 + [(0.25, None)]
    assert house.turnouts("Ann", house.meetings(series="Garden")) == []
    with pytest.raises(MeetscopeError, match="Nobody is called"):
        house.turnouts("Zed")
    printed = run_json("people", "--json", "--series", "garden", archive=house.folder)
    assert [one["name"] for one in printed] == ["Vic", "Ed", "Flo"]


@given(arrays(bool, (9, 7)), st.lists(st.sampled_from(["", "a", "b"]), min_size=7, max_size=7))
def test_circles_are_the_components_of_the_connected_meetings(is_present, series):
    people, links = [set(np.flatnonzero(column)) for column in is_present.T], np.zeros((7, 7))
    for a, b in combinations(range(7), 2):
        shared, most = len(people[a] & people[b]), max(len(people[a]), len(people[b]))
        links[a, b] = shared >= 2 and (series[a] == series[b] != "" or shared / most >= 1 / 3)
    count, labels = connected_components(links, directed=False)
    expected = [np.flatnonzero(labels == label).tolist() for label in range(count)]
    assert [columns.tolist() for columns in circles(is_present, series)] == expected
