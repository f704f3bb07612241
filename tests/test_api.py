"""The public API, as a program uses it."""

import dataclasses
import doctest
import json
import re
import subprocess
import sys

import pytest

import meetscope
from meetscope.assets import SAMPLE
from tests.helpers import ORCHARD, ROOT, find, run_json, write


def test_importing_the_package_loads_no_library():
    script = (
        "import sys; before = set(sys.modules); import meetscope; print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"meetscope"}


def test_help_loads_no_archive():
    script = "import sys, meetscope.commands.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "meetscope.api"} & set(loaded)


def test_results_are_frozen_and_their_fields_are_the_jsons(archive, orchard):
    archive.edit(orchard, title="Frost")
    for command, results in {
        ("list",): archive.meetings(),
        ("search", "heaters", "--mode", "keyword"): find(archive, "heaters"),
        ("history",): archive.history(),
        ("files", "Frost"): archive.files("Frost"),
    }.items():
        printed = run_json(*command, "--json", archive=archive.folder)
        assert printed == json.loads(json.dumps([dataclasses.asdict(one) for one in results])) != []
        assert list(results.to_frame().columns) == list(printed[0])
        with pytest.raises(dataclasses.FrozenInstanceError):
            results[0].id = "other"
    assert find(archive, "heaters").to_frame().start.sort_values().tolist() == [7, 70]
    assert "score" in find(archive, "zebra").to_frame()


def test_an_empty_selection_is_no_meeting(archive, orchard):
    assert len(find(archive, "apricots", among=archive.meetings())) == 1
    assert find(archive, "apricots", among=[]) == []
    assert find(archive, "apricots", among=archive.meetings(series="None such")) == []
    assert archive.outcomes([]) == archive.meetings(until="2026-03-01") == []


def test_a_stretch_is_read_as_whole_lines(archive, orchard):
    assert [line.text for line in archive.read(orchard, 6, 71)] == [
        text for *_, text in ORCHARD[1:3]
    ]


def test_ids_last_through_edits(sample, tmp_path):
    sample.backup(tmp_path / "copy")
    with meetscope.Archive(tmp_path / "copy") as archive:
        readings = archive.read, archive.chapters, archive.outcomes
        before = [[one.id for one in read("Launch planning")] for read in readings]
        archive.edit("Launch planning", shift=15)
        archive.rename("Maya Okafor", "Maya")
        archive.analyse()
        after = [[one.id for one in read("Launch planning")] for read in readings]
    assert after[0] == before[0]
    for old, new in zip(before, after, strict=True):
        assert len(set(old)) == len(old) > 2
        assert len(set(old) & set(new)) >= 0.8 * len(old)


def test_the_manuals_examples_run(tmp_path, monkeypatch, encoder):
    for path in SAMPLE.glob("*Rider privacy*"):
        write(tmp_path / "Meetings" / path.name, path.read_bytes())
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(
        manual.replace("```", "\n"), {}, "python.md", None, 0
    )
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (result.failed, result.attempted > 10) == (0, True)
    verbs = {name for name in dir(meetscope.Archive) if not name.startswith("_")}
    assert {verb for verb in verbs if not re.search(rf"[`.]{verb}\b", manual)} == set()
