"""Fusion (§4.3): activity, words, laughter and the prosody network's output, in one regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import safetensors.torch

from meetscope.hotspot.features import paper_activity, paper_laughter
from meetscope.hotspot.paper.networks import ProsodyCase, ProsodyNetwork
from meetscope.hotspot.paper.prosody import emobase, subwindows_of
from meetscope.hotspot.paper.words import ADAPTED, Embed, bert_vectors, pieces_by_window, pooled
from meetscope.hotspot.windows import Windows
from meetscope.language.encoder import Vectors
from meetscope.learning.linear import Groups, Linear, Rows
from meetscope.meeting.record import Flags, Floats, Meeting

FEATURE_SETS = ("activity", "words", "prosody", "laughter")
_INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Case:
    """Some windows of one meeting, with the features that need no training."""

    groups: Groups
    pieces: list[list[str]]
    vectors: dict[str, Vectors]
    prosody: ProsodyCase | None

    @classmethod
    def of(
        cls,
        meeting: Meeting,
        windows: Windows,
        channels: Sequence[Path],
        embed: Embed = bert_vectors,
    ) -> Self:
        pieces = pieces_by_window(meeting, windows)
        vectors = pooled(pieces, ADAPTED, embed)
        groups = {
            "activity": paper_activity(meeting, windows),
            "laughter": paper_laughter(meeting, windows),
        }
        prosody = (
            (emobase(channels, meeting.duration), subwindows_of(windows)) if channels else None
        )
        return cls(groups | {"words": as_columns(vectors["L2"])}, pieces, vectors, prosody)

    def with_prosody(self, network: ProsodyNetwork | None) -> Groups:
        if network is None or self.prosody is None:
            return self.groups
        return self.groups | {"prosody": as_columns(network.log_posteriors(self.prosody))}


@dataclass(frozen=True)
class PaperModel:
    """A regression for each combination of feature sets, so that any source can be scored."""

    regressions: dict[str, Linear]
    network: ProsodyNetwork | None

    @classmethod
    def fit(
        cls, cases: Sequence[Case], labels: Sequence[Flags], combinations: Sequence[Sequence[str]]
    ) -> Self:
        def fit_network(chosen: Sequence[int]) -> ProsodyNetwork | None:
            sounds = [sound for n in chosen if (sound := cases[n].prosody)]
            return (
                ProsodyNetwork().fit(sounds, [labels[n] for n in chosen])
                if len(sounds) == len(chosen)
                else None
            )

        # The regression must learn from posteriors of meetings that the network has not heard.
        everyone = range(len(cases))
        without = [
            fit_network([n for n in everyone if n % _INNER_FOLDS != k]) for k in range(_INNER_FOLDS)
        ]
        rows = [Rows(cases[n].with_prosody(without[n % _INNER_FOLDS]), labels[n]) for n in everyone]
        return cls(
            {"+".join(sets): fit_regression(rows, sets) for sets in combinations},
            fit_network(everyone),
        )

    def probabilities(self, case: Case, sets: Sequence[str]) -> Floats:
        """With the classes weighted equally, so the threshold is a half."""
        return self.regressions["+".join(sets)].probabilities(case.with_prosody(self.network))

    def score(
        self, meeting: Meeting, windows: Windows, channels: Sequence[Path], *, has_laughter: bool
    ) -> Floats:
        channels = channels if self.network else []
        usable = (True, True, bool(channels), has_laughter)
        sets = [name for name, is_usable in zip(FEATURE_SETS, usable, strict=True) if is_usable]
        return self.probabilities(Case.of(meeting, windows, channels), sets)

    def to_bytes(self) -> bytes:
        weights = self.network.state_dict() if self.network else {}
        return safetensors.torch.save(
            weights, {"regressions": msgspec.json.encode(self.regressions).decode()}
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with safetensors.safe_open(path, "pt") as file:
            regressions = msgspec.json.decode(
                file.metadata()["regressions"], type=dict[str, Linear]
            )
        network = None
        if weights := safetensors.torch.load_file(path):
            network = ProsodyNetwork()
            network.load_state_dict(weights)
        return cls(regressions, network)


def fit_regression(rows: Sequence[Rows], sets: Sequence[str]) -> Linear:
    # Hundreds of word features on a few thousand independent windows need a firm hand.
    return Linear.fit(
        rows,
        sets,
        inverse_penalty=0.001 if "words" in sets else 1.0,
        is_balanced=True,
        trusted=("activity", "laughter", "prosody"),
    )


def as_columns(table: Floats) -> dict[str, Floats]:
    return {str(number): column for number, column in enumerate(table.T)}
