"""Twenty people searching, browsing and listening at once, on the 1,000-hour archive.

Twenty browsers would take the processor from the server, so each visitor speaks Streamlit's
protocol directly. Memory is read from /proc.
"""

import os
import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.corpora import print_table
from benchmarks.large_archive import large_archive
from benchmarks.search_cases import icsi_questions
from meetscope.assets import SAMPLE
from tests.helpers import COMMAND, get, inside, run, serving

VISITORS = 20
_PAUSE = (3, 12)
"""Seconds between a visitor's clicks."""
_SOUND = 2**17
"""Bytes of a recording fetched after each click."""


def open_page(socket: ClientConnection, page: str, **parameters: str) -> bytes:
    """Everything that the server sends until the page is complete."""
    state = ClientState(
        page_name=page, query_string=urlencode(parameters), is_history_navigation=True
    )
    socket.send(BackMsg(rerun_script=state).SerializeToString())
    received = []
    while True:
        received.append(socket.recv(60))
        message = ForwardMsg.FromString(received[-1])
        assert not message.delta.new_element.HasField("exception")
        # A question's page is drawn twice, and the first run finishes early.
        is_finished = message.HasField("script_finished")
        if is_finished and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
            return b"".join(received)


def visit(address: str, ids: list[str], seed: int, until: float) -> list[tuple[str, float]]:
    chance, waits = random.Random(seed), []
    questions = [question.text for question in icsi_questions() if question.kind == "query"]
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    with connect(stream, max_size=None, proxy=None) as socket:
        while time.monotonic() < until:
            text, id_ = chance.choice(questions), chance.choice(ids)
            # Each step names something that only the right page would hold.
            steps = [
                ("Search", "", {"q": text}, "byMeaning"),
                ("A meeting", "meeting", {"id": id_, "find": text}, id_),
                chance.choice(
                    [
                        ("Meetings", "meetings", {}, "strip"),
                        ("People", "people", {}, "fewestMeetings"),
                    ]
                ),
            ]
            for name, page, parameters, expected in steps[: 2 + (chance.random() < 0.3)]:
                time.sleep(chance.uniform(*_PAUSE))
                start = time.perf_counter()
                sent = open_page(socket, page, **parameters)
                waits.append((name, time.perf_counter() - start))
                assert expected.encode() in sent or b"Nothing in the archive" in sent, name

                start, first = time.perf_counter(), chance.randrange(10) * _SOUND
                wanted = {"Range": f"bytes={first}-{first + _SOUND - 1}"}
                assert len(get(f"{address}/recordings/{ids[0]}", wanted).read()) == _SOUND
                waits.append(("Sound", time.perf_counter() - start))
    return waits


def server_megabytes() -> int:
    """Its own memory, without the index's mapped files, which the system takes back at will."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    status = Path(f"/proc/{children[-1]}/status").read_text()
    return int(status.partition("RssAnon:")[2].split()[0]) // 1024


def crowd(hours: int, minutes: int = 5) -> None:
    archive = large_archive(hours)
    ids = [entry.id for entry in inside(archive).catalogue]
    recording = SAMPLE / "2026-02-10 Launch planning.opus"
    run("edit", ids[0], "--recording", recording, archive=archive.folder)
    with (
        serving([*COMMAND, "serve"], {"MEETSCOPE_ARCHIVE": archive.folder}) as address,
        ThreadPoolExecutor(VISITORS) as pool,
    ):
        until = time.monotonic() + 60 * minutes
        visits = [pool.submit(visit, address, ids, seed, until) for seed in range(VISITORS)]
        memory = []
        for _ in range(minutes):
            time.sleep(60)
            memory.append(server_megabytes())
        waits = defaultdict(list)
        for name, seconds in (wait for done in visits for wait in done.result()):
            waits[name].append(1000 * seconds)
    print_table(
        [f"{VISITORS} people, {minutes} minutes", "Requests", "Median ms", "p95 ms"],
        [
            [name, len(own), *np.percentile(own, [50, 95]).round().astype(int)]
            for name, own in waits.items()
        ],
    )
    print(f"No errors. The server's memory each minute, in MB: {memory}")
