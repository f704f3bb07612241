"""How many turn segments real meetings get, and what invented ones with known boundaries get."""

import numpy as np

from benchmarks.corpora import print_table
from benchmarks.labelled import CALLS, ICSI, ICSI_AS_ZOOM, calls, icsi
from meetscope.meeting.record import Ints
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.turns import FRAME, transitions, transitions_of

HOUR, TRIALS = 3600, 100


def invented_floor(speakers: int, parts: int, seed: int) -> Ints:
    """An hour of turns of log-normal length. In each part, other people do most of the talking."""
    random, floor = np.random.default_rng(seed), [0]
    for part in range(parts):
        kinds = min(parts, speakers)
        leads = np.arange(speakers) % kinds == part % kinds
        while len(floor) < (part + 1) * HOUR / parts / FRAME:
            chances = np.where(leads, 20.0, 1.0)
            chances[floor[-1]] = 0
            speaker = random.choice(speakers, p=chances / chances.sum())
            floor += [speaker] * round(random.lognormal(3.3 if leads[speaker] else 2, 0.7) + 1)
    return np.array(floor)


def main() -> None:
    rows = []
    for corpus in (CALLS, ICSI, ICSI_AS_ZOOM):
        meetings = [e.meeting for e in (*calls(), *icsi()) if e.corpus == corpus]
        counts = np.array(
            [
                len(turn_boundaries(transitions(meeting), default_penalty(meeting))) + 1
                for meeting in meetings
                if meeting.duration >= 1800
            ]
        )
        usual = f"{((counts >= 4) & (counts <= 12)).mean():.0%}"
        rows.append([f"{corpus}, {len(counts)}", np.median(counts), usual, (counts == 1).sum()])
    print_table(["Meetings", "Median segments", "With 4 to 12", "With no boundary"], rows)

    def found(speakers: int, parts: int) -> list[list[float]]:
        floors = (invented_floor(speakers, parts, seed) for seed in range(TRIALS))
        return [turn_boundaries(transitions_of(floor, speakers), 1.5) for floor in floors]

    rows = []
    for speakers in (2, 3, 5, 10, 20, 40):
        planted = found(speakers, parts=4)
        hits = [any(abs(b - at) < 60 for b in own) for own in planted for at in (900, 1800, 2700)]
        precision, split = sum(hits) / sum(map(len, planted)), map(bool, found(speakers, parts=1))
        rows.append([speakers, f"{np.mean(hits):.0%}", f"{precision:.0%}", sum(split)])
    print_table(
        ["Speakers", "Planted, found", "Precision", f"Steady hours split, of {TRIALS}"], rows
    )


if __name__ == "__main__":
    main()
