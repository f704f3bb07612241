"""A Dask scheduler and workers on loopback, started with the commands and settings of the manual."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Self


class LocalCluster:
    def __init__(self, folder: Path, workers: int) -> None:
        import trustme

        authority = trustme.CA()
        authority.cert_pem.write_to_path(folder / "ca.pem")
        own = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        own.write_to_path(folder / "own.pem")
        tls = "DASK_DISTRIBUTED__COMM__TLS__"
        self.settings = {
            "DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True",
            f"{tls}CA_FILE": str(folder / "ca.pem"),
            **{
                f"{tls}{role}__CERT": str(folder / "own.pem")
                for role in ("SCHEDULER", "WORKER", "CLIENT")
            },
        }
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.address = f"tls://127.0.0.1:{probe.getsockname()[1]}"
        self.folder, self._count = folder, workers
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        from distributed import Client, Security

        self._start("scheduler", "scheduler", "--host", self.address)
        for number in range(self._count):
            self._start_worker(f"worker-{number}")
        own, authority = str(self.folder / "own.pem"), str(self.folder / "ca.pem")
        security = Security(tls_ca_file=authority, tls_client_cert=own, require_encryption=True)
        try:
            self._client = Client(self.address, security=security, timeout=90, set_as_default=False)
            self._client.wait_for_workers(self._count, timeout=90)
        except BaseException:
            self._kill_all()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()
        self._kill_all()

    def busy(self) -> list[str]:
        workers = self._client.scheduler_info()["workers"]
        return [workers[at]["name"] for at, tasks in self._client.processing().items() if tasks]

    def tasks(self) -> int:
        return self._client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def alive(self) -> int:
        return len(self._client.nthreads())

    def _start_worker(self, name: str) -> None:
        as_advised = ("--nthreads", "1", "--memory-limit", "0")
        here = ("--host", "127.0.0.1", "--protocol", "tls", "--no-nanny", "--name", name)
        self._start(name, "worker", self.address, *as_advised, *here)

    def _start(self, name: str, *arguments: str) -> None:
        quiet = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        with (self.folder / "log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *quiet],
                env=os.environ | self.settings | {"TMPDIR": str(self.folder)},
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )

    def _kill_all(self) -> None:
        for process in self.processes.values():
            process.kill()
            process.wait()
