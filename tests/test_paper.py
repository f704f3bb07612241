"""The paper's system, from real audio files to a fused score. The corpus here is invented."""

import shutil
import wave
from importlib.util import find_spec

import numpy as np
import pytest

from meetscope import Archive
from meetscope.hotspot.windows import Windows
from tests.helpers import add, hot_spots_of, meeting_of, require, run, write

SECONDS, RATE = 240, 16_000


@pytest.fixture(autouse=True)
def extras():
    require(all(map(find_spec, ["torch", "transformers", "opensmile"])), "needs the emobase extra")


def write_meeting(folder, name, seed):
    """Everyone says the same words at the same pace. Only a raised voice marks the hot stretch."""
    random = np.random.default_rng(seed)
    hot = range(first := 5 * int(random.integers(14, 30)), first + 25)
    rows = [
        f"{t},{t + 4},{name}-{t},A,{t}+{t + 4}+right,s,c0,p{t // 5 % 2},s,,,{'b' * (t in hot)},,"
        for t in range(0, SECONDS, 5)
    ]
    write(folder / f"{name}.dadb", "\n".join(rows))
    is_raised = np.isin(np.arange(SECONDS * RATE) // RATE, hot)
    phase = 2 * np.pi * np.cumsum(random.uniform(110, 140) * np.where(is_raised, 1.6, 1)) / RATE
    voice = sum(np.sin(n * phase) / n for n in range(1, 5)) * np.where(is_raised, 0.35, 0.12)
    with wave.open(str(folder / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(
            ((voice + random.normal(0, 0.01, len(voice))) * 32_000).astype("<i2").tobytes()
        )
    return hot


def test_utterances_are_cut_at_window_edges_and_pooled():
    from meetscope.hotspot.paper.words import pieces_by_window, pooled

    meeting = meeting_of(
        [(13, 17, "A", "one two six ten"), (58, 62, "B", "red hot big day"), (70, 75, "A", "end")]
    )
    pieces = pieces_by_window(meeting, Windows.over(meeting))
    assert pieces == [["one two six ten", "red hot"], ["six ten", "red hot big day", "end"]]
    vectors = pooled(
        [["abc", "abcd"], []], "", lambda _, texts: np.array([[len(text)] for text in texts])
    )
    assert {name: table.ravel().tolist() for name, table in vectors.items()} == {
        "L2": [5, 0],
        "mean": [3.5, 0],
        "max": [4, 0],
        "min": [3, 0],
    }


def test_one_command_learns_a_planted_voice_and_puts_it_to_use(tmp_path):
    for seed in range(10):
        write_meeting(tmp_path / "corpus", f"Inv{seed:03}", seed)
    hot = write_meeting(tmp_path / "new", "Unheard", 99)
    archive = Archive(tmp_path / "archive")
    add(archive, tmp_path / "new")

    table = run(
        "train",
        tmp_path / "corpus",
        "--paper",
        "--audio",
        tmp_path / "corpus",
        "--use",
        archive=archive.folder,
    ).stdout
    recall = {
        cells[1].strip(): cells[2]
        for line in table.splitlines()
        if len(cells := line.split("|")) > 3
    }
    assert float(recall["prosody"]) > 95
    assert float(recall["activity + words + prosody"]) > 95
    assert float(recall["activity + words"]) < 65

    found = hot_spots_of(Archive(archive.folder), archive.meetings()[0])
    truth = [start < hot.stop - 1 and start + 60 > hot.start for start in found.starts]
    assert found.threshold == 0.5
    assert np.mean((np.array(found.probabilities) >= 0.5) == truth) > 0.85
    shutil.rmtree(archive.folder / "models")
    assert hot_spots_of(Archive(archive.folder), archive.meetings()[0]).threshold < 0.3
