"""What a cluster costs: processor time for each hour of sound, of a local import and of one on loopback.

The workers' time depends on the speech model. The writer's and the scheduler's do not, and set the limit.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import dask
import numpy as np
import psutil

from benchmarks.corpora import print_table
from benchmarks.local_cluster import LocalCluster
from benchmarks.speakers import LONG
from meetscope import Archive
from meetscope.assets import SAMPLE
from meetscope.meeting.recording import probe


def spent(cluster: LocalCluster) -> np.ndarray:
    """By this process, the scheduler and all workers."""
    times = (psutil.Process(process.pid).cpu_times() for process in cluster.processes.values())
    scheduler, *workers = (own.user + own.system for own in times)
    return np.array([time.process_time(), scheduler, sum(workers)])


def imported(recordings: list[Path], cluster: LocalCluster, **how: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        archive, before = Archive(Path(folder, "archive")), spent(cluster)
        # Away from their scripts, which would be taken instead.
        for path in recordings:
            Path(folder, path.name).write_bytes(path.read_bytes())
        archive.add(*(Path(folder, path.name) for path in recordings), analyse=False, **how)
        writer, scheduler, workers = (after := spent(cluster)) - before
        archive.analyse()
        return [writer, time.process_time() - after[0], scheduler, workers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="tiny")
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as folder, LocalCluster(Path(folder), workers=2) as cluster:
        os.environ.update(cluster.settings)
        dask.config.refresh()
        # So that every process has loaded its models.
        imported(
            sorted(SAMPLE.glob("*.opus"))[-2:], cluster, model=model, scheduler=cluster.address
        )
        imported(sorted(SAMPLE.glob("*.opus"))[-1:], cluster, model=model)
        local = imported([LONG], cluster, model=model)[:2]
        spread = imported([LONG], cluster, model=model, scheduler=cluster.address)
    hours = probe(LONG).duration / 3600
    print_table(
        [f"Seconds an hour, {model}", "Importing", "Analysing", "Scheduler", "Workers"],
        [
            ["Local", *(f"{seconds / hours:.1f}" for seconds in local), "", ""],
            ["On a cluster", *(f"{seconds / hours:.1f}" for seconds in spread)],
        ],
    )


if __name__ == "__main__":
    main()
