"""Training a hot-spot model."""

from collections.abc import Callable
from pathlib import Path

from meetscope.api.opened import AnyPath
from meetscope.errors import MeetscopeError, needing_extra
from meetscope.hotspot.corpus import read_corpus
from meetscope.results import OnProgress, Progress, ignore


def train(
    corpus: AnyPath,
    *,
    prosody: AnyPath | None = None,
    paper: bool = False,
    audio: AnyPath | None = None,
    on_table: Callable[[str], object] = ignore,
    on_progress: OnProgress = ignore,
) -> bytes:
    """Weights for `Archive.use_hot_spot_model`, from ICSI's `.mrt` and `.dadb` files.

    With `paper` they are those of Makhervaks et al., and `on_table` gets each line of its tables.
    """
    if audio and not paper:
        raise MeetscopeError("Recordings serve only the paper's system: --audio goes with --paper.")
    labelled = read_corpus(Path(corpus), Path(prosody) if prosody else None)
    task = f"Training on {len(labelled)} meetings"
    on_progress(Progress(task, 0, 1))
    if not paper:
        from meetscope.hotspot import training
        from meetscope.language.encoder import load_encoder

        examples = [training.examples_of(meeting, load_encoder().encode) for meeting in labelled]
        return training.train(examples).to_bytes()
    with needing_extra("emobase" if audio else "paper"):
        from meetscope.hotspot.paper.experiments import Experiments, report
        from meetscope.hotspot.paper.words import bert_vectors

        experiments = Experiments(
            labelled,
            Path(audio) if audio else None,
            bert_vectors,
            lambda title: on_progress(Progress(f"Features of {title}", 1, 1)),
        )
    for line in report(experiments):
        on_table(line)
    return experiments.model().to_bytes()
