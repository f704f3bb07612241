"""`train`."""

from pathlib import Path
from typing import Annotated

import typer

import meetscope
from meetscope import MeetscopeError
from meetscope.commands.common import ArchiveOption, say, showing_progress


def train(
    corpus: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="ICSI's .mrt and .dadb files.")
    ],
    paper: Annotated[
        bool, typer.Option("--paper", help="The system of Makhervaks et al., with its tables.")
    ] = False,
    audio: Annotated[
        Path | None, typer.Option(exists=True, help="With --paper: the corpus's recordings.")
    ] = None,
    prosody: Annotated[
        Path | None, typer.Option(exists=True, help="Without --paper: a table of word prosody.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the weights here.")
    ] = None,
    use: Annotated[
        bool, typer.Option("--use", help="Score the archive's meetings with them from now on.")
    ] = False,
    archive: ArchiveOption = None,
) -> None:
    """Train a hot-spot model on labelled meetings."""
    if not (paper or output or use):
        raise MeetscopeError("Say where the weights go: --output FILE, --use, or both.")
    with showing_progress() as show:
        weights = meetscope.train(
            corpus, prosody=prosody, paper=paper, audio=audio, on_table=say, on_progress=show
        )
        if output:
            output.write_bytes(weights)
        if use:
            opened = meetscope.Archive(archive)
            opened.use_hot_spot_model(weights)
            opened.analyse(show)
