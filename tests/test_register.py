"""Decisions and actions across meetings: choosing, ticking off, adding, and taking them away."""

import csv
import io
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meetscope import Archive, ConflictError, MeetscopeError
from tests.helpers import add, run, run_json, vtt, write

INES, KARL = "Ines Moreau", "Karl Brandt"
MARCH = [
    (2, 8, INES, "The frost took half of the apricots in the lower field."),
    (70, 76, KARL, "I will order the heaters by Friday."),
    (140, 146, INES, "We have decided to plant the pears by the river."),
    (210, 216, INES, "I will call the insurer by Monday."),
]
APRIL = [
    (2, 8, "Ines Weber", "The bees are back, and the plums are in flower."),
    (70, 76, "Ines Weber", "I will repair the pump by Thursday."),
    (140, 146, KARL, "We have decided to sell the tractor before next month."),
]


def plant(archive, folder):
    for name, cues in {"Orchard 2026-03-02": MARCH, "Orchard 2026-04-06": APRIL}.items():
        add(archive, write(folder / f"{name}.vtt", vtt(cues)))
    return archive


@pytest.fixture
def farm(archive, tmp_path):
    return plant(archive, tmp_path / "calls")


def one(archive, word):
    [found] = [outcome for outcome in archive.outcomes() if f"the {word}" in outcome.text]
    return found


def things(outcomes):
    words = "heaters", "pears", "insurer", "pump", "tractor", "ladder"
    return [word for outcome in outcomes for word in words if f"the {word}" in outcome.text]


def test_each_filter_narrows_the_register(farm):
    farm.tick_off(one(farm, "insurer"))
    assert things(farm.outcomes()) == ["heaters", "pears", "insurer", "pump", "tractor"]
    assert things(farm.outcomes(kind="decision")) == ["pears", "tractor"]
    assert things(farm.outcomes(state="open")) == ["heaters", "pump"]
    assert things(farm.outcomes(owner="karl")) == ["heaters"]
    assert things(farm.outcomes(owner="moreau", state="done")) == ["insurer"]
    assert things(farm.outcomes(farm.meetings(since="2026-04-01"))) == ["pump", "tractor"]
    assert things(farm.outcomes(words="RIVER plant")) == ["pears"]
    assert farm.outcomes(owner="Nobody Here") == farm.outcomes(owner="") == []
    with pytest.raises(MeetscopeError, match="Ines Moreau or Ines Weber"):
        farm.outcomes(owner="Ines")


def test_ticks_and_added_actions_outlast_a_rebuild_and_are_undone(farm):
    before, march = farm.outcomes(), farm.meetings()[0]
    edits = [
        farm.tick_off(one(farm, "heaters"), one(farm, "pump").id),
        farm.add_outcome(march, "Mend the ladder", owner="karl brandt", due="by May"),
        farm.edit(march, shift=30),
    ]
    assert farm.tick_off(one(farm, "pump")) is None
    ladder = one(farm, "ladder")
    farm.close()
    shutil.rmtree(farm.folder / "derived")
    with Archive(farm.folder) as again:
        assert things(again.outcomes(state="done")) == ["heaters", "pump"]
        assert again.outcomes(owner=KARL, state="open") == [ladder]
        assert (ladder.text, ladder.due, ladder.quotes) == ("Mend the ladder", "by May", ())
        assert "Mend the ladder" in again.export(march, "md").decode()
        for edit in edits:
            again.undo(edit)
        assert again.outcomes() == before


def test_added_outcomes_are_each_their_own(farm):
    march = farm.meetings()[0]
    first = farm.add_outcome(march, "Mend the ladder")
    farm.add_outcome(march, "Keep the geese", kind="decision")
    farm.edit_outcome(march, one(farm, "ladder"), owner="The pickers", state="done")
    geese = one(farm, "geese")
    assert (geese.state, one(farm, "ladder").state) == ("decided", "done")
    farm.undo(first)
    farm.dismiss_outcome(march, geese)
    assert things(farm.outcomes(march)) == ["heaters", "pears", "insurer"]
    assert len(farm.outcomes(march)) == 3
    with pytest.raises(ConflictError):
        farm.edit_outcome(march, geese, text="Sell the geese")


def test_dismissed_outcomes_are_listed_apart_and_come_back_as_they_were(farm):
    march = farm.meetings()[0]
    farm.add_outcome(march, "Mend the ladder")
    farm.edit_outcome(march, one(farm, "heaters"), due="by May", state="done")
    before = farm.outcomes()
    for word in ("heaters", "pears", "ladder"):
        farm.dismiss_outcome(march, one(farm, word))
    dismissed = farm.outcomes(state="dismissed")
    assert things(dismissed) == ["heaters", "pears", "ladder"]
    assert things(farm.outcomes(state="dismissed", owner="Karl")) == ["heaters"]
    assert things(farm.outcomes(march, possible=True)) == ["insurer"]
    assert b"ladder" not in farm.export(march, "json") + farm.export(march, "html")
    printed = run_json("outcomes", "--json", "--state", "dismissed", archive=farm.folder)
    assert [(x["id"], x["state"]) for x in printed] == [(x.id, "dismissed") for x in dismissed]

    run("edit-outcome", dismissed[0].id, "--restore", archive=farm.folder)
    edits = [farm.restore_outcome(march, outcome) for outcome in dismissed]
    assert (edits[0], farm.outcomes(), farm.outcomes(state="dismissed")) == (None, before, [])
    farm.undo(edits[1])
    assert things(farm.outcomes(state="dismissed")) == ["pears"]
    with pytest.raises(MeetscopeError, match="`open` or `done`"):
        farm.edit_outcome(march, one(farm, "insurer"), state="dismissed")


def test_what_makes_no_sense_is_refused_and_nothing_is_saved(farm):
    march = farm.meetings()[0]
    for change in (
        lambda: farm.tick_off(one(farm, "heaters"), one(farm, "pears")),
        lambda: farm.tick_off(f"{march.id}-5"),
        lambda: farm.tick_off("nonsense"),
        lambda: farm.edit_outcome(march, one(farm, "heaters"), state="decided"),
        lambda: farm.edit_outcome(march, one(farm, "heaters"), state="later"),
        lambda: farm.add_outcome(march, "  "),
        lambda: farm.add_outcome(march, "Keep the geese", kind="decision", owner=KARL),
        lambda: farm.prepare("Vineyard"),
    ):
        with pytest.raises(MeetscopeError):
            change()
    assert farm.history() == []


def test_a_decision_that_becomes_an_action_is_its_speakers(farm):
    tractor = one(farm, "tractor")
    farm.edit_outcome(tractor.meeting, tractor, kind="action")
    after = one(farm, "tractor")
    assert (after.owner, after.due, after.state) == (KARL, "before next month", "open")


def test_an_owner_who_was_not_there_follows_their_new_name(farm):
    pump = one(farm, "pump")
    farm.rename(INES, "Ines M")
    farm.edit_outcome(pump.meeting, pump, owner="Ines M")
    farm.rename("Ines M", "Inès")
    assert things(farm.outcomes(owner="Inès")) == ["insurer", "pump"]


def test_a_split_takes_along_the_edits_of_the_recap(farm, tmp_path):
    march = farm.meetings()[0]
    later = [(start + 40, end + 40, who, text) for start, end, who, text in MARCH]
    add(farm, write(tmp_path / "other" / "Orchard 2026-03-02.vtt", vtt(later)))
    farm.join(march, next(other for other in farm.meetings()[:2] if other.id != march.id))
    farm.tick_off(one(farm, "heaters"))
    farm.rename_chapter(march, farm.chapters(march)[0].id, "Frost damage")
    farm.split(next(file.id for file in farm.files(march) if file.state == "spare"))
    assert sorted(x.start for x in farm.outcomes(state="done")) == [70, 110]
    assert [farm.chapters(x)[0].title for x in farm.meetings()[:2]] == ["Frost damage"] * 2


def test_the_next_meeting_is_prepared_from_the_last_and_from_all_that_is_open(farm):
    farm.tick_off(one(farm, "insurer"))
    farm.edit(farm.meetings()[1], url="https://youtu.be/abc")
    agenda = farm.prepare("orchard")
    assert (agenda.series, agenda.last.date, agenda.done) == ("Orchard", "2026-04-06", ())
    assert (things(agenda.decided), things(agenda.open)) == (["tractor"], ["pump", "heaters"])
    _, decided, latest, earlier = farm.export_agenda(agenda).decode().split("\n## ")
    assert "tractor" in decided
    assert "**Ines Weber**\n\n- [ ] " in latest
    assert "(<https://youtu.be/abc?t=70s>)" in latest
    assert "(by Friday; 2 Mar 2026 at `1:10`)" in earlier


def test_exports_hold_no_formula_and_are_never_imported_as_meetings(farm, tmp_path):
    farm.add_outcome(farm.meetings()[0], "=HYPERLINK(1)", owner="@everyone")
    data = farm.export_outcomes(farm.outcomes())
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["id"] for row in rows] == [outcome.id for outcome in farm.outcomes()]
    assert (rows[3]["outcome"], rows[3]["owner"]) == ("'=HYPERLINK(1)", "'@everyone")
    assert rows[0].items() >= {"owner": KARL, "held on": "2026-03-02", "said at": "1:10"}.items()
    before = farm.meetings(), farm.files(farm.meetings()[1])
    write(tmp_path / "calls" / "Decisions and actions.csv", data)
    write(
        tmp_path / "calls" / "Orchard, next meeting.md", farm.export_agenda(farm.prepare("Orchard"))
    )
    assert {file.status for file in add(farm, tmp_path / "calls")} <= {"unchanged", "skipped"}
    assert (farm.meetings(), farm.files(farm.meetings()[1])) == before


def test_the_commands(farm):
    [heaters] = run_json("outcomes", "--json", "--owner", "Karl", archive=farm.folder)
    contract = {"meeting": farm.meetings()[0].id, "kind": "action", "start": 70, "owner": KARL}
    assert heaters.items() >= (contract | {"due": "by Friday", "state": "open"}).items()
    run("done", heaters["id"], archive=farm.folder)
    run("edit-outcome", one(farm, "pump").id, "--owner", KARL, archive=farm.folder)
    listed = run("outcomes", "--owner", "Karl", archive=farm.folder).stdout
    assert [line[2:5] for line in listed.splitlines() if "I will" in line] == ["[x]", "[ ]"]


@pytest.fixture(scope="module")
def shared_farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    return plant(Archive(folder / "archive"), folder / "calls")


CHANGES = st.sampled_from(
    [("state", "done"), ("state", "open"), ("owner", INES), ("due", "by May")]
)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 2), CHANGES, st.booleans()), max_size=6))
def test_any_edits_with_some_undone_leave_what_the_rest_set(shared_farm, steps):
    farm = shared_farm
    added = farm.add_outcome(farm.meetings()[0], "Mend the ladder")
    actions = farm.outcomes(farm.meetings()[0], kind="action")
    expected, made = [dict(vars(action)) for action in actions], []
    for n, (field, value), is_undone in steps:
        if edit := farm.edit_outcome(actions[n].meeting, actions[n].id, **{field: value}):
            made.append((edit, is_undone))
            expected[n] |= {} if is_undone else {field: value}
    for edit in (edit for edit, is_undone in made if is_undone):
        farm.undo(edit)
    assert list(map(vars, farm.outcomes(farm.meetings()[0], kind="action"))) == expected
    for edit in (added, *(edit for edit, is_undone in made if not is_undone)):
        farm.undo(edit)


def test_quotations_keep_their_speakers_through_a_rename_and_a_trim(farm):
    """The register takes names from the index, and a transcript from the meeting itself."""
    march = farm.meetings()[0]
    farm.rename(KARL, "Anton")
    farm.edit(march, trim=(60, None))
    named = [(one.start, one.speaker) for one in farm.outcomes(march)]
    assert named == [(line.start, line.speaker) for line in farm.read(march)]
    assert named == [(70, "Anton"), (140, INES), (210, INES)]
