"""`train`."""

from pathlib import Path
from typing import Annotated

import typer

from meetscope.commands.common import ArchiveOption, open_archive, tell
from meetscope.errors import MeetscopeError, needing_extra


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
    from meetscope.hotspot.corpus import read_corpus
    from meetscope.hotspot.detectors import DEFAULT_WEIGHTS, PAPER_WEIGHTS

    if audio and not paper:
        raise MeetscopeError("--audio goes with --paper.")
    if not (paper or output or use):
        raise MeetscopeError("Say where the weights go: --output FILE, --use, or both.")
    labelled = read_corpus(corpus, prosody)
    tell(f"Training on {len(labelled)} meetings.")
    if paper:
        with needing_extra("emobase" if audio else "paper"):
            from meetscope.hotspot.paper.experiments import Experiments, report
            from meetscope.hotspot.paper.words import bert_vectors

            experiments = Experiments(
                labelled, audio, bert_vectors, lambda title: tell(f"Features of {title}")
            )
        for line in report(experiments):
            typer.echo(line)
        weights = experiments.model().to_bytes()
    else:
        from meetscope.hotspot.training import examples_of
        from meetscope.hotspot.training import train as fit
        from meetscope.language.encoder import load_encoder

        weights = fit(
            [examples_of(meeting, load_encoder().encode) for meeting in labelled]
        ).to_bytes()
    if output:
        output.write_bytes(weights)
    if use:
        opened = open_archive(archive)
        opened.use_hot_spot_model(PAPER_WEIGHTS if paper else DEFAULT_WEIGHTS, weights)
        for step in opened.analyse():
            tell(step.problem or f"Scored {step.done} of {step.total}")
