"""`demo`, `serve` and `mcp`."""

import os
import socket
import sys
from typing import Annotated

import typer

import meetscope
from meetscope import MeetscopeError
from meetscope.assets import HOME
from meetscope.commands.common import ArchiveOption

PortOption = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Else 8501, or the next free one.")
]
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def demo(port: PortOption = None) -> None:
    """Open the sample archive, which is kept apart from your own."""
    serve(port, meetscope.Archive.sample().folder)


def serve(
    port: PortOption = None,
    archive: ArchiveOption = None,
    host: Annotated[
        str, typer.Option(help="Let others in at this address. Needs MEETSCOPE_PASSWORD.")
    ] = "127.0.0.1",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Hide editing and import.")
    ] = False,
    base_path: Annotated[
        str, typer.Option(help="The path at which a proxy shows it, such as /meetings.")
    ] = "",
) -> None:
    """Open your archive in the browser."""
    from meetscope.pages.access import PASSWORD_VARIABLE, READ_ONLY_VARIABLE, SHORTEST_PASSWORD

    options: dict[str, object] = {"server.address": host} | ({"server.port": port} if port else {})
    if base_path:
        options["server.baseUrlPath"] = base_path
    if host not in _LOOPBACK:
        if len(os.environ.get(PASSWORD_VARIABLE, "")) < SHORTEST_PASSWORD:
            raise MeetscopeError(
                f"--host lets other people in, so it needs a password of {SHORTEST_PASSWORD} "
                f"characters or more in the environment variable {PASSWORD_VARIABLE}."
            )
        # Without an address to print, Streamlit would ask a web service for this machine's.
        options["browser.serverAddress"] = (
            socket.gethostname() if host in ("0.0.0.0", "::") else host
        )
    os.environ["MEETSCOPE_ARCHIVE"] = str(meetscope.Archive(archive).folder)
    if read_only:
        os.environ[READ_ONLY_VARIABLE] = "1"
    # Streamlit looks for .streamlit/config.toml beside the script that it takes to be running.
    sys.argv = [str(HOME / "app.py")]
    from meetscope.app import app

    app.run(config=options)


def mcp(
    archive: ArchiveOption = None,
    app: Annotated[
        str, typer.Option(metavar="URL", help="Where `serve` shows this archive, for links.")
    ] = "http://localhost:8501",
) -> None:
    """Let an assistant search and read the archive, by MCP on standard input and output."""
    from meetscope.mcp import server

    server(meetscope.Archive(archive, create=False), app).run()
