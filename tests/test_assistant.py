"""`meetscope mcp`, through the SDK's own client; and what scripts get from `search --context`."""

import asyncio
import json
import os

import pytest
from mcp import Client, StdioServerParameters

from meetscope.mcp import server
from tests.helpers import COMMAND, ORCHARD, add, long_talk, run_json, vtt, write


def calling(archive, tool, **arguments):
    async def call():
        async with Client(server(archive, "http://localhost:9/")) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(call())


def reply(archive, tool, **arguments):
    result = calling(archive, tool, **arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_an_assistant_connects_searches_and_reads(archive, orchard):
    archive.edit(orchard, url="https://example.org/call.mp4")
    arguments = [*COMMAND[1:], "mcp", "--archive", str(archive.folder)]
    command = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))

    async def converse():
        async with Client(command) as client:
            tools = (await client.list_tools()).tools
            found = await client.call_tool("search", {"query": "irrigation pump"})
            hit = json.loads(found.content[0].text)["hits"][0]
            around = {"meeting": hit["meeting"], "start": hit["start"] - 70, "end": hit["end"]}
            return tools, hit, (await client.call_tool("read", around)).structured_content

    tools, hit, stretch = asyncio.run(converse())
    assert {tool.name for tool in tools} == set(
        "search ask list_meetings read recap outcomes list_topics timeline".split()
    )
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert (hit["title"], hit["at"], hit["speaker"]) == ("Orchard", "2:20", "Karl Brandt")
    assert hit["link"] == f"http://localhost:8501/meeting?id={orchard.id}&t=140.00"
    assert hit["url"] == "https://example.org/call.mp4#t=140"
    assert [line["text"] for line in stretch["lines"]] == [text for *_, text in ORCHARD[2:]]


def test_a_long_meeting_is_read_whole_in_bounded_pages(archive, tmp_path):
    talk = long_talk(1, 500)
    add(archive, write(tmp_path / "long.vtt", vtt(talk)))
    texts, offset, pages = [], 0, 0
    while offset is not None:
        page = reply(archive, "read", meeting="long", offset=offset)
        assert len(json.dumps(page)) < 26_000
        texts += [line["text"] for line in page["lines"]]
        offset, pages = page["next_offset"], pages + 1
    assert (texts, pages > 2) == ([text for *_, text in talk], True)


@pytest.mark.parametrize(
    ("tool", "rows", "arguments"),
    [
        ("search", "hits", {"query": "permit"}),
        ("list_meetings", "meetings", {}),
        ("outcomes", "outcomes", {"kind": "decision"}),
        ("timeline", "rows", {"topic": "Orchard Hill"}),
    ],
)
def test_pages_follow_one_another(sample, tool, rows, arguments):
    first = reply(sample, tool, limit=2, **arguments)
    second = reply(sample, tool, limit=1, offset=first["next_offset"], **arguments)
    assert first[rows] + second[rows] == reply(sample, tool, limit=3, **arguments)[rows]
    assert len(second[rows]) == 1
    assert second[rows][0]["link"].startswith("http://localhost:9/meeting?id=")


def test_answers_recaps_and_outcomes_are_the_archives_own(sample):
    question, privacy = "how long do we keep the routes?", sample.meeting("Rider privacy")
    assert "seven days" in reply(sample, "ask", question=question)["answer"]
    recap = reply(sample, "recap", meeting=privacy.id)
    assert [one["quote"] for one in recap["summary"]] == [p.quote for p in sample.summary(privacy)]
    assert [one["text"] for one in recap["outcomes"]] == [o.text for o in sample.outcomes(privacy)]
    owners = {one["owner"] for one in reply(sample, "outcomes", owner="priya")["outcomes"]}
    assert owners == {"Priya Nair"}


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("read", {"meeting": "nowhere"}, "No meeting has the id"),
        ("search", {"query": "frost", "series": "Board"}, "No series is called"),
        ("search", {"query": "frost", "limit": 5000}, "less than or equal to 50"),
        ("timeline", {"topic": "t1-0badf00d"}, "There is no topic"),
    ],
)
def test_a_mistake_is_explained(archive, orchard, tool, arguments, cause):
    result = calling(archive, tool, **arguments)
    assert result.is_error
    assert cause in result.content[0].text


def test_context_gives_whole_lines_around_a_hit(archive, orchard):
    def text(seconds):
        [hit] = archive.search("twelve", mode="keyword", context=seconds)
        return hit.text

    lines = [text for *_, text in ORCHARD]
    assert (text(0), text(600)) == (lines[2], " ".join(lines))
    arguments = "search", "apricots", "--mode", "keyword", "--context", "10", "--json"
    [hit] = run_json(*arguments, archive=archive.folder)
    assert [(one["speaker"], one["text"]) for one in hit["snippets"]] == [
        x[2:] for x in ORCHARD[:2]
    ]
