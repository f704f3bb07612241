"""Makhervaks et al. reproduced: what `meetscope train --paper` prints, with BERT's vectors kept."""

from benchmarks.corpora import remember, unpacked
from meetscope.hotspot.corpus import read_corpus
from meetscope.hotspot.paper.experiments import Experiments, report
from meetscope.hotspot.paper.words import bert_vectors
from meetscope.language.encoder import Vectors


@remember
def embed(model: str, texts: list[str]) -> Vectors:
    return bert_vectors(model, texts)


def main() -> None:
    for line in report(Experiments(read_corpus(unpacked("icsi")), None, embed)):
        print(line, flush=True)


if __name__ == "__main__":
    main()
