"""Which of the voices in different windows are one person's."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from meetscope.meeting.record import Flags, Floats, Ints
from meetscope.speech.calibration import ENOUGH_TO_TELL, Space

# All three are shares of the distance between two people.
SAME_PERSON = 0.3
_MOODS = 0.1
"""However long someone speaks, they sound this different the next time."""
_CREDIBLE = 0.3
_FIRST_GROUPS = 60
_NOBODY = -1


def people_of(space: Space, count: int | None) -> Ints:
    """A person for each voice. Without a `count`, groups are joined until all are well apart."""
    stages = list(_joinings(space))
    if count:
        # Stray voices form small groups of their own, which do not count.
        enough = [groups for groups, _ in stages if len(_large(groups, space)) >= count]
        enough = enough or [groups for groups, _ in stages if groups.max() + 1 >= count]
        groups = enough[-1] if enough else stages[0][0]
        kept = np.argsort(-_sizes(groups, space))[:count]
    else:
        groups = next(groups for groups, nearest in stages if nearest >= SAME_PERSON)
        kept = _large(groups, space)
    is_clear = groups != _NOBODY
    for _ in range(3):
        centres, _ = _centres(groups == kept[:, None], space)
        people = _assign(cdist(space.points, centres, "sqeuclidean"), space)
        groups, kept = np.where(is_clear, people, _NOBODY), np.unique(people[is_clear])
    return people


def _joinings(space: Space) -> Iterator[tuple[Ints, float]]:
    """Ever fewer groups of the clear voices, each time with the distance of the nearest two."""
    clear = np.flatnonzero(space.seconds >= min(ENOUGH_TO_TELL, space.seconds.max()))
    groups = np.full(len(space.points), _NOBODY)
    groups[clear] = 0
    if len(clear) > 1:
        groups[clear] = (
            fcluster(linkage(space.points[clear], "ward"), _FIRST_GROUPS, "maxclust") - 1
        )
    while True:
        members = groups == np.arange(groups.max() + 1)[:, None]
        centres, noise = _centres(members, space)
        distances = cdist(centres, centres, "sqeuclidean") - noise - noise[:, None]
        # Groups that are often heard side by side are not one person, however alike they sound.
        met = members[:, space.strangers[:, 0]] * 1.0 @ members[:, space.strangers[:, 1]].T
        voices = members.sum(axis=1)
        distances += (met + met.T) / np.minimum(voices, voices[:, None]) / 2
        np.fill_diagonal(distances, np.inf)
        yield groups, distances.min()
        if len(members) == 1:
            return
        kept, gone = sorted(divmod(int(distances.argmin()), len(members)))
        groups = np.where(groups == gone, kept, groups - (groups > gone))


def _centres(members: Flags, space: Space) -> tuple[Floats, Floats]:
    """Of each group, and the noise that is left in it."""
    weights = members / (space.noise + _MOODS)
    totals = weights.sum(axis=1)
    return weights @ space.points / totals[:, None], 1 / totals


def _assign(distances: Floats, space: Space) -> Ints:
    """The nearest person; but voices in one window are different people where that is credible."""
    people = distances.argmin(axis=1)
    further = distances - distances.min(axis=1, keepdims=True)
    for own in np.split(np.arange(len(people)), np.flatnonzero(np.diff(space.windows)) + 1):
        gains = (1 - further[own]) * np.minimum(space.seconds[own, None], 3)
        rows, columns = linear_sum_assignment(gains, maximize=True)
        is_credible = further[own[rows], columns] < _CREDIBLE
        people[own[rows][is_credible]] = columns[is_credible]
    return np.asarray(people)


def _sizes(groups: Ints, space: Space) -> Floats:
    is_clear = groups != _NOBODY
    return np.asarray(np.bincount(groups[is_clear], space.seconds[is_clear]), float)


def _large(groups: Ints, space: Space) -> Ints:
    sizes = _sizes(groups, space)
    return np.flatnonzero(sizes >= min(np.clip(0.02 * sizes.sum(), 1.5, 15), sizes.max()))
