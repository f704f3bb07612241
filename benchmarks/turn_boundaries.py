"""How many segments BIC gives ICSI's meetings, at the default λ and at the paper's."""

import numpy as np

from benchmarks.corpora import print_table, unpacked
from meetscope.meeting.degrade import as_captions
from meetscope.meeting.readers import icsi, read_meeting
from meetscope.meeting.readers.source import Source
from meetscope.structure.boundaries import default_penalty, turn_boundaries
from meetscope.structure.turns import transitions

if __name__ == "__main__":
    cues = [icsi.read([Source.load(path)]) for path in sorted(unpacked("icsi").glob("B*.mrt"))]
    words = [read_meeting(path) for path in sorted(unpacked("icsi").glob("*.dadb"))]
    rows = []
    for name, meetings in (
        ("Word times", words),
        ("Cue times", cues),
        ("As Zoom cues", list(map(as_captions, cues))),
    ):
        for label, penalty in (("default", None), ("1", 1.0)):
            counts = np.array(
                [
                    len(turn_boundaries(transitions(m), penalty or default_penalty(m))) + 1
                    for m in meetings
                ]
            )
            rows.append(
                [
                    f"{name} ({len(meetings)})",
                    label,
                    f"{np.median(counts):.0f}",
                    f"{((counts >= 4) & (counts <= 10)).mean():.0%}",
                    (counts == 1).sum(),
                ]
            )
    print_table(["Meetings", "λ", "Median segments", "With 4 to 10", "With no boundary"], rows)
